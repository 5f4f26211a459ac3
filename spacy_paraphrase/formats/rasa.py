"""Rasa's NLU YAML, with entities written inline as in `fly to [Paris](city)`.

The file is cut into stretches and written again from them, so comments and layout survive.
"""

import json
import re
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from ..errors import DataError
from .base import Copy, Offsets, Record, Source

_ENTITY = re.compile(r"\[([^\]]+)\](\([^)]+\)|\{[^}]*\}|\[\s*\{.*?\}\s*\])")
_LIST_START = re.compile(r"^[ -]*[\"']?examples[\"']? *:", re.MULTILINE)
_LISTED = re.compile(r"^( +- *)(.*?)( *\n)", re.MULTILINE)


class _Example(NamedTuple):
    """An example whose lines run from offset `start` to `end` of the file.

    A copy's text goes between `before` and `after`. `text` is None for a style that is not read.
    """

    start: int
    end: int
    intent: str
    text: str | None
    before: str = ""
    after: str = ""
    quoted: bool = False


class _Raw(str):
    """An example's lines, which remember how they were read."""

    example: _Example


def _entries(node: Any) -> dict[str, Any]:
    return {str(key.value): value for key, value in node.value} if node.id == "mapping" else {}


def _line_start(source: str, index: int) -> int:
    return source.rfind("\n", 0, index) + 1


def _last(node: Any) -> int:
    """Return where a node's text ends. A block's end mark lies at the start of what follows it."""
    if node.id == "scalar" or node.flow_style:
        return int(node.end_mark.index)
    return _last(node.value[-1][1] if node.id == "mapping" else node.value[-1])


def _examples(source: str, intent: str, node: Any) -> Iterator[_Example]:
    start, end = node.start_mark.index, node.end_mark.index
    if node.id == "scalar" and node.style == "|":
        for item_match in _LISTED.finditer(source, source.index("\n", start) + 1, end):
            yield _Example(*item_match.span(), intent, item_match[2], item_match[1], "\n")
    elif node.id == "sequence" and not node.flow_style:
        for item in node.value:
            text, first = _entries(item).get("text", item), item.start_mark.index
            first = _line_start(source, source.rindex("-", 0, first))
            last = source.index("\n", _last(item) - 1) + 1
            if text.id != "scalar":
                yield _Example(first, first, intent, None)
                continue
            written = source[text.start_mark.index : text.end_mark.index].rstrip()
            before = source[first : text.start_mark.index]
            after = source[text.start_mark.index + len(written) : last]
            yield _Example(first, last, intent, text.value.strip(), before, after, True)
    elif node.value:
        yield _Example(start, start, intent, None)


class Rasa(Source):
    """A file of Rasa's NLU data. Each example of an intent is a row."""

    format, aliases = "rasa", ("yml", "yaml")
    fields_hold_labels = False

    def open(self) -> None:
        import yaml

        super().open()
        self.columns, self._source = ["text", "intent"], "".join(self.file.lines())
        try:
            root = yaml.compose(self._source, yaml.SafeLoader)
        except (yaml.YAMLError, RecursionError) as error:
            reason = " ".join(str(error).split())
            raise DataError(f"{self.name} is not YAML ({reason}). Repair it.") from None
        items = root and _entries(root).get("nlu")
        if not items or items.id != "sequence":
            raise DataError(f"{self.name} has no list under `nlu:`. Name Rasa's NLU data file.")
        by_start = {
            example.start: example  # an alias names the same lines twice
            for item in map(_entries, items.value)
            if "intent" in item and "examples" in item
            for example in _examples(self._source, str(item["intent"].value), item["examples"])
        }
        self._examples = sorted(by_start.values())

    def read(self) -> Iterator[Record]:
        done, line = 0, 1
        for example in self._examples:
            yield Record(line, raw=self._source[done : example.start], row=False)
            line += self._source.count("\n", done, example.start)
            raw = _Raw(self._source[example.start : example.end])
            raw.example = example
            fields = {"text": _ENTITY.sub(r"\1", example.text or ""), "intent": example.intent}
            fault = "has examples in another style. List them under `examples: |`, each after `-`."
            yield Record(line, fields, raw, fault if example.text is None else "")
            done, line = example.end, line + raw.count("\n")
        yield Record(line, raw=self._source[done:], row=False)

    def spans(self, record: Record) -> list[Offsets]:
        spans, removed = [], 0
        for entity in _ENTITY.finditer(record.raw.example.text):
            spans.append((entity.start() - removed, entity.start() - removed + len(entity[1])))
            removed += len(entity[0]) - len(entity[1])
        return spans

    def labels(self, record: Record) -> list[Any]:
        entities = [entity[0] for entity in _ENTITY.finditer(record.raw.example.text)]
        return [record.fields["intent"], sorted(entities)]

    def class_of(self, record: Record) -> Hashable | None:
        return record.fields["intent"]

    def lists(self) -> list[list[int]]:
        """Return the lines of the examples of each list. An intent may have several lists."""
        lists: list[list[int]] = [[]]
        for record in self.read():
            if record.row:
                lists[-1].append(record.line)
            elif _LIST_START.search(record.raw):
                lists.append([])
        return list(filter(None, lists))

    def copy(self, record: Record, paraphrase: Any) -> Record:
        new, old = Copy(*paraphrase), record.raw.example
        text, labels = new.text, [entity[2] for entity in _ENTITY.finditer(old.text)]
        for (start, end), label in sorted(zip(new.spans, labels, strict=True), reverse=True):
            text = f"{text[:start]}[{text[start:end]}]{label}{text[end:]}"
        text = json.dumps(text, ensure_ascii=False) if old.quoted else text
        return Record(record.line, raw=old.before + text + old.after)
