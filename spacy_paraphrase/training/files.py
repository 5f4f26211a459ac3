"""Reading corpus files: JSON Lines of groups, pairs or texts, and tables, gzipped or not."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import DataError
from ..formats.base import PAIR_COLUMNS, Reading
from ..formats.delimited import Csv, Tsv
from ..formats.jsonl import line_values
from ..formats.lines import SURROGATE, TextFile, extension
from .tables import read_table

_TABLES = {".csv": Csv, ".tsv": Tsv}
_SHAPES = 'Each line must be {"texts": [...]}, {"text1": ..., "text2": ...} or {"text": ...}.'


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    lines = TextFile(path, f"'{path}'").lines()
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def json_rows(path: Path) -> Iterator[tuple[int, Any]]:
    for number, _, value in line_values(TextFile(path, f"'{path}'")):
        if isinstance(value, Exception):
            raise DataError(f"'{path}', line {number} is not JSON ({value}). {_SHAPES}")
        yield number, value


def _rows(path: Path) -> Iterator[tuple[int, Any]]:
    if table := _TABLES.get(extension(path)):
        return read_table(table(path, f"'{path}'", Reading(PAIR_COLUMNS, has_options=False)))
    return json_rows(path)


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    """Each row, with its sentences under "texts" whichever shape it had."""
    for number, row in _rows(path):
        place, texts = f"'{path}', line {number}", None
        if isinstance(row, dict):
            pair = [row.get("text1"), row.get("text2")]
            texts = row.get("texts", [row["text"]] if "text" in row else pair)
        if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
            raise DataError(f"{place} does not hold sentences as strings. {_SHAPES}")
        if any(map(SURROGATE.search, texts)):
            raise DataError(f"{place} holds half a surrogate pair. Repair or remove the line.")
        if not all(text.strip() for text in texts):
            raise DataError(f"{place} lacks a text. Fill it in, or remove the row.")
        yield {**row, "texts": texts, "line": number}


def means_the_same(row: dict[str, Any], path: Path) -> bool:
    """Whether a row's texts do, as they all do unless they are a pair with the label 0."""
    given = (row[key] for key in ("strict", "label", "loose") if key in row)
    label = next(given, 1) if len(row["texts"]) == 2 else 1
    if label not in (0, 1):
        raise DataError(
            f"'{path}', line {row['line']} has the label {label!r}. "
            "Use the number 1 for a paraphrase and 0 for any other pair."
        )
    return bool(label)


def read_groups(path: Path) -> Iterator[list[str]]:
    """Groups of texts that mean the same. A pair labelled 0 gives two groups of one."""
    for row in read_rows(path):
        if means_the_same(row, path):
            yield row["texts"]
        else:
            yield from ([text] for text in row["texts"])
