"""The parts that every file format is built from.

A `Source` is a file in one format. It yields a `Record` for each row, finds the row's text as its
`Reading` says, and writes records back. For `augment`, it also gives the spans that a row's labels
point to, and turns a `Copy` (a paraphrase with those spans moved) into a new record. Formats that
are text read their lines through `TextFile`, which handles gzip and encodings.
"""

import codecs
import gzip
import json
import re
import zlib
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, ClassVar, NamedTuple

from ..errors import DataError, SettingError

SURROGATE = re.compile("[\ud800-\udfff]")

_BYTE_ORDER_MARKS = {b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16", b"\xef\xbb": "utf-8-sig"}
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

Offsets = tuple[int, int]


def extension(path: Path) -> str:
    """Return a file's extension in lower case, ignoring that of gzip.

    >>> extension(Path("pairs.CSV.gz"))
    '.csv'
    """
    return Path(path.name.lower().removesuffix(".gz")).suffix


@dataclass(frozen=True)
class TextFile:
    """A text file, which may be gzipped. `name` stands for it in messages.

    `has_options` says that the user can give options such as --encoding, which remedies then name.
    """

    path: Path
    name: str
    encoding: str | None = None
    has_options: bool = False

    def _open(self, mode: str, **settings: Any) -> IO[Any]:
        with self.path.open("rb") as file:
            opener: Any = gzip.open if file.read(2) == b"\x1f\x8b" else open
        return opener(self.path, mode, **settings)

    def codec(self) -> str:
        """Return the encoding that was named, or that of the byte-order mark, or else UTF-8."""
        try:
            with self._open("rb") as file:
                return codecs.lookup(
                    self.encoding or _BYTE_ORDER_MARKS.get(file.read(2), "utf-8")
                ).name
        except LookupError:
            raise self._unknown_encoding() from None
        except (OSError, EOFError, zlib.error) as error:
            raise self._unreadable(error) from None

    def verbatim_lines(self) -> Iterator[str]:
        """Yield each line with the ending that it has."""
        codec = self.codec()
        try:
            with self._open("rt", encoding=codec, errors="surrogateescape", newline="") as file:
                for number, line in enumerate(file, 1):
                    if (number == 1 and "\0" in line) or SURROGATE.search(line):
                        raise UnicodeError(f"line {number}")
                    yield line.removeprefix("\ufeff")
        except UnicodeError as error:
            other = ", or name its encoding, as in --encoding cp1252 for Windows or --encoding "
            remedy = f"Save it as UTF-8{f'{other}utf-16-le' if self.has_options else ''}."
            raise DataError(f"{self.name} is not {codec} text ({error}). {remedy}") from None
        except LookupError:  # a codec such as hex, which gives no text
            raise self._unknown_encoding() from None
        except (OSError, EOFError, zlib.error) as error:
            raise self._unreadable(error) from None

    def lines(self) -> Iterator[str]:
        """Yield each line with a line feed at its end, whichever ending it had."""
        return (line.rstrip("\r\n") + "\n" for line in self.verbatim_lines())

    def _unknown_encoding(self) -> SettingError:
        return SettingError(f"--encoding {self.encoding} is unknown. Try utf-8 or cp1252.")

    def _unreadable(self, error: Exception) -> DataError:
        return DataError(f"Cannot read {self.name} ({error}). Check the path and the file.")


@dataclass
class Record:
    """One row of a file, or with `row=False` a stretch between rows, such as a comment.

    `raw` is whatever the format needs to write the record again as it was. `fault` says why a row
    is unusable, in words that can follow "line 7", such as "has no text".
    """

    line: int
    fields: dict[str, Any] = field(default_factory=dict)
    raw: Any = None
    fault: str = ""
    row: bool = True

    def extended(self, added: dict[str, Any]) -> "Record":
        """Return the record with more fields, for a table or JSON.

        Of `raw`, only the surplus cells of a faulty row are kept.
        """
        raw = self.raw if isinstance(self.raw, list) else None
        return Record(self.line, self.fields | added, raw)


def simplified(name: str) -> str:
    """Return a column's name without case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name).lower()


@dataclass(frozen=True)
class Reading:
    """The settings for reading a file.

    `wanted` lists the names that the text columns may have, best first. `chosen` says that the user
    gave those names, and `has_options` that the user has options to do so. Unfinished jobs store
    the names of the other fields.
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
        """The number of texts in a row: 1, or 2 for pairs."""
        return len(self.wanted[0])

    def find(self, names: Iterable[str]) -> list[str] | None:
        """Return the text columns among these names, as they are spelt there, or None.

        >>> Reading().find(["id", "Sentence", "label"])
        ['Sentence']
        """
        names = list(names)
        spelt = {simplified(name) or name: name for name in reversed(names)}
        for wanted in self.wanted:
            columns = [x if x in names else spelt.get(simplified(x) or x) for x in wanted]
            if None not in columns:
                return [name for name in columns if name is not None]
        return None


def cell_text(value: Any) -> str:
    """Return a field's value as a table shows it."""
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)


