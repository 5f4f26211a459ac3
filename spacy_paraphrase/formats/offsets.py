"""Copies of rows with named fields, any of which may point into the text.

Prodigy's tokens, and the spans and relations that count them.

A copy gets tokens of its own. Inside a span they are the source's, so every index has its match.
"""

import ast
import hashlib
import json
import warnings
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

from ..runtime.loading import english_tokenizer
from . import pointers as keys
from .base import Copy, LabelledSource, Offsets, Record, trimmed
from .pointer_search import PointerSearch, TokenRange

_KEYS = {"text", "start", "end", "id", "ws", "disabled", "style", "tokenizer_id"}


def _tokenised(text: str, start: int, end: int) -> list[Offsets]:
    tokens = english_tokenizer()(text[start:end])
    return [(start + t.idx, start + t.idx + len(t)) for t in tokens if t.text.strip(" ")]


def are_tokens(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(token, dict) for token in value)


class Tokens:
    """The tokens that a row lists, or else spaCy's, which Prodigy would use.

    Tokens that do not fit the text or the spans are left out of a copy, with the spans' token
    numbers, and Prodigy makes them anew. A relation cannot do without them.
    """

    def __init__(self, listed: list[dict[str, Any]] | None, found: PointerSearch) -> None:
        if other := {key for token in listed or () for key in token} - _KEYS:
            raise ValueError(
                f"has tokens with '{min(other)}', which new words would lack. Use CoNLL, or "
                "remove that key."
            )
        self._listed, self._found = listed, found
        self._offsets = self._read()
        if not all(map(self._agrees, found.token_ranges)):
            self._offsets = []
        if not all(0 <= slot.value < len(self._offsets) for slot in found.token_indices):
            raise ValueError(
                "has a relation between tokens, but no `tokens` that fit its text and its spans. "
                "Export the row with its tokens."
            )

    def _read(self) -> list[Offsets]:
        text = self._found.text
        if self._listed is None:
            return _tokenised(text, 0, len(text)) if self._found.token_ranges else []
        offsets: list[Any] = [(token.get("start"), token.get("end")) for token in self._listed]
        fit = all(
            type(start) is type(end) is int and text[start:end] == token.get("text")
            for token, (start, end) in zip(self._listed, offsets, strict=True)
        )
        return offsets if fit else []

    def _inside(self, span: Offsets) -> list[int]:
        return [i for i, (a, b) in enumerate(self._offsets) if span[0] <= a and b <= span[1]]

    def _span_of(self, numbered: TokenRange) -> Offsets:
        return trimmed(self._found.text, self._found.pointers[numbered.pointer].span)

    def _agrees(self, numbered: TokenRange) -> bool:
        """Prodigy's `token_end` is inclusive, and spaCy's is not."""
        inside, holder = self._inside(self._span_of(numbered)), numbered.holder
        return (
            bool(inside)
            and holder.get("token_start", inside[0]) == inside[0]
            and holder.get("token_end", inside[-1]) in (inside[-1], inside[-1] + 1)
        )

    @property
    def spans(self) -> list[Offsets]:
        """The tokens that relations point to, which a paraphrase must keep."""
        return [self._offsets[slot.value] for slot in self._found.token_indices]

    def shift(self, by: int) -> None:
        """Move the listed tokens, for a text that gains so many characters at its start."""
        for token in self._listed if self._listed and self._offsets else ():
            token["start"], token["end"] = token["start"] + by, token["end"] + by

    def move(self, spans: list[Offsets], copy: Copy) -> list[dict[str, Any]] | None:
        """Renumber the row's tokens for a copy that has moved `spans`, and return its tokens."""
        if not self._offsets:
            for holder, _ in self._found.token_ranges:
                holder.pop("token_start", None)
                holder.pop("token_end", None)
            return None
        kept = {
            i: (self._offsets[i][0] + new[0] - old[0], self._offsets[i][1] + new[0] - old[0])
            for old, new in zip(spans, copy.spans, strict=True)
            for i in self._inside(old)
        }
        offsets, done = [], 0
        for start, end in sorted(kept.values()):
            offsets += [*_tokenised(copy.text, done, start), (start, end)]
            done = end
        offsets += _tokenised(copy.text, done, len(copy.text))
        steps = {i: offsets.index(place) - i for i, place in kept.items()}
        for slot in self._found.token_indices:
            slot.put(slot.value + steps[slot.value])
        for numbered in self._found.token_ranges:
            inside = self._inside(self._span_of(numbered))
            for key, i in (("token_start", inside[0]), ("token_end", inside[-1])):
                if key in numbered.holder:
                    numbered.holder[key] += steps[i]
        return self._listed and _like(self._listed[0], copy.text, offsets)


