"""Reading corpus files: paraphrases, labelled pairs, AMR graphs and lexicons.

Texts come as JSON Lines, CSV or TSV, and any file may be gzipped. `read_rows` gives all of those
one shape, on which `read_groups` builds for SOW and REAP, and `read_pair_rows` for the detector.
`read_entries` and `read_lexicon` serve the AMR parser.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ...detection.labelled import LABEL_KEYS, LabelledPair, labelled_pair
from ...errors import DataError
from ...formats.base import (
    PAIR_COLUMNS,
    SURROGATE,
    Reading,
    TextFile,
    cell_text,
    extension,
    simplified,
)
from ...formats.delimited import Csv, Tsv
from ...formats.json_rows import line_values
from ...formats.penman import Entry, read_graphs
from ...formats.tables import Table
from ...text.words import STOP_WORDS, pieces, stem

_LABEL_COLUMNS = ["label", "isduplicate", "isparaphrase", "quality"]
_LABELS = {"1": 1, "1.0": 1, "true": 1, "yes": 1, "0": 0, "0.0": 0, "false": 0, "no": 0}
_TABLES = {".csv": Csv, ".tsv": Tsv}
_SHAPES = 'Each line must be {"texts": [...]}, {"text1": ..., "text2": ...} or {"text": ...}.'
_DETAIL_WORDS = 3  # A text with so many more content words than its paraphrase adds a detail.
_REWORDED_WORDS = 2  # Two texts that each have no more content words of their own say the same.
_VERBALISED = re.compile(r"(?:MAYBE-)?VERBALIZE (\S+) TO (.*)")


def _label(cell: Any) -> int | str:
    """Return a cell's label as 0 or 1, or else its text."""
    text = cell_text(cell).strip()
    return _LABELS.get(text.lower(), text)


def _label_column(table: Table) -> str | None:
    names = list(map(simplified, table.header))
    name = next((name for name in _LABEL_COLUMNS if name in names), None)
    if name and names.count(name) > 1:
        raise DataError(f"{table.name} has two columns '{name}'. Rename one.")
    return table.columns[names.index(name)] if name else None


def _check_unlabelled(table: Table) -> None:
    """Refuse a table with labels under an unknown name, which would all be taken for 1."""
    rows = [record.fields for record in table.read()]
    for name in table.columns:
        labels = [label for row in rows if (label := _label(row[name])) != ""]
        if len(labels) > 2 and set(labels) == {0, 1}:
            raise DataError(
                f"{table.name} has no column 'label', but its column '{name}' looks like labels. "
                "Rename that to label, or remove it if every pair is a paraphrase."
            )


def _read_table(table: Table) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each row's number, and its "text1", "text2" and, if there is such a column, "label"."""
    if (labels := _label_column(table)) is None:
        _check_unlabelled(table)
    for record in table.read():
        if record.fault:
            raise DataError(f"{table.name}, {table.unit} {record.line} {record.fault}")
        texts = (cell_text(record.fields[name]).strip() for name in table.texts)
        row: dict[str, Any] = {
            f"text{i}": text.replace("\r\n", "\n") for i, text in enumerate(texts, 1)
        }
        yield record.line, row | ({"label": _label(record.fields[labels])} if labels else {})


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield the lines that are not blank, each after its number."""
    lines = TextFile(path, f"'{path}'").lines()
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def json_rows(path: Path) -> Iterator[tuple[int, Any]]:
    """Yield the values of a JSON Lines file, each after its line's number."""
    for number, _, value in line_values(TextFile(path, f"'{path}'")):
        if isinstance(value, Exception):
            raise DataError(f"'{path}', line {number} is not JSON ({value}). {_SHAPES}")
        yield number, value


