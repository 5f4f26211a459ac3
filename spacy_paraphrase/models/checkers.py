"""The two models that check paraphrases. Both stay float32: int8 makes them depend on the batch.

One is an untuned entailment model. It passes most ungrammatical text and most misplaced phrases,
so the other, the critic, is the same model with an adapter trained on REAP's own mistakes.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

import torch

from .deberta import check_supported, freeze
from .embedder import MINILM
from .hub import BaseModel
from .network import one_thread, worker_count
from .pair import PairNetwork, entailment_odds
from .weights import Weights, load_weights

Group = tuple[str, Sequence[str]]  # a source, and texts that should mean the same

_BATCH_ROWS = 8


class CriticNetwork(PairNetwork):
    """Reads a source and then a rewrite of it."""

    kind = "critic"

    def __init__(self, base: BaseModel, rank: int = 16) -> None:
        super().__init__(base, rank, MINILM)


class Checker:
    """Each group is batched by itself, so that not even rounding depends on the other groups."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.tokenizer = model, tokenizer

    @torch.no_grad()
    def _probabilities(self, pairs: list[tuple[str, str]]) -> list[float]:
        rows = [self.tokenizer.encode(*pair).ids for pair in pairs]
        batches = (rows[i : i + _BATCH_ROWS] for i in range(0, len(rows), _BATCH_ROWS))
        return [
            p for batch in batches for p in entailment_odds(self.model, batch).sigmoid().tolist()
        ]

    def _each(
        self, score: Callable[..., list[float]], groups: Sequence[Group], threads: int
    ) -> list[list[float]]:
        with one_thread(), ThreadPoolExecutor(worker_count(threads)) as pool:
            return list(pool.map(lambda group: score(*group), groups))

    def one_way(self, groups: Sequence[Group], threads: int) -> list[list[float]]:
        def score(source: str, texts: Sequence[str]) -> list[float]:
            return self._probabilities([(source, text) for text in texts])

        return self._each(score, groups, threads)

    def both_ways(self, groups: Sequence[Group], floor: float, threads: int) -> list[list[float]]:
        """The lower of the two probabilities, or the first alone if that is under `floor`."""

        def score(source: str, texts: Sequence[str]) -> list[float]:
            scores = self._probabilities([(text, source) for text in texts])
            passed = [i for i, first in enumerate(scores) if first >= floor]
            back = self._probabilities([(source, texts[i]) for i in passed])
            for i, second in zip(passed, back, strict=True):
                scores[i] = min(scores[i], second)
            return scores

        return self._each(score, groups, threads)


# These live outside the component, which must pickle, and all pipelines share them.
@lru_cache(maxsize=2)
def entailment_checker(base: BaseModel, device: torch.device) -> Checker:
    with torch.inference_mode(False), one_thread(), torch.random.fork_rng(devices=[]):
        model = base.load("AutoModelForSequenceClassification").eval().to(device)
        check_supported(model.config, base.name)
        freeze(model)
    return Checker(model, base.tokenizer())


@lru_cache(maxsize=2)
def critic_checker(base: BaseModel, weights: str | bytes, device: torch.device) -> Checker:
    """`weights` names a weight file, or is the content of one."""
    network = CriticNetwork(base)
    if isinstance(weights, bytes):
        network.load(Weights.from_bytes(weights, network.kind))
    else:
        network.load(load_weights(weights, network.kind))
    return Checker(network.to(device).frozen(), network.tokenizer)
