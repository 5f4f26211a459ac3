"""References to a sheet's rows, kept true when rows are removed or repeated."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

MAX_ROWS = 1_048_576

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
        if not (found := _CELLS.fullmatch(reference)):
            return reference  # whole columns
        left, fixed, first, right, fixed_end, last = found.groups()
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
        found = _CELLS.fullmatch(reference)
        if not found:
            return reference  # a name, or whole columns
        if row and {int(found[3]), int(found[6] or found[3])} == {self.origins[row - 1]}:
            return re.sub("[0-9]+", str(row), reference)
        moved = self.area(reference)
        return moved.partition(":")[0] if moved and not found[6] else moved
