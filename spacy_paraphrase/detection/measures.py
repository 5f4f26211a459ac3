"""How good a detector's scores are, and which threshold serves best."""

from collections.abc import Sequence

import numpy as np

from ..errors import DataError
from ..runtime.loading import loading

_BINS = 10


def measure(scores: Sequence[float], labels: Sequence[int], threshold: float) -> dict:
    """Accuracy, precision, recall, F1, AUC (None with one class) and calibration error."""
    with loading():
        from sklearn.metrics import precision_recall_fscore_support, roc_auc_score

    found, wanted = np.array(scores), np.array(labels)
    said = (found >= threshold).astype(int)
    precision, recall, f1, _ = precision_recall_fscore_support(
        wanted, said, average="binary", zero_division=0
    )
    bins = np.minimum((found * _BINS).astype(int), _BINS - 1)
    return {
        "accuracy": float((said == wanted).mean()),
        "precision": float(precision),
        "recall": float(recall),
        "f1": float(f1),
        "auc": float(roc_auc_score(wanted, found)) if len(set(labels)) == 2 else None,
        "ece": float(abs(np.bincount(bins, found - wanted)).sum() / len(found)),
    }


def best_threshold(
    scores: Sequence[float], labels: Sequence[int], precision: float | None = None
) -> float:
    """The threshold with the best F1, or with the best recall at the wanted precision.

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
