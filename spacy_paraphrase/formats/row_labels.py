"""What each row is labelled with, so that no row is deleted for one with another label.

A label may stand under any name, and an FAQ's answer is one too. So every column counts, unless
its name or its values show that it only tells rows apart or records where they came from.

The class of each row, such as its intent, which its copies must stay in.

Unlike the labels that duplicates must share, a class has nothing to do with a row's entities.
"""

import json
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from ..errors import SettingError
from . import pointers as keys
from .base import Record, Source, cell_text
from .conll import Tagged
from .docbin import Docs
from .offsets import OffsetSource, parsed_field
from .rasa import Rasa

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
    return keys.is_label(name) or not _LABEL_WORDS.isdisjoint(keys.words(name))


def _is_origin(name: str) -> bool:
    named = keys.is_hash(name) or not _ORIGIN_WORDS.isdisjoint(keys.words(name))
    return (named and not is_label_name(name)) or name.rstrip("_0123456789") in MARKS


def _is_numbering(name: str) -> bool:
    """Say whether it names a row's number. pandas leaves that of its index empty."""
    words = keys.words(name)
    return not name or "unnamed" in words or not _NUMBERING_WORDS.isdisjoint(words[-1:])


def _content(value: Any) -> Any:
    """Return a nested label without its offsets and its bookkeeping, which differ for any two."""
    match value:
        case {"result": list(result)}:  # an annotation of Label Studio's
            return _content(result)
        case dict():
            places = {key for key in value if keys.is_place(key)}
            own = [key for key in value if key not in places and not _is_origin(key)]
            return {key: _content(value[key]) for key in own if key != "id"}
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
            named = [name for name, own in texts_by_value.items() if self._counts(name, own)]
        elif unknown := [name for name in named if texts_by_value and name not in texts_by_value]:
            raise SettingError(
                f"{source.name} has no column '{unknown[0]}' beside its text. Give --label one of: "
                f"{', '.join(texts_by_value)}."
            )
        self.columns = list(named)

    @staticmethod
    def _counts(name: str, texts_by_value: dict[str, set[int]]) -> bool:
        """An id that several texts share, as an FAQ entry's questions do, is a label."""
        if _is_origin(name):
            return False
        if is_label_name(name) or any(len(own) > 1 for x, own in texts_by_value.items() if x):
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
        source, labels = self.source, list[Any]()
        if isinstance(source, OffsetSource):
            labels = self._of_fields(source, record)
        elif isinstance(source, Rasa):
            labels = [record.fields["intent"], sorted(source.entities(record))]
        elif isinstance(source, Tagged):
            sentence = source.sentence(record)
            word, tags, _ = sentence.layout
            labels = sorted(
                [[sentence.rows[i][word], *(sentence.rows[i][t][2:] for t in tags)] for i in own]
                for own in sentence.entities()
            )
        elif isinstance(source, Docs):
            doc = record.raw
            groups = [("", doc.ents), *doc.spans.items()]
            labels = [doc.cats, sorted((k, x.label_, x.text) for k, own in groups for x in own)]
        return json.dumps(labels, sort_keys=True, default=str)


_NUMBERS = (bool, int, float)


def _categories(value: Any) -> Iterator[str]:
    """Yield the categories that a field gives to the whole text. A span gives none."""
    from ..paraphrase.dataset import true_categories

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
        case dict() if any(map(keys.is_place, value)):
            pass
        case dict():
            named = [own for key, own in value.items() if key == "choices" or is_label_name(key)]
            yield from (name for own in named for name in _categories(own))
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
        from ..paraphrase.dataset import true_categories

        if isinstance(self.source, Rasa):
            return record.fields["intent"]
        if isinstance(self.source, Docs):
            return true_categories(record.raw.cats) if record.raw.cats else None
        values = self._values(record, self.columns)
        return tuple(values) if any(values) else None
