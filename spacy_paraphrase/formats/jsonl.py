"""JSON Lines, with an object or a string on each line."""

import json
from collections.abc import Iterable, Iterator
from typing import IO, Any

from ..errors import DataError
from .base import Record
from .offsets import OffsetSource


def json_line(value: Any) -> bytes:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return f"{text}\n".encode("utf-8", "backslashreplace")  # which is JSON's own escape


class JsonLines(OffsetSource):
    format = "jsonl"

    def open(self) -> None:
        if next((line.strip() for line in self.lines() if line.strip()), "") in ("[", "{"):
            raise DataError(f"{self.name} is one JSON document. Put one object on each line.")
        self.texts = list(self.reading.wanted[0])
        rows, names = 0, dict[str, None]()
        for record in self._parsed():
            names |= dict.fromkeys(record.fields)
            rows += 1
        self.columns = list(names) or self.texts
        self.texts = self.reading.find(self.columns) or []
        if rows and not (names and self.texts):
            raise DataError(
                f"No line of {self.name} is an object with {' and '.join(self.reading.wanted[0])}"
                f" (its keys: {', '.join(list(names)[:20]) or 'none'}). Put one JSON object on "
                "each line, and name the text's key with --column."
            )

    def _parsed(self) -> Iterator[Record]:
        for number, line in enumerate(self.lines(), 1):
            if not line.strip():
                continue
            try:
                value = json.loads(line)
            except (ValueError, RecursionError) as error:
                yield Record(number, {}, line, f"is not JSON ({error}). Repair it.")
                continue
            if isinstance(value, str) and self.reading.width == 1:
                value = {self.reading.wanted[0][0]: value}
            if isinstance(value, dict):
                yield Record(number, value, line)
            else:
                yield Record(number, {}, line, 'is no object. Write it as {"text": ...}.')

    def read(self) -> Iterator[Record]:
        for record in self._parsed():
            if not record.fault and not record.fields.keys() >= set(self.texts):
                own = self.reading.find(record.fields) or ()  # spelt otherwise on this line
                names = dict(zip(own, self.texts, strict=False))
                record.fields = {names.get(k, k): v for k, v in record.fields.items()}
            yield record

    def write(self, records: Iterable[Record], file: IO[bytes]) -> None:
        for record in records:
            file.write(record.raw.encode() if record.raw else json_line(record.fields))
