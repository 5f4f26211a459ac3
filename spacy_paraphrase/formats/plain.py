"""Plain text, with a text on each line, or two with a tab between them."""

from collections.abc import Iterator
from typing import Any

from .base import Copy, LabelledSource, Record


class PlainText(LabelledSource):
    format = "txt"

    def open(self) -> None:
        if self.reading.width == 2:
            self.columns, self.texts = ["text1", "text2"], ["text1", "text2"]

    def read(self) -> Iterator[Record]:
        for number, line in enumerate(self.file.lines(), 1):
            if line.strip():
                texts = line.split("\t", 1) if len(self.texts) == 2 else [line]
                fields = dict(zip(self.texts, map(str.strip, texts), strict=False))
                whole = len(self.texts) == 1 or line.strip().count("\t") == 1
                fault = "is not two texts with a tab between them. For a table, give --format."
                yield Record(number, fields, line, "" if whole else fault)

    def copy(self, record: Record, found: Any) -> Record:
        return Record(record.line, {"text": (text := Copy(*found).text)}, f"{text}\n")


class Arguments(PlainText):
    """The texts on the command line. Each may have several lines."""

    unit = "text"
    given: list[list[str]]

    def read(self) -> Iterator[Record]:
        for number, texts in enumerate(self.given, 1):
            yield Record(number, dict(zip(self.texts, texts, strict=True)))

    def __iter__(self) -> Iterator[Record]:
        return self.read()  # an empty one gets its status, like any other
