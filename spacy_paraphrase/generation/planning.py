"""Which orders and novelty levels REAP is asked for, and in which sequence."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Span

from ..results import Reordering
from ..syntax.novelty import Novelty
from ..syntax.orders import kendall_tau, move_to_front, ranks
from ..syntax.words import fingerprint
from .settings import Settings

_VARIETY = 4.0  # the log-probability that one unit of tau from the orders already chosen is worth
_FOR_SOURCE_ORDER: list[Novelty] = ["high", "medium", "low"]
_FOR_NEW_ORDER: list[list[Novelty]] = [
    ["medium", "high", "low"],
    ["low", "high", "medium"],
    ["medium", "low", "high"],
    ["high", "low", "medium"],
]


class Request(NamedTuple):
    order: list[int]
    novelty: Novelty


def varied_orders(sentence: Span, reorderings: Sequence[Reordering]) -> list[list[int]]:
    """The orders, arranged so that each is likely and unlike those before it."""
    words = [i for i, token in enumerate(sentence) if fingerprint(token.text)]
    places = [[found[i] for i in words] for found in (ranks(r.order) for r in reorderings)]
    distance = dict.fromkeys(range(len(reorderings)), 0.6)
    chosen = []
    while distance:
        best = max(distance, key=lambda i: reorderings[i].score + _VARIETY * distance[i])
        chosen.append(reorderings[best].order)
        del distance[best]
        for i in distance:
            distance[i] = min(distance[i], 1 - kendall_tau(places[i], places[best]))
    return chosen


def fronted_orders(
    sentence: Span, reorderings: Sequence[Reordering], front: range
) -> list[list[int]]:
    """SOW's orders that start with `front`, which arrange the rest well, and the plain move."""
    wanted = [i for i in front if fingerprint(sentence[i].text)]
    orders = [
        order
        for order in varied_orders(sentence, reorderings)
        if [i for i in order if fingerprint(sentence[i].text)][: len(wanted)] == wanted
    ]
    moved = move_to_front(range(len(sentence)), front)
    return orders if moved in orders else [*orders, moved]


def plan(sentence: Span, orders: Sequence[list[int]], settings: Settings) -> list[Request]:
    """Every order at every level allowed. The leading orders get a second level early on."""
    shift = zlib.crc32(f"{settings.seed} {sentence.text}".encode())
    ranked = []
    for place, order in enumerate(orders):
        levels = _FOR_NEW_ORDER[(place + shift) % len(_FOR_NEW_ORDER)]
        if settings.novelty or order == sorted(order):
            levels = [settings.novelty] if settings.novelty else _FOR_SOURCE_ORDER
        ranked += [(place + 3.5 * i, Request(order, level)) for i, level in enumerate(levels)]
    return [request for _, request in sorted(ranked, key=lambda entry: entry[0])]