def _rows(path: Path) -> Iterator[tuple[int, Any]]:
    if table := _TABLES.get(extension(path)):
        return _read_table(table(path, f"'{path}'", Reading(PAIR_COLUMNS, has_options=False)))
    return json_rows(path)


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    """Yield each row with its sentences under "texts" and its number under "line"."""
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
    """Say whether a row's texts are paraphrases, as they are unless they are a pair labelled 0."""
    given = (row[key] for key in ("strict", "label", "loose") if key in row)
    label = next(given, 1) if len(row["texts"]) == 2 else 1
    if label not in (0, 1):
        raise DataError(
            f"'{path}', line {row['line']} has the label {label!r}. "
            "Use the number 1 for a paraphrase and 0 for any other pair."
        )
    return bool(label)


def read_groups(path: Path) -> Iterator[list[str]]:
    """Yield groups of texts that mean the same. A pair labelled 0 gives two groups of one."""
    for row in read_rows(path):
        if means_the_same(row, path):
            yield row["texts"]
        else:
            yield from ([text] for text in row["texts"])


class ParaphraseGroup(NamedTuple):
    """Texts that mean the same. `contrast` holds a near copy of each that means something else."""

    texts: list[str]
    contrast: list[str]


def has_label(row: dict[str, Any]) -> bool:
    """Say whether a row has a label under any standard."""
    return any(key in row for key in LABEL_KEYS)


def read_pair_rows(path: Path) -> Iterator[LabelledPair | ParaphraseGroup]:
    """Yield the detector's labelled pairs and groups.

    A file with no labels at all lists paraphrases. In any other, every pair needs its label.
    """
    unlabelled = not any(map(has_label, read_rows(path)))
    for row in read_rows(path):
        place, texts = f"'{path}', line {row['line']}", row["texts"]
        if "text1" in row or (len(texts) == 2 and has_label(row)):
            named = row | dict(zip(("text1", "text2"), texts, strict=False))
            yield ParaphraseGroup(texts, []) if unlabelled else labelled_pair(named, place)
            continue
        contrast = row.get("contrast", [])
        if not isinstance(contrast, list) or len(contrast) not in (0, len(texts)):
            raise DataError(f"{place} has a wrong `contrast`. List one text for each of `texts`.")
        for text in texts + contrast:
            labelled_pair((text, text, 1), place)  # This refuses what is no usable text.
        yield ParaphraseGroup(texts, contrast)


def labelled_loosely(pair: LabelledPair) -> LabelledPair:
    """Take a pair's label for the loose one, and keep a strict one only where the words show it."""
    if pair.loose != 1:
        return pair
    first, second = (
        {stem(word) for word in pieces(text) if word not in STOP_WORDS} for text in pair[:2]
    )
    fewer, more = sorted([len(first - second), len(second - first)])
    if more - fewer >= _DETAIL_WORDS:
        return pair._replace(strict=0)
    return pair if more <= _REWORDED_WORDS and more - fewer <= 1 else pair._replace(strict=None)


def read_entries(path: Path) -> Iterator[Entry]:
    """Yield a PENMAN file's graphs, each of which must follow a `# ::snt` comment."""
    for entry in read_graphs(TextFile(path, f"'{path}'").lines()):
        if not entry.graph:
            raise DataError(
                f"'{path}' has no graph for the sentence {entry.sentence!r}. Add or remove it."
            )
        if not entry.fields.get("snt"):
            raise DataError(
                f"'{path}', line {entry.line}: the graph has no sentence. "
                "Put a line such as `# ::snt It rains.` before each graph."
            )
        yield entry


def read_lexicon(paths: Iterable[Path]) -> dict[str, set[str]]:
    """Return each lemma's concepts, from `lemma TAB pos TAB concepts` or `VERBALIZE` lines."""
    lexicon = defaultdict(set)
    for path in paths:
        for _, line in read_lines(path):
            if verbalised := _VERBALISED.match(line):
                lexicon[verbalised[1]].update(re.findall(r"[\w-]+-\d\d\b", verbalised[2]))
            elif line.count("\t") == 2:
                lemma, _, concepts = line.split("\t")
                lexicon[lemma].update(concepts.split())
    return dict(lexicon)
