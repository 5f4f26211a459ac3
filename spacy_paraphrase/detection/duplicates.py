"""Deciding which rows of a collection can go, because an earlier row that stays says the same.

Rows are taken in order. Each is judged against the nearest of the kept rows before it, and goes at
the first one that it matches and shares its label with. Otherwise it is kept. A row that goes is
never compared again, so no chain of matches can carry a group away from its kept row.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from ..results import Match
from .matching import CLOSE, Accept, Neighbours, Pair

# To delete a row takes both. They were chosen on development data: see benchmarks/deletion.py.
DUPLICATE_THRESHOLD, DUPLICATE_SIMILARITY = 0.9, 0.94

_BLOCK = 256  # rows whose pairs are scored together


@dataclass
class Duplicates:
    """For each row that is `dropped`, the kept row that it matches.

    `conflicts` has, for a row that matches a kept row with another label, the nearest such row.
    """

    dropped: dict[int, Match] = field(default_factory=dict)
    conflicts: dict[int, Match] = field(default_factory=dict)

    def groups(self) -> list[list[int]]:
        """Return each kept row that has duplicates, followed by them."""
        groups: dict[int, list[int]] = {}
        for row, kept in sorted(self.dropped.items()):
            groups.setdefault(kept.index, [kept.index]).append(row)
        return sorted(groups.values())


@dataclass
class _Block:
    """The rows that are being decided. The outcome is that of taking them one at a time."""

    waiting: dict[int, Neighbours]
    labels: Sequence[Hashable]
    candidates: int
    found: Duplicates
    scores: dict[Pair, float | None] = field(default_factory=dict)

    def _advance(self, row: int) -> Pair | None:
        """Decide the row if the scores so far allow, or else return a pair that it needs."""
        others = (other for other in self.waiting[row] if other not in self.found.dropped)
        for other in islice(others, self.candidates):
            if other in self.waiting:  # it may yet be dropped
                return None
            if (other, row) not in self.scores:
                return other, row
            if (score := self.scores[other, row]) is None:
                if self.waiting[row][other] < CLOSE:
                    break
            elif self.labels[other] == self.labels[row]:
                self.found.dropped[row] = Match(other, score)
                break
            else:
                self.found.conflicts.setdefault(row, Match(other, score))
        del self.waiting[row]
        return None

    def decide(self, accept: Accept) -> None:
        while pairs := [pair for row in list(self.waiting) if (pair := self._advance(row))]:
            self.scores.update(zip(pairs, accept(pairs), strict=True))


def _nearest(cosines: np.ndarray, floor: float, size: int) -> Neighbours:
    close = np.flatnonzero(cosines >= floor)
    nearest = close[np.argsort(-cosines[close], kind="stable")[:size]]
    return dict(zip(nearest.tolist(), cosines[nearest].tolist(), strict=True))


def find_duplicates(
    vectors: np.ndarray, labels: Sequence[Hashable], accept: Accept, candidates: int, floor: float
) -> Duplicates:
    """Return the duplicates among rows with these unit vectors and labels.

    `accept` is asked about (kept row, later row) pairs whose cosine reaches `floor`, and about
    `candidates` of them at most for each later row.
    """
    found = Duplicates()
    for start in range(0, len(vectors), _BLOCK):
        cosines = vectors[start : start + _BLOCK] @ vectors[: start + _BLOCK].T
        cosines = np.round(cosines, 5)  # so that equal vectors reach a floor of 1
        cosines[:, list(found.dropped)] = -np.inf
        waiting = {
            row: _nearest(own[:row], floor, candidates + _BLOCK)
            for row, own in enumerate(cosines, start)
        }
        _Block(waiting, labels, candidates, found).decide(accept)
    return found
