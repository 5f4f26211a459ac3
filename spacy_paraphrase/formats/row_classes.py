"""The class of each row, such as its intent, which `augment` keeps the row's copies in.

Unlike the labels that duplicates must share, a class has nothing to do with a row's entities.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from ..paraphrase.dataset import true_categories
from . import field_names
from .base import Record, Source, cell_text
from .offsets import OffsetSource, parsed_field
from .row_labels import RowLabels, is_label_name

_NUMBERS = (bool, int, float)


def _categories(value: Any) -> Iterator[str]:
    """Yield the categories that a field gives to the whole text. A span gives none."""
    match value:
        case [int(), int(), str(), *_]:
            pass
        case [int() | float(), *_]:  # a vector, whose order matters
            yield cell_text(value)
        case list():
            yield from (name for item in value for name in _categories(item))
        case {"result": list(inner)} | {"value": dict(inner)}:  # Label Studio's annotations
            yield from _categories(inner)
        case dict() if value and all(type(x) in _NUMBERS and 0 <= x <= 1 for x in value.values()):
            yield from true_categories(value) or ["none"]
        case dict() if any(map(field_names.is_place, value)):
            pass
        case dict():
            named = [
                inner_value
                for key, inner_value in value.items()
                if key == "choices" or is_label_name(key)
            ]
            yield from (name for inner_value in named for name in _categories(inner_value))
        case _ if text := cell_text(value).strip():
            yield text


class RowClasses:
    """Gives a row's class, or None if it has none.

    For a table or JSON, `columns` holds those that make the class: the `named` ones, or else those
    that are named like a label, or else those in which rows share a few values.
    """

    def __init__(self, source: Source, named: Sequence[str] | None = None) -> None:
        self.source, self._labels = source, RowLabels(source, named)
        self.columns = self._labels.columns
        if named is None and self.columns:
            self.columns = self._likely_columns()

    def _values(self, record: Record, columns: Sequence[str]) -> list[tuple[str, ...]]:
        fields = self._labels.fields(record)
        return [tuple(sorted(set(_categories(parsed_field(fields.get(x)))))) for x in columns]

    def _likely_columns(self) -> list[str]:
        rows, seen = 0, {name: set[int]() for name in self.columns}
        for record in self.source:
            if record.row and not record.fault:
                rows += 1
                for name, value in zip(seen, self._values(record, self.columns), strict=True):
                    seen[name].update([hash(value)] if value else [])
        named = [name for name, values in seen.items() if values and is_label_name(name)]
        return named or [name for name, values in seen.items() if 1 < len(values) <= rows / 2]

    def __call__(self, record: Record) -> Hashable | None:
        if not isinstance(self.source, OffsetSource):
            return self.source.class_of(record)
        values = self._values(record, self.columns)
        return tuple(values) if any(values) else None
