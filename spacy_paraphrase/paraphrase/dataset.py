"""Choosing each row's copies in view of the whole data set.

The candidates for a row depend on that row alone, so any process may write them at any time. They
are chosen here, in the rows' order, so the outcome does not depend on how that work was shared.
The set keeps no texts: only a hash of each, a table of word pairs and the originals' vectors.

Sharing out copies so that the small classes of a data set catch up.

Whether a text lies closer to its own class than to any other, by its sentence vector.

A class is as close as its nearest original, which suits classes of any shape. A copy stays near
its source, though, so that test alone misses one that has lost what set its class apart. A copy
therefore also fails if it has crossed to another class's mean, and its source has not.
"""

import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np
from spacy.util import minibatch

from ..errors import SettingError
from ..results import ParaphraseStatus, Rewrites
from ..text.limits import check_range
from ..text.words import fingerprint, word_pairs

# A class that lacks few rows is not rewritten whole: only so many rows for each, and some spare.
_ROWS_A_COPY, _SPARE_ROWS = 4, 10


class TopUp:
    """Says how many copies each row may get, so that every class comes to `size` rows.

    `labels` has each row's class, or None. With no `size`, that of the largest class is the aim.
    What a row falls short by is left to the later rows of its class.

    >>> top_up = TopUp(["a", "a", "b", "b", "b", "b", "b"])
    >>> top_up.quota(0), top_up.quota(2)
    (2, 0)
    """

    def __init__(self, labels: Sequence[Hashable | None], size: int | None = None) -> None:
        sizes = Counter(label for label in labels if label is not None)
        if labels and not sizes:
            raise SettingError(
                "There are no classes to balance. Give Docs with `cats`, or name a file's class "
                "column with --label."
            )
        aim = max(sizes.values(), default=0)
        aim = aim if size is None else check_range("class_size", size, 1, 10**9)
        self._labels = labels
        self._lacking = {label: aim - count for label, count in sizes.items() if count < aim}
        self._rows_left = Counter[Hashable]()
        self._is_source = bytearray(len(labels))
        for row, label in enumerate(labels):
            lacking = self._lacking.get(label)
            if lacking and self._rows_left[label] < _SPARE_ROWS + _ROWS_A_COPY * lacking:
                self._is_source[row] = True
                self._rows_left[label] += 1

    def is_source(self, row: int) -> bool:
        """Say whether the row is to be rewritten. This does not depend on what other rows get."""
        return row < len(self._is_source) and bool(self._is_source[row])

    def quota(self, row: int) -> int:
        """Return the row's share of what its class still lacks."""
        if not self.is_source(row):
            return 0
        return -(-self._lacking[self._labels[row]] // self._rows_left[self._labels[row]])

    def record(self, row: int, copies: int) -> None:
        """Note how many copies the row has got."""
        if self.is_source(row):
            self._lacking[self._labels[row]] -= copies
            self._rows_left[self._labels[row]] -= 1


Embed = Callable[[Sequence[str]], np.ndarray]  # from texts to unit vectors, of shape (texts, width)

_TIE = 0.001  # Cosines that differ by less are equal, as for one text that is in two classes.
_SLICE = 4096  # originals that are compared at a time


def _with_room(array: np.ndarray, rows: int) -> np.ndarray:
    """Return the array, with zeros added if it has fewer than so many rows."""
    if rows <= len(array):
        return array
    larger = np.zeros((2 * rows, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


def _margins(
    vectors: np.ndarray, classes: np.ndarray, known: np.ndarray, known_classes: np.ndarray
) -> np.ndarray:
    """Return each vector's best cosine with the `known` of its class, less that with any other."""
    own, rival = np.full((2, len(vectors)), -1.0)
    for start in range(0, len(known), _SLICE):
        part = known[start : start + _SLICE].astype(np.float32)
        cosines = vectors @ part.T / np.linalg.norm(part, axis=1).clip(min=1e-9)
        same = classes[:, None] == known_classes[start : start + _SLICE]
        own = np.maximum(own, np.where(same, cosines, -1).max(axis=1))
        rival = np.maximum(rival, np.where(same, -1, cosines).max(axis=1))
    return own - rival


class ClassVectors:
    """The vectors of a data set's originals, in half precision. Classes are numbered from 0.

    Nothing is embedded until there are two classes to tell apart.
    """

    def __init__(self, embed: Embed) -> None:
        self._embed, self._size, self._count = embed, 0, 0
        self._waiting: list[tuple[str, int]] = []
        self._classes = np.zeros(0, np.int32)
        self._vectors, self._sums = np.zeros((0, 0), np.float16), np.zeros((0, 0), np.float32)

    def add(self, text: str, number: int) -> int:
        """Add an original of the class with this number, and return its place."""
        self._waiting.append((text, number))
        self._count = max(self._count, number + 1)
        if len(self._waiting) >= _SLICE:
            self.flush()
        return self._size + len(self._waiting) - 1

    def flush(self) -> None:
        """Embed the originals that have been added."""
        while self._waiting and self._count > 1:
            texts, classes = zip(*self._waiting[:_SLICE], strict=True)
            vectors, start, stop = self._embed(texts), self._size, self._size + len(texts)
            if not start:
                self._vectors = self._vectors.reshape(0, vectors.shape[1])
                self._sums = self._sums.reshape(0, vectors.shape[1])
            self._vectors = _with_room(self._vectors, stop)
            self._classes = _with_room(self._classes, stop)
            self._sums = _with_room(self._sums, self._count)
            self._vectors[start:stop], self._classes[start:stop] = vectors, classes
            np.add.at(self._sums, list(classes), vectors)
            self._size, self._waiting = stop, self._waiting[_SLICE:]

    def strays(self, copies: Sequence[tuple[str, int]]) -> list[bool]:
        """Say for each copy, a text with its source's place, whether it has left its class."""
        if self._count < 2 or not copies:
            return [False] * len(copies)
        self.flush()
        texts, places = [text for text, _ in copies], [place for _, place in copies]
        vectors, classes = self._embed(texts), self._classes[places]
        originals = self._vectors[: self._size], self._classes[: self._size]
        means = self._sums[: self._count], np.arange(self._count)
        was_inside = _margins(self._vectors[places].astype(np.float32), classes, *means) > 0
        has_crossed = was_inside & (_margins(vectors, classes, *means) <= 0)
        return (has_crossed | (_margins(vectors, classes, *originals) < _TIE)).tolist()


NOT_NEEDED = "not_needed"  # the status code of a row that is to get no copies
IN_DATA_SET, OTHER_CLASS = "in_data_set", "other_class"  # reasons in `dropped`

_BLOCK = 64  # rows whose candidates are embedded together; if it varied, so would the rounding
_TABLE = 2**24  # places for words and word pairs; a collision only makes one seem known
_NOVELTY_WORTH = 1.0  # in probability, for a text whose words and word pairs are all new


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
        return self._top_up is None or self._top_up.is_source(row)

    def choose(self, rows: Iterable[tuple[int, Candidates]]) -> Iterator[Rewrites[Any]]:
        """Yield the values of each row's chosen candidates, with the best score first."""
        for block in minibatch(rows, _BLOCK):
            placed = [(self._places[row], found) for row, found in block]
            copies = [(x.text, at) for at, found in placed if at is not None for x in found]
            verdicts = iter(self._vectors.strays(copies))
            for row, found in block:
                fitting = [x for x in found if self._places[row] is None or not next(verdicts)]
                yield self._copies(row, found, fitting)

    def _copies(self, row: int, found: Candidates, fitting: list[CandidateCopy]) -> Rewrites[Any]:
        quota = found.status.requested
        if self._top_up:
            quota = min(quota, self._top_up.quota(row))
        new = [x for x in fitting if _hash(x.text) not in self._hashes]
        chosen = self._widest(new, self._labels[row], quota)
        if self._top_up:
            self._top_up.record(row, len(chosen))
        if not quota:
            return no_candidates()
        dropped = Counter(found.status.dropped)
        dropped += {OTHER_CLASS: len(found) - len(fitting), IN_DATA_SET: len(fitting) - len(new)}
        code = found.status.code
        if code in ("ok", "too_few"):
            code = "ok" if len(chosen) == quota else "too_few"
        places = {x.text: place for place, x in enumerate(new)}
        values = [x.value for x in sorted(chosen, key=lambda x: (-x.score, places[x.text]))]
        return Rewrites(values, ParaphraseStatus(code, quota, len(chosen), dict(dropped)))

    def _widest(
        self, waiting: list[CandidateCopy], label: Hashable | None, quota: int
    ) -> list[CandidateCopy]:
        """Take, one by one, the likeliest candidates that bring their class the most new wording.

        The second is a casual one if there is any, since the verifier rates those lowest.
        """
        features = {x.text: _features(x.text, self._numbers.get(label)) for x in waiting}
        chosen: list[CandidateCopy] = []

        def worth(own: CandidateCopy) -> tuple[bool, float]:
            is_due = len(chosen) == 1 and own.kind == "casual" != chosen[0].kind
            novelty = 1 - self._known[features[own.text]].mean()
            return is_due, own.score + _NOVELTY_WORTH * novelty

        while waiting and len(chosen) < quota:
            chosen.append(max(waiting, key=worth))
            self._remember(chosen[-1].text, label)
            waiting = [x for x in waiting if _hash(x.text) not in self._hashes]
        return chosen
