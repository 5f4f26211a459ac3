"""A workbook's formulas after one sheet's rows have moved.

openpyxl writes a formula without its value, so that only a spreadsheet could read the cell. The
values that the formulas last had are put back into the saved sheets.
"""

import re
from typing import Any
from xml.sax.saxutils import escape

from .excel import cells_of
from .references import RowMap
from .sheet_editing import Place

Results = dict[str, Any]  # by a formula's coordinate, the cell that has its last value

_FORMULA_CELL = re.compile(r'<c r="(\w+)"([^>]*)>(<f[ >][^<]*</f>)<v\s*(?:/>|></v>)')


def _moved(cell: Any, rows: RowMap) -> Any:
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
    found: dict[str, Results] = {}
    for sheet in book.worksheets:
        is_changed, computed = sheet.title == rows.title, cells_of(values[sheet.title])
        results = found[sheet.title] = {}
        for place, cell in cells_of(sheet).items():
            if cell.hyperlink and cell.hyperlink.location:
                cell.hyperlink.location = _moved_name(cell.hyperlink.location, sheet.title, rows)
            if cell.data_type != "f":
                continue
            last = computed[sources[place] if is_changed else place]
            is_copy = is_changed and cell.row > rows.rows(last.row, last.row).start
            is_computed = last.value is not None or last.data_type != "n"
            if (formula := _moved(cell, rows)) is None or (is_copy and is_computed):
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
    return found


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

    def filled(found: re.Match[str]) -> str:
        if found[1] not in results:
            return found[0]
        kind, text = _stored(results[found[1]])
        return f'<c r="{found[1]}"{found[2]} t="{kind}">{found[3]}<v>{text}</v>'

    return _FORMULA_CELL.sub(filled, sheet.decode()).encode()
