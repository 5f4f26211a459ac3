"""Labelled pairs, and the checks that every source of them passes."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from ..errors import DataError

_LABELS = "Label a paraphrase with the number 1 and any other pair with 0."


class LabelledPair(NamedTuple):
    """`place` names the row in error messages."""

    first: Any
    second: Any
    label: int
    place: str


def labelled_pair(row: Any, place: str) -> LabelledPair:
    """A row is (text, text, label), or a mapping with "text1", "text2" and "label"."""
    if isinstance(row, dict):
        row = [row.get(key) for key in ("text1", "text2", "label")]
    if not isinstance(row, list | tuple) or len(row) != 3:
        raise DataError(f"{place} is no labelled pair. Give (text, text, label).")
    first, second, label = row
    for text in (first, second):
        if not isinstance(text, str | Doc | Span) or not str(text).strip():
            raise DataError(f"{place} lacks a text. Fill it in, or remove the row.")
    if not isinstance(label, int | float | np.number | np.bool_) or label not in (0, 1):
        raise DataError(f"{place} has the label {label!r}. {_LABELS}")
    return LabelledPair(first, second, int(label), place)


def check_classes(pairs: Sequence[LabelledPair], least: int = 1) -> None:
    """Refuse data that has fewer than `least` pairs of either class."""
    if not pairs:
        raise DataError("There are no labelled pairs. Give some of each class.")
    for label in (0, 1):
        if (count := sum(pair.label == label for pair in pairs)) < least:
            raise DataError(
                f"{count} of the {len(pairs)} pairs from {pairs[0].place} to {pairs[-1].place} "
                f"have the label {label}. Give at least {least} of each class. {_LABELS}"
            )


def labelled_pairs(rows: Iterable[Any]) -> list[LabelledPair]:
    """A caller's rows, which must have both classes."""
    pairs = [labelled_pair(row, f"row {i}") for i, row in enumerate(rows)]
    check_classes(pairs)
    return pairs
