"""Reading the detector's data: labelled pairs, groups of paraphrases, and contrasting groups."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..detection.labelled import LabelledPair, labelled_pair
from ..errors import DataError
from .files import read_rows


class Group(NamedTuple):
    """Texts that mean the same. `contrast` holds a near copy of each that means something else."""

    texts: list[str]
    contrast: list[str]


def read_pair_rows(path: Path) -> Iterator[LabelledPair | Group]:
    """A file with no labels at all lists paraphrases. In any other, every pair needs its label."""
    unlabelled = not any("label" in row for row in read_rows(path))
    for row in read_rows(path):
        place, texts = f"'{path}', line {row['line']}", row["texts"]
        if "text1" in row or (len(texts) == 2 and "label" in row):
            pair = labelled_pair((*texts, row.get("label", 1 if unlabelled else None)), place)
            yield Group(texts, []) if unlabelled else pair
            continue
        contrast = row.get("contrast", [])
        if not isinstance(contrast, list) or len(contrast) not in (0, len(texts)):
            raise DataError(f"{place} has a wrong `contrast`. List one text for each of `texts`.")
        for text in texts + contrast:
            labelled_pair((text, text, 1), place)
        yield Group(texts, contrast)
