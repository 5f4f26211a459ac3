"""Deciding which rows of a collection can go, because an earlier row that stays says the same.

Rows are taken in order. Each is judged against the nearest of the kept rows before it, and goes at
the first one that it matches and shares its label with. Otherwise it is kept. A row that goes is
never compared again, so no chain of matches can carry a group away from its kept row.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from ..errors import SettingError
from ..results import Match
from .matching import STRIP, Accept, Index, Neighbours, Pair, Steps, closest, cosines, steps
from .thresholds import CLOSE_SIMILARITY

# The pairs of a block's rows are scored together, which keeps workers busy. Rows that are near each
# other have to wait for each other, so a block also ends once it has so many such links.
_BLOCK, _LINKS = 4096, 30_000


@dataclass
class Duplicates:
    """The outcome of a search. `dropped` gives, for each row that goes, the kept row that it
    matches.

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
    duplicates: Duplicates
    scores: dict[Pair, float | None] = field(default_factory=dict)

    def _advance(self, row: int) -> Pair | None:
        """Decide the row if the scores so far allow, or else return a pair that it needs."""
        others = (other for other in self.waiting[row] if other not in self.duplicates.dropped)
        for other in islice(others, self.candidates):
            if other in self.waiting:  # it may yet be dropped
                return None
            if (other, row) not in self.scores:
                return other, row
            similarity = self.waiting[row][other]
            if (score := self.scores[other, row]) is None:
                if similarity < CLOSE_SIMILARITY:
                    break
            elif self.labels[other] == self.labels[row]:
                self.duplicates.dropped[row] = Match(other, score, similarity)
                break
            else:
                self.duplicates.conflicts.setdefault(row, Match(other, score, similarity))
        del self.waiting[row]
        return None

    def decide(self, accept: Accept) -> None:
        """Decide every waiting row, in rounds that each score the pairs needed next."""
        while pairs := [pair for row in list(self.waiting) if (pair := self._advance(row))]:
            self.scores.update(zip(pairs, accept(pairs), strict=True))


def _merged(kept: Neighbours, undecided: Neighbours) -> Neighbours:
    """Return both kinds of neighbour, nearest first."""
    return dict(sorted([*kept.items(), *undecided.items()], key=lambda item: -item[1]))


def find_duplicates(
    vectors: np.ndarray,
    labels: Sequence[Hashable],
    accept: Accept,
    candidates: int,
    floor: float,
    steps: Steps = steps,
) -> Duplicates:
    """Return the duplicates among rows with these unit vectors and labels.

    `accept` is asked about (kept row, later row) pairs whose cosine reaches `floor`, and about
    `candidates` of them at most for each later row.
    """
    duplicates, kept = Duplicates(), Index(vectors, len(vectors))
    waiting: dict[int, Neighbours] = {}
    start = links = 0
    for strip in steps("Comparing", len(vectors), STRIP):
        queries, block = vectors[strip.start : strip.stop], np.arange(start, strip.stop)
        earlier = kept.nearest(queries, candidates, floor)
        within = cosines(queries, vectors[start : strip.stop])
        for row, near, similarities in zip(strip, earlier, within, strict=True):
            undecided = closest(block, similarities[: row - start], len(block), floor)
            waiting[row], links = _merged(near, undecided), links + len(undecided)
        if len(block) >= _BLOCK or links >= _LINKS or strip.stop == len(vectors):
            _Block(waiting, labels, candidates, duplicates).decide(accept)
            kept.add([row for row in block.tolist() if row not in duplicates.dropped])
            waiting, start, links = {}, strip.stop, 0
    return duplicates


def hashable(label: Any) -> Hashable:
    """Return a label that equals another if they hold the same. Tags may come in any order."""
    if hasattr(label, "tolist"):  # NumPy's arrays and scalars
        label = label.tolist()
    if isinstance(label, Mapping):
        return frozenset((key, hashable(value)) for key, value in label.items())
    if isinstance(label, list | tuple | set | frozenset):
        are_tags = all(isinstance(item, str) for item in label) or isinstance(label, set)
        return frozenset(label) if are_tags else tuple(map(hashable, label))
    if isinstance(label, float) and label != label:  # an empty cell in pandas
        return None
    return label if isinstance(label, Hashable) else repr(label)


def hashable_labels(labels: Iterable[Any] | None, size: int) -> list[Hashable]:
    """Return a label for each of `size` texts. Without `labels`, all have the same."""
    if labels is None:
        return [None] * size
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise SettingError(f"`labels` is {labels!r:.40}. Give a list, with one for each text.")
    hashables = list(map(hashable, labels))
    if len(hashables) != size:
        raise SettingError(
            f"There are {len(hashables)} `labels` for {size} texts. Give one for each."
        )
    return hashables
