"""A plan: what REAP is asked for one sentence, and in which sequence.

There is a `plan_` function for each way to steer the word order. `planner` picks among them.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..english.constructions import Construction, confirms, opening_of, versions
from ..english.grammar.rearranging import rearrangements
from ..results import Kind, Reordering
from ..text.orders import keep_together, kendall_tau, move_to_front, ranks
from ..text.words import fingerprint
from .reasons import SkipReason
from .sentences import Sentence
from .settings import Settings

Order = tuple[int, ...]


class Request(NamedTuple):
    """One output to write, of a `kind`, and in an `order` if it has one.

    `distant` asks for a text that shares few word pairs with the source, and `copy_cost` penalises
    each that it does share. The output begins with the words of `start`.
    """

    kind: Kind
    distant: bool = False
    copy_cost: float = 0.0
    order: Order | None = None
    start: str = ""


class Draft(NamedTuple):
    """A rearrangement that a rule of grammar has already written."""

    order: Order
    text: str


@dataclass(frozen=True)
class Plan:
    """A sentence, how many paraphrases it is to get, and the requests for them, best first.

    A sentence with a `skip_reason` is left alone. Outputs must begin with the tokens in `front`,
    and with `binding`, they must follow their request's order. `confirms` says whether a text has
    the construction that is asked for.
    """

    sentence: Sentence
    n: int
    requests: tuple[Request, ...] = ()
    drafts: tuple[Draft, ...] = ()
    front: range | None = None
    binding: bool = False
    skip_reason: SkipReason | None = None
    confirms: Callable[[str], bool] | None = None


_NEXT_ORDER: Order = ()  # In the menu, this stands for the best of SOW's orders that is unused.

# Requests by how often they gave a new, sound output on development sentences.
_MENU = [
    Request("reword", copy_cost=1.0),
    Request("formal", distant=True, copy_cost=1.0),
    Request("reorder", order=_NEXT_ORDER),
    Request("casual", distant=True, copy_cost=1.0),
    Request("reorder", distant=True, copy_cost=0.5),
    Request("formal", copy_cost=0.5),
    Request("recast", copy_cost=1.0),
    Request("reword", distant=True, copy_cost=1.5),
    Request("casual", copy_cost=1.0),
    # A second try at these three finds more than a first try at the last two.
    Request("reword", copy_cost=1.0),
    Request("formal", distant=True, copy_cost=1.0),
    Request("formal", copy_cost=0.5),
    Request("reorder", copy_cost=1.0),
    Request("recast", distant=True, copy_cost=1.0),
]
# Requests for a sentence whose order is given.
_WITH_AN_ORDER = [
    Request("reorder"),
    Request("reword", copy_cost=0.5),
    Request("recast", copy_cost=0.5),
    Request("formal", copy_cost=0.5),
    Request("casual", copy_cost=0.5),
    Request("recast", distant=True, copy_cost=1.0),
]
_REQUESTS_PER_OUTPUT, _FEWEST_REQUESTS = 5, 16  # These bound the work on one sentence.
_CONSTRUCTION_REQUESTS = 2  # for each output: a construction leaves little to vary
_DRAFTS, _DRAFTS_PER = 2, 5  # At most so many drafts go with so many outputs.
_SEED_SPREAD = 0.3  # A seed other than 0 moves each copy cost by up to so much.

# In choosing SOW's orders, a unit of tau from those already chosen, up to _FAR, is worth _VARIETY
# in log-probability.
_VARIETY, _FAR = 2.0, 0.6


def _words(sentence: Span, order: Sequence[int]) -> list[int]:
    return [i for i in order if fingerprint(sentence[i].text)]


def varied_orders(sentence: Sentence, reorderings: Sequence[Reordering]) -> list[Order]:
    """Return the orders that move a word, each likely and unlike those before it.

    Protected text moves as a whole.
    """
    words = _words(sentence.span, range(len(sentence.span)))
    likelihood: dict[Order, float] = {}
    for reordering in reorderings:
        order = tuple(keep_together(reordering.order, sentence.glued))
        if _words(sentence.span, order) != words:
            likelihood.setdefault(order, reordering.score * max(1, len(reordering.rules)))
    places = {order: [ranks(order)[i] for i in words] for order in likelihood}
    distance = {order: min(_FAR, 1 - kendall_tau(places[order], words)) for order in likelihood}
    chosen = []
    while distance:
        chosen.append(max(distance, key=lambda x: likelihood[x] + _VARIETY * distance[x]))
        del distance[chosen[-1]]
        for order in distance:
            apart = 1 - kendall_tau(places[order], places[chosen[-1]])
            distance[order] = min(distance[order], apart)
    return chosen


def _of_kind(menu: Sequence[Request], kind: Kind | None) -> Sequence[Request]:
    return [request for request in menu if kind in (None, request.kind)]


def _bounded(requests: Iterator[Request], span: Span, settings: Settings) -> tuple[Request, ...]:
    """Return as many requests as one sentence may cost, with copy costs varied by the seed."""
    chosen = tuple(islice(requests, max(_FEWEST_REQUESTS, _REQUESTS_PER_OUTPUT * settings.n)))
    if not settings.seed:
        return chosen
    rng = random.Random(f"{settings.seed} {span.text}")
    return tuple(
        x._replace(copy_cost=max(0.0, x.copy_cost + rng.uniform(-_SEED_SPREAD, _SEED_SPREAD)))
        for x in chosen
    )


def _drafts(sentence: Sentence, settings: Settings) -> Iterator[Draft]:
    if settings.allows_drafts:
        for rearranged in rearrangements(sentence.span, sentence.glued):
            yield Draft(tuple(rearranged.order), rearranged.text)


def plan_freely(sentence: Sentence, orders: Sequence[Order], settings: Settings) -> Plan:
    """Plan rewrites of every kind that the settings allow, with reorderings from SOW's `orders`."""
    unused = iter(orders)

    def requests() -> Iterator[Request]:
        for request in cycle(_of_kind(_MENU, settings.kind)):
            if request.order is None:
                yield request
            elif order := next(unused, None):
                yield request._replace(order=order)

    most_drafts = math.ceil(_DRAFTS * settings.n / _DRAFTS_PER)
    drafts = tuple(islice(_drafts(sentence, settings), most_drafts))
    return Plan(sentence, settings.n, _bounded(requests(), sentence.span, settings), drafts)


