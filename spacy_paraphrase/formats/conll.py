"""The formats of tagged words: CoNLL, CoNLL-U and spaCy's IOB.

CoNLL: a word and its tag on each line, and a blank line after each sentence.

CoNLL-U, the format of Universal Dependencies, as a source of sentences.

spaCy's IOB: a sentence on each line, with its words as `Ann|B-PER` or `Ann|NNP|B-PER`.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from .base import Copy, LabelledSource, Offsets, Record
from .tagging import TAG, Layout, Sentence, find_layouts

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


_TEXT = re.compile(r"#\s*text\s*=(.*)")
_ID = re.compile(r"([0-9]+)(?:([-.])([0-9]+))?")  # a word, a range of words, or an empty node
_COLUMNS = 10


def _rows(lines: list[str]) -> list[list[str]]:
    own = (line.strip() for line in lines if not line.lstrip().startswith("#"))
    return [line.split("\t") if "\t" in line else line.split() for line in own]


def _fits(row: list[str]) -> bool:
    return len(row) == _COLUMNS and bool(_ID.fullmatch(row[0]))


def is_conllu(lines: list[str]) -> bool:
    """Say whether these lines, none of them blank, have its ten columns and no entity tags."""
    rows = _rows(lines)
    return bool(rows) and all(map(_fits, rows)) and not all(TAG.fullmatch(r[-1]) for r in rows)


def _joined(rows: list[list[str]]) -> str:
    """Return the text that the words spell. A range such as "don't" stands for its parts."""
    text, covered = "", 0
    for number, form, *_, remarks in rows:
        first, _, last = number.partition("-")
        if "." not in number and int(first) > covered:
            text += form if "SpaceAfter=No" in remarks else f"{form} "
            covered = int(last or first)
    return text


class Conllu(LabelledSource):
    format = "conllu"

    def read(self) -> Iterator[Record]:
        for number, lines in blocks(self.file.lines()):
            rows = _rows(lines)
            record = Record(number, raw="".join(lines) + "\n", row=bool(rows))
            if odd := next((row for row in rows if not _fits(row)), None):
                record.fault = (
                    f"starts a sentence that has {' '.join(odd)!r:.60}. Give every word its "
                    "number and nine more columns, with tabs between them."
                )
            elif rows:
                stated = (found[1] for line in lines if (found := _TEXT.match(line.strip())))
                record.fields["text"] = (next(stated, "") or _joined(rows)).strip()
            yield record


def _is_tagged(line: str) -> bool:
    parts = (item.rpartition("|") for item in line.split())
    return all(word and TAG.fullmatch(tag) for word, _, tag in parts)


def is_iob(lines: list[str]) -> bool:
    """Say whether most of these lines, none of them blank, have a tag on every word."""
    tagged = list(filter(_is_tagged, lines))
    return 2 * len(tagged) > len(lines) and any(
        "|O" in x or "|B-" in x or "|I-" in x for x in tagged
    )


class Iob(Tagged):
    format = "iob"

    def sentence(self, record: Record) -> Sentence:
        items = record.raw.split()
        bars = max(1, min(item.count("|") for item in items))  # any others belong to a word
        rows = [item.rsplit("|", bars) for item in items]
        return Sentence.of(rows, {bars + 1: Layout(0, (bars,))})

    def read(self) -> Iterator[Record]:
        for number, line in enumerate(self.file.lines(), 1):
            is_comment = line.startswith(("#", "-DOCSTART-")) and not _is_tagged(line)
            record = Record(number, raw=line, row=bool(line.strip()) and not is_comment)
            yield self.with_text(record) if record.row else record

    def copy(self, record: Record, found: Any) -> Record:
        rows = self.sentence(record).copy(Copy(*found))
        return Record(record.line, raw=" ".join("|".join(row) for row in rows) + "\n")
