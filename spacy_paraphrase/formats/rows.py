"""Rows of CSV and TSV, as spreadsheets and corpus publishers write them.

Lines are read one at a time, and a faulty one never takes its neighbours with it.
"""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

SEPARATORS = "\t,;|"
HEADER_WITHIN = 20  # lines, since a title may stand above it

_LONGEST_ROW = 1000  # lines; a quotation mark that is open for longer is a stray one
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")


class Row(NamedTuple):
    """`line` is its first. It is `bare` if it has quotation marks that can only be text."""

    line: int
    cells: list[str]
    fault: str = ""
    bare: bool = False


def simplified(name: str) -> str:
    """A column's name without case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name).lower()


def split(line: str, separator: str) -> list[str]:
    """The cells of a line that may be a header."""
    return next(
        csv.reader([line[:100_000].rstrip("\r\n")], delimiter=separator, skipinitialspace=True)
    )


def escaped(cell: str) -> str:
    """With an apostrophe before what a spreadsheet would run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unescaped(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and escaped(cell[1:]) == cell else cell


def _quoted(
    first: str, more: Iterator[str], separator: str, spaced: bool
) -> tuple[list[str] | str, list[str]]:
    """The cells by the rules of CSV, or the reason why not, and the further lines that it took."""
    taken: list[str] = []

    def further() -> Iterator[str]:
        for line in more:
            taken.append(line)
            yield line
            if len(taken) == _LONGEST_ROW:
                return

    lines = chain([first], further())
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=spaced)
    try:
        return next(reader), taken
    except csv.Error as error:
        return str(error), taken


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
    """The rows that are not blank. With `bare`, a line of `width` cells has no quoting at all.

    With `spaced`, spaces after a separator belong to it.
    """
    source, waiting, number = iter(lines), deque[str](), start
    if width == 1:
        separator = "\x1f" if separator != "\t" else separator  # a lone column's commas are text

    def following() -> Iterator[str]:
        while line := (waiting.popleft() if waiting else next(source, "")):
            yield line

    def is_whole(line: str) -> bool:
        return separator == "\t" and line.count("\t") == width - 1

    for line in following():
        plain = line.rstrip("\r\n").split(separator)
        unquoted = ('"' not in line and not spaced) or (bare and is_whole(line))
        cells, taken = (plain, []) if unquoted else _quoted(line, following(), separator, spaced)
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
            row = row._replace(fault=miscounted(row.cells, width))
        if any(cell.strip() for cell in row.cells):
            yield row


def miscounted(cells: Sequence[str], width: int) -> str:
    return (
        f"has {len(cells)} cells, and the header {width}. Add the missing ones, or put quotation "
        "marks around a text that holds the separator."
    )


def is_bare(lines: Iterable[str], separator: str, width: int) -> bool:
    """Whether this is a TSV that knows no quoting, as MRPC's files are."""
    return separator == "\t" and any(row.bare for row in read_rows(lines, separator, width))
