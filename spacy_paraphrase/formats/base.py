"""What every file format has in common: records, and the way to a file's lines."""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, ClassVar

from ..errors import DataError, SettingError
from .rows import simplified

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

_SURROGATE = re.compile("[\ud800-\udfff]")
_MARKS = {b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16", b"\xef\xbb": "utf-8-sig"}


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
        """With more fields, for a table or JSON Lines. Only surplus cells are left of `raw`."""
        raw = self.raw if isinstance(self.raw, list) else None
        return Record(self.line, self.fields | added, raw)


@dataclass(frozen=True)
class Reading:
    """How to read a file. `wanted` holds the sets of names that its text columns may have."""

    wanted: Sequence[tuple[str, ...]] = tuple(TEXT_NAMES)
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header: bool = True

    @property
    def width(self) -> int:
        return len(self.wanted[0])

    def find(self, names: Iterable[str]) -> list[str] | None:
        """The text columns among these, as they are spelt there."""
        names = list(names)
        spelt = {simplified(name) or name: name for name in reversed(names)}
        for wanted in self.wanted:
            found = [x if x in names else spelt.get(simplified(x) or x) for x in wanted]
            if None not in found:
                return [name for name in found if name is not None]
        return None


def text_fault(text: Any, column: str) -> str:
    if text is None or (isinstance(text, str) and not text.strip()):
        return f"has no text under '{column}'. Fill it in, or remove the row."
    if isinstance(text, list | dict):
        return f"has a {type(text).__name__} under '{column}'. Give one text."
    if len(str(text)) > MAX_CHARACTERS:
        return f"has a text of over {MAX_CHARACTERS:,} characters. Split it."
    if _SURROGATE.search(str(text)):
        return "holds half a surrogate pair. Repair the text."
    return ""


def unused(name: str, taken: Iterable[str]) -> str:
    """`name`, or `name_2` and so on, so that no column of the user's is overwritten."""
    taken, found, number = set(taken), name, 1
    while found in taken:
        found = f"{name}_{(number := number + 1)}"
    return found


class Source:
    """A file in one format, which can be read any number of times.

    `open` finds `columns`, of which `texts` hold the text. `name` stands for it in messages.
    """

    format: ClassVar[str]
    unit: ClassVar[str] = "line"
    marked = False  # not plain UTF-8, so probably from Excel, which needs a byte-order mark

    def __init__(self, path: Path, name: str, reading: Reading) -> None:
        self.path, self.name, self.reading = path, name, reading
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
                faults = (text_fault(record.fields.get(name), name) for name in self.texts)
                record.fault = next(filter(None, faults), "")
            yield record

    def texts_of(self, record: Record) -> list[str]:
        return [str(record.fields[name]) for name in self.texts]

    def lines(self) -> Iterator[str]:
        """Each ends in a line feed, whichever ending it had."""
        try:
            with self.path.open("rb") as file:
                opener: Any = gzip.open if file.read(2) == b"\x1f\x8b" else open
            with opener(self.path, "rb") as file:
                encoding = self.reading.encoding or _MARKS.get(file.read(2), "utf-8")
            self.marked = codecs.lookup(encoding).name != "utf-8"
            with opener(self.path, "rt", encoding=encoding, errors="surrogateescape") as file:
                for number, line in enumerate(file, 1):
                    if (number == 1 and "\0" in line) or _SURROGATE.search(line):
                        raise UnicodeError(f"line {number}")
                    yield line.removeprefix("\ufeff").removesuffix("\n") + "\n"
        except UnicodeError as error:
            raise DataError(
                f"{self.name} is not {encoding} text ({error}). Save it as UTF-8, or name its "
                "encoding, as in --encoding cp1252 for Windows or --encoding utf-16-le."
            ) from None
        except LookupError:
            raise SettingError(f"--encoding {encoding} is unknown. Try utf-8 or cp1252.") from None
        except (OSError, EOFError, zlib.error) as error:
            raise DataError(f"Cannot read {self.name} ({error}). Check the file.") from None
