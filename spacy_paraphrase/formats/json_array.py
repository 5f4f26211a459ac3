"""A JSON file that is one array of rows. It is held in memory, and each row keeps its spelling."""

import json
import re
from collections.abc import Iterable
from typing import IO, Any

from ..errors import DataError
from .base import Record
from .jsonl import JsonLines, Values

_BETWEEN = re.compile(r"\s*,?\s*")


class JsonArray(JsonLines):
    """Rows may share a line, so they are known by their numbers."""

    format, unit = "json", "item"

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
