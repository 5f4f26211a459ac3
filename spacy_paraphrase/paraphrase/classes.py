"""The classes of a data set: how many copies each lacks, and whether a copy is still in its own."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from ..errors import SettingError
from ..text.limits import check_range
from .thresholds import MIN_CLASS_MARGIN

# A class that lacks few rows is not rewritten whole: only so many rows for each, and some spare.
_ROWS_PER_COPY, _SPARE_ROWS = 4, 10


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
            if lacking and self._rows_left[label] < _SPARE_ROWS + _ROWS_PER_COPY * lacking:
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
    nearest, rival = np.full((2, len(vectors)), -1.0)
    for start in range(0, len(known), _SLICE):
        part = known[start : start + _SLICE].astype(np.float32)
        cosines = vectors @ part.T / np.linalg.norm(part, axis=1).clip(min=1e-9)
        same = classes[:, None] == known_classes[start : start + _SLICE]
        nearest = np.maximum(nearest, np.where(same, cosines, -1).max(axis=1))
        rival = np.maximum(rival, np.where(same, -1, cosines).max(axis=1))
    return nearest - rival


class ClassVectors:
    """The vectors of a data set's originals, in half precision. Classes are numbered from 0.

    A class is as close to a text as its nearest original, which suits classes of any shape. A copy
    stays near its source, though, so that test alone misses one that has lost what set its class
    apart. A copy therefore also strays if it has crossed to another class's mean, and its source
    has not.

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
        return (has_crossed | (_margins(vectors, classes, *originals) < MIN_CLASS_MARGIN)).tolist()
