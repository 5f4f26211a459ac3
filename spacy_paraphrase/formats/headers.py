"""Telling a table's header from a title above it, and from a row of data.

A row of data can hold a column's name, as when its label is "question". So a row that names the
text columns is the header only if the rows around it agree.
"""

import re
from collections.abc import Sequence
from statistics import mode
from typing import NamedTuple

HEADER_WITHIN = 20  # rows that are not blank, since a title may stand above it
SAMPLE = 200  # rows that are looked at to judge a header

_REMARK = re.compile(r"# |sep=", re.IGNORECASE)


class TopRow(NamedTuple):
    """A row near the top of a table. It runs from `line` to `last`, and its cells are stripped."""

    line: int
    last: int
    cells: list[str]

    @property
    def reach(self) -> int:
        """The number of its last cell that is filled."""
        return max((i for i, cell in enumerate(self.cells, 1) if cell), default=0)


def is_sentence(cell: str) -> bool:
    return len(cell.split()) > 3 or cell.endswith(("?", "!")) or (" " in cell and cell[-1] == ".")


def is_label(cell: str) -> bool:
    return len(cell.split()) < 3 and not cell.endswith((".", "?", "!"))


def column(rows: Sequence[TopRow], index: int) -> list[str]:
    """Return the cells of one column that are filled."""
    return [row.cells[index] for row in rows if index < len(row.cells) and row.cells[index]]


def holds_only_names(row: TopRow) -> bool:
    return not any(is_sentence(cell) or cell.isdecimal() for cell in row.cells)


def row_above(rows: Sequence[TopRow], index: int) -> TopRow | None:
    """Return the first row above this one that is as wide as the table, and so may be its header.

    Remarks are no such rows, and nor are those that a blank line sets apart from a row of names.
    """
    above, candidate, below = rows[:index], rows[index], rows[index + 1 :]
    if above and holds_only_names(candidate):
        gap_above = above[-1].last + 1 < candidate.line
        if gap_above and below and below[0].line == candidate.last + 1:
            return None
        above = [row for row in above if not _REMARK.match(row.cells[0])]
    width = min(candidate.reach, mode(row.reach for row in below or [candidate]))
    return next((row for row in above if row.reach >= width), None)


def reads_as_data(rows: Sequence[TopRow], index: int, named: int) -> bool:
    """Say whether the name in the column `named` of this row seems to be one label among others."""
    candidate = rows[index]
    below = [row for row in rows[index + 1 :] if row.cells != candidate.cells]
    labels = column(below, named)
    if candidate.reach < 2 or not labels or not all(map(is_label, labels)):
        return False
    return candidate.cells[named] in labels or not holds_only_names(candidate)
