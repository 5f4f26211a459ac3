"""Going on with a job whose rows were read by the readers of version 0.1.0.

A journal pairs results with rows by their sequence alone. Those readers passed over some rows
that are now read, and took others for different texts. So the saved results are kept up to the
first row that they may have read otherwise, and the rest are computed again.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from ...formats.base import Copy, Record, Source, cell_text
from ...formats.conll import Conll
from ...formats.delimited import Csv
from ...formats.tagging import TAG

READERS = 2  # goes up when a file's rows are read differently; 0.1.0 stored none

_LONGEST_CELL, _MOST_LINES = 131_072, 1_000


def _cells_read_alike(source: Csv, record: Record) -> bool:
    cells = list(map(cell_text, record.fields.values()))
    texts = [record.fields[name] for name in source.texts]
    if not (source.reading.header or source.reading.separator):
        usual = type(source).separator
        if source.separator != usual or (len(cells) == 1 and usual in cells[0]):
            return False
    is_short = max(map(len, cells)) <= _LONGEST_CELL and "".join(cells).count("\n") <= _MOST_LINES
    return is_short and not any("\r" in text or text.startswith("'") for text in texts)


def _sentence_read_alike(source: Conll, record: Record) -> bool:
    lines = record.raw.rstrip("\n").split("\n")
    if any(x[0].isspace() or (x[0] == "#" and TAG.fullmatch(x.split()[-1])) for x in lines):
        return False
    if "text" not in record.fields:  # a comment, or a fault that depends on the file's layout
        return not record.row
    rows, (word, tags, number) = source.sentence(record)
    usual = tags == (len(rows[0]) - 1,) and word == (number == 0)
    return usual or (len(rows[0]), word) == (2, 1)


def _read_alike(source: Source, record: Record) -> bool:
    """Say whether release 0.1.0 surely read this record as it is read now."""
    if isinstance(source, Csv):
        return _cells_read_alike(source, record)
    if isinstance(source, Conll):
        return _sentence_read_alike(source, record)
    return bool(record.fault) or source.format != "jsonl" or not record.raw.lstrip().startswith("[")


def _copies_fit(source: Source, record: Record, example: dict[str, Any], result: Any) -> bool:
    """Say whether saved copies fit their row.

    Release 0.1.0 took a span with a space at its edge for a bad row, and moved no nested spans.
    """
    if "spans" not in example:
        return True
    fit = all(Copy(*copy).fits(example) for copy in result["copies"])
    return fit and source.spans(record) == example["spans"]


def results_to_keep(
    source: Source, items: Iterable[tuple[Record, Any]], results: Iterator[Any]
) -> int:
    """Return how many of the saved results surely belong to the rows that they now pair with."""
    kept = 0
    if isinstance(source, Csv) and not source.reading.header and source.skipped:
        return 0
    for (record, item), as_read in zip(items, source, strict=True):
        if record.fault != as_read.fault or not _read_alike(source, as_read):
            break
        if item is not None:
            result = next(results, None)
            if result is None or (
                "copies" in result and not _copies_fit(source, record, item, result)
            ):
                break
            kept += 1
    return kept
