"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO

from ..errors import DataError
from .base import Record
from .headers import HEADER_WITHIN, SAMPLE, TopRow
from .rows import is_bare, read_rows, top_rows
from .tables import Table

_SEPARATORS = "\t,;|"
_STATED = re.compile(r"sep=(.)\n")  # Excel's way to name the separator
_QUOTED = re.compile(r'"[^"]*"')
_IN_PROSE = re.compile(r"[,;|](?=\s|$)|(?<=\d),(?=\d{3}\b)")


class Csv(Table):
    """`bare` says that the file knows no quoting, and `skipped` counts the lines above its data."""

    format, separator, bare = "csv", ",", False
    skipped, _spaced = 0, False

    def open(self) -> None:
        first = next((line for line in self.file.lines() if line.strip(" \t\n,;|")), None)
        if first is None:
            self.texts = list(self.reading.wanted[0])
            self.header, self.columns = self.texts, self.texts
            return
        if self.reading.header:
            self._find_header(first)
        else:
            self._find_columns(first)
        self.bare = is_bare(self._body(), self.separator, len(self.columns))

    def _tops(self) -> dict[str, list[TopRow]]:
        """Return the first rows as each possible separator cuts them, the format's own first."""
        return {
            separator: list(islice(top_rows(self.file.verbatim_lines(), separator), SAMPLE))
            for separator in dict.fromkeys(self.reading.separator or self.separator + _SEPARATORS)
        }

    def _find_header(self, first: str) -> None:
        tops = self._tops()
        found = [
            (row.line, len(row.cells) == 1, rank, separator, index)
            for rank, (separator, rows) in enumerate(tops.items())
            for index, row in enumerate(rows[:HEADER_WITHIN])
            if self.reading.find(row.cells)
        ]
        if not found:
            raise self.no_header(first)
        line, _, _, self.separator, index = min(found)
        self.take_header(tops[self.separator], index)
        self.skipped = tops[self.separator][index].last
        self._spaced = f"{self.separator} " in next(islice(self.file.lines(), line - 1, None))

    def _find_columns(self, first: str) -> None:
        """With no header to show the separator, a comma may as well be part of a text."""
        tops = self._tops()
        if self.reading.separator:
            self.separator = self.reading.separator
        elif (stated := _STATED.fullmatch(first)) and stated[1] in tops:
            self.separator, self.skipped = stated[1], tops["\t"][0].line
            tops[self.separator] = [row for row in tops[self.separator] if row.line > self.skipped]
        else:
            sample = _QUOTED.sub("text", "".join(islice(self.file.lines(), SAMPLE)))
            outside_prose = _IN_PROSE.sub("", sample)
            even = [mark for mark, rows in tops.items() if _have_columns(rows)]
            if certain := [mark for mark in even if mark in outside_prose or mark == "\t"]:
                self.separator = min(certain, key=lambda mark: mark in _IN_PROSE.findall(sample))
            elif self.separator == "," and self.reading.wanted[0] == ("1",):
                if "," in even or "," in outside_prose:
                    raise DataError(
                        f"The commas in {self.name} may part columns or belong to the text. Give "
                        "--separator , for a table, or --format txt if each whole line is a text."
                    )
                self.number_columns(tops[","], 1)
                return
        rows = tops[self.separator]
        self.number_columns(rows, len(rows[0].cells) if rows else 1)

    def _body(self) -> Iterator[str]:
        return islice(self.file.verbatim_lines(), self.skipped, None)

    def read(self) -> Iterator[Record]:
        width, start = len(self.columns), self.skipped + 1
        rows = read_rows(
            self._body(), self.separator, width, start=start, bare=self.bare, spaced=self._spaced
        )
        return filter(None, (self.record(row.line, row.cells, row.fault) for row in rows))


class Tsv(Csv):
    format, separator = "tsv", "\t"


def _have_columns(rows: Sequence[TopRow]) -> bool:
    """Say whether nearly all rows have as many cells as the first, and more than one."""
    width = len(rows[0].cells) if rows else 0
    return width > 1 and sum(len(row.cells) == width for row in rows) >= 0.9 * len(rows)


def write_rows(rows: Iterable[list[str]], file: IO[bytes], separator: str, *, bare: bool) -> None:
    """A TSV's cell is quoted only if it must be, since many readers take its quotes for text."""
    for cells in rows:
        line = "\t".join(cells)
        ambiguous = line.count("\t") >= len(cells) or "\n" in line or "\r" in line
        looks_quoted = not bare and any(cell.startswith('"') for cell in cells)
        if separator != "\t" or ambiguous or looks_quoted:
            csv.writer(buffer := io.StringIO(), delimiter=separator).writerow(cells)
            line = buffer.getvalue().removesuffix("\r\n")
        file.write(f"{line}\n".encode("utf-8", "backslashreplace"))
