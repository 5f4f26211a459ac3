"""What CSV, TSV and Excel share: finding the header, and naming a row's cells."""

from collections.abc import Sequence
from typing import Any

from ..errors import DataError
from .base import Record, simplified, unused
from .headers import (
    TopRow,
    column,
    holds_only_names,
    is_label,
    is_sentence,
    reads_as_data,
    row_above,
)
from .offsets import OffsetSource


def _listed(row: TopRow) -> str:
    return ", ".join(repr(cell[:40]) for cell in row.cells[:20] if cell)


class Table(OffsetSource):
    """`header` is the row as the file has it. In `columns`, no name occurs twice."""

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
                f"{self.name}, {self.unit} {row.line} ({_listed(row)}) may be the header or a row "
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
                raise DataError(
                    f"{self.name}, {self.unit} {line} has two columns '{name}'. Rename one."
                )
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
