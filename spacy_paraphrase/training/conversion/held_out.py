"""Keeping the sentences of the mix's test sets out of every other row."""

from collections import Counter
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from ...syntax.words import fingerprint
from ..mix import HeldOut, Mix
from .catalogue import SET_ASIDE
from .folder import KEPT, write_rows
from .rows import Row, dropped


def matches(file: str, pattern: str) -> bool:
    """Whether `Path.glob` would find the file. Trees go with the file that has their text."""
    parts = PurePosixPath(file.replace(".trees.gz", ".text.jsonl.gz")).parts
    wanted = PurePosixPath(pattern).parts
    if "**" in wanted:
        return fnmatchcase("/".join(parts), "/".join(wanted).replace("**/", "*"))
    return len(parts) == len(wanted) and all(map(fnmatchcase, parts, wanted))


def tests_in(file: str, mix: Mix) -> list[HeldOut]:
    return [test for test in mix.held_out if matches(file, test.files)]


class SentenceFilter:
    """Made from the rows of the corpora that have a test set, which it writes to `scratch`."""

    def __init__(self, mix: Mix, rows: Iterable[Row], scratch: Path) -> None:
        counts = write_rows(scratch, (row for row in rows if tests_in(row.file, mix)))
        self.sentences = mix.test_sentences(scratch)
        self.official = [source.files for source in mix.labelled if source.official_split]
        self.first_test_row = {
            file: min(count[KEPT] - test.last if test.last else 0 for test in tests_in(file, mix))
            for file, count in counts.items()
        }

    def __call__(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Test rows and official splits stay whole."""
        seen = Counter[str]()
        for row in rows:
            is_test = seen[row.file] >= self.first_test_row.get(row.file, float("inf"))
            seen[row.file] += not row.dropped
            if (
                is_test
                or self.sentences.isdisjoint(map(fingerprint, row.texts))
                or any(matches(row.file, pattern) for pattern in self.official)
            ):
                yield row
                continue
            yield dropped(row.file, "test_sentence")
            if row.file in SET_ASIDE:
                yield row._replace(file=SET_ASIDE[row.file])
