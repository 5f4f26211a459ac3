"""The formats of tagged words.

- CoNLL has a word and its tags on each line, and a blank line after each sentence.
- CoNLL-U, the format of Universal Dependencies, is read only for its sentences.
- spaCy's IOB has a sentence on each line, with its words as `Ann|B-PER` or `Ann|NNP|B-PER`.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from .base import Copy, Offsets, Record, Source
from .tagging import TAG, Layout, Sentence, find_layouts

_SURE_COMMENT = re.compile(r"-DOCSTART-|#+ *[\w.-]+ =( |$)")
_CONLLU_TEXT = re.compile(r"#\s*text\s*=(.*)")
_CONLLU_ID = re.compile(
    r"([0-9]+)(?:([-.])([0-9]+))?"
)  # a word, a range of words, or an empty node
_CONLLU_COLUMNS = 10


def blocks(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Yield each run of lines that are not blank, with the number of its first."""
    for filled, group in groupby(enumerate(lines, 1), lambda x: bool(x[1].strip())):
        if filled:
            numbers, block = zip(*group, strict=True)
            yield numbers[0], list(block)


def _cells(line: str) -> list[str]:
    line = line.strip()
    return [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()


def _plain_rows(lines: Iterable[str]) -> list[list[str]]:
    """Return the cells of the lines that cannot be comments."""
    return [_cells(line) for line in lines if not line.lstrip().startswith(("#", "-DOCSTART-"))]


def _word_lines(lines: list[str], layouts: dict[int, Layout]) -> list[str]:
    """Return the lines without the comments.

    A word may start with "#" too, but then its line is laid out like the others.
    """
    plain = next((line.strip() for line in lines if _plain_rows([line])), "")
    word_lines: list[str] = []
    for line in lines:
        text, cells = line.strip(), _cells(line)
        layout = layouts.get(len(cells))
        like_others = not plain or (len(cells), "\t" in text) == (len(_cells(plain)), "\t" in plain)
        is_word = like_others and layout is not None and layout.word == 0 and layout.fits(cells)
        is_faulty_word = bool(word_lines) and not text.startswith("# ")
        if not _SURE_COMMENT.match(text) and (text[0] != "#" or is_word or is_faulty_word):
            word_lines.append(line)
    return word_lines


def is_conll(lines: list[str]) -> bool:
    """Say whether these lines, none of them blank, can only be CoNLL."""
    rows = _plain_rows(lines)
    if len(rows) < 3 or len({len(row) for row in rows}) > 1:
        return False
    layout = find_layouts([rows]).get(len(rows[0]))
    return layout is not None and any(row[i] == "O" for row in rows for i in layout.tags)


class Tagged(Source):
    """A format whose records are sentences with a tag for each word."""

    fields_hold_labels = False
    layouts: dict[int, Layout]

    def sentence(self, record: Record) -> Sentence:
        """Return a row's tagged words, or raise a ValueError if they do not fit the layout."""
        raise NotImplementedError

    def with_text(self, record: Record) -> Record:
        """Return the record with its words as its "text", or else with a fault."""
        try:
            record.fields["text"] = " ".join(self.sentence(record).words)
        except ValueError as error:
            record.fault = str(error)
        return record

    def labels(self, record: Record) -> list[Any]:
        sentence = self.sentence(record)
        rows, (word, tags, _) = sentence
        return sorted(
            [[rows[i][word], *(rows[i][tag][2:] for tag in tags)] for i in entity]
            for entity in sentence.entities()
        )

    def spans(self, record: Record) -> list[Offsets]:
        return self.sentence(record).spans()

    def example(self, record: Record) -> dict[str, Any]:
        return super().example(record) | {"split": True}


class Conll(Tagged):
    """A CoNLL file. Its `layouts` say which columns hold the words and which the tags."""

    format, aliases = "conll", ("bio", "iob2", "conll2003")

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

    def copy(self, record: Record, paraphrase: Any) -> Record:
        first = self._lines_of(record)[0]
        indent = first.removesuffix(first.lstrip())
        separator = "\t" if "\t" in first.strip() else " "
        rows = self.sentence(record).copy(Copy(*paraphrase))
        lines = "".join(f"{indent}{separator.join(row)}\n" for row in rows)
        return Record(record.line, raw=f"{lines}\n")


def _conllu_rows(lines: list[str]) -> list[list[str]]:
    word_lines = (line.strip() for line in lines if not line.lstrip().startswith("#"))
    return [line.split("\t") if "\t" in line else line.split() for line in word_lines]


def _is_conllu_row(row: list[str]) -> bool:
    return len(row) == _CONLLU_COLUMNS and bool(_CONLLU_ID.fullmatch(row[0]))


def is_conllu(lines: list[str]) -> bool:
    """Say whether these lines, none of them blank, have CoNLL-U's columns and no entity tags."""
    rows = _conllu_rows(lines)
    return (
        bool(rows)
        and all(map(_is_conllu_row, rows))
        and not all(TAG.fullmatch(r[-1]) for r in rows)
    )


def _conllu_text(rows: list[list[str]]) -> str:
    """Return the text that the words spell. A range such as "don't" stands for its parts."""
    text, covered = "", 0
    for number, form, *_, remarks in rows:
        first, _, last = number.partition("-")
        if "." not in number and int(first) > covered:
            text += form if "SpaceAfter=No" in remarks else f"{form} "
            covered = int(last or first)
    return text


class Conllu(Source):
    """A CoNLL-U file. It makes no copies, since a paraphrase would lack a dependency tree."""

    format = "conllu"

    def read(self) -> Iterator[Record]:
        for number, lines in blocks(self.file.lines()):
            rows = _conllu_rows(lines)
            record = Record(number, raw="".join(lines) + "\n", row=bool(rows))
            if odd := next((row for row in rows if not _is_conllu_row(row)), None):
                record.fault = (
                    f"starts a sentence that has {' '.join(odd)!r:.60}. Give every word its "
                    "number and nine more columns, with tabs between them."
                )
            elif rows:
                stated = (match[1] for line in lines if (match := _CONLLU_TEXT.match(line.strip())))
                record.fields["text"] = (next(stated, "") or _conllu_text(rows)).strip()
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
    """A file in spaCy's IOB format."""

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

    def copy(self, record: Record, paraphrase: Any) -> Record:
        rows = self.sentence(record).copy(Copy(*paraphrase))
        return Record(record.line, raw=" ".join("|".join(row) for row in rows) + "\n")
