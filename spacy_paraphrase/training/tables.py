"""Reading sentence pairs from CSV and TSV, as spreadsheets and corpus publishers write them."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..errors import DataError

_TEXT_COLUMNS = [
    ("text1", "text2"),
    ("sentence1", "sentence2"),
    ("question1", "question2"),
    ("1string", "2string"),
    ("source", "target"),
    ("text", "paraphrase"),
]
_LABEL_COLUMNS = ["label", "isduplicate", "isparaphrase", "quality"]
_LABELS = {"1": 1, "1.0": 1, "true": 1, "yes": 1, "0": 0, "0.0": 0, "false": 0, "no": 0}
_HEADER_WITHIN = 20  # lines, since a title may stand above it

_Record = tuple[int, list[str]]  # its first line's number, and its cells


def _names(line: str, separator: str) -> list[str]:
    return [
        re.sub(r"[\W_]", "", cell).lower() for cell in next(csv.reader([line], delimiter=separator))
    ]


def _header(path: Path, lines: Sequence[str]) -> tuple[int, str, int, dict[str, int]]:
    """The header's line number, the separator, the width, and each field's column."""
    for number, line in enumerate(lines[:_HEADER_WITHIN], 1):
        for separator in "\t,;|":
            names = _names(line[:10_000], separator)
            for texts in _TEXT_COLUMNS:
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


def _quoted(path: Path, lines: Sequence[str], start: int, separator: str) -> list[_Record]:
    reader, records, number = csv.reader(lines[start:], delimiter=separator, strict=True), [], start
    try:
        for cells in reader:
            records.append((number + 1, cells))
            number = start + reader.line_num
    except csv.Error as error:
        raise DataError(
            f"'{path}', line {number + 1} cannot be read ({error}). A cell that starts with a "
            'quotation mark must end with one, and have those inside it doubled ("").'
        ) from None
    return records


def _records(
    path: Path, lines: Sequence[str], start: int, separator: str, width: int
) -> list[_Record]:
    """In a TSV whose every line is a whole row, a stray quotation mark is text."""
    bare = [(i, line.rstrip("\n").split("\t")) for i, line in enumerate(lines[start:], start + 1)]
    if separator != "\t" or any(len(cells) != width and any(cells) for _, cells in bare):
        return _quoted(path, lines, start, separator)
    try:
        quoted = _quoted(path, lines, start, separator)
    except DataError:
        return bare
    whole = len(quoted) == len(bare) and all(len(cells) in (0, width) for _, cells in quoted)
    return quoted if whole else bare


def _check_unlabelled(path: Path, header: list[str], records: list[_Record]) -> None:
    """Labels under another name would go unseen, and every pair be taken for a paraphrase."""
    for i, name in enumerate(header):
        cells = [row[i].strip().lower() for _, row in records if len(row) > i and row[i].strip()]
        if len(cells) > 2 and {_LABELS.get(cell) for cell in cells} == {0, 1}:
            raise DataError(
                f"'{path}' has no column 'label', but its column '{name}' looks like labels. "
                "Rename that to label, or remove it if every pair is a paraphrase."
            )


def read_table(path: Path, lines: Sequence[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row's line number, and its "text1", "text2" and, if there is such a column, "label"."""
    start, separator, width, columns = _header(path, lines)
    header = _names(lines[start - 1], separator)
    records = _records(path, lines, start, separator, width)
    if "label" not in columns:
        _check_unlabelled(path, header, records)
    for number, cells in records:
        cells = [cell.strip() for cell in cells]
        if not any(cells):
            continue
        if len(cells) <= max(columns.values()) or any(cells[width:]):
            raise DataError(
                f"'{path}', line {number} has {len(cells)} cells, and the header {width}. Add "
                f"the missing ones, or put quotation marks around a text that holds {separator!r}."
            )
        row: dict[str, Any] = {field: cells[column] for field, column in columns.items()}
        if all(re.sub(r"[\W_]", "", row[f]).lower() == header[i] for f, i in columns.items()):
            continue  # the header again, where two files were joined
        if "label" in row:
            row["label"] = _LABELS.get(row["label"].lower(), row["label"])
        yield number, row
