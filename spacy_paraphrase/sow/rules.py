"""Asking SOW's network which constituents of a sentence can move, and where their words go.

Running SOW's network: the odds of each move, and a constrained beam search.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

import torch
from spacy.tokens import Span
from spacy.util import minibatch

from ..runtime.devices import one_thread, with_float64
from ..syntax.constituents import Constituent
from .abstraction import (
    FIRST,
    FLIP,
    KEEP,
    MAX_ITEMS,
    MONOTONE,
    SECOND,
    Abstraction,
    Pattern,
    permutation,
    select_pairs,
)
from .network import END, FIRST_ID, PAD, SECOND_ID, START, Encoded, SowLayers, SowNetwork

_MAX_GROWTH = 5  # the words that an output may have beyond its pattern's
_BEAM_WIDTH = 2.5  # in log-probability: hypotheses this far behind their best are given up


def move_odds(layers: SowLayers, patterns: Sequence[Encoded]) -> list[list[float]]:
    """For each pattern, the log-probabilities of KEEP, MONOTONE and FLIP."""
    items = layers.batch(patterns)
    logits = layers.move_logits(items[..., 0], layers.encode(items))
    return logits.log_softmax(1).tolist()


def rewrite(
    layers: SowLayers, requests: Sequence[tuple[Encoded, int]], beams: int
) -> list[list[tuple[float, list[int]]]]:
    """For each pattern and move, outputs with their log-probabilities, best first.

    An output holds each placeholder once, in the order that the move demands.
    """
    items = layers.batch([pattern for pattern, _ in requests])
    words = items[..., 0]
    moves = torch.tensor([move for _, move in requests], device=items.device)
    memory = layers.switched(words, layers.encode(items), moves)
    finished: list[list[tuple[float, list[int]]]] = [[] for _ in requests]
    live = [(owner, 0.0, [START]) for owner in range(len(requests))]
    while live:
        owners = [owner for owner, _, _ in live]
        prefixes = layers.batch([prefix for _, _, prefix in live])
        scores = layers.decode(words[owners], memory[owners], prefixes)[:, -1].log_softmax(1)
        banned = torch.zeros_like(scores, dtype=torch.bool)
        banned[:, [PAD, START, END, FIRST_ID, SECOND_ID]] = True
        banned[range(len(live)), [_due(prefix, requests[o][1]) for o, _, prefix in live]] = False
        best = scores.masked_fill(banned, -torch.inf).topk(beams)

        grown: dict[int, list[tuple[float, list[int]]]] = {}
        for (owner, score, prefix), gains, ids in zip(
            live, best.values.tolist(), best.indices.tolist(), strict=True
        ):
            grown.setdefault(owner, []).extend(
                (score + gain, [*prefix, word]) for gain, word in zip(gains, ids, strict=True)
            )
        live = []
        for owner, found in grown.items():
            longest = min(MAX_ITEMS, len(requests[owner][0]) + _MAX_GROWTH)
            floor = max(score for score, _ in found + finished[owner]) - _BEAM_WIDTH
            for score, prefix in sorted(found, reverse=True)[: beams - len(finished[owner])]:
                if score >= floor and prefix[-1] == END:
                    finished[owner].append((score, prefix[1:-1]))
                elif score >= floor and len(prefix) <= longest + 1:
                    live.append((owner, score, prefix))
    return [sorted(found, reverse=True) for found in finished]


def _due(prefix: list[int], move: int) -> int:
    """Which of the two placeholders and the end mark may come next."""
    marks = (SECOND_ID, FIRST_ID) if move == FLIP else (FIRST_ID, SECOND_ID)
    return next((mark for mark in marks if mark not in prefix), END)


_DECODED = 12  # patterns a sentence
_DECODED_ALIKE = 2  # of those that cut the same phrase at the same place
_MIN_ODDS = -7.0
_LENGTH_COST, _SHORT = 1.0, 8
_BEAMS = 3
_BATCH = 128
_CACHE_SIZE = 20_000

_Key = TypeVar("_Key", bound=Hashable)


class Rule(NamedTuple):
    """`units` are the pair's ancestor in its new order. `score` is a log-probability."""

    pair: Abstraction
    units: tuple[Constituent | int, ...]
    score: float
    text: str


class Proposal(NamedTuple):
    """A sentence's rules, and the log-probability that its most mobile pair stays as it is."""

    rules: list[Rule]
    keep_score: float


