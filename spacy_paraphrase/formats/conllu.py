"""CoNLL-U, the format of Universal Dependencies, as a source of sentences."""

import re
from collections.abc import Iterator

from .base import Record
from .conll import blocks
from .labels import LabelledSource
from .tagging import TAG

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
