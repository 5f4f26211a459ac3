"""Writing records as a table or as JSON Lines, or in the format that they came in."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from .base import Record, Source
from .delimited import Csv, write_rows
from .excel import Excel, write_sheet
from .jsonl import json_line
from .tables import Table

TABLES = ("csv", "tsv", "xlsx")


def _rows(records: Iterable[Record], source: Source, added: Sequence[str]) -> Iterator[list[Any]]:
    """A faulty row's surplus cells stay at its end."""
    is_table = isinstance(source, Table)
    if not is_table or source.reading.header or added:
        yield [*getattr(source, "header", source.columns), *added]
    for record in records:
        surplus = record.raw if is_table and record.raw else []
        yield [*(record.fields.get(name) for name in [*source.columns, *added]), *surplus]


def write_records(
    records: Iterable[Record],
    file: IO[bytes],
    source: Source,
    format: str,
    added: Sequence[str] = (),
    *,
    escape: bool = True,
) -> None:
    """`added` names the fields that the source does not have."""
    same = source if isinstance(source, Csv) and source.format == format else None
    if format == "xlsx":
        title = source.sheet if isinstance(source, Excel) else "Sheet1"
        write_sheet(_rows(records, source, added), file, title)
    elif format in TABLES:
        if same and same.marked:
            file.write(codecs.BOM_UTF8)
        separator = same.separator if same else "," if format == "csv" else "\t"
        bare = bool(same and same.bare)
        write_rows(_rows(records, source, added), file, separator, bare=bare, escape=escape)
    elif format == "jsonl" and source.format != "jsonl":
        file.writelines(json_line(record.fields) for record in records if record.fields)
    else:
        source.write(records, file)
