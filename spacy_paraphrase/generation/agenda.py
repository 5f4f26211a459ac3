"""Which of a sentence's requests REAP is given next."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .planning import Request

_SOURCE_PROMISE = 0.7  # the source order's, even if it has given only copies
_AGAIN = 0.6  # what is left of a request's promise each time that it is asked
_MAX_COPIES = 24


class Ask(NamedTuple):
    """So many outputs for each of the requests. With no `pressure`, they are REAP's likeliest."""

    requests: list[Request]
    copies: int
    pressure: float = 0.0


class Agenda:
    def __init__(self, requests: Sequence[Request]) -> None:
        self.requests = requests
        self.asked: Counter[int] = Counter()
        self.promise: dict[tuple[int, ...], float] = {}

    def note(self, order: Sequence[int], quality: float) -> None:
        self.promise[tuple(order)] = max(quality, self.promise.get(tuple(order), 0))

    def _ask(self, indices: list[int], outputs: int, pressure: float) -> list[Ask]:
        if not indices or not outputs:
            return []
        self.asked.update(indices)
        copies = min(_MAX_COPIES, math.ceil(outputs / len(indices)))
        return [Ask([self.requests[i] for i in indices], copies, pressure)]

    def _promise(self, index: int) -> float:
        request = self.requests[index]
        least = 0.01 if request.moves else _SOURCE_PROMISE
        return max(least, self.promise.get(tuple(request.order), 0)) * _AGAIN ** self.asked[index]

    def next(self, moves: int, variants: int, pressure: float) -> list[Ask]:
        """One output each for so many untried new orders, and `variants` in the source's order.

        Where those run out, or the caller has ruled them out, the best orders so far are varied.
        """
        untried = [i for i in range(len(self.requests)) if not self.asked[i]]
        new = [i for i in untried if self.requests[i].moves][:moves]
        if not any(request.moves for request in self.requests):
            variants += moves
        elif all(request.moves for request in self.requests):
            variants += moves - len(new)
        asks, count = self._ask(new, len(new), 0), math.ceil(variants / 5)
        staying = [i for i in untried if not self.requests[i].moves][:count]
        best = sorted(range(len(self.requests)), key=lambda i: -self._promise(i))
        return asks + self._ask(
            staying or [i for i in best if i not in new][:count] or new, variants, pressure
        )
