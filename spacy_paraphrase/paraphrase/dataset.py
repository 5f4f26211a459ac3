"""Choosing each row's copies in view of the whole data set.

The candidates for a row depend on that row alone, so any process may write them at any time. They
are chosen here, in the rows' order, so the outcome does not depend on how that work was shared.
The set keeps no texts: only a hash of each, a table of word pairs and the originals' vectors.
"""

import zlib
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np
from spacy.util import minibatch

from ..results import ParaphraseStatus, Rewrites
from ..text.words import fingerprint, word_pairs
from .classes import ClassVectors, Embed, TopUp
from .reasons import Reason, Status
from .thresholds import NOVELTY_BONUS

NOT_NEEDED: Status = "not_needed"  # of a row that is to get no copies
IN_DATA_SET: Reason = "in_data_set"
OTHER_CLASS: Reason = "other_class"

_BLOCK = 64  # rows whose candidates are embedded together; if it varied, so would the rounding
_TABLE = 2**24  # places for words and word pairs; a collision only makes one seem known


class CandidateCopy(NamedTuple):
    """A copy that a row may get. `value` is what the caller gets back if it is chosen."""

    text: str
    score: float
    kind: str | None
    value: Any


Candidates = Rewrites[CandidateCopy]  # `status.requested` is the most that may be chosen


def candidates_to_ask_for(n: int) -> int:
    """Return half as many again as `n`, so that there is a choice after some have been dropped."""
    return min(100, n + -(-n // 2))


def no_candidates() -> Candidates:
    """Return the candidates of a row that was not rewritten, since it is to get no copies."""
    return Rewrites([], ParaphraseStatus(NOT_NEEDED, 0, 0))


def true_categories(cats: Mapping[Any, float]) -> tuple[str, ...]:
    """Return the categories that hold, which together make a class.

    >>> true_categories({"refund": 1.0, "card": 0.0, "angry": 0.8})
    ('angry', 'refund')
    """
    return tuple(sorted(str(name) for name, value in cats.items() if value >= 0.5))


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(fingerprint(text).encode(), digest_size=8).digest())


def _features(text: str, number: int | None) -> list[int]:
    """Return the places in the table of a text's words and word pairs, for its class's number."""
    pairs = word_pairs(text)
    names = [*(word for word, _ in pairs[1:]), *map(" ".join, pairs)]
    return [zlib.crc32(f"{number} {name}".encode()) % _TABLE for name in names]


class DataSet:
    """Originals, which are numbered as they are added, and the copies that were chosen so far.

    `sizes` counts the originals and copies of each class.
    """

    def __init__(self, embed: Embed) -> None:
        self.sizes = Counter[Hashable]()
        self._labels: list[Hashable | None] = []
        self._numbers: dict[Hashable, int] = {}
        self._places: list[int | None] = []  # of each row, among the `_vectors`
        self._vectors, self._hashes = ClassVectors(embed), set[int]()
        self._known = np.zeros(_TABLE, bool)
        self._top_up: TopUp | None = None

    def _remember(self, text: str, label: Hashable | None) -> None:
        self._hashes.add(_hash(text))
        self._known[_features(text, self._numbers.get(label))] = True
        if label is not None:
            self.sizes[label] += 1

    def add(self, originals: Iterable[tuple[str, Hashable | None]]) -> range:
        """Add texts, each with its class or None, and return their rows' numbers."""
        start = len(self._labels)
        for text, label in originals:
            place = None
            if label is not None:
                place = self._vectors.add(text, self._numbers.setdefault(label, len(self._numbers)))
            self._labels.append(label)
            self._places.append(place)
            self._remember(text, label)
        self._vectors.flush()
        return range(start, len(self._labels))

    def balance(self, class_size: int | None = None) -> None:
        """Give copies only to the classes of the rows so far that are smaller than `class_size`."""
        self._top_up = TopUp(self._labels, class_size)

    def needs_candidates(self, row: int) -> bool:
        """Say whether a row is to be rewritten, which in balancing not all are."""
        return self._top_up is None or self._top_up.is_source(row)

    def choose(self, rows: Iterable[tuple[int, Candidates]]) -> Iterator[Rewrites[Any]]:
        """Yield the values of each row's chosen candidates, with the best score first."""
        for block in minibatch(rows, _BLOCK):
            placed = [(self._places[row], candidates) for row, candidates in block]
            copies = [
                (x.text, at) for at, candidates in placed if at is not None for x in candidates
            ]
            verdicts = iter(self._vectors.strays(copies))
            for row, candidates in block:
                fitting = [x for x in candidates if self._places[row] is None or not next(verdicts)]
                yield self._copies(row, candidates, fitting)

    def _copies(
        self, row: int, candidates: Candidates, fitting: list[CandidateCopy]
    ) -> Rewrites[Any]:
        """Choose a row's copies from the candidates that are `fitting` for its class."""
        quota = candidates.status.requested
        if self._top_up:
            quota = min(quota, self._top_up.quota(row))
        new = [x for x in fitting if _hash(x.text) not in self._hashes]
        chosen = self._most_novel(new, self._labels[row], quota)
        if self._top_up:
            self._top_up.record(row, len(chosen))
        if not quota:
            return no_candidates()
        dropped = Counter(candidates.status.dropped)
        dropped += {
            OTHER_CLASS: len(candidates) - len(fitting),
            IN_DATA_SET: len(fitting) - len(new),
        }
        code = candidates.status.code
        if code in ("ok", "too_few"):
            code = "ok" if len(chosen) == quota else "too_few"
        places = {x.text: place for place, x in enumerate(new)}
        values = [x.value for x in sorted(chosen, key=lambda x: (-x.score, places[x.text]))]
        return Rewrites(values, ParaphraseStatus(code, quota, len(chosen), dict(dropped)))

    def _most_novel(
        self, waiting: list[CandidateCopy], label: Hashable | None, quota: int
    ) -> list[CandidateCopy]:
        """Take, one by one, the likeliest candidates that bring their class the most new wording.

        The second is a casual one if there is any, since the verifier rates those lowest.
        """
        features = {x.text: _features(x.text, self._numbers.get(label)) for x in waiting}
        chosen: list[CandidateCopy] = []

        def priority(copy: CandidateCopy) -> tuple[bool, float]:
            is_due = len(chosen) == 1 and copy.kind == "casual" != chosen[0].kind
            novelty = 1 - self._known[features[copy.text]].mean()
            return is_due, copy.score + NOVELTY_BONUS * novelty

        while waiting and len(chosen) < quota:
            chosen.append(max(waiting, key=priority))
            self._remember(chosen[-1].text, label)
            waiting = [x for x in waiting if _hash(x.text) not in self._hashes]
        return chosen
