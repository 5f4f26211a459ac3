"""Copies of rows with named fields, as in tables and JSON.

Any field may point into the row's text. In a copy, those offsets are moved to fit the paraphrase,
hashes of the text are removed, and every other field stays as it was spelt.
"""

import ast
import hashlib
import json
import warnings
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

from . import field_names
from .base import Copy, Offsets, Record, Source, trimmed
from .pointer_search import PointerSearch
from .prodigy import Tokens, are_tokens

_DIGESTS = ("md5", "sha1", "sha256")


def parsed_field(value: Any) -> Any:
    """Return a copy of a field, parsed if it is a cell that spells a list in JSON or Python.

    >>> parsed_field("[(7, 11, 'LOC')]")
    [[7, 11, 'LOC']]
    """
    if isinstance(value, str) and value.lstrip()[:1] in ("[", "{", "("):
        for parse in (json.loads, ast.literal_eval):
            try:
                with warnings.catch_warnings(action="ignore"):  # of Python's escapes
                    parsed = json.loads(json.dumps(parse(value.strip())))
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
            return parsed if isinstance(parsed, list | dict) else value
    return deepcopy(value)


def remove_hashes(value: Any, text: str) -> None:
    """Remove, at any depth, the hashes by which a tool would take a copy for its source."""
    data = text.encode("utf-8", "replace")
    digests = [hashlib.new(n, data, usedforsecurity=False).hexdigest() for n in _DIGESTS]
    waiting = [value]
    while waiting:
        if isinstance(inner := waiting.pop(), dict):
            for key in [k for k, v in inner.items() if field_names.is_hash(k) or v in digests]:
                del inner[key]
            waiting += inner.values()
        elif isinstance(inner, list):
            waiting += inner


class _ParsedRow(NamedTuple):
    """A parsed copy of a row's fields, and what in that copy points into the text."""

    fields: dict[str, Any]
    search: PointerSearch
    tokens: Tokens

    @property
    def spans(self) -> list[Offsets]:
        return [*(pointer.span for pointer in self.search.pointers), *self.tokens.spans]


class OffsetSource(Source):
    """A format whose rows are named fields, any of which may hold offsets into the text."""

    def _parse(self, record: Record) -> _ParsedRow:
        text = self.texts_of(record)[0]
        try:
            fields = {name: parsed_field(value) for name, value in record.fields.items()}
            self.holder(fields)[self.texts[0]] = None
            listed = fields["tokens"] if are_tokens(fields.get("tokens")) else None
            if listed is not None:
                fields["tokens"] = None
            search = PointerSearch(fields, text)
        except RecursionError:
            raise ValueError("is nested too deeply to search for offsets. Flatten it.") from None
        if listed is not None:
            fields["tokens"] = listed
        return _ParsedRow(fields, search, Tokens(listed, search))

    def _written(self, record: Record, fields: dict[str, Any], text: Any) -> dict[str, Any]:
        """Return the fields with their text. One that is unchanged is spelt as it was."""
        written = {}
        for name, value in fields.items():
            old = record.fields[name]
            if value == parsed_field(old):
                value = deepcopy(old)
            elif isinstance(old, str) and isinstance(value, list | dict):
                value = json.dumps(value, ensure_ascii=False)
            written[name] = value
        self.holder(written)[self.texts[0]] = text
        return written

    def spans(self, record: Record) -> list[Offsets]:
        return self._parse(record).spans

    def copy(self, record: Record, paraphrase: Any) -> Record:
        new, row = Copy(*paraphrase), self._parse(record)
        text, fields = row.search.text, row.fields
        for pointer, span in zip(row.search.pointers, new.spans, strict=False):
            pointer.move(new.text, span)
        if tokens := row.tokens.move([trimmed(text, span) for span in row.spans], new):
            fields["tokens"] = tokens
        elif fields.get("tokens") and are_tokens(fields["tokens"]):
            del fields["tokens"]
        remove_hashes(fields, text)
        return Record(record.line, self._written(record, fields, new.text))

    def shifted(self, record: Record, by: int) -> Record:
        """Return the record with offsets for a text that gains characters at its start."""
        try:
            row = self._parse(record)
        except ValueError:  # they are not understood, so they cannot be improved
            return record
        text = row.search.text
        for pointer in row.search.pointers:
            pointer.move(" " * by + text, (pointer.span[0] + by, pointer.span[1] + by))
        row.tokens.shift(by)
        return replace(record, fields=self._written(record, row.fields, text))
