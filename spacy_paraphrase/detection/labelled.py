"""The two standards, pairs that are labelled by them, and how well scores agree with the labels.

Under "strict", either text could replace the other, as the same facts or the same request. Under
"loose", they have the same main point, though one may add or omit a detail. A strict paraphrase is
always a loose one too.

>>> pair = labelled_pair({"text1": "He left.", "text2": "He left early.", "loose": 1}, "row 0")
>>> pair.label("strict"), pair.label("loose")
(None, 1)
"""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from spacy.tokens import Doc, Span

from ..errors import DataError, SettingError
from ..runtime.loading import loading

Standard = Literal["strict", "loose"]
STANDARDS: tuple[Standard, ...] = get_args(Standard)  # The stricter comes first.
LABEL_KEYS = ("label", *STANDARDS)
_LABELS = "Label a paraphrase with the number 1 and any other pair with 0."
_BINS = 10  # The calibration error is summed over so many ranges of scores.


def check_standard(value: Any) -> Standard:
    """Return a caller's standard, or raise a SettingError if it is none."""
    if not isinstance(value, str) or value not in STANDARDS:
        raise SettingError(f'`standard` is {value!r}. Give "strict" or "loose".')
    return STANDARDS[STANDARDS.index(value)]


class LabelledPair(NamedTuple):
    """Two texts with a label, or None, for each standard. `place` names the row in errors."""

    first: Any
    second: Any
    strict: int | None
    loose: int | None
    place: str

    def label(self, standard: Standard) -> int | None:
        """Return 1 for a paraphrase under the standard, 0 for none, or None if it is not known."""
        return self.strict if standard == "strict" else self.loose


def _checked_label(label: Any, place: str) -> int:
    if not isinstance(label, int | float | np.number | np.bool_) or label not in (0, 1):
        raise DataError(f"{place} has the label {label!r}. {_LABELS}")
    return int(label)


def labelled_pair(row: Any, place: str) -> LabelledPair:
    """Return a caller's row as a pair, or raise a DataError that names its `place`.

    A row is (text, text, label), or a mapping with "text1", "text2" and "label". That label holds
    under both standards. A mapping may have "strict" or "loose" in its place.
    """
    labels = {}
    if isinstance(row, dict):
        labels = {name: row[name] for name in STANDARDS if row.get(name) is not None}
        row = [row.get(key) for key in ("text1", "text2", "label")]
    if not isinstance(row, list | tuple) or len(row) != 3:
        raise DataError(f"{place} is no labelled pair. Give (text, text, label).")
    first, second, label = row
    for text in (first, second):
        if not isinstance(text, str | Doc | Span) or not str(text).strip():
            raise DataError(f"{place} lacks a text. Fill it in, or remove the row.")
    if label is not None or not labels:
        labels = dict.fromkeys(STANDARDS, label) | labels
    strict, loose = (_checked_label(labels[s], place) if s in labels else None for s in STANDARDS)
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


def measure(scores: Sequence[float], labels: Sequence[int], threshold: float) -> dict:
    """Return accuracy, precision, recall, F1, AUC (None with one class) and calibration error."""
    with loading():
        from sklearn.metrics import precision_recall_fscore_support, roc_auc_score

    probabilities, gold = np.array(scores), np.array(labels)
    predicted = (probabilities >= threshold).astype(int)
    precision, recall, f1, _ = precision_recall_fscore_support(
        gold, predicted, average="binary", zero_division=0
    )
    bins = np.minimum((probabilities * _BINS).astype(int), _BINS - 1)
    return {
        "accuracy": float((predicted == gold).mean()),
        "precision": float(precision),
        "recall": float(recall),
        "f1": float(f1),
        "auc": float(roc_auc_score(gold, probabilities)) if len(set(labels)) == 2 else None,
        "ece": float(abs(np.bincount(bins, probabilities - gold)).sum() / len(probabilities)),
    }


def best_threshold(
    scores: Sequence[float], labels: Sequence[int], precision: float | None = None
) -> float:
    """Return the threshold with the best F1, or with the best recall at the wanted precision.

    It lies midway between two scores, so that rounding cannot tip a pair over it.
    """
    with loading():
        from sklearn.metrics import precision_recall_curve

    precisions, recalls, cuts = precision_recall_curve(labels, scores)
    precisions, recalls = precisions[:-1], recalls[:-1]
    if precision is None:
        merit = precisions * recalls / np.maximum(precisions + recalls, 1e-12)
    elif precisions.max() < precision:
        raise DataError(
            f"No threshold reaches a precision of {precision} on these pairs; the best is "
            f"{precisions.max():.3f}. Ask for less, or train the detector on pairs like them."
        )
    else:
        merit = np.where(precisions >= precision, recalls, -1)
    best = len(merit) - 1 - int(merit[::-1].argmax())
    return float(cuts[best] + (cuts[best - 1] if best else 0)) / 2
