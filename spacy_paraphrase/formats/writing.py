"""Writing records as a table or as JSON, or in the format that they came in.

A spreadsheet may run a cell of CSV or TSV as a formula. Such a cell is guarded: it gets an
apostrophe before it.
"""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, Any

from .base import Record, Source, cell_text
from .delimited import Csv, write_rows
from .excel import Excel
from .json_rows import json_line
from .offsets import OffsetSource
from .tables import Table
from .workbooks import check_writable, write_back, write_sheet

TABLES = ("csv", "tsv", "xlsx")

_RUNNABLE = re.compile(r"=|[+\-@][^(|]*[(|]")
_LIKE_A_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")


def could_run(cell: str) -> bool:
    """Say whether a spreadsheet could run the cell: it is a formula, or may call something.

    Cells that came from CSV or TSV are guarded only then, so phone numbers and handles stay.
    """
    return bool(_RUNNABLE.match(cell))


def starts_like_a_formula(cell: str) -> bool:
    """Say whether a spreadsheet would take text from another format for anything but text."""
    return bool(_LIKE_A_FORMULA.match(cell)) and not _NUMBER.fullmatch(cell)


def check_output(source: Source, format: str) -> None:
    """Refuse an output that would lose part of the source, before any work is done."""
    if format == "xlsx" and isinstance(source, Excel):
        check_writable(source)


def _rows(records: Iterable[Record], source: Source, added: Sequence[str]) -> Iterator[list[Any]]:
    """Yield the header and the rows. A faulty row's surplus cells stay at its end."""
    is_table = isinstance(source, Table)
    if not is_table or source.reading.header or added:
        yield [*getattr(source, "header", source.columns), *added]
    for record in records:
        surplus = record.raw if is_table and record.raw else []
        yield [*(record.fields.get(name) for name in [*source.columns, *added]), *surplus]


def _write_delimited(
    records: Iterable[Record],
    file: IO[bytes],
    source: Source,
    format: str,
    added: Sequence[str],
    needs_guard: Callable[[str], bool],
) -> int:
    guarded = 0

    def with_room_for_guard(record: Record) -> Record:
        """Offsets into a text must count the apostrophe that it is about to get."""
        if isinstance(source, OffsetSource) and len(source.texts) == 1:
            text = record.fields.get(source.texts[0])
            if isinstance(text, str) and needs_guard(text):
                return source.shifted(record, 1)
        return record

    def cells(row: list[Any]) -> list[str]:
        nonlocal guarded
        texts = list(map(cell_text, row))
        guarded += sum(map(needs_guard, texts))
        return [f"'{text}" if needs_guard(text) else text for text in texts]

    separator, bare = "," if format == "csv" else "\t", False
    if isinstance(source, Csv) and source.format == format:
        separator, bare = source.separator, source.bare
        if source.file.codec() != "utf-8":  # so probably from Excel, which needs the mark
            file.write(codecs.BOM_UTF8)
    rows = _rows(map(with_room_for_guard, records), source, added)
    write_rows(map(cells, rows), file, separator, bare=bare)
    return guarded


def write_records(
    records: Iterable[Record],
    file: IO[bytes],
    source: Source,
    format: str,
    added: Sequence[str] = (),
    *,
    guard: bool = True,
) -> int:
    """Write the records, and return how many cells were guarded against spreadsheets.

    `added` names the fields that the source does not have.
    """
    if format in ("csv", "tsv"):
        rule = could_run if isinstance(source, Csv) else starts_like_a_formula
        return _write_delimited(records, file, source, format, added, lambda x: guard and rule(x))
    if format == "xlsx" and isinstance(source, Excel):
        write_back(source, records, added, file)
    elif format == "xlsx":
        write_sheet(_rows(records, source, added), file)
    elif format == "jsonl" and source.format != "jsonl":
        file.writelines(json_line(record.fields) for record in records if record.fields)
    else:
        source.write(records, file)
    return 0
