"""Rows of CSV and TSV, as spreadsheets and corpus publishers write them.

Lines are read one at a time, and a faulty one never takes its neighbours with it.
"""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from .headers import TopRow

_LONGEST_CELL = 2**31 - 1  # the most that `csv` allows on every system


class Row(NamedTuple):
    """`line` is its first. It is `bare` if it has quotation marks that can only be text."""

    line: int
    cells: list[str]
    fault: str = ""
    bare: bool = False


def _quoted(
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
        cells, taken = _quoted(line, _following(waiting, source), separator, True)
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
        cells, taken = (plain, []) if unquoted else _quoted(line, more, separator, spaced)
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
    """Say whether this is a TSV that knows no quoting, as MRPC's files are."""
    return separator == "\t" and any(row.bare for row in read_rows(lines, separator, width))
