"""Reading the detector's data: labelled pairs, groups of paraphrases, and contrasting groups."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS

from ..detection.labelled import LABEL_KEYS, LabelledPair, labelled_pair
from ..errors import DataError
from ..syntax.words import pieces, stem
from .files import read_rows

_DETAIL = 3  # A text with so many more content words than its paraphrase adds a detail.
_REWORDED = 2  # Two texts that each have no more content words of their own say the same.


class Group(NamedTuple):
    """Texts that mean the same. `contrast` holds a near copy of each that means something else."""

    texts: list[str]
    contrast: list[str]


def has_label(row: dict[str, Any]) -> bool:
    return any(key in row for key in LABEL_KEYS)


def read_pair_rows(path: Path) -> Iterator[LabelledPair | Group]:
    """A file with no labels at all lists paraphrases. In any other, every pair needs its label."""
    unlabelled = not any(map(has_label, read_rows(path)))
    for row in read_rows(path):
        place, texts = f"'{path}', line {row['line']}", row["texts"]
        if "text1" in row or (len(texts) == 2 and has_label(row)):
            named = row | dict(zip(("text1", "text2"), texts, strict=False))
            yield Group(texts, []) if unlabelled else labelled_pair(named, place)
            continue
        contrast = row.get("contrast", [])
        if not isinstance(contrast, list) or len(contrast) not in (0, len(texts)):
            raise DataError(f"{place} has a wrong `contrast`. List one text for each of `texts`.")
        for text in texts + contrast:
            labelled_pair((text, text, 1), place)
        yield Group(texts, contrast)


def labelled_loosely(pair: LabelledPair) -> LabelledPair:
    """Take a pair's label for the loose one, and keep a strict one only where the words show it."""
    if pair.loose != 1:
        return pair
    first, second = (
        {stem(word) for word in pieces(text) if word not in STOP_WORDS} for text in pair[:2]
    )
    fewer, more = sorted([len(first - second), len(second - first)])
    if more - fewer >= _DETAIL:
        return pair._replace(strict=0)
    return pair if more <= _REWORDED and more - fewer <= 1 else pair._replace(strict=None)