def _like(model: dict[str, Any], text: str, offsets: list[Offsets]) -> list[dict[str, Any]]:
    """Return tokens with those of the usual keys that the model has."""
    tokens = (
        {"text": text[a:b], "start": a, "end": b, "id": i, "ws": text[b : b + 1] == " "}
        for i, (a, b) in enumerate(offsets)
    )
    return [{key: token[key] for key in model if key in token} for token in tokens]


_DIGESTS = ("md5", "sha1", "sha256")


def parsed_field(value: Any) -> Any:
    """Return a copy of a field. A table's cell holds its list as JSON, or as Python prints it."""
    if isinstance(value, str) and value.lstrip()[:1] in ("[", "{", "("):
        for parse in (json.loads, ast.literal_eval):
            try:
                with warnings.catch_warnings(action="ignore"):  # of Python's escapes
                    found = json.loads(json.dumps(parse(value.strip())))
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
            return found if isinstance(found, list | dict) else value
    return deepcopy(value)


def remove_hashes(value: Any, text: str) -> None:
    """Remove, at any depth, the hashes by which a tool would take a copy for its source."""
    data = text.encode("utf-8", "replace")
    digests = [hashlib.new(n, data, usedforsecurity=False).hexdigest() for n in _DIGESTS]
    waiting = [value]
    while waiting:
        if isinstance(inner := waiting.pop(), dict):
            for key in [k for k, v in inner.items() if keys.is_hash(k) or v in digests]:
                del inner[key]
            waiting += inner.values()
        elif isinstance(inner, list):
            waiting += inner


class _Labels(NamedTuple):
    """A parsed copy of a row's fields, and what in that copy points into the text."""

    fields: dict[str, Any]
    found: PointerSearch
    tokens: Tokens

    @property
    def spans(self) -> list[Offsets]:
        return [*(pointer.span for pointer in self.found.pointers), *self.tokens.spans]


class OffsetSource(LabelledSource):
    """A format of named fields."""

    def _labels(self, record: Record) -> _Labels:
        text = self.texts_of(record)[0]
        try:
            fields = {name: parsed_field(value) for name, value in record.fields.items()}
            self.holder(fields)[self.texts[0]] = None
            listed = fields["tokens"] if are_tokens(fields.get("tokens")) else None
            if listed is not None:
                fields["tokens"] = None
            found = PointerSearch(fields, text)
        except RecursionError:
            raise ValueError("is nested too deeply to search for offsets. Flatten it.") from None
        if listed is not None:
            fields["tokens"] = listed
        return _Labels(fields, found, Tokens(listed, found))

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
        return self._labels(record).spans

    def copy(self, record: Record, found: Any) -> Record:
        new, labels = Copy(*found), self._labels(record)
        text, fields = labels.found.text, labels.fields
        for pointer, span in zip(labels.found.pointers, new.spans, strict=False):
            pointer.move(new.text, span)
        if tokens := labels.tokens.move([trimmed(text, span) for span in labels.spans], new):
            fields["tokens"] = tokens
        elif fields.get("tokens") and are_tokens(fields["tokens"]):
            del fields["tokens"]
        remove_hashes(fields, text)
        return Record(record.line, self._written(record, fields, new.text))

    def shifted(self, record: Record, by: int) -> Record:
        """Return the record with offsets for a text that gains characters at its start."""
        try:
            labels = self._labels(record)
        except ValueError:  # they are not understood, so they cannot be improved
            return record
        text = labels.found.text
        for pointer in labels.found.pointers:
            pointer.move(" " * by + text, (pointer.span[0] + by, pointer.span[1] + by))
        labels.tokens.shift(by)
        return replace(record, fields=self._written(record, labels.fields, text))
