"""Writing Excel workbooks: a new one, or the source's with its rows changed.

When rows move, every formula that refers to them is corrected. openpyxl writes a formula without
its value, so that only a spreadsheet could read the cell. The values that the formulas last had are
therefore put back into the saved sheets.
"""

import datetime
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from typing import IO, Any
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from ..errors import DataError
from .base import Record, cell_text
from .excel import Excel, cells_of
from .sheet_editing import MAX_ROWS, Place, RowMap, rearrange

Results = dict[str, Any]  # by a formula's coordinate, the cell that has its last value

_FORMULA_CELL = re.compile(r'<c r="(\w+)"([^>]*)>(<f[ >][^<]*</f>)<v\s*(?:/>|></v>)')
_MAX_CELL = 32_767
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_NATIVE = int | float | datetime.date | datetime.time | datetime.timedelta | None

# The folders of a workbook's parts that openpyxl would drop or damage.
_NOT_KEPT = {
    "charts": "charts",
    "media": "pictures",
    "pivotTables": "pivot tables",
    "slicers": "slicers",
    "embeddings": "embedded files",
    "activeX": "controls",
    "ctrlProps": "controls",
    "threadedComments": "threaded comments",
    "queryTables": "queries",
}
_EXTENSION = re.compile(r"(?!Unknown|Ignored)(.+) extension is not supported")

_NewRow = tuple[int, dict[int, Any]]  # the old row that it repeats, and new values by column


def _moved_formula(cell: Any, rows: RowMap) -> Any:
    """Return the cell's formula with true references, or None if it cannot have them."""
    title = cell.parent.title
    row = cell.row if title == rows.title else None
    if isinstance(cell.value, str):
        return rows.formula(cell.value, title, row)
    if row or not hasattr(cell.value, "text"):  # it fills a range, which may have been cut up
        return None if row else cell.value
    text = rows.formula(cell.value.text, title)
    return text and type(cell.value)(cell.value.ref, text)


def move_formulas(
    book: Any, values: Any, rows: RowMap, sources: dict[Place, Place]
) -> dict[str, Results]:
    """Correct all references to the changed sheet, and return each sheet's last results.

    A formula becomes its value if it needs a row that is gone, or if it stands in a copy of a row,
    whose labels must not change with its text.
    """
    results_by_sheet: dict[str, Results] = {}
    for sheet in book.worksheets:
        is_changed, computed = sheet.title == rows.title, cells_of(values[sheet.title])
        results = results_by_sheet[sheet.title] = {}
        for place, cell in cells_of(sheet).items():
            if cell.hyperlink and cell.hyperlink.location:
                cell.hyperlink.location = _moved_name(cell.hyperlink.location, sheet.title, rows)
            if cell.data_type != "f":
                continue
            last = computed[sources[place] if is_changed else place]
            is_copy = is_changed and cell.row > rows.rows(last.row, last.row).start
            is_computed = last.value is not None or last.data_type != "n"
            if (formula := _moved_formula(cell, rows)) is None or (is_copy and is_computed):
                cell._value, cell.data_type = last.value, last.data_type
            else:
                cell._value = formula
                if is_computed:
                    results[cell.coordinate] = last
        for check in () if is_changed else sheet.data_validations.dataValidation:
            check.formula1 = check.formula1 and _moved_name(check.formula1, sheet.title, rows)
    for owner in (book, *book.worksheets):
        for name in owner.defined_names.values():
            name.attr_text = _moved_name(name.attr_text, None, rows)
    if book.calculation:
        book.calculation.fullCalcOnLoad = True
    return results_by_sheet


def _moved_name(text: str, sheet: str | None, rows: RowMap) -> str:
    return (rows.formula(f"={text}", sheet) or "=#REF!")[1:]


def _stored(cell: Any) -> tuple[str, str]:
    """Return the type and the text with which a sheet's XML stores a formula's value."""
    from openpyxl.utils.datetime import to_excel

    if cell.data_type == "d":
        return "n", str(to_excel(cell.value, cell.parent.parent.epoch))
    if cell.data_type == "b":
        return "b", str(int(cell.value))
    kind = cell.data_type if cell.data_type in ("n", "e") else "str"
    return kind, "" if cell.value is None else escape(str(cell.value))


def with_values(sheet: bytes, results: Results) -> bytes:
    """Return the XML that openpyxl wrote for a sheet, with the values of its formulas."""

    def filled(match: re.Match[str]) -> str:
        if match[1] not in results:
            return match[0]
        kind, text = _stored(results[match[1]])
        return f'<c r="{match[1]}"{match[2]} t="{kind}">{match[3]}<v>{text}</v>'

    return _FORMULA_CELL.sub(filled, sheet.decode()).encode()


