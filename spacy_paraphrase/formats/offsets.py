"""Entities as character offsets beside a text, as spaCy, Prodigy and doccano write them."""

import ast
import json
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from .base import Record
from .labels import Copy, LabelledSource

_KEYS = [("start", "end"), ("start_offset", "end_offset"), ("start_char", "end_char")]
_ENTITY_FIELDS = {"entities", "ents", "spans"}
_STALE = {"tokens", "token_start", "token_end", "_input_hash", "_task_hash"}

_Place = tuple[Any, Any, Any]  # a list or dict, and where its start and end are in it


def _parsed(value: Any) -> Any:
    """A table's cell holds its list as JSON, or as Python prints it."""
    if isinstance(value, str) and value.lstrip()[:1] in ("[", "{"):
        for parse in (json.loads, ast.literal_eval):
            try:
                return json.loads(json.dumps(parse(value)))
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
    return deepcopy(value)


def _places(value: Any, known: bool) -> Iterator[_Place]:
    """Outside a field that is `known` to hold entities, they must look like nothing else."""
    if isinstance(value, dict):
        for name, inner in value.items():
            if name not in _STALE:
                yield from _places(inner, known or str(name).lower() in _ENTITY_FIELDS)
    for item in value if isinstance(value, list) else ():
        if isinstance(item, dict):
            keys = next((keys for keys in _KEYS if set(keys) <= item.keys()), None)
            if keys and (known or {"label", "entity", "labels"} & item.keys()):
                yield item, *keys
                continue
        elif isinstance(item, list):
            kinds = [type(part) for part in item[:3]]
            if kinds == [int, int, str] or (known and kinds[:2] == [int, int]):
                yield item, 0, 1
                continue
        if known:
            raise ValueError(f"has the entity {item!r:.60}. Give it as [start, end, label].")


class OffsetSource(LabelledSource):
    """A format of named fields, any of which may list entities."""

    def _labels(self, record: Record) -> tuple[dict[str, Any], list[_Place]]:
        """Copies of the fields that hold entities, and the entities in those copies."""
        others = {k: _parsed(v) for k, v in record.fields.items() if k not in self.texts}
        found = {name: list(_places({name: value}, False)) for name, value in others.items()}
        places = [place for own in found.values() for place in own]
        return {name: others[name] for name, own in found.items() if own}, places

    def example(self, record: Record) -> dict[str, Any]:
        text, tokens = self.texts_of(record)[0], _parsed(record.fields.get("tokens"))
        if isinstance(tokens, list) and any(isinstance(token, str) for token in tokens):
            raise ValueError("has tokens, whose tags would not fit a paraphrase. Use CoNLL.")
        spans = [(item[start], item[end]) for item, start, end in self._labels(record)[1]]
        for start, end in spans:
            whole = type(start) is type(end) is int and 0 <= start < end <= len(text)
            if not whole or text[start:end] != text[start:end].strip():
                raise ValueError(
                    f"has an entity from {start!r} to {end!r}, which is outside its text, or "
                    "starts or ends on a space. Correct the offsets."
                )
        return {"text": text, "spans": spans}

    def copy(self, record: Record, found: Any) -> Record:
        new, (changed, places) = Copy(*found), self._labels(record)
        for (item, start, end), span in zip(places, new.spans, strict=True):
            item[start], item[end] = span
            for key in _STALE & item.keys() if isinstance(item, dict) else ():
                del item[key]
        for name, value in changed.items():
            if isinstance(record.fields[name], str):
                changed[name] = json.dumps(value, ensure_ascii=False)
        fields = record.fields | changed | {self.texts[0]: new.text}
        if isinstance(_parsed(fields.get("tokens")), list):  # Prodigy's, which it makes anew
            fields = {name: value for name, value in fields.items() if name not in _STALE}
        return Record(record.line, fields)
