"""What CSV, TSV and Excel share: finding the header, and naming a row's cells."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..errors import DataError
from .base import Record, unused
from .offsets import OffsetSource
from .rows import simplified


class Table(OffsetSource):
    """`header` is the row as the file has it. In `columns`, no name occurs twice."""

    header: list[str]

    def name_columns(self, cells: Sequence[Any], line: int) -> bool:
        """Take these cells for the header, if they name the text columns."""
        header = ["" if cell is None else str(cell).strip() for cell in cells]
        if not self.reading.header:
            header = [str(number) for number in range(1, len(cells) + 1)]
        if not (texts := self.reading.find(header)):
            return False
        for name in texts:
            if header.count(name) > 1:
                raise DataError(f"{self.name}, line {line} has two columns '{name}'. Rename one.")
        self.header, self.texts, self.columns = header, texts, []
        for name in header:
            self.columns.append(
                unused(name, [*self.columns, *header]) if name in self.columns else name
            )
        return True

    def no_header(self, lines: Iterable[str]) -> DataError:
        wanted = " and ".join(f"'{name}'" for name in self.reading.wanted[0])
        first = next((line.strip() for line in lines if line.strip()), "")
        return DataError(
            f"{self.name} has no column {wanted}; it begins {first[:80]!r}. Name the column with "
            "--column, or give --no-header and its number."
        )

    def note_title(self, lines: int) -> None:
        if lines:
            self.notes.append(f"{lines} line(s) above the header are not part of the table.")

    def record(self, line: int, cells: Sequence[Any], fault: str = "") -> Record | None:
        """None for the header over again, where two files were joined."""
        names = [simplified(str(cell)) for cell in cells]
        if self.reading.header and len(cells) > 1 and names == list(map(simplified, self.header)):
            return None
        fields = dict.fromkeys(self.columns, "") | dict(zip(self.columns, cells, strict=False))
        return Record(line, fields, list(cells[len(self.columns) :]) if fault else None, fault)
