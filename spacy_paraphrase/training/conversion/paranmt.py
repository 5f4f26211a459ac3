"""ParaNMT-50M, which is far too large to hold: it is read line by line, twice.

The first pass checks and counts the pairs, so that the second can draw an even sample of them
without keeping any.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...errors import DataError
from ...formats.base import extension
from ...text.typography import tidy
from ..corpora.files import read_lines
from .rows import Row, dropped, record

NAME, FILE = "paranmt-50m", "pairs/paranmt-50m.train.jsonl.gz"
_SHAPE = "Each line must hold a sentence, its paraphrase and their score, separated by tabs."


@dataclass(frozen=True)
class ParaNmt:
    """A sample of so many `pairs` from a user's copy of the corpus.

    `min_score` has no effect on a file without a third column of scores.
    """

    path: Path
    pairs: int
    min_score: float

    def _lines(self) -> Iterator[tuple[str, str, str]]:
        """Yield each line's texts and the reason to drop it, which is "" for a good line."""
        width = 0
        for number, line in read_lines(self.path):
            cells = line.rstrip("\n").split("\t")
            width = width or (2 if len(cells) == 2 else 3)
            if len(cells) != width:
                raise self._error(number, f"it has {len(cells)} columns, not {width}")
            try:
                is_good = width == 2 or float(cells[2]) >= self.min_score
            except ValueError:
                raise self._error(number, f"the score {cells[2][:40]!r} is no number") from None
            first, second = cells[0].strip(), cells[1].strip()
            if is_good and not (first and second):
                raise self._error(number, "a text is empty")
            yield first, second, "low_score" if not is_good else "copy" if first == second else ""

    def _error(self, number: int, cause: str) -> DataError:
        return DataError(f"'{self.path}', line {number}: {cause}. {_SHAPE}")

    def rows(self) -> Iterator[Row]:
        """Yield a row for every line, in which those outside the sample are marked as dropped."""
        if extension(self.path) == ".zip" or not self.path.is_file():
            raise DataError(f"'{self.path}' is no text file. Name the unzipped para-nmt-50m.txt.")
        left = sum(not reason for _, _, reason in self._lines())
        wanted, rng = self.pairs, random.Random(0)
        for first, second, reason in self._lines():
            if reason:
                yield dropped(FILE, reason)
                continue
            if rng.random() * left < wanted:
                wanted -= 1
                yield record(FILE, text1=tidy(first)[0], text2=tidy(second)[0], label=1)
            else:
                yield dropped(FILE, "over_limit")
            left -= 1
