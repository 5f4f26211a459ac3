"""The two models that check paraphrases.

One is an untuned entailment model. It passes most ungrammatical text and most misplaced phrases,
so the other, the critic, is the same model with an adapter trained on REAP's own mistakes.
"""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import Any, NamedTuple

import torch
from spacy.util import minibatch
from torch import Tensor

from ..runtime.loading import load_once
from .deberta import check_supported, freeze
from .embedder import MINILM
from .hub import BaseModel
from .network import one_thread, worker_count
from .pair import PairNetwork, entailment_odds
from .quantised import int8_layer
from .weights import Weights, load_weights

Group = tuple[str, Sequence[str]]  # a source, and texts that should mean the same

READS_EDITS = "reads_edits"  # among a critic's settings
_BATCH_ROWS, _PASS_TOKENS = 8, 600


class Marked(NamedTuple):
    """A rewrite, and the ranges of characters in it to be judged. None is the whole text."""

    text: str
    parts: Sequence[range | None] = (None,)


class _Row(NamedTuple):
    ids: list[int]
    parts: list[list[int]]  # the tokens of each


def _row(tokenizer: Any, source: str, marked: Marked) -> _Row:
    """An empty range, where words were deleted, is read at the token after it."""
    pair = tokenizer.encode(source, marked.text)
    own = [(i, *pair.offsets[i]) for i, side in enumerate(pair.sequence_ids) if side == 1]

    def tokens(part: range) -> list[int]:
        later = [(i, start) for i, start, end in own if end > part.start] or [(len(pair) - 1, 0)]
        return [i for i, start in later if start < part.stop] or [later[0][0]]

    return _Row(pair.ids, [[0] if part is None else tokens(part) for part in marked.parts])


def _odds(model: Any, *batches: Sequence[_Row]) -> Tensor:
    """For each part of each row, the mean over its tokens."""
    ids = [[row.ids for row in rows] for rows in batches]
    if all(row.parts == [[0]] for rows in batches for row in rows):
        return entailment_odds(model, *ids)
    odds, found, start = entailment_odds(model, *ids, every_token=True), [], 0
    for rows in batches:
        width = max(len(row.ids) for row in rows)
        for row in rows:
            found += [odds[start : start + width][tokens].mean() for tokens in row.parts]
            start += width
    return torch.stack(found)


class CriticNetwork(PairNetwork):
    """Reads a source and then a rewrite of it. It judges an edit at the edit's own tokens."""

    kind = "critic"

    def __init__(self, base: BaseModel, rank: int = 16, int8: bool = False) -> None:
        super().__init__(base, rank, MINILM)
        self.int8 = int8

    def freeze(self, layers: Any) -> Any:
        return freeze(layers.merge_and_unload(), self.int8)

    def forward(self, examples: Sequence[tuple[str, Any, Any]]) -> Tensor:
        """Each is a source, a `Marked` rewrite, and a label for each of its parts."""
        with self.tuning() as model:
            odds = _odds(model, [_row(self.tokenizer, *example[:2]) for example in examples])
        return self.losses(odds, [label for _, _, labels in examples for label in labels])


class Checker:
    """Each group is batched by itself, so that not even rounding depends on the other groups.

    Integer layers are exact, so there small batches can share a pass, which halves their cost.
    `reads_edits` says whether the model was trained to judge parts of a text.
    """

    def __init__(
        self, model: Any, tokenizer: Any, int8: bool = False, reads_edits: bool = False
    ) -> None:
        self.model, self.tokenizer, self.reads_edits = model, tokenizer, reads_edits
        self.shares = int8 and model.device.type == "cpu" and int8_layer() is not None

    @torch.no_grad()
    def _run(self, batches: list[list[_Row]]) -> list[float]:
        return [1 / (1 + math.exp(-x)) for x in _odds(self.model, *batches).tolist()]

    def parts(
        self, groups: Sequence[Sequence[tuple[str, Marked]]], threads: int
    ) -> list[list[float]]:
        """For each group of sources and rewrites, the probability that each part is sound."""
        passes: list[list[list[_Row]]] = []
        room = 0
        for pairs in groups:
            for rows in minibatch((_row(self.tokenizer, *pair) for pair in pairs), _BATCH_ROWS):
                size = len(rows) * max(len(row.ids) for row in rows)
                if size > room:
                    passes.append([])
                    room = _PASS_TOKENS * self.shares
                passes[-1].append(rows)
                room -= size
        with one_thread(), ThreadPoolExecutor(worker_count(threads)) as pool:
            scores = chain(*pool.map(self._run, passes))
        return [list(islice(scores, sum(len(x.parts) for _, x in pairs))) for pairs in groups]

    def one_way(self, groups: Sequence[Group], threads: int) -> list[list[float]]:
        return self.parts([[(own, Marked(x)) for x in texts] for own, texts in groups], threads)

    def both_ways(self, groups: Sequence[Group], threads: int) -> list[list[float]]:
        """The lower of the two probabilities."""
        pairs = [
            [pair for x in texts for pair in ((source, Marked(x)), (x, Marked(source)))]
            for source, texts in groups
        ]
        return [list(map(min, own[::2], own[1::2])) for own in self.parts(pairs, threads)]


# These live outside the component, which must pickle, and all pipelines share them.
@load_once(keep=2)
def entailment_checker(base: BaseModel, device: torch.device, int8: bool = False) -> Checker:
    with torch.inference_mode(False), one_thread(), torch.random.fork_rng(devices=[]):
        model = base.load("AutoModelForSequenceClassification").eval().to(device)
        check_supported(model.config, base.name)
        freeze(model, int8)
    return Checker(model, base.tokenizer(), int8)


@load_once(keep=2)
def critic_checker(
    base: BaseModel, weights: str | bytes, device: torch.device, int8: bool = False
) -> Checker:
    """`weights` names a weight file, or is the content of one."""
    network = CriticNetwork(base, int8=int8)
    if isinstance(weights, bytes):
        network.load(Weights.from_bytes(weights, network.kind))
    else:
        network.load(load_weights(weights, network.kind))
    model = network.to(device).frozen()
    return Checker(model, network.tokenizer, int8, READS_EDITS in network.settings)
