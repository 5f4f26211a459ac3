"""Plain text, with a text on each line, or two with a tab between them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .base import Copy, Reading, Record, Source


class PlainText(Source):
    """A text file whose blank lines are skipped. A file with no extension is one too."""

    format, aliases = "txt", ("text", "")

    def open(self) -> None:
        if self.reading.width == 2:
            self.columns, self.texts = ["text1", "text2"], ["text1", "text2"]

    def read(self) -> Iterator[Record]:
        for number, line in enumerate(self.file.lines(), 1):
            if line.strip():
                texts = line.split("\t", 1) if len(self.texts) == 2 else [line]
                fields = dict(zip(self.texts, map(str.strip, texts), strict=False))
                is_whole = len(self.texts) == 1 or line.strip().count("\t") == 1
                fault = "is not two texts with a tab between them. For a table, give --format."
                yield Record(number, fields, line, "" if is_whole else fault)

    def copy(self, record: Record, paraphrase: Any) -> Record:
        return Record(record.line, {"text": (text := Copy(*paraphrase).text)}, f"{text}\n")


class Arguments(PlainText):
    """The texts on the command line. Each may have several lines."""

    unit = "text"

    def __init__(self, path: Path, reading: Reading, rows: list[list[str]]) -> None:
        super().__init__(path, "The command line", reading)
        self._rows = rows

    def read(self) -> Iterator[Record]:
        for number, texts in enumerate(self._rows, 1):
            yield Record(number, dict(zip(self.texts, texts, strict=True)))

    def __iter__(self) -> Iterator[Record]:
        return self.read()  # an empty text is no bad row here: it gets a status
