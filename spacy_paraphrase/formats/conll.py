"""CoNLL: a word and its tag on each line, and a blank line after each sentence.

A copy's entities keep their tags, so BIO, IOB1, BILOU and BIOES each stay what they are.
"""

import re
from collections.abc import Container, Iterator
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from .base import Record
from .labels import Copy, LabelledSource

_TAG = re.compile(r"O|[BILUES](-.+)?")


class _Sentence(NamedTuple):
    rows: list[list[str]]
    separator: str
    word: int  # the columns of the words and the tags
    tag: int

    @property
    def is_numbered(self) -> bool:
        return 0 not in (self.word, self.tag)

    @property
    def words(self) -> list[str]:
        return [row[self.word] for row in self.rows]

    def entities(self) -> list[range]:
        found: list[range] = []
        previous = "O"
        for i, row in enumerate(self.rows):
            tag = row[self.tag]
            if tag[0] in "ILE" and previous[0] in "BI" and tag[1:] == previous[1:]:
                found[-1] = range(found[-1].start, i + 1)
            elif tag != "O":
                found.append(range(i, i + 1))
            previous = tag
        return found


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().split("\t")] if "\t" in line else line.split()


def _is_comment(line: str) -> bool:
    return line.startswith("-DOCSTART-") or (
        line[0] == "#" and not _TAG.fullmatch(line.split()[-1])
    )


def is_tagged(lines: list[str]) -> bool:
    """Whether these lines, none of them blank, can only be CoNLL."""
    rows = [_cells(line) for line in lines if not _is_comment(line)]
    same = len(rows) > 2 and len({len(row) for row in rows}) == 1 and len(rows[0]) > 1
    return same and all(_TAG.fullmatch(row[-1]) for row in rows) and "O" in (r[-1] for r in rows)


def _sentence(text: str) -> _Sentence:
    lines = [line for line in text.split("\n") if line and not _is_comment(line)]
    rows = [_cells(line) for line in lines]
    width, separator = len(rows[0]), "\t" if "\t" in lines[0] else " "
    numbered = width > 2 and all(row[0] == str(i) for i, row in enumerate(rows, 1))
    layouts = [(1 if numbered else 0, -1)]
    if width == 2:
        layouts.append((1, 0))  # the tag first
    for word, tag in layouts:
        if all(len(row) == width > 1 and _TAG.fullmatch(row[tag]) and row[word] for row in rows):
            return _Sentence(rows, separator, word, tag)
    odd = next((r for r in rows if len(r) != width or not _TAG.fullmatch(r[-1])), rows[0])
    raise ValueError(
        f"starts a sentence with the line {separator.join(odd)!r:.60}. Give every line the same "
        "columns, with the word first and a tag such as O or B-PER last."
    )


def _words(text: str, known: Container[str]) -> Iterator[str]:
    """A source with no punctuation gives a paraphrase whose own is not set apart."""
    for word in text.split():
        bare = word if word.lower() in known else word.rstrip(",.;:?!") or word
        yield from filter(None, [bare, word[len(bare) :]])


class Conll(LabelledSource):
    format = "conll"

    def read(self) -> Iterator[Record]:
        for filled, group in groupby(enumerate(self.lines(), 1), lambda x: bool(x[1].strip())):
            numbers, lines = zip(*group, strict=True)
            if filled:
                record = Record(numbers[0], raw="".join(lines) + "\n")
                record.row = not all(map(_is_comment, lines))
                try:
                    if record.row:
                        record.fields["text"] = " ".join(_sentence(record.raw).words)
                except ValueError as error:
                    record.fault = str(error)
                yield record

    def example(self, record: Record) -> dict[str, Any]:
        sentence = _sentence(record.raw)
        if any(len(word.split()) > 1 for word in sentence.words):
            raise ValueError("starts a sentence with a space inside a word. Split the word.")
        starts = [0, *accumulate(len(word) + 1 for word in sentence.words)]
        spans = [(starts[found.start], starts[found.stop] - 1) for found in sentence.entities()]
        return {"text": record.fields["text"], "spans": spans, "split": True}

    def copy(self, record: Record, found: Any) -> Record:
        """A word keeps the other columns that it had in the source, and a new word gets "_"."""
        new, old = Copy(*found), _sentence(record.raw)
        cuts = sorted({0, len(new.text), *(offset for span in new.spans for offset in span)})
        entities = {start: own for (start, _), own in zip(new.spans, old.entities(), strict=True)}
        known = {row[old.word].lower(): row for row in reversed(old.rows)}
        rows: list[list[str]] = []
        for start, end in zip(cuts, cuts[1:], strict=False):
            if start in entities:
                own = [list(old.rows[i]) for i in entities[start]]
                tag = own[0][old.tag]
                if tag[0] == "I" and rows and rows[-1][old.tag][1:] == tag[1:]:
                    own[0][old.tag] = f"B{tag[1:]}"
                rows += own
                continue
            for word in _words(new.text[start:end], known):
                rows.append(list(known.get(word.lower(), ["_"] * len(old.rows[0]))))
                rows[-1][old.word], rows[-1][old.tag] = word, "O"
        if old.is_numbered:
            for number, row in enumerate(rows, 1):
                row[0] = str(number)
        return Record(record.line, raw="".join(old.separator.join(r) + "\n" for r in rows) + "\n")
