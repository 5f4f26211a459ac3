"""Reading sentence pairs from CSV and TSV."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..errors import DataError
from ..formats.base import PAIR_COLUMNS
from ..formats.rows import (
    HEADER_WITHIN,
    SEPARATORS,
    Row,
    is_bare,
    miscounted,
    read_rows,
    simplified,
    split,
    unescaped,
)

_LABEL_COLUMNS = ["label", "isduplicate", "isparaphrase", "quality"]
_LABELS = {"1": 1, "1.0": 1, "true": 1, "yes": 1, "0": 0, "0.0": 0, "false": 0, "no": 0}


def _names(line: str, separator: str) -> list[str]:
    return [simplified(cell) for cell in split(line, separator)]


def _header(path: Path, lines: Sequence[str]) -> tuple[int, str, int, dict[str, int]]:
    """The header's line number, the separator, the width, and each field's column."""
    for number, line in enumerate(lines[:HEADER_WITHIN], 1):
        for separator in SEPARATORS:
            names = _names(line, separator)
            for texts in PAIR_COLUMNS:
                if set(texts) <= set(names):
                    wanted = [*texts, *[name for name in _LABEL_COLUMNS if name in names][:1]]
                    if twice := [name for name in wanted if names.count(name) > 1]:
                        raise DataError(
                            f"'{path}', line {number} has two columns '{twice[0]}'. Rename one."
                        )
                    columns = zip(
                        ("text1", "text2", "label"), map(names.index, wanted), strict=False
                    )
                    return number, separator, len(names), dict(columns)
    number, first = next(((i, x.strip()) for i, x in enumerate(lines, 1) if x.strip()), (1, ""))
    raise DataError(
        f"'{path}', line {number} ({first[:80]!r}) does not name both text columns. Begin the "
        "file with the header text1,text2 or, for labelled pairs, text1,text2,label."
    )


def _check_unlabelled(path: Path, header: list[str], records: list[Row]) -> None:
    """Labels under another name would go unseen, and every pair be taken for a paraphrase."""
    for i, name in enumerate(header):
        cells = [
            row[i].strip().lower() for _, row, *_ in records if len(row) > i and row[i].strip()
        ]
        if len(cells) > 2 and {_LABELS.get(cell) for cell in cells} == {0, 1}:
            raise DataError(
                f"'{path}' has no column 'label', but its column '{name}' looks like labels. "
                "Rename that to label, or remove it if every pair is a paraphrase."
            )


def read_table(path: Path, lines: Sequence[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row's line number, and its "text1", "text2" and, if there is such a column, "label"."""
    start, separator, width, columns = _header(path, lines)
    header = _names(lines[start - 1], separator)
    bare = is_bare(lines[start:], separator, width)
    style = {"bare": bare, "spaced": f"{separator} " in lines[start - 1]}
    records = list(read_rows(lines[start:], separator, width, start=start + 1, **style))
    if "label" not in columns:
        _check_unlabelled(path, header, records)
    for number, cells, fault, _ in records:
        if fault or len(cells) <= max(columns.values()):
            raise DataError(f"'{path}', line {number} {fault or miscounted(cells, width)}")
        cells = [unescaped(cell).strip() for cell in cells]
        row: dict[str, Any] = {field: cells[column] for field, column in columns.items()}
        if all(simplified(row[f]) == header[i] for f, i in columns.items()):
            continue  # the header again, where two files were joined
        if "label" in row:
            row["label"] = _LABELS.get(row["label"].lower(), row["label"])
        yield number, row
