"""Sharing out copies so that the small classes of a data set catch up."""

from collections import Counter
from collections.abc import Hashable, Sequence

from ..errors import SettingError
from ..syntax.limits import check_range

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