def text_fault(text: Any, column: str) -> str:
    """Return why a column's value is no usable text, or "" if it is one."""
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
    """Return `name`, numbered if need be, so that no column of the user's is overwritten.

    >>> unused("score", ["text", "score"])
    'score_2'
    """
    taken, candidate, number = set(taken), name, 1
    while candidate in taken:
        candidate = f"{name}_{(number := number + 1)}"
    return candidate


class Copy(NamedTuple):
    """A paraphrase, with the (start, end) of each of its example's spans, in the same order."""

    text: str
    spans: list[Offsets]

    def fits(self, example: dict[str, Any]) -> bool:
        """Say whether each span covers the same text as it does in the example."""
        before = [example["text"][start:end] for start, end in example["spans"]]
        return [self.text[start:end] for start, end in self.spans] == before


def trimmed(text: str, span: Offsets) -> Offsets:
    """Return the span without the spaces at its edges, which annotators often select too.

    >>> trimmed("Fly to Oslo", (6, 11))
    (7, 11)
    """
    covered = text[span[0] : span[1]]
    if not covered.strip():
        raise ValueError(f"has a span from {span[0]} to {span[1]} with no word in it. Remove it.")
    start = span[0] + len(covered) - len(covered.lstrip())
    return start, start + len(covered.strip())


class Source:
    """A file in one format, which can be read any number of times.

    `name` stands for the file in messages. `columns` lists the fields of its rows, `texts` those of
    them that hold the text, and `notes` has remarks for the user.
    """

    format: ClassVar[str]  # its name for --format, and its usual extension
    aliases: ClassVar[tuple[str, ...]] = ()  # its other names and extensions
    unit: ClassVar[str] = "line"  # what a record's `line` counts
    is_binary: ClassVar[bool] = False
    fields_hold_labels: ClassVar[bool] = True  # if not, rows written as JSON would lose labels

    def __init__(self, path: Path, name: str, reading: Reading) -> None:
        self.path, self.name, self.reading = path, name, reading
        self.file = TextFile(path, name, reading.encoding, reading.has_options)
        self.columns, self.texts, self.notes = ["text"], ["text"], list[str]()
        self.open()

    def open(self) -> None:
        """Check the file, and set `columns` and `texts` unless rows have just a "text"."""
        if self.reading.width != 1:
            raise SettingError(f"{self.name} cannot hold pairs. Use a table or JSON Lines.")

    def read(self) -> Iterator[Record]:
        """Yield the file's records, in order."""
        raise NotImplementedError

    def write(self, records: Iterable[Record], file: IO[bytes]) -> None:
        """Write records in this format. By default, a record's `raw` is its text in the file."""
        for record in records:
            file.write(record.raw.encode("utf-8", "backslashreplace"))

    def __iter__(self) -> Iterator[Record]:
        """Yield the records, with a `fault` on each row that has no usable text."""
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
        """Return a row's text, or its pair of texts."""
        return [str(self.holder(record.fields)[name]) for name in self.texts]

    def locate(self, line: int) -> str:
        """Return a row's place for a message, such as "'faq.csv', line 7"."""
        return f"{self.name}, {self.unit} {line}"

    def labels(self, record: Record) -> list[Any]:
        """Return a row's labels without their offsets. `dedupe` merges only rows that share them.

        A format with named fields leaves this and `class_of` to `RowLabels` and `RowClasses`.
        """
        return []

    def class_of(self, record: Record) -> Hashable | None:
        """Return the class, such as an intent, that a row's copies must stay in, or None."""
        return None

    def spans(self, record: Record) -> list[Offsets]:
        """Return the stretches of the text that the record's labels point to.

        A ValueError says why the labels cannot be carried over to a paraphrase.
        """
        return []

    def example(self, record: Record) -> dict[str, Any]:
        """Return what a worker needs to paraphrase a row, as plain data.

        That is the "text", the "spans" to keep, and "split" if only spaces end its words.
        """
        text = self.texts_of(record)[0]
        return {"text": text, "spans": [trimmed(text, span) for span in self.spans(record)]}

    def copy(self, record: Record, paraphrase: Any) -> Record:
        """Return the record for a paraphrase of a row, with the whole new row as its `raw`.

        `Copy(*paraphrase)` gives the paraphrase's `text` and `spans`.
        """
        raise NotImplementedError
