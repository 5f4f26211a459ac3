"""CoNLL: a word and its tag on each line, and a blank line after each sentence."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from .base import Record
from .labels import Copy, LabelledSource, Offsets
from .tagging import Layout, Sentence, find_layouts

_SURE_COMMENT = re.compile(r"-DOCSTART-|#+ *[\w.-]+ =( |$)")


def blocks(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Yield each run of lines that are not blank, with the number of its first."""
    for filled, group in groupby(enumerate(lines, 1), lambda x: bool(x[1].strip())):
        if filled:
            numbers, own = zip(*group, strict=True)
            yield numbers[0], list(own)


def _cells(line: str) -> list[str]:
    line = line.strip()
    return [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()


def _plain_rows(lines: Iterable[str]) -> list[list[str]]:
    """Return the cells of the lines that cannot be comments."""
    return [_cells(line) for line in lines if not line.lstrip().startswith(("#", "-DOCSTART-"))]


def _word_lines(lines: list[str], layouts: dict[int, Layout]) -> list[str]:
    """Leave out the comments. A word may start with "#" too, but its line is like the others."""
    plain = next((line.strip() for line in lines if _plain_rows([line])), "")
    found: list[str] = []
    for line in lines:
        text, cells = line.strip(), _cells(line)
        layout = layouts.get(len(cells))
        like_others = not plain or (len(cells), "\t" in text) == (len(_cells(plain)), "\t" in plain)
        is_word = like_others and layout is not None and layout.word == 0 and layout.fits(cells)
        is_faulty_word = bool(found) and not text.startswith("# ")
        if not _SURE_COMMENT.match(text) and (text[0] != "#" or is_word or is_faulty_word):
            found.append(line)
    return found


def is_conll(lines: list[str]) -> bool:
    """Say whether these lines, none of them blank, can only be CoNLL."""
    rows = _plain_rows(lines)
    if len(rows) < 3 or len({len(row) for row in rows}) > 1:
        return False
    layout = find_layouts([rows]).get(len(rows[0]))
    return layout is not None and any(row[i] == "O" for row in rows for i in layout.tags)


class Tagged(LabelledSource):
    """A format whose records are sentences with a tag for each word."""

    layouts: dict[int, Layout]

    def sentence(self, record: Record) -> Sentence:
        raise NotImplementedError

    def with_text(self, record: Record) -> Record:
        try:
            record.fields["text"] = " ".join(self.sentence(record).words)
        except ValueError as error:
            record.fault = str(error)
        return record

    def spans(self, record: Record) -> list[Offsets]:
        return self.sentence(record).spans()

    def example(self, record: Record) -> dict[str, Any]:
        return super().example(record) | {"split": True}


class Conll(Tagged):
    format = "conll"

    def open(self) -> None:
        super().open()
        self.layouts = find_layouts(_plain_rows(lines) for _, lines in blocks(self.file.lines()))

    def _lines_of(self, record: Record) -> list[str]:
        return _word_lines(record.raw.rstrip("\n").split("\n"), self.layouts)

    def sentence(self, record: Record) -> Sentence:
        return Sentence.of([_cells(line) for line in self._lines_of(record)], self.layouts)

    def read(self) -> Iterator[Record]:
        for number, lines in blocks(self.file.lines()):
            record = Record(number, raw="".join(lines) + "\n")
            record.row = bool(self._lines_of(record))
            yield self.with_text(record) if record.row else record

    def copy(self, record: Record, found: Any) -> Record:
        first = self._lines_of(record)[0]
        indent, separator = (
            first.removesuffix(first.lstrip()),
            "\t" if "\t" in first.strip() else " ",
        )
        rows = self.sentence(record).copy(Copy(*found))
        lines = "".join(f"{indent}{separator.join(row)}\n" for row in rows)
        return Record(record.line, raw=f"{lines}\n")
