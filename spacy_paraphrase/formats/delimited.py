"""CSV and TSV."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

from . import rows as delimited
from .base import Record
from .tables import Table


class Csv(Table):
    """`bare` says that the file knows no quoting."""

    format, separator, bare = "csv", ",", False
    _start, _spaced = 0, False

    def open(self) -> None:
        lines = self.lines()
        filled = ((i, line) for i, line in enumerate(lines) if line.strip(" \t\n,;|"))
        top = list(islice(filled, delimited.HEADER_WITHIN if self.reading.header else 1))
        if not top:
            self.texts = list(self.reading.wanted[0])
            self.header, self.columns = self.texts, self.texts
            return
        others = delimited.SEPARATORS if self.reading.header else ""
        separators = self.reading.separator or self.separator + others
        for above, (i, line) in enumerate(top):
            for separator in sorted(separators, key=lambda mark: mark not in line):
                if self.name_columns(delimited.split(line, separator), i + 1):
                    self.separator, self._start = separator, i + self.reading.header
                    self._spaced = self.reading.header and f"{separator} " in line
                    self.note_title(above)
                    self.bare = delimited.is_bare(self._body(), separator, len(self.columns))
                    return
        raise self.no_header(line for _, line in top)

    def _body(self) -> Iterator[str]:
        return islice(self.lines(), self._start, None)

    def read(self) -> Iterator[Record]:
        width, start = len(self.columns), self._start + 1
        rows = delimited.read_rows(
            self._body(), self.separator, width, start=start, bare=self.bare, spaced=self._spaced
        )
        for row in rows:
            cells = [delimited.unescaped(cell) for cell in row.cells]
            if record := self.record(row.line, cells, row.fault):
                yield record


class Tsv(Csv):
    format, separator = "tsv", "\t"


def cell_text(value: Any) -> str:
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)


def write_rows(
    rows: Iterable[Sequence[Any]], file: IO[bytes], separator: str, *, bare: bool, escape: bool
) -> None:
    """A TSV's cell is quoted only if it must be, since many readers take its quotes for text."""
    for row in rows:
        cells = [delimited.escaped(text) if escape else text for text in map(cell_text, row)]
        line = "\t".join(cells)
        ambiguous = line.count("\t") >= len(cells) or "\n" in line or "\r" in line
        looks_quoted = not bare and any(cell.startswith('"') for cell in cells)
        if separator != "\t" or ambiguous or looks_quoted:
            csv.writer(buffer := io.StringIO(), delimiter=separator).writerow(cells)
            line = buffer.getvalue().removesuffix("\r\n")
        file.write(f"{line}\n".encode("utf-8", "backslashreplace"))
