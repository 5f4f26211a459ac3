"""Rows in JSON: one on each line, or all in one array.

A row is an object, a string, or spaCy's `["text", {"entities": [...]}]`. In Label Studio's exports,
the text is one level down, under "data". Rows are written back as the file spelt them.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any, ClassVar

from ..errors import DataError
from .base import Record, TextFile
from .offsets import OffsetSource

_NESTED = "data"
_BETWEEN = re.compile(r"\s*,?\s*")

Values = Iterator[tuple[int, str, Any]]


def json_line(value: Any) -> bytes:
    """Return a value as one line of JSON in UTF-8."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return f"{text}\n".encode("utf-8", "backslashreplace")  # which is JSON's own escape


def line_values(file: TextFile) -> Values:
    """Yield each row's line, its JSON, and its value or else the error of parsing it."""
    for number, line in enumerate(file.lines(), 1):
        if line.strip():
            try:
                yield number, line, json.loads(line)
            except (ValueError, RecursionError) as error:
                yield number, line, error


class JsonLines(OffsetSource):
    """A JSON Lines file. A record's `raw` is its JSON as the file has it."""

    format = "jsonl"
    aliases: ClassVar[tuple[str, ...]] = ("ndjson",)
    _is_nested = False

    def values(self) -> Values:
        """Yield each row's number, its JSON, and its value or else the error of parsing it."""
        return line_values(self.file)

    def open(self) -> None:
        if next((line.strip() for line in self.file.lines() if line.strip()), "") == "{":
            raise DataError(
                f"{self.name} spreads an object over several lines. Put one row's object on each "
                "line, or make the file one array of rows: [{...}, {...}]."
            )
        self.texts = list(self.reading.wanted[0])
        rows, names, nested = 0, dict[str, None](), dict[str, None]()
        for record in self._records():
            names |= dict.fromkeys(record.fields)
            if isinstance(data := record.fields.get(_NESTED), dict):
                nested |= {f"{_NESTED}.{key}": None for key in data}
            rows += 1
        self.columns = list(names) or self.texts
        self.texts = self.reading.find(self.columns) or self._find_nested(list(nested))
        if rows and not (names and self.texts):
            raise DataError(
                f"No row of {self.name} is an object with {' and '.join(self.reading.wanted[0])}"
                f" (its keys: {', '.join([*names, *nested][:20]) or 'none'}). Make each row a "
                "JSON object, and name the text's key with --column."
            )

    def _find_nested(self, paths: list[str]) -> list[str]:
        """Return the keys under "data" that hold the text, and note whether there are any."""
        keys = [path.partition(".")[2] for path in paths]
        texts = self.reading.find(keys) or [
            path.partition(".")[2] for path in self.reading.find(paths) or ()
        ]
        self._is_nested = bool(texts)
        return texts

    def holder(self, fields: dict[str, Any]) -> dict[str, Any]:
        data = fields.get(_NESTED) if self._is_nested else fields
        return data if isinstance(data, dict) else {}

    def _fields(self, value: Any) -> dict[str, Any] | None:
        match value:
            case dict():
                return value
            case str() if self.reading.width == 1:
                return {self.reading.wanted[0][0]: value}
            case [str(text), dict(labels)] if self.reading.width == 1:
                return {self.reading.wanted[0][0]: text} | labels
        return None

    def _records(self) -> Iterator[Record]:
        for line, raw, value in self.values():
            if isinstance(value, Exception):
                yield Record(line, {}, raw, f"is not JSON ({value}). Repair it.")
            elif (fields := self._fields(value)) is None:
                yield Record(line, {}, raw, 'is no object. Write it as {"text": ...}.')
            else:
                yield Record(line, fields, raw)

    def read(self) -> Iterator[Record]:
        for record in self._records():
            if not (record.fault or self._is_nested or record.fields.keys() >= set(self.texts)):
                spellings = self.reading.find(record.fields) or ()  # spelt otherwise on this line
                names = dict(zip(spellings, self.texts, strict=False))
                record.fields = {names.get(k, k): v for k, v in record.fields.items()}
            yield record

    def dumps(self, value: Any) -> str:
        """Return the JSON of a new row, laid out like the file's own."""
        return json_line(value).decode()

    def copy(self, record: Record, paraphrase: Any) -> Record:
        """Return a copy in its source's shape: an object, a string or a list."""
        copy, value = super().copy(record, paraphrase), json.loads(record.raw)
        if not isinstance(value, dict):
            labels = dict(copy.fields)
            text = labels.pop(self.texts[0])
            copy.raw = self.dumps([text, labels] if isinstance(value, list) else text)
        return copy

    def write(self, records: Iterable[Record], file: IO[bytes]) -> None:
        for record in records:
            file.write((record.raw or self.dumps(record.fields)).encode())


class JsonArray(JsonLines):
    """A file that is one array, which is held in memory.

    Rows may share a line, so they are known by their numbers in the array.
    """

    format, unit = "json", "item"
    aliases: ClassVar[tuple[str, ...]] = ()  # not those of JSON Lines

    def values(self) -> Values:
        return ((number, row, json.loads(row)) for number, row in enumerate(self._rows, 1))

    def open(self) -> None:
        self._cut()
        super().open()

    def _cut(self) -> None:
        """Cut the file into its rows, and note the space around them for writing."""
        text = "".join(self.file.lines()).strip()
        try:
            whole = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise DataError(f"{self.name} is not JSON ({error}). Repair it.") from None
        if not isinstance(whole, list):
            raise DataError(f"{self.name} is no array. Write its rows as [{{...}}, {{...}}].")
        decoder, end, gaps = json.JSONDecoder(), 1, []
        self._rows: list[str] = []
        for _ in whole:
            gaps.append(gap[0] if (gap := _BETWEEN.match(text, end)) else "")
            start = end + len(gaps[-1])
            end = decoder.raw_decode(text, start)[1]
            self._rows.append(text[start:end])
        lead = gaps[0] if gaps else ""
        self._opening, self._closing = f"[{lead}", f"{text[end:]}\n"
        self._between = gaps[1] if len(gaps) > 1 else f",{lead or ' '}"
        self._margin = lead.rpartition("\n")[2]
        indented = re.search(r"\n([ \t]*)", self._rows[0]) if self._rows else None
        self._indent = indented[1].removeprefix(self._margin) if indented else None

    def dumps(self, value: Any) -> str:
        text = json.dumps(value, ensure_ascii=False, indent=self._indent, default=str)
        return text.replace("\n", f"\n{self._margin}")

    def write(self, records: Iterable[Record], file: IO[bytes]) -> None:
        rows = self._between.join(record.raw or self.dumps(record.fields) for record in records)
        file.write(f"{self._opening}{rows}{self._closing}".encode("utf-8", "backslashreplace"))
