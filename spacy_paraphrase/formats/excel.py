"""Excel workbooks. One sheet is read, with the values that its formulas last had."""

import datetime
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from typing import IO, Any, NamedTuple

from ..errors import DataError
from .base import Record
from .delimited import cell_text
from .rows import HEADER_WITHIN
from .tables import Table

_MAX_ROWS, _MAX_CELL = 1_048_576, 32_767
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_NATIVE = int | float | datetime.date | datetime.time | datetime.timedelta | None

_Rows = Iterator[tuple[int, list[Any]]]


class _Sheet(NamedTuple):
    """One sheet, opened twice."""

    values: Any
    formulas: Any

    @property
    def title(self) -> str:
        return str(self.values.title)


def _value(cell: Any, written: Any) -> Any:
    """A formula that was never computed is most likely a text that starts with "="."""
    from openpyxl.utils.escape import unescape

    never_computed = cell.value is None and cell.data_type == "n" and isinstance(written, str)
    value = written if never_computed else cell.value
    return unescape(value) if isinstance(value, str) else value


def _filled(sheet: _Sheet) -> _Rows:
    for view in sheet:
        view.reset_dimensions()  # some programs state too small a size, which would hide rows
    rows = zip(sheet.values.iter_rows(), sheet.formulas.iter_rows(values_only=True), strict=True)
    for number, row in enumerate(rows, 1):
        cells = list(map(_value, *row))
        while cells and not cell_text(cells[-1]).strip():
            cells.pop()
        if cells:
            yield number, cells


class Excel(Table):
    format, unit = "xlsx", "row"

    @contextmanager
    def _sheets(self) -> Iterator[list[_Sheet]]:
        from openpyxl import load_workbook

        try:
            with self.path.open("rb") as first, self.path.open("rb") as second:
                with warnings.catch_warnings(action="ignore"):  # of styles that it would not keep
                    values = load_workbook(first, read_only=True, data_only=True)
                    formulas = load_workbook(second, read_only=True)
                with closing(values), closing(formulas):
                    yield list(map(_Sheet, values.worksheets, formulas.worksheets))
        except DataError:
            raise
        except Exception as error:  # openpyxl lets those of zip and XML through
            raise DataError(
                f"Cannot read {self.name} as a workbook ({error}). Save it as .xlsx or .csv."
            ) from None

    def _header_in(self, sheet: _Sheet) -> tuple[int, int] | None:
        """The last row before the data, and how many rows of title there are."""
        width = max((len(cells) for _, cells in _filled(sheet)), default=0)
        for above, (number, cells) in enumerate(islice(_filled(sheet), HEADER_WITHIN)):
            if self.name_columns([*cells, *[None] * (width - len(cells))], number):
                return number - (not self.reading.header), above
        return None

    def open(self) -> None:
        with self._sheets() as book:
            titles = [sheet.title for sheet in book]
            sheets = [s for s in book if self.reading.sheet in (None, s.title)]
            found = [sheet for sheet in sheets if self._header_in(sheet)]
            if not sheets or len(found) > 1:
                raise DataError(f"{self.name} has the sheets {titles}. Name one with --sheet.")
            if not found:
                top = islice(_filled(sheets[0]), 1)
                raise self.no_header(", ".join(map(cell_text, cells)) for _, cells in top)
            self.sheet = found[0].title
            self._start, above = self._header_in(found[0]) or (0, 0)
        self.note_title(above)
        if len(titles) > 1:
            self.notes.append(f"Only the sheet '{self.sheet}' is read.")

    def read(self) -> Iterator[Record]:
        with self._sheets() as book:
            for number, cells in _filled(next(s for s in book if s.title == self.sheet)):
                if number > self._start and (record := self.record(number, cells)):
                    yield record


def write_sheet(rows: Iterable[Sequence[Any]], file: IO[bytes], title: str) -> None:
    """Text is stored as text, so none is ever a formula."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)

    def cell(value: Any, number: int) -> Any:
        if isinstance(value, _NATIVE) and not (isinstance(value, int) and abs(value) >= 10**15):
            return value
        text = _CONTROL.sub(lambda found: f"_x{ord(found[0]):04X}_", cell_text(value))
        if len(text) > _MAX_CELL or number > _MAX_ROWS:
            raise DataError(
                f"Row {number} does not fit Excel, which holds {_MAX_ROWS:,} rows and "
                f"{_MAX_CELL:,} characters in a cell. Write a .csv file instead."
            )
        made = WriteOnlyCell(sheet, text)
        made.data_type = "s"
        return made if text else None

    try:
        for number, row in enumerate(rows, 1):
            sheet.append([cell(value, number) for value in row])
    except BaseException:
        sheet.close()
        raise
    book.save(file)