def plan_orders(sentence: Sentence, orders: Sequence[Order], settings: Settings) -> Plan:
    """Plan rewrites that all follow one of the `orders`."""
    menu = cycle(_of_kind(_WITH_AN_ORDER, settings.kind))
    requests = (request._replace(order=order) for request in menu for order in orders)
    return Plan(sentence, settings.n, _bounded(requests, sentence.span, settings), binding=True)


def plan_fronting(
    sentence: Sentence, orders: Sequence[Order], front: range, settings: Settings
) -> Plan:
    """Plan the plain move of `front`, and SOW's best order that starts with it."""
    span, wanted = sentence.span, _words(sentence.span, front)

    def starts_right(order: Order) -> bool:
        return _words(span, order)[: len(wanted)] == wanted

    moved = tuple(move_to_front(range(len(span)), front))
    chosen = list(dict.fromkeys([moved, *filter(starts_right, orders)]))[:2]
    drafts = tuple(draft for draft in _drafts(sentence, settings) if starts_right(draft.order))
    plan = plan_orders(sentence, chosen, settings)
    start = span[front.start : front.stop].text
    requests = tuple(request._replace(start=start) for request in plan.requests)
    return replace(plan, requests=requests, drafts=drafts[:_DRAFTS], front=front, binding=False)


def plan_construction(
    sentence: Sentence, construction: Construction, settings: Settings, parse: Callable[[str], Doc]
) -> Plan:
    """Plan rewrites in the orders that give a construction. `parse` reads the outputs."""
    span = sentence.span
    if not (possible := versions(span, construction, sentence.glued)):
        return Plan(sentence, settings.n, skip_reason="not_applicable")
    # Unless a style is asked for, the register stays.
    menu = [x for x in _WITH_AN_ORDER if settings.style or x.kind not in ("casual", "formal")]
    requests = (
        request._replace(order=tuple(version.order), start=opening_of(version, span))
        for request in cycle(_of_kind(menu, settings.kind))
        for version in possible
    )
    drafts = [
        Draft(tuple(version.order), version.text) for version in possible if not version.is_rough
    ]
    return Plan(
        sentence,
        settings.n,
        _bounded(
            islice(requests, len(possible) + _CONSTRUCTION_REQUESTS * settings.n), span, settings
        ),
        tuple(drafts) if settings.allows_drafts else (),
        confirms=lambda text: confirms(construction, span, parse(text)[:]),
    )
