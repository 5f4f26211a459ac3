"""Reading corpus files: JSON Lines of groups, pairs or texts, and tables, gzipped or not."""

import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import DataError
from ..formats.lines import extension
from .tables import read_table

_SHAPES = 'Each line must be {"texts": [...]}, {"text1": ..., "text2": ...} or {"text": ...}.'


def _all_lines(path: Path) -> Iterator[str]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            yield from file
    except UnicodeDecodeError:
        raise DataError(f"'{path}' is not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"Cannot read '{path}' ({error}). Check the path and the file.") from None


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    return ((number, line) for number, line in enumerate(_all_lines(path), 1) if line.strip())


def _json_rows(path: Path) -> Iterator[tuple[int, Any]]:
    for number, line in read_lines(path):
        try:
            yield number, json.loads(line)
        except (ValueError, RecursionError) as error:
            raise DataError(f"'{path}', line {number} is not JSON ({error}). {_SHAPES}") from None


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    """Each row, with its sentences under "texts" whichever shape it had."""
    is_table = extension(path) in (".csv", ".tsv")
    for number, row in read_table(path, list(_all_lines(path))) if is_table else _json_rows(path):
        place, texts = f"'{path}', line {number}", None
        if isinstance(row, dict):
            pair = [row.get("text1"), row.get("text2")]
            texts = row.get("texts", [row["text"]] if "text" in row else pair)
        if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
            raise DataError(f"{place} does not hold sentences as strings. {_SHAPES}")
        if any("\ud800" <= character <= "\udfff" for text in texts for character in text):
            raise DataError(f"{place} holds half a surrogate pair. Repair or remove the line.")
        if not all(text.strip() for text in texts):
            raise DataError(f"{place} lacks a text. Fill it in, or remove the row.")
        yield {**row, "texts": texts, "line": number}


def means_the_same(row: dict[str, Any], path: Path) -> bool:
    """Whether a row's texts do, as they all do unless they are a pair with the label 0."""
    label = row.get("label", 1) if len(row["texts"]) == 2 else 1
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
