"""What CSV, TSV and Excel share: finding the header, and naming a row's cells.

A title may stand above the header, and a row of data can hold a column's name, as when its label is
"question". So a row that names the text columns is the header only if the rows around it agree.
"""

import re
from collections.abc import Sequence
from statistics import mode
from typing import Any, NamedTuple

from ..errors import DataError
from .base import Record, simplified, unused
from .offsets import OffsetSource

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
    """Say whether a cell reads like a sentence, by its length or its last character."""
    return len(cell.split()) > 3 or cell.endswith(("?", "!")) or (" " in cell and cell[-1] == ".")


def is_label(cell: str) -> bool:
    """Say whether a cell reads like a label or a column's name: it is short and has no stop."""
    return len(cell.split()) < 3 and not cell.endswith((".", "?", "!"))


def column(rows: Sequence[TopRow], index: int) -> list[str]:
    """Return the cells of one column that are filled."""
    return [row.cells[index] for row in rows if index < len(row.cells) and row.cells[index]]


def holds_only_names(row: TopRow) -> bool:
    """Say whether a row is like a header, with neither a sentence nor a number."""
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


def _listed(row: TopRow) -> str:
    return ", ".join(repr(cell[:40]) for cell in row.cells[:20] if cell)


class Table(OffsetSource):
    """A file of rows and columns.

    `header` is the header as the file has it. In `columns`, no name occurs twice.
    """

    header: list[str]

    def take_header(self, rows: Sequence[TopRow], index: int) -> None:
        """Take this row, which names the text columns, for the header, unless that is doubtful."""
        row = rows[index]
        self._name_columns(row.cells, row.line)
        is_sure = self.reading.width > 1 and holds_only_names(row)  # no data names two columns
        if not is_sure and (other := row_above(rows, index)):
            raise DataError(
                f"{self.name} has the columns {_listed(other)} in {self.unit} {other.line}, and "
                f"{self.texts[0]!r} only in {self.unit} {row.line}, which may be a row of data. "
                f"{self._naming_remedy()} If {self.unit} {other.line} is a title, remove it."
            )
        named = row.cells.index(self.texts[0])
        if (
            self.reading.width == 1
            and not self.reading.chosen
            and reads_as_data(rows, index, named)
        ):
            raise DataError(
                f"{self.locate(row.line)} ({_listed(row)}) may be the header or a row "
                f"of data, since the cells under {self.texts[0]!r} look like labels. "
                f"{self._naming_remedy()}"
            )
        if index:
            self.notes.append(f"{index} {self.unit}(s) above the header are not part of the table.")

    def number_columns(self, rows: Sequence[TopRow], width: int) -> None:
        """Call the columns of a table that has no header 1, 2 and so on."""
        numbers = [str(number) for number in range(1, width + 1)]
        if not self.reading.find(numbers):
            raise DataError(
                f"{self.name} has no column {self._wanted()}: with --no-header, its columns are "
                f"{', '.join(numbers)}. Check --column and --separator."
            )
        self._name_columns(numbers, 1)
        wordy = [i for i in range(width) if any(map(is_sentence, column(rows, i)))]
        if not self.reading.chosen and wordy and all(map(is_label, column(rows, 0))):
            raise DataError(
                f"Column 1 of {self.name} holds no sentences, and column {wordy[0] + 1} does; it "
                f"begins {_listed(rows[0])}. Give the text's number with --column, or --format "
                "txt if each whole line is a text."
            )

    def _name_columns(self, header: list[str], line: int) -> None:
        self.header, self.texts, self.columns = header, self.reading.find(header) or [], []
        for name in self.texts:
            if header.count(name) > 1:
                raise DataError(f"{self.locate(line)} has two columns '{name}'. Rename one.")
        for name in header:
            self.columns.append(
                unused(name, [*self.columns, *header]) if name in self.columns else name
            )

    def _wanted(self) -> str:
        return " and ".join(f"'{name}'" for name in self.reading.wanted[0])

    def _naming_remedy(self) -> str:
        if self.reading.has_options:
            return "Name the text's column with --column, or give --no-header and its number."
        return f"Begin the file with a header that has {self._wanted()}."

    def no_header(self, first: str) -> DataError:
        """Return the error for a file that has no header and begins with `first`."""
        return DataError(
            f"{self.name} has no column {self._wanted()}; it begins {first.strip()[:80]!r}. "
            f"{self._naming_remedy()}"
        )

    def record(self, line: int, cells: Sequence[Any], fault: str = "") -> Record | None:
        """Return a row's record, or None for the header over again, where files were joined."""
        if self.reading.header and len(cells) == len(self.header) > 1:
            pairs = zip(cells, self.header, strict=True)
            if all(simplified(str(cell or "")) == simplified(name) for cell, name in pairs):
                return None
        fields = dict.fromkeys(self.columns, "") | dict(zip(self.columns, cells, strict=False))
        return Record(line, fields, list(cells[len(self.columns) :]) if fault else None, fault)
