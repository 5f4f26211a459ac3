"""What every file format has in common: records, and how their text is found."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, ClassVar

from ..errors import SettingError
from .lines import SURROGATE, TextFile

MAX_CHARACTERS = 100_000
TEXT_NAMES = [(name,) for name in "text sentence utterance question query prompt".split()]
PAIR_COLUMNS = [
    ("text1", "text2"),
    ("sentence1", "sentence2"),
    ("question1", "question2"),
    ("1string", "2string"),
    ("source", "target"),
    ("text", "paraphrase"),
]


@dataclass
class Record:
    """One row. `raw` is whatever its format needs to write it again as it was.

    A `fault` reads on from "line 7". A record that is no `row`, such as a comment, only has `raw`.
    """

    line: int
    fields: dict[str, Any] = field(default_factory=dict)
    raw: Any = None
    fault: str = ""
    row: bool = True

    def extended(self, added: dict[str, Any]) -> "Record":
        """Return it with more fields, for a table or JSON. Only surplus cells are left of `raw`."""
        raw = self.raw if isinstance(self.raw, list) else None
        return Record(self.line, self.fields | added, raw)


def simplified(name: str) -> str:
    """Return a column's name without case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name).lower()


@dataclass(frozen=True)
class Reading:
    """How to read a file. `wanted` holds the sets of names that its text columns may have.

    `chosen` says that the user gave those names, and `has_options` that the user could have.
    """

    wanted: Sequence[tuple[str, ...]] = tuple(TEXT_NAMES)
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header: bool = True
    chosen: bool = False
    has_options: bool = True

    @property
    def width(self) -> int:
        return len(self.wanted[0])

    def find(self, names: Iterable[str]) -> list[str] | None:
        """Return the text columns among these, as they are spelt there."""
        names = list(names)
        spelt = {simplified(name) or name: name for name in reversed(names)}
        for wanted in self.wanted:
            found = [x if x in names else spelt.get(simplified(x) or x) for x in wanted]
            if None not in found:
                return [name for name in found if name is not None]
        return None


def cell_text(value: Any) -> str:
    """Return a field's value as a table shows it."""
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)


def text_fault(text: Any, column: str) -> str:
    if text is None or (isinstance(text, str) and not text.strip()):
        return f"has no text under '{column}'. Fill it in, or remove the row."
    if isinstance(text, list | dict):
        return f"has a {type(text).__name__} under '{column}'. Give one text."
    if len(str(text)) > MAX_CHARACTERS:
        return f"has a text of over {MAX_CHARACTERS:,} characters. Split it."
    if SURROGATE.search(str(text)):
        return "holds half a surrogate pair. Repair the text."
    return ""


def unused(name: str, taken: Iterable[str]) -> str:
    """Return `name`, or `name_2` and so on, so that no column of the user's is overwritten."""
    taken, found, number = set(taken), name, 1
    while found in taken:
        found = f"{name}_{(number := number + 1)}"
    return found


class Source:
    """A file in one format, which can be read any number of times.

    `open` finds `columns`, and the `texts` that hold the text. `name` stands for it in messages.
    """

    format: ClassVar[str]
    unit: ClassVar[str] = "line"

    def __init__(self, path: Path, name: str, reading: Reading) -> None:
        self.path, self.name, self.reading = path, name, reading
        self.file = TextFile(path, name, reading.encoding, reading.has_options)
        self.columns, self.texts, self.notes = ["text"], ["text"], list[str]()
        self.open()

    def open(self) -> None:
        if self.reading.width != 1:
            raise SettingError(f"{self.name} cannot hold pairs. Use a table or JSON Lines.")

    def read(self) -> Iterator[Record]:
        raise NotImplementedError

    def write(self, records: Iterable[Record], file: IO[bytes]) -> None:
        """Write records in this format. Here, `raw` is their text."""
        for record in records:
            file.write(record.raw.encode("utf-8", "backslashreplace"))

    def __iter__(self) -> Iterator[Record]:
        for record in self.read():
            if record.row and not record.fault:
                holder = self.holder(record.fields)
                faults = (text_fault(holder.get(name), name) for name in self.texts)
                record.fault = next(filter(None, faults), "")
            yield record

    def holder(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Return the part of a row's fields that has the `texts` among its keys."""
        return fields

    def texts_of(self, record: Record) -> list[str]:
        return [str(self.holder(record.fields)[name]) for name in self.texts]