class _Candidate(NamedTuple):
    pair: Abstraction
    pattern: Pattern
    move: int
    odds: float


def _cached(cache: dict[_Key, Any], keys: Iterable[_Key], compute: Callable) -> dict[_Key, Any]:
    found = {key: cache.get(key) for key in keys}
    missing = sorted((key for key, value in found.items() if value is None), key=_length)
    for batch in minibatch(missing, size=_BATCH):
        found.update(zip(batch, compute(batch), strict=True))
    if len(cache) > _CACHE_SIZE:
        cache.clear()
    cache.update(found)
    return found


def _length(key: Any) -> int:
    return len(key[0] if isinstance(key[-1], int) else key)


def _length_cost(pair: Abstraction) -> float:
    """Training pairs were chosen for large moves, which ordinary paraphrases make less often."""
    return _LENGTH_COST * math.log(max(1, len(pair.ancestor) / _SHORT))


def _shortlist(candidates: list[_Candidate]) -> list[_Candidate]:
    chosen: list[_Candidate] = []
    alike: dict[object, int] = {}
    for candidate in sorted(candidates, key=lambda c: -round(c.odds, 6)):
        pair = candidate.pair
        cut = next(child for child in pair.ancestor.children if child.end >= pair.second.end)
        key = cut, candidate.move
        alike[key] = alike.get(key, 0) + 1
        if alike[key] <= _DECODED_ALIKE and candidate.odds >= _MIN_ODDS:
            chosen.append(candidate)
    return chosen[:_DECODED]


def _describe(sentence: Span, candidate: _Candidate, output: Sequence[str]) -> str:
    members = {FIRST: candidate.pair.first, SECOND: candidate.pair.second}
    before = [
        f"[{members[w].label} {sentence[members[w].start : members[w].end]}]" if w in members else w
        for w in (item.word for item in candidate.pattern)
    ]
    labels = {mark: node.label for mark, node in members.items()}
    if labels[FIRST] == labels[SECOND]:
        labels = {FIRST: f"{labels[FIRST]}1", SECOND: f"{labels[SECOND]}2"}
    return " ".join(" ".join([*before, "->", *(labels.get(w, w) for w in output)]).split())


class RuleFinder:
    """Runs a float64 copy of the network, so that no result depends on its batch or the cache."""

    def __init__(self, network: SowNetwork) -> None:
        self.network = network
        self._state: tuple[Hashable, SowLayers, dict, dict] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {"network": self.network, "_state": None}

    @torch.no_grad()
    @one_thread()
    def __call__(
        self, sentences: Sequence[tuple[Span, Constituent]], device: torch.device
    ) -> list[Proposal]:
        key = self.network.generation, device
        if self._state is None or self._state[0] != key:
            copy = self.network.restore().double().to(with_float64(device))
            self._state = key, copy.eval(), {}, {}
        _, layers, odds_cache, output_cache = self._state

        pairs = [[(p, p.pattern(s)) for p in select_pairs(s, tree)] for s, tree in sentences]
        ids = {pattern: layers.symbols.encode(pattern) for found in pairs for _, pattern in found}
        odds = _cached(odds_cache, ids.values(), lambda batch: move_odds(layers, batch))
        shortlists = [
            _shortlist(
                [
                    _Candidate(pair, pattern, move, odds[ids[pattern]][move] - _length_cost(pair))
                    for pair, pattern in found
                    for move in (MONOTONE, FLIP)
                ]
            )
            for found in pairs
        ]
        requests = ((ids[c.pattern], c.move) for found in shortlists for c in found)
        outputs = _cached(output_cache, requests, lambda batch: rewrite(layers, batch, _BEAMS))

        proposals = []
        for (sentence, _), found, shortlist in zip(sentences, pairs, shortlists, strict=True):
            rules = []
            for candidate in shortlist:
                pair, pattern = candidate.pair, candidate.pattern
                for total, output_ids in outputs[ids[pattern], candidate.move]:
                    output = layers.symbols.decode_output(pattern, output_ids)
                    units = pair.units()
                    moved = [units[i] for i in permutation([item.word for item in pattern], output)]
                    if moved != units:
                        score = round(candidate.odds + total / (len(output) + 1), 4)
                        text = _describe(sentence, candidate, output)
                        rules.append(Rule(pair, tuple(moved), score, text))
            keep = min((odds[ids[pattern]][KEEP] for _, pattern in found), default=0.0)
            proposals.append(Proposal(rules, round(keep, 4)))
        return proposals
