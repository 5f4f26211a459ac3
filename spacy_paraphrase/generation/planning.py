"""Which orders and novelty levels REAP is asked for, and in which sequence."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from spacy.tokens import Span

from ..results import Reordering
from ..syntax.novelty import Novelty
from ..syntax.orders import keep_together, kendall_tau, move_to_front, ranks
from ..syntax.words import fingerprint
from .settings import Settings

# Merits are log-probabilities, and these are worth so much of one:
_VARIETY = 2.0  # a unit of tau from the orders already chosen, up to _FAR
_SEED = 1.0  # the most that the seed can add
_LARGE, _LARGE_TAU = 1.5, 0.65  # a large move, which REAP realises as often as a small one
_FAR = 0.6
_MIN_SOURCE_MERIT = -0.5  # the source order is always safe, however ready the sentence is to move

# What each level costs. Fewer changed words keep the meaning better, but give a copy where the
# order stays.
_FOR_SOURCE_ORDER: dict[Novelty, float] = {"medium": 0, "high": 1, "low": 5}
_FOR_NEW_ORDER: dict[Novelty, float] = {"low": 0, "medium": 2.5, "high": 5}


class Choice(NamedTuple):
    order: list[int]
    merit: float = 0.0


class Request(NamedTuple):
    order: list[int]
    novelty: Novelty

    @property
    def moves(self) -> bool:
        return self.order != sorted(self.order)


def luck(*keys: object) -> float:
    """A number from 0 to 1 that depends on the keys alone."""
    return zlib.crc32(" ".join(map(str, keys)).encode()) / 2**32


def unbroken(reorderings: Sequence[Reordering], glued: set[int]) -> list[Reordering]:
    """The distinct orders that remain when each protected stretch moves as a whole."""
    distinct: dict[tuple[int, ...], Reordering] = {}
    for reordering in sorted(reorderings, key=lambda reordering: bool(reordering.rules)):
        order = keep_together(reordering.order, glued)
        distinct.setdefault(tuple(order), replace(reordering, order=order))
    return sorted(distinct.values(), key=lambda reordering: -reordering.score)


def varied_orders(sentence: Span, reorderings: Sequence[Reordering]) -> list[Choice]:
    """The orders, arranged so that each is likely and unlike those before it."""
    words = [i for i, token in enumerate(sentence) if fingerprint(token.text)]
    places = [[found[i] for i in words] for found in (ranks(r.order) for r in reorderings)]
    likelihood = [r.score * len(r.rules) if r.rules else r.score for r in reorderings]
    for i, reordering in enumerate(reorderings):
        if reordering.order == sorted(reordering.order):
            likelihood[i] = max(likelihood[i], _MIN_SOURCE_MERIT)
    distance = dict.fromkeys(range(len(reorderings)), _FAR)
    chosen = []
    while distance:
        best = max(distance, key=lambda i: likelihood[i] + _VARIETY * distance[i])
        merit = likelihood[best] + _VARIETY * distance.pop(best)
        chosen.append(Choice(reorderings[best].order, merit))
        for i in distance:
            distance[i] = min(distance[i], 1 - kendall_tau(places[i], places[best]))
    return chosen


def fronted_orders(sentence: Span, reorderings: Sequence[Reordering], front: range) -> list[Choice]:
    """The plain move, and SOW's orders that start with `front`, which may arrange the rest well."""
    wanted = [i for i in front if fingerprint(sentence[i].text)]
    moved = move_to_front(range(len(sentence)), front)
    return [Choice(moved)] + [
        choice
        for choice in varied_orders(sentence, reorderings)
        if choice.order != moved
        and [i for i in choice.order if fingerprint(sentence[i].text)][: len(wanted)] == wanted
    ]


def plan(sentence: Span, choices: Sequence[Choice], settings: Settings) -> list[Request]:
    """Every order at every level allowed, best first."""
    ranked, text = [], sentence.text
    for order, merit in choices:
        levels = _FOR_SOURCE_ORDER if order == sorted(order) else _FOR_NEW_ORDER
        merit += _LARGE * (kendall_tau(order, sorted(order)) <= _LARGE_TAU)
        for level, cost in ({settings.novelty: 0.0} if settings.novelty else levels).items():
            bonus = _SEED * luck(settings.seed, text, order, level)
            ranked.append((merit - cost + bonus, Request(order, level)))
    return [request for _, request in sorted(ranked, key=lambda entry: -entry[0])]
