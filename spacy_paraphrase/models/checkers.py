"""The two models that check paraphrases.

One is an untuned entailment model. It passes most ungrammatical text and most misplaced phrases,
so the other, the critic, is the same model with an adapter trained on REAP's own mistakes.
"""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import chain, islice
from typing import Any

import torch
from spacy.util import minibatch

from .deberta import check_supported, freeze
from .embedder import MINILM
from .hub import BaseModel
from .network import one_thread, worker_count
from .pair import PairNetwork, entailment_odds
from .quantised import int8_layer
from .weights import Weights, load_weights

Group = tuple[str, Sequence[str]]  # a source, and texts that should mean the same

_BATCH_ROWS, _PASS_TOKENS = 8, 600


class CriticNetwork(PairNetwork):
    """Reads a source and then a rewrite of it."""

    kind = "critic"

    def __init__(self, base: BaseModel, rank: int = 16, int8: bool = False) -> None:
        super().__init__(base, rank, MINILM)
        self.int8 = int8

    def freeze(self, layers: Any) -> Any:
        return freeze(layers.merge_and_unload(), self.int8)


class Checker:
    """Each group is batched by itself, so that not even rounding depends on the other groups.

    Integer layers are exact, so there small batches can share a pass, which halves their cost.
    """

    def __init__(self, model: Any, tokenizer: Any, int8: bool = False) -> None:
        self.model, self.tokenizer = model, tokenizer
        self.shares = int8 and model.device.type == "cpu" and int8_layer() is not None

    @torch.no_grad()
    def _run(self, batches: list[list[list[int]]]) -> list[float]:
        return [1 / (1 + math.exp(-x)) for x in entailment_odds(self.model, *batches).tolist()]

    def _scores(self, groups: Sequence[list[tuple[str, str]]], threads: int) -> list[list[float]]:
        passes: list[list[list[list[int]]]] = []
        room = 0
        for pairs in groups:
            for rows in minibatch((self.tokenizer.encode(*p).ids for p in pairs), _BATCH_ROWS):
                size = len(rows) * max(map(len, rows))
                if size > room:
                    passes.append([])
                    room = _PASS_TOKENS * self.shares
                passes[-1].append(rows)
                room -= size
        with one_thread(), ThreadPoolExecutor(worker_count(threads)) as pool:
            scores = chain(*pool.map(self._run, passes))
        return [list(islice(scores, len(pairs))) for pairs in groups]

    def one_way(self, groups: Sequence[Group], threads: int) -> list[list[float]]:
        return self._scores([[(source, x) for x in texts] for source, texts in groups], threads)

    def both_ways(self, groups: Sequence[Group], threads: int) -> list[list[float]]:
        """The lower of the two probabilities."""
        pairs = [[p for x in texts for p in ((source, x), (x, source))] for source, texts in groups]
        return [list(map(min, own[::2], own[1::2])) for own in self._scores(pairs, threads)]


# These live outside the component, which must pickle, and all pipelines share them.
@lru_cache(maxsize=2)
def entailment_checker(base: BaseModel, device: torch.device, int8: bool = False) -> Checker:
    with torch.inference_mode(False), one_thread(), torch.random.fork_rng(devices=[]):
        model = base.load("AutoModelForSequenceClassification").eval().to(device)
        check_supported(model.config, base.name)
        freeze(model, int8)
    return Checker(model, base.tokenizer(), int8)


@lru_cache(maxsize=2)
def critic_checker(
    base: BaseModel, weights: str | bytes, device: torch.device, int8: bool = False
) -> Checker:
    """`weights` names a weight file, or is the content of one."""
    network = CriticNetwork(base, int8=int8)
    if isinstance(weights, bytes):
        network.load(Weights.from_bytes(weights, network.kind))
    else:
        network.load(load_weights(weights, network.kind))
    return Checker(network.to(device).frozen(), network.tokenizer, int8)
