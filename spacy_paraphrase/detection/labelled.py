"""Labelled pairs, and the checks that every source of them passes."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from ..errors import DataError
from .standards import STANDARDS, Standard

LABEL_KEYS = ("label", *STANDARDS)
_LABELS = "Label a paraphrase with the number 1 and any other pair with 0."


class LabelledPair(NamedTuple):
    """A label is None where it is not known. `place` names the row in error messages."""

    first: Any
    second: Any
    strict: int | None
    loose: int | None
    place: str

    def label(self, standard: Standard) -> int | None:
        return self.strict if standard == "strict" else self.loose


def _checked_label(label: Any, place: str) -> int:
    if not isinstance(label, int | float | np.number | np.bool_) or label not in (0, 1):
        raise DataError(f"{place} has the label {label!r}. {_LABELS}")
    return int(label)


def labelled_pair(row: Any, place: str) -> LabelledPair:
    """Check a row, which is (text, text, label), or a mapping with "text1", "text2" and "label".

    That label holds under both standards. A mapping may have "strict" or "loose" in its place.
    """
    own = {}
    if isinstance(row, dict):
        own = {name: row[name] for name in STANDARDS if row.get(name) is not None}
        row = [row.get(key) for key in ("text1", "text2", "label")]
    if not isinstance(row, list | tuple) or len(row) != 3:
        raise DataError(f"{place} is no labelled pair. Give (text, text, label).")
    first, second, label = row
    for text in (first, second):
        if not isinstance(text, str | Doc | Span) or not str(text).strip():
            raise DataError(f"{place} lacks a text. Fill it in, or remove the row.")
    if label is not None or not own:
        own = dict.fromkeys(STANDARDS, label) | own
    strict, loose = (_checked_label(own[s], place) if s in own else None for s in STANDARDS)
    if (strict, loose) == (1, 0):
        raise DataError(f"{place} is a strict paraphrase but no loose one. Correct a label.")
    return LabelledPair(first, second, strict, loose, place)


def labelled_under(standard: Standard, pairs: Iterable[LabelledPair]) -> list[LabelledPair]:
    """Return the pairs that have a label under this standard."""
    return [pair for pair in pairs if pair.label(standard) is not None]


def check_classes(pairs: Sequence[LabelledPair], standard: Standard, least: int = 1) -> None:
    """Refuse data that has fewer than `least` pairs of either class."""
    if not pairs:
        raise DataError("There are no labelled pairs. Give some of each class.")
    for label in (0, 1):
        if (count := sum(pair.label(standard) == label for pair in pairs)) < least:
            raise DataError(
                f"{count} of the {len(pairs)} pairs from {pairs[0].place} to {pairs[-1].place} "
                f"have the label {label} under the {standard} standard. Give at least {least} of "
                f"each class. {_LABELS}"
            )


def labelled_pairs(rows: Iterable[Any], standard: Standard) -> list[LabelledPair]:
    """Return a caller's rows that have a label under the standard. Both classes must occur."""
    pairs = [labelled_pair(row, f"row {i}") for i, row in enumerate(rows)]
    check_classes(pairs, standard)
    return labelled_under(standard, pairs)