def _too_large(row: int) -> DataError:
    return DataError(
        f"Row {row} does not fit Excel, which holds {MAX_ROWS:,} rows and {_MAX_CELL:,} "
        "characters in a cell. Write a .csv file instead."
    )


def _fill(cell: Any, value: Any, row: int) -> Any:
    """Store a value in the cell and return it. Text is stored as text, so none is a formula."""
    if row > MAX_ROWS:
        raise _too_large(row)
    if isinstance(value, _NATIVE) and not (isinstance(value, int) and abs(value) >= 10**15):
        cell.value = value
        return cell
    text = _CONTROL.sub(lambda match: f"_x{ord(match[0]):04X}_", cell_text(value))
    if len(text) > _MAX_CELL:
        raise _too_large(row)
    cell.value, cell.data_type = text or None, "s" if text else "n"
    return cell


def write_sheet(rows: Iterable[Sequence[Any]], file: IO[bytes]) -> None:
    """Write a new workbook with one sheet."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")
    try:
        for number, row in enumerate(rows, 1):
            sheet.append([_fill(WriteOnlyCell(sheet), value, number) for value in row])
    except BaseException:
        sheet.close()
        raise
    book.save(file)


def check_writable(source: Excel) -> None:
    """Refuse a workbook that has parts which writing it back would lose."""
    with ZipFile(source.path) as archive:
        names = archive.namelist()
        lost = {what for part, what in _NOT_KEPT.items() for n in names if f"xl/{part}/" in n}
        drawings = (archive.read(name) for name in names if "xl/drawings/drawing" in name)
        if any(re.search(rb"<(\w+:)?sp[ >]", drawing) for drawing in drawings):
            lost.add("shapes")
    extensions = filter(None, map(_EXTENSION.match, source.losses))
    lost |= {f"extended {match[1].lower()}" for match in extensions}
    if lost:
        raise DataError(
            f"{source.name} has {' and '.join(sorted(lost))}, which a new workbook would lose. "
            f"Remove them from a copy, or save the sheet '{source.sheet}' as .csv and give that."
        )


def _new_rows(
    source: Excel, records: Iterable[Record], added: Sequence[str], last: int
) -> list[_NewRow]:
    """Return the sheet's new rows. What is no record, such as a title, stays where it is."""
    names = [*source.columns, *added]
    old = {record.line: record.fields for record in source.read()}
    written = defaultdict[int, list[_NewRow]](list)
    for record in records:
        before, fields = old[record.line], record.fields
        changed = {
            i: fields.get(n) for i, n in enumerate(names, 1) if fields.get(n) != before.get(n)
        }
        written[record.line].append((record.line, changed))
    heads = dict(enumerate(names, 1))
    rows: list[_NewRow] = [(0, heads)] if added and not source.header_row else []
    for row in range(1, last + 1):
        new_heads = {i: n for i, n in heads.items() if row == source.header_row and n in added}
        rows += written[row] if row in old else [(row, new_heads)]
    return rows


def write_back(
    source: Excel, records: Iterable[Record], added: Sequence[str], file: IO[bytes]
) -> None:
    """Write the source's workbook with these records as its rows, each like the row of its line."""
    book = source.load(rich_text=True)
    sheet = book[source.sheet]
    last = max([*(row for row, _ in cells_of(sheet)), *sheet.row_dimensions])
    new_rows = _new_rows(source, records, added, last)
    while len(new_rows) > MAX_ROWS and new_rows[-1][0] not in source.rows:
        new_rows.pop()  # blank rows that only have a style
    if len(new_rows) > MAX_ROWS:
        raise _too_large(MAX_ROWS + 1)
    values = {(r, c): v for r, (_, cells) in enumerate(new_rows, 1) for c, v in cells.items()}
    rows = RowMap(source.sheet, [origin for origin, _ in new_rows], last)
    sources = rearrange(sheet, rows, values)
    for (row, column), value in values.items():
        cell = _fill(sheet.cell(row, column), value, row)
        if rows.origins[row - 1] == source.header_row > 0:
            cell._style = copy(sheet.cell(row, len(source.columns))._style)
    results = move_formulas(book, source.load(data_only=True), rows, sources)
    book.save(saved := io.BytesIO())
    parts = {part.path.lstrip("/"): results[part.title] for part in book.worksheets}
    with ZipFile(saved) as old, ZipFile(file, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            data = old.read(name)
            new.writestr(name, with_values(data, parts[name]) if parts.get(name) else data)
