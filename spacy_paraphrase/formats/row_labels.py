"""The labels of each row, so that `dedupe` deletes no row in favour of one with other labels.

A label may stand under any name, and an FAQ's answer is one too. So every column counts, unless its
name or its values show that it only tells rows apart or records where they came from.
"""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ..errors import SettingError
from . import field_names
from .base import Record, Source, cell_text
from .offsets import OffsetSource, parsed_field

MARKS = ["duplicate_of", "duplicate_score", "conflicts_with"]  # what `dedupe --mark` adds

_LABEL_WORDS = set(
    "answer answers response reply intent intents topic topics sentiment target gold y cats "
    "accept annotations result".split()
)
_ORIGIN_WORDS = set(
    "date time timestamp datetime created updated modified author user username annotator session "
    "completed origin upload meta metadata tokens drafts predictions".split()
)
_NUMBERING_WORDS = set(
    "id uid uuid guid index idx n no nr num number row line key ref ticket url link".split()
)
_CODE = re.compile(r"\S*\d\S*( [\d:.+-]+)?")  # a serial number, or a date with its time
_ROWS_TO_TELL = 10  # with fewer, a class's number looks like a row's


def is_label_name(name: str) -> bool:
    """Say whether a column's name shows that it holds labels."""
    return field_names.is_label(name) or not _LABEL_WORDS.isdisjoint(field_names.words(name))


def _is_origin(name: str) -> bool:
    """Say whether a column's name shows that it records where a row came from."""
    named = field_names.is_hash(name) or not _ORIGIN_WORDS.isdisjoint(field_names.words(name))
    return (named and not is_label_name(name)) or name.rstrip("_0123456789") in MARKS


def _is_numbering(name: str) -> bool:
    """Say whether a column's name is that of a row number. pandas leaves its index unnamed."""
    words = field_names.words(name)
    return not name or "unnamed" in words or not _NUMBERING_WORDS.isdisjoint(words[-1:])


def _content(value: Any) -> Any:
    """Return a nested label without its offsets and its bookkeeping, which differ for any two."""
    match value:
        case {"result": list(result)}:  # an annotation of Label Studio's
            return _content(result)
        case dict():
            places = {key for key in value if field_names.is_place(key)}
            kept = [key for key in value if key not in places and not _is_origin(key)]
            return {key: _content(value[key]) for key in kept if key != "id"}
        case [int(), int(), str(), *_]:
            return value[2:]
        case list() if all(isinstance(item, str) for item in value):
            return sorted(value)  # tags, in any order
        case list():
            return list(map(_content, value))
    return value


class RowLabels:
    """Gives a row's labels as a string, which is equal for rows that are labelled alike.

    For a table or JSON, `columns` holds those that count: the `named` ones, or else those found.
    """

    def __init__(self, source: Source, named: Sequence[str] | None = None) -> None:
        self.source, self.columns = source, list[str]()
        if not isinstance(source, OffsetSource):
            if named is not None:
                raise SettingError(
                    f"{source.name} has no columns to choose from. Leave out --label and "
                    "--no-labels."
                )
            return
        texts_by_value: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        for record in source:
            if record.row and not record.fault:
                text = hash(source.texts_of(record)[0])
                for name, value in self.fields(record).items():
                    texts_by_value[name][cell_text(value)].add(text)
        if named is None:
            named = [name for name, texts in texts_by_value.items() if self._counts(name, texts)]
        elif unknown := [name for name in named if texts_by_value and name not in texts_by_value]:
            raise SettingError(
                f"{source.name} has no column '{unknown[0]}' beside its text. Give --label one of: "
                f"{', '.join(texts_by_value)}."
            )
        self.columns = list(named)

    @staticmethod
    def _counts(name: str, texts_by_value: dict[str, set[int]]) -> bool:
        """Say whether a column holds labels.

        An id that several texts share, as an FAQ entry's questions do, is a label.
        """
        if _is_origin(name):
            return False
        if is_label_name(name) or any(
            len(texts) > 1 for value, texts in texts_by_value.items() if value
        ):
            return True
        values = list(filter(None, texts_by_value))
        are_codes = len(values) >= _ROWS_TO_TELL and all(map(_CODE.fullmatch, values))
        return not (_is_numbering(name) or are_codes)

    def fields(self, record: Record) -> dict[str, Any]:
        """Return all fields but the text. Those beside a nested text count like the others."""
        holder = self.source.holder(record.fields)
        beside = {name: value for name, value in holder.items() if name not in self.source.texts}
        if holder is record.fields:
            return beside
        outer = {name: value for name, value in record.fields.items() if value is not holder}
        return outer | {f"data.{name}": value for name, value in beside.items()}

    def _of_fields(self, source: OffsetSource, record: Record) -> list[Any]:
        fields = self.fields(record)
        values = [parsed_field(fields.get(name)) for name in self.columns]
        if not any(isinstance(value, list | dict) for value in values):
            return [cell_text(value).strip() for value in values]
        with suppress(ValueError, RecursionError):  # offsets that are not understood stay
            text, spans = source.texts_of(record)[0], source.spans(record)
            return [[_content(value) for value in values], [text[a:b].strip() for a, b in spans]]
        return values

    def __call__(self, record: Record) -> str:
        source = self.source
        if isinstance(source, OffsetSource):
            labels = self._of_fields(source, record)
        else:
            labels = source.labels(record)
        return json.dumps(labels, sort_keys=True, default=str)
