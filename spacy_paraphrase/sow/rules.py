"""Asking SOW's network which constituents of a sentence can move, and where their words go.

The network gives every pair of constituents its odds of moving. Only the likeliest pairs are
decoded, and each output that changes the order becomes a `Rule`.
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
    MONOTONE,
    SECOND,
    Abstraction,
    Pattern,
    permutation,
    select_pairs,
)
from .decoding import beam_search, move_odds
from .network import SowLayers, SowNetwork

_DECODED = 12  # patterns a sentence
_DECODED_ALIKE = 2  # of those that cut the same phrase at the same place
_MIN_ODDS = -7.0  # the log-probability of a move, below which it is not decoded
_LENGTH_COST, _SHORT = 1.0, 8  # A phrase of more tokens pays for the log of its excess.
_BEAMS = 3
_BATCH = 128  # patterns
_CACHE_SIZE = 20_000  # patterns

_Key = TypeVar("_Key", bound=Hashable)


class Rule(NamedTuple):
    """A reordering of one phrase: `units` are the pair's ancestor in its new order.

    `score` is a log-probability, and `text` shows the rule to a reader.
    """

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
    """Return each key's value, and `compute` those that the cache lacks in batches."""
    values = {key: cache.get(key) for key in keys}
    missing = sorted((key for key, value in values.items() if value is None), key=_length)
    for batch in minibatch(missing, size=_BATCH):
        values.update(zip(batch, compute(batch), strict=True))
    if len(cache) > _CACHE_SIZE:
        cache.clear()
    cache.update(values)
    return values


def _length(key: Any) -> int:
    """Return the length of a pattern, which may come with a move."""
    return len(key[0] if isinstance(key[-1], int) else key)


def _length_cost(pair: Abstraction) -> float:
    """Return a penalty for a long phrase.

    Training pairs were chosen for large moves, which ordinary paraphrases make less often.
    """
    return _LENGTH_COST * math.log(max(1, len(pair.ancestor) / _SHORT))


def _shortlist(candidates: list[_Candidate]) -> list[_Candidate]:
    """Return the likeliest moves, with few that cut a phrase at the same place."""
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
    """Return a rule as text, such as "if [S it rains] [VP stay] -> VP if S"."""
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
        """Return the rules for each sentence, which comes with its tree."""
        key = self.network.generation, device
        if self._state is None or self._state[0] != key:
            copy = self.network.restore().double().to(with_float64(device))
            self._state = key, copy.eval(), {}, {}
        _, layers, odds_cache, output_cache = self._state

        pairs = [[(p, p.pattern(s)) for p in select_pairs(s, tree)] for s, tree in sentences]
        ids = {
            pattern: layers.symbols.encode(pattern) for patterns in pairs for _, pattern in patterns
        }
        odds = _cached(odds_cache, ids.values(), lambda batch: move_odds(layers, batch))
        shortlists = [
            _shortlist(
                [
                    _Candidate(pair, pattern, move, odds[ids[pattern]][move] - _length_cost(pair))
                    for pair, pattern in patterns
                    for move in (MONOTONE, FLIP)
                ]
            )
            for patterns in pairs
        ]
        requests = ((ids[c.pattern], c.move) for shortlist in shortlists for c in shortlist)
        outputs = _cached(output_cache, requests, lambda batch: beam_search(layers, batch, _BEAMS))

        proposals = []
        for (sentence, _), patterns, shortlist in zip(sentences, pairs, shortlists, strict=True):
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
            keep = min((odds[ids[pattern]][KEEP] for _, pattern in patterns), default=0.0)
            proposals.append(Proposal(rules, round(keep, 4)))
        return proposals
