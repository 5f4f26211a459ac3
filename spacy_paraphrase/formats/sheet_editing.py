"""Removing and repeating the rows of an openpyxl sheet, with everything that belongs to them.

openpyxl's `delete_rows` moves only the cells, and leaves their links, merges and rules behind. A
`RowMap` says where each row went, and corrects references to it.

>>> rows = RowMap("Sheet1", origins=[1, 2, 2, 3], last=3)  # row 2 is repeated
>>> rows.area("B2:B3")
'B2:B4'
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Sequence
from copy import copy
from itertools import groupby
from typing import Any

from .excel import cells_of

MAX_ROWS = 1_048_576

Place = tuple[int, int]  # a cell's row and column

_CELLS = re.compile(r"(\$?[A-Za-z]{1,3}|)(\$?)([0-9]+)(?::(\$?[A-Za-z]{1,3}|)(\$?)([0-9]+))?")


class RowMap:
    """Where the rows of the sheet `title` went. `origins` has each new row's old number, in order.

    `last` is the last old row that was looked at; those below it keep their distance.
    """

    def __init__(self, title: str, origins: Sequence[int], last: int) -> None:
        self.title, self.origins, self.last = title, origins, last

    def rows(self, first: int, last: int) -> range:
        """Return the new rows that came from the old ones from `first` to `last`, inclusive."""
        start = bisect_left(self.origins, first) + 1 + max(0, first - self.last - 1)
        end = bisect_right(self.origins, last) + max(0, last - self.last)
        return range(
            min(start, MAX_ROWS), (MAX_ROWS if last == MAX_ROWS else min(end, MAX_ROWS)) + 1
        )

    def area(self, reference: str) -> str | None:
        """Return a cell or range such as "B2:B9" with the copies of its rows, or None if gone."""
        if not (match := _CELLS.fullmatch(reference)):
            return reference  # whole columns
        left, fixed, first, right, fixed_end, last = match.groups()
        if not (rows := self.rows(int(first), int(last or first))):
            return None
        if last is None:
            right, fixed_end = left, fixed
        start, end = f"{left}{fixed}{rows[0]}", f"{right}{fixed_end}{rows[-1]}"
        return start if last is None and len(rows) == 1 else f"{start}:{end}"

    def areas(self, references: object) -> str:
        """Return what is left of ranges with spaces between them."""
        return " ".join(filter(None, map(self.area, str(references).split())))

    def formula(self, text: str, sheet: str | None, row: int | None = None) -> str | None:
        """Return a formula with its references moved, or None if one of them is gone.

        `sheet` is the formula's own. If it stands in the new `row` of the changed sheet, then its
        references to its own row stay with it.
        """
        from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError

        try:
            tokens = Tokenizer(text)
        except (TokenizerError, IndexError):
            return text
        for token in tokens.items:
            if token.subtype != Token.RANGE:
                continue
            prefix, mark, reference = token.value.rpartition("!")
            named = prefix.strip("'").replace("''", "'") if mark else sheet
            if (named or "").lower() == self.title.lower():
                if (moved := self._reference(reference, row)) is None:
                    return None
                token.value = f"{prefix}{mark}{moved}"
        return str(tokens.render())

    def _reference(self, reference: str, row: int | None) -> str | None:
        match = _CELLS.fullmatch(reference)
        if not match:
            return reference  # a name, or whole columns
        if row and {int(match[3]), int(match[6] or match[3])} == {self.origins[row - 1]}:
            return re.sub("[0-9]+", str(row), reference)
        moved = self.area(reference)
        return moved.partition(":")[0] if moved and not match[6] else moved


def _clone(cell: Any, sheet: Any, place: Place, *, with_comment: bool) -> None:
    from openpyxl.cell import Cell

    new = cells_of(sheet)[place] = Cell(sheet, *place, style_array=copy(cell._style))
    if cell.hyperlink:
        new.hyperlink = copy(cell.hyperlink)
    if cell.comment and with_comment:
        new.comment = copy(cell.comment)
    new._value, new.data_type = cell._value, cell.data_type  # `value` would guess the type anew


def rearrange(sheet: Any, rows: RowMap, rewritten: Container[Place]) -> dict[Place, Place]:
    """Give the sheet its new rows, and return the old place of each new cell.

    The cells at the new places `rewritten` are about to get values of their own.
    """
    old, by_row = dict(cells_of(sheet)), defaultdict[int, list[int]](list)
    for row, column in old:
        by_row[row].append(column)
    sources = {
        (row, column): (origin, column)
        for row, origin in enumerate(rows.origins, 1)
        for column in by_row[origin]
    }
    sources |= _move_merges(sheet, rows, rewritten)
    cells_of(sheet).clear()
    for place, source in sources.items():
        is_first = rows.rows(source[0], source[0])[:1] in (range(0), range(place[0], place[0] + 1))
        _clone(old[source], sheet, place, with_comment=is_first)
    _move_heights(sheet, rows)
    _move_rules(sheet, rows)
    return sources


def _runs(rows: range, alone: set[int]) -> list[list[int]]:
    """Cut the rows into runs, such that each of those that are `alone` is a run by itself."""
    return [list(run) for _, run in groupby(rows, lambda row: row if row in alone else None)]


def _move_merges(sheet: Any, rows: RowMap, rewritten: Container[Place]) -> dict[Place, Place]:
    """Merge what is left of each range, and return where the value of each comes from.

    So a merged label outlives its first row. A row with a value of its own leaves the range.
    """
    from openpyxl.worksheet.cell_range import CellRange

    ranges, anchors = set(), dict[Place, Place]()
    for merged in sheet.merged_cells.ranges:
        left, top, right, bottom = merged.bounds
        new = rows.rows(top, bottom)
        for run in _runs(new, {r for r in new if top == bottom or (r, left) in rewritten}):
            anchors |= {(row, left): (top + 1, left) for row in run[1:]}
            anchors[run[0], left] = top, left
            if len(run) > 1 or left < right:
                ranges.add(CellRange(None, left, run[0], right, run[-1]))
    sheet.merged_cells.ranges = ranges
    return anchors


def _move_heights(sheet: Any, rows: RowMap) -> None:
    old = dict(sheet.row_dimensions)
    sheet.row_dimensions.clear()
    for row, origin in enumerate(rows.origins, 1):
        if origin in old:
            sheet.row_dimensions[row] = copy(old[origin])
            sheet.row_dimensions[row].index = row


def _move_rules(sheet: Any, rows: RowMap) -> None:
    """Move the ranges of conditional formats, validations, filters, tables and the print area."""
    formats = sheet.conditional_formatting
    sheet.conditional_formatting = type(formats)()
    for format in formats:
        for rule in format.rules if (areas := rows.areas(format.sqref)) else ():
            rule.formula = [_rule(text, format.sqref, rows) for text in rule.formula]
            sheet.conditional_formatting.add(areas, rule)
    for check in sheet.data_validations.dataValidation:
        check.formula1 = check.formula1 and _rule(check.formula1, check.sqref, rows)
        check.formula2 = check.formula2 and _rule(check.formula2, check.sqref, rows)
        check.sqref = rows.areas(check.sqref)
    tables = list(sheet.tables.values())
    for part in (sheet.auto_filter, *tables, *(table.autoFilter for table in tables)):
        if part is not None and part.ref:
            part.ref, part.sortState = rows.area(part.ref), None
    if sheet.print_area:
        printed = (area.rpartition("!")[2] for area in sheet.print_area.split(","))
        sheet.print_area = rows.areas(" ".join(printed)).split() or None


def _rule(text: str, areas: Any, rows: RowMap) -> str:
    """Return a rule's formula, which is written for the first row of its areas."""
    top = min(area.min_row for area in areas.ranges)
    new_rows = rows.rows(top, top)
    if not new_rows:  # the rule now starts at the next row that is left, which takes its place
        origins = [*rows.origins[: new_rows.start - 1], top, *rows.origins[new_rows.start :]]
        rows = RowMap(rows.title, origins, rows.last)
    return (
        rows.formula(f"={text}", rows.title, min(new_rows.start, len(rows.origins))) or "=#REF!"
    )[1:]
