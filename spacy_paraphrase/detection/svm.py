"""An SVM that scikit-learn fits and plain arrays store, with Platt's scaling to probabilities."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..runtime.loading import imported, loading
from .recipes import Recipe

_FOLDS = 5
_CHUNK = 512


def estimator(recipe: Recipe, width: int) -> Any:
    """An unfitted scikit-learn SVM for standardised features."""
    with loading():
        from sklearn.svm import SVC, LinearSVC

    if recipe.kernel == "linear":
        return LinearSVC(C=recipe.c, dual=False)
    return SVC(C=recipe.c, kernel=recipe.kernel, degree=recipe.degree, gamma=1 / width, coef0=1)


def kernel(recipe: Recipe, rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """The estimator's kernel between each row and each vector."""
    products, width = rows @ vectors.T, rows.shape[1]
    if recipe.kernel == "rbf":
        return np.exp((2 * products - (rows**2).sum(1)[:, None] - (vectors**2).sum(1)) / width)
    return products if recipe.kernel == "linear" else (products / width + 1) ** recipe.degree


@dataclass(frozen=True)
class Svm:
    """The log-odds are `bias` plus the `weights` times the kernel with each of the `vectors`."""

    recipe: Recipe
    vectors: np.ndarray
    weights: np.ndarray
    bias: float
    means: list[float]
    scales: list[float]

    @classmethod
    def fit(
        cls,
        recipe: Recipe,
        features: np.ndarray,
        labels: np.ndarray,
        spreads: np.ndarray | float = 1.0,
    ) -> "Svm":
        """Fit the SVM to columns that are scaled to the standard deviations in `spreads`.

        Platt's scaling is fitted on cross-validated margins: those of training rows are too wide.
        """
        with loading():
            from sklearn.linear_model import LogisticRegression
            from sklearn.model_selection import cross_val_predict
            from sklearn.preprocessing import StandardScaler

        scaler = StandardScaler().fit(features)
        means, scales = scaler.mean_, scaler.scale_ / spreads
        rows, svm = (features - means) / scales, estimator(recipe, features.shape[1])
        folds = min(_FOLDS, np.bincount(labels).min())
        margins = cross_val_predict(svm, rows, labels, cv=folds, method="decision_function")
        platt = LogisticRegression().fit(margins[:, None], labels)
        slope = platt.coef_.item()
        svm.fit(rows, labels)
        linear = recipe.kernel == "linear"
        vectors, weights = (
            (svm.coef_, np.ones(1)) if linear else (svm.support_vectors_, svm.dual_coef_[0])
        )
        bias = slope * svm.intercept_.item() + platt.intercept_.item()
        return cls(recipe, vectors, slope * weights, bias, means.tolist(), scales.tolist())

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        rows = (features - self.means) / self.scales
        chunks = np.split(rows, range(_CHUNK, len(rows), _CHUNK))
        margins = [kernel(self.recipe, chunk, self.vectors) @ self.weights for chunk in chunks]
        return imported("scipy.special").expit(np.concatenate(margins) + self.bias)
