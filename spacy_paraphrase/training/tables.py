"""Labelled pairs from a table's records."""

from collections.abc import Iterator
from typing import Any

from ..errors import DataError
from ..formats.base import cell_text, simplified
from ..formats.tables import Table

_LABEL_COLUMNS = ["label", "isduplicate", "isparaphrase", "quality"]
_LABELS = {"1": 1, "1.0": 1, "true": 1, "yes": 1, "0": 0, "0.0": 0, "false": 0, "no": 0}


def _label(cell: Any) -> int | str:
    text = cell_text(cell).strip()
    return _LABELS.get(text.lower(), text)


def _label_column(table: Table) -> str | None:
    names = list(map(simplified, table.header))
    name = next((name for name in _LABEL_COLUMNS if name in names), None)
    if name and names.count(name) > 1:
        raise DataError(f"{table.name} has two columns '{name}'. Rename one.")
    return table.columns[names.index(name)] if name else None


def _check_unlabelled(table: Table) -> None:
    """Labels under another name would go unseen, and every pair be taken for a paraphrase."""
    rows = [record.fields for record in table.read()]
    for name in table.columns:
        labels = [label for row in rows if (label := _label(row[name])) != ""]
        if len(labels) > 2 and set(labels) == {0, 1}:
            raise DataError(
                f"{table.name} has no column 'label', but its column '{name}' looks like labels. "
                "Rename that to label, or remove it if every pair is a paraphrase."
            )


def read_table(table: Table) -> Iterator[tuple[int, dict[str, Any]]]:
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
