"""spaCy's IOB: a sentence on each line, with its words as `Ann|B-PER` or `Ann|NNP|B-PER`."""

from collections.abc import Iterator
from typing import Any

from .base import Record
from .conll import Tagged
from .labels import Copy
from .tagging import TAG, Layout, Sentence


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
