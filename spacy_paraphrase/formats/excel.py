"""Reading Excel workbooks. One sheet is read, with the values that its formulas last had."""

import datetime
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..errors import DataError
from .base import Record, cell_text
from .tables import HEADER_WITHIN, SAMPLE, Table, TopRow

Rows = dict[int, list[Any]]


def cells_of(sheet: Any) -> dict[tuple[int, int], Any]:
    """Return the cells that exist, by row and column. `iter_rows` would create all the others."""
    return sheet._cells


def _value(cell: Any, written: Any) -> Any:
    """Return a cell's value as it reads: a date has no time, and a code keeps its zeros."""
    from openpyxl.styles.numbers import is_datetime
    from openpyxl.utils.escape import unescape

    value = cell.value
    if value is None and cell.data_type == "n" and isinstance(written, str):
        value = written  # a formula that was never computed, most likely a text that starts with =
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date() if is_datetime(cell.number_format.lower()) == "date" else value
    if type(value) is int and value >= 0 and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return unescape(value) if isinstance(value, str) else value


def _filled(sheet: Any, formulas: Any) -> Rows:
    """Return the rows that are not blank by their numbers, each up to its last filled cell."""
    rows: Rows = defaultdict(list)
    written = cells_of(formulas)
    for (row, column), cell in sorted(cells_of(sheet).items()):
        value = _value(cell, written[row, column].value)
        if cell_text(value).strip():
            rows[row] += [*[None] * (column - 1 - len(rows[row])), value]
    return dict(rows)


def _top(rows: Rows) -> list[TopRow]:
    width = max(map(len, rows.values()), default=0)
    return [
        TopRow(n, n, [*(cell_text(cell).strip() for cell in cells), *[""] * (width - len(cells))])
        for n, cells in islice(rows.items(), SAMPLE)
    ]


class Excel(Table):
    """One sheet of a workbook. `rows` holds its values, and `header_row` is 0 without a header."""

    format, aliases, unit = "xlsx", ("xlsm", "excel"), "row"
    is_binary = True
    header_row = 0

    def load(self, **settings: bool) -> Any:
        """Return the workbook. `losses` gets openpyxl's warnings of what it does not keep."""
        from openpyxl import load_workbook

        try:
            with self.path.open("rb") as file, warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                book = load_workbook(file, **settings)
        except Exception as error:  # openpyxl lets those of zip and XML through
            raise DataError(
                f"Cannot read {self.name} as a workbook ({error}). Save it as .xlsx or .csv."
            ) from None
        self.losses = [str(warning.message) for warning in caught]
        return book

    def _header_index(self, top: list[TopRow]) -> int | None:
        if not self.reading.header:
            return 0 if top else None
        named = (i for i, row in enumerate(top[:HEADER_WITHIN]) if self.reading.find(row.cells))
        return next(named, None)

    def open(self) -> None:
        values, formulas = self.load(data_only=True), self.load()
        titles = [sheet.title for sheet in values.worksheets]
        sheets = {
            title: _filled(values[title], formulas[title])
            for title in titles
            if self.reading.sheet in (None, title)
        }
        with_header = [
            name for name, rows in sheets.items() if self._header_index(_top(rows)) is not None
        ]
        if not sheets or len(with_header) > 1:
            raise DataError(f"{self.name} has the sheets {titles}. Name one with --sheet.")
        if not with_header:
            first = (", ".join(row.cells) for rows in sheets.values() for row in _top(rows))
            raise self.no_header(next(first, ""))
        self.sheet, self.rows = with_header[0], sheets[with_header[0]]
        top = _top(self.rows)
        if self.reading.header:
            self.take_header(top, index := self._header_index(top) or 0)
            self.header_row = top[index].line
        else:
            self.number_columns(top, len(top[0].cells))
        self._fill_merged(values[self.sheet])
        if len(titles) > 1:
            self.notes.append(f"Only the sheet '{self.sheet}' is read.")

    def _fill_merged(self, sheet: Any) -> None:
        """Give each row the label that is merged over it. A merged text counts only once."""
        texts = [self.columns.index(name) for name in self.texts] if self.reading.width == 1 else []
        for merged in sheet.merged_cells.ranges:
            top, column = self.rows.get(merged.min_row, []), merged.min_col - 1
            if merged.min_row > self.header_row and column < len(top) and column not in texts:
                covered = range(merged.min_row, merged.max_row + 1)
                for cells in filter(None, map(self.rows.get, covered)):
                    cells += [None] * (column + 1 - len(cells))
                    cells[column] = top[column]

    def read(self) -> Iterator[Record]:
        below = ((n, cells) for n, cells in self.rows.items() if n > self.header_row)
        return filter(None, (self.record(number, cells) for number, cells in below))
