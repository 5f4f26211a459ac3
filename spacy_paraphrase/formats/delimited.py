"""CSV and TSV, as spreadsheets and corpus publishers write them.

The separator and the header are found from the first rows. Lines are then read one at a time, so
that a faulty one, such as one with an unclosed quotation mark, never takes its neighbours with it.
"""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, NamedTuple

from ..errors import DataError
from .base import Record
from .tables import HEADER_WITHIN, SAMPLE, Table, TopRow

_LONGEST_CELL = 2**31 - 1  # the most that `csv` allows on every system
_SEPARATORS = "\t,;|"
_STATED = re.compile(r"sep=(.)\n")  # Excel's way to name the separator
_QUOTED = re.compile(r'"[^"]*"')
_IN_PROSE = re.compile(r"[,;|](?=\s|$)|(?<=\d),(?=\d{3}\b)")
_EVEN_ROWS = 0.9  # the share of rows that a separator must cut into equally many cells


class Row(NamedTuple):
    """The cells of a row that starts at `line`. In a `bare` one, quotation marks are just text."""

    line: int
    cells: list[str]
    fault: str = ""
    bare: bool = False


def _parse_quoted(
    first: str, more: Iterator[str], separator: str, spaced: bool
) -> tuple[list[str] | str, list[str]]:
    """Return the cells by the rules of CSV, or the reason why not, and the further lines taken."""
    taken: list[str] = []

    def further() -> Iterator[str]:
        for line in more:
            taken.append(line)
            yield line

    csv.field_size_limit(_LONGEST_CELL)
    lines = chain([first], further())
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=spaced)
    try:
        return next(reader), taken
    except csv.Error as error:
        return str(error), taken


def _following(waiting: deque[str], source: Iterator[str]) -> Iterator[str]:
    """Yield the lines that were put back, and then the source's."""
    while line := (waiting.popleft() if waiting else next(source, "")):
        yield line


def top_rows(lines: Iterable[str], separator: str) -> Iterator[TopRow]:
    """Yield the rows that are not blank, while the table's width is not yet known."""
    source, waiting, number = iter(lines), deque[str](), 1
    for line in _following(waiting, source):
        cells, taken = _parse_quoted(line, _following(waiting, source), separator, True)
        if isinstance(cells, str):
            waiting.extendleft(reversed(taken))
            cells, taken = next(csv.reader([line], delimiter=separator)), []
        row = TopRow(number, number + len(taken), [cell.strip() for cell in cells])
        number = row.last + 1
        if row.reach:
            yield row


def _fits(cells: Sequence[str], width: int) -> bool:
    return not any(cell.strip() for cell in cells[width:])


def read_rows(
    lines: Iterable[str],
    separator: str,
    width: int,
    *,
    start: int = 1,
    bare: bool = False,
    spaced: bool = False,
) -> Iterator[Row]:
    """Yield the rows that are not blank. With `bare`, a line of `width` cells has no quoting.

    With `spaced`, spaces after a separator belong to it.
    """
    source, waiting, number = iter(lines), deque[str](), start
    if width == 1:
        separator = "\x1f" if separator != "\t" else separator  # a lone column's commas are text

    def is_whole(line: str) -> bool:
        return separator == "\t" and line.count("\t") == width - 1

    for line in _following(waiting, source):
        plain = line.rstrip("\r\n").split(separator)
        unquoted = ('"' not in line and not spaced) or (bare and is_whole(line))
        more = _following(waiting, source)
        cells, taken = (plain, []) if unquoted else _parse_quoted(line, more, separator, spaced)
        swallows = width > 1 and is_whole(line) and any(map(is_whole, taken))
        if isinstance(cells, list) and not swallows and (len(cells) == width or not taken):
            stray = len(cells) != width and is_whole(line)
            row = Row(number, plain, bare=True) if stray else Row(number, cells)
            number += len(taken)
        else:
            waiting.extendleft(reversed(taken))
            fault = (
                f"cannot be read ({cells if isinstance(cells, str) else 'a quote runs on'}). A "
                "cell that starts with a quotation mark must end with one, and have those inside "
                'it doubled ("").'
            )
            row = Row(number, plain, "" if is_whole(line) else fault, is_whole(line))
        number += 1
        if not row.fault and not _fits(row.cells, width):
            row = row._replace(fault=_miscounted(row.cells, width))
        if any(cell.strip() for cell in row.cells):
            yield row


def _miscounted(cells: Sequence[str], width: int) -> str:
    return (
        f"has {len(cells)} cells, and the header {width}. Put quotation marks "
        "around a text that holds the separator."
    )


def is_bare(lines: Iterable[str], separator: str, width: int) -> bool:
    """Say whether this is a TSV without quoting, such as MRPC's files."""
    return separator == "\t" and any(row.bare for row in read_rows(lines, separator, width))


class Csv(Table):
    """A CSV file, with any separator.

    `bare` says that the file uses no quoting, and `skipped` counts the lines above its data.
    """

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

    def _top_rows_by_separator(self) -> dict[str, list[TopRow]]:
        """Return the first rows as each possible separator cuts them, the usual separator first."""
        return {
            separator: list(islice(top_rows(self.file.verbatim_lines(), separator), SAMPLE))
            for separator in dict.fromkeys(self.reading.separator or self.separator + _SEPARATORS)
        }

    def _find_header(self, first: str) -> None:
        """Take the separator that gives the earliest row with the text columns' names."""
        tops = self._top_rows_by_separator()
        headers = [
            (row.line, len(row.cells) == 1, rank, separator, index)
            for rank, (separator, rows) in enumerate(tops.items())
            for index, row in enumerate(rows[:HEADER_WITHIN])
            if self.reading.find(row.cells)
        ]
        if not headers:
            raise self.no_header(first)
        line, _, _, self.separator, index = min(headers)
        self.take_header(tops[self.separator], index)
        self.skipped = tops[self.separator][index].last
        self._spaced = f"{self.separator} " in next(islice(self.file.lines(), line - 1, None))

    def _find_columns(self, first: str) -> None:
        """Find the separator of a table with no header, where a comma may be part of a text."""
        tops = self._top_rows_by_separator()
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
    """A file whose separator is most likely a tab."""

    format, aliases, separator = "tsv", ("tab",), "\t"


def _have_columns(rows: Sequence[TopRow]) -> bool:
    """Say whether nearly all rows have as many cells as the first, and more than one."""
    width = len(rows[0].cells) if rows else 0
    return width > 1 and sum(len(row.cells) == width for row in rows) >= _EVEN_ROWS * len(rows)


def write_rows(rows: Iterable[list[str]], file: IO[bytes], separator: str, *, bare: bool) -> None:
    """Write rows. TSV is quoted only where it must be, as many readers take quotes for text."""
    for cells in rows:
        line = "\t".join(cells)
        ambiguous = line.count("\t") >= len(cells) or "\n" in line or "\r" in line
        looks_quoted = not bare and any(cell.startswith('"') for cell in cells)
        if separator != "\t" or ambiguous or looks_quoted:
            csv.writer(buffer := io.StringIO(), delimiter=separator).writerow(cells)
            line = buffer.getvalue().removesuffix("\r\n")
        file.write(f"{line}\n".encode("utf-8", "backslashreplace"))
