"""From compared texts to probabilities, and to and from stored arrays.

A `Classifier` computes a recipe's features and scores them with an `Svm`, which scikit-learn fits
and plain arrays store. A `Cascade` is a row of classifiers, of which each dearer one sees only the
pairs that are still in doubt.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..runtime.loading import imported, loading
from .analysis import Comparison
from .features import GROUPS, features_of
from .labelled import STANDARDS, Standard
from .lsa import Lsa
from .recipes import WITHOUT_GRAPHS, Recipe
from .thresholds import ONE_WAY_DOUBT, SCREEN_DOUBT

_FOLDS = 5
_CHUNK = 512
# Beside the encoder, the other features mostly tell which corpus a pair is from, and that misleads
# on any other kind of text. A linear SVM sees them at this scale, so that they need more evidence.
_MINOR_SPREAD = 0.1
_MAJOR = ("cosine", "encoder")


def estimator(recipe: Recipe, width: int) -> Any:
    """Return an unfitted scikit-learn SVM for so many standardised features."""
    with loading():
        from sklearn.svm import SVC, LinearSVC

    if recipe.kernel == "linear":
        return LinearSVC(C=recipe.c, dual=False)
    return SVC(C=recipe.c, kernel=recipe.kernel, degree=recipe.degree, gamma=1 / width, coef0=1)


def kernel(recipe: Recipe, rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Return the estimator's kernel between each row and each vector."""
    products, width = rows @ vectors.T, rows.shape[1]
    if recipe.kernel == "rbf":
        return np.exp((2 * products - (rows**2).sum(1)[:, None] - (vectors**2).sum(1)) / width)
    return products if recipe.kernel == "linear" else (products / width + 1) ** recipe.degree


@dataclass(frozen=True)
class Svm:
    """A fitted SVM, with Platt's scaling folded into its weights.

    The log-odds are `bias` plus the `weights` times the kernel with each of the `vectors`.
    """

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
        """Return the probability of a paraphrase for each row of a feature table."""
        rows = (features - self.means) / self.scales
        chunks = np.split(rows, range(_CHUNK, len(rows), _CHUNK))
        margins = [kernel(self.recipe, chunk, self.vectors) @ self.weights for chunk in chunks]
        return imported("scipy.special").expit(np.concatenate(margins) + self.bias)


def feature_table(recipe: Recipe, lsa: Lsa | None, pairs: Sequence[Comparison]) -> np.ndarray:
    """Return the recipe's features, with a row for each pair. Those of LSA come last."""
    groups = [name for name in recipe.features if name in GROUPS]
    rows = [[x for group in groups for x in features_of(pair, group)] for pair in pairs]
    table = np.array(rows, dtype=float)
    return np.hstack([table, lsa.features(pairs)]) if lsa else table


def _spreads(recipe: Recipe, pair: Comparison, width: int) -> np.ndarray:
    """Return the standard deviation that the SVM is to see in each column of a feature table."""
    if not (recipe.has_encoder and recipe.kernel == "linear"):
        return np.ones(width)
    groups = [name for name in recipe.features if name in GROUPS]
    is_major = [group in _MAJOR for group in groups for _ in features_of(pair, group)]
    return np.where(np.pad(is_major, (0, width - len(is_major))), 1.0, _MINOR_SPREAD)


@dataclass(frozen=True)
class Classifier:
    """A fitted recipe: its SVM, and its LSA if it has such features."""

    svm: Svm
    lsa: Lsa | None

    @classmethod
    def fit(
        cls,
        recipe: Recipe,
        pairs: Sequence[Comparison],
        labels: Sequence[int],
        unlabelled: Sequence[Comparison] = (),
    ) -> "Classifier":
        """Fit a recipe. With `unlabelled` pairs the fit is transductive: the SVD sees them too."""
        lsa = Lsa.fit(recipe, [*pairs, *unlabelled]) if recipe.has_lsa else None
        table = feature_table(recipe, lsa, pairs)
        spreads = _spreads(recipe, pairs[0], table.shape[1])
        return cls(Svm.fit(recipe, table, np.array(labels), spreads), lsa)

    def probabilities(self, pairs: Sequence[Comparison]) -> np.ndarray:
        """Return each pair's probability of being a paraphrase."""
        return self.svm.probabilities(feature_table(self.svm.recipe, self.lsa, pairs))

    def stored(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        """Return the large arrays, and the rest as JSON."""
        svm, lsa = self.svm, self.lsa
        arrays = {"vectors": svm.vectors, "weights": svm.weights}
        arrays |= {"projection": lsa.projection} if lsa else {}
        settings = {
            "recipe": svm.recipe.to_dict(),
            "svm": {"bias": svm.bias, "means": svm.means, "scales": svm.scales},
            "terms": list(lsa.terms) if lsa else [],
        }
        return {name: np.ascontiguousarray(x, np.float32) for name, x in arrays.items()}, settings

    @classmethod
    def restore(cls, arrays: Mapping[str, np.ndarray], settings: Mapping[str, Any]) -> "Classifier":
        """Return the classifier whose `stored` gave these."""
        recipe = Recipe(**settings["recipe"])
        exact = {name: array.astype(float) for name, array in arrays.items()}
        terms = {term: i for i, term in enumerate(settings["terms"])}
        return cls(
            Svm(recipe, exact["vectors"], exact["weights"], **settings["svm"]),
            Lsa(recipe, terms, exact["projection"]) if recipe.has_lsa else None,
        )


class Stage(NamedTuple):
    """What a classifier is shown: parses or tokens alone, and so many `readings` by the encoder.

    A pair goes on to the next stage if its score lies within `doubt`.
    """

    parsed: bool
    readings: int
    doubt: tuple[float, float]


SCREEN = Stage(parsed=False, readings=0, doubt=SCREEN_DOUBT)
ONE_WAY = Stage(parsed=False, readings=1, doubt=ONE_WAY_DOUBT)
FULL = Stage(parsed=True, readings=2, doubt=(0.0, 1.0))

Cascade = list[tuple[Stage, Classifier]]
Cascades = dict[Standard, Cascade]


def stages_of(recipe: Recipe) -> list[tuple[Stage, Recipe]]:
    """Return the stages in order, each with the part of the recipe that it can compute."""
    stages = []
    if recipe.cascade and recipe.has_encoder:
        cheap = tuple(name for name in recipe.features if name in WITHOUT_GRAPHS)
        stages += [(SCREEN, replace(recipe, features=cheap))] if cheap else []
        stages += [(ONE_WAY, replace(recipe, features=(*cheap, "encoder")))]
    return [*stages, (FULL, recipe)]


def recipe_of(cascade: Cascade) -> Recipe:
    """Return the recipe that a cascade was fitted with, which is that of its last stage."""
    return cascade[-1][1].svm.recipe


def store_cascades(cascades: Cascades) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """Return the large arrays, and the rest as a network's settings."""
    arrays: dict[str, np.ndarray] = {}
    settings: dict[str, list] = {standard: [] for standard in cascades}
    for standard, cascade in cascades.items():
        for i, (stage, classifier) in enumerate(cascade):
            parts, rest = classifier.stored()
            arrays |= {f"{standard}.{i}.{name}": array for name, array in parts.items()}
            settings[standard].append(
                rest | {"stage": [stage.parsed, stage.readings, *stage.doubt]}
            )
    return arrays, {"cascades": settings, "classifier": None}


def restore_cascades(arrays: Mapping[str, np.ndarray], settings: Mapping[str, Any]) -> Cascades:
    """Return what `store_cascades` stored. Format 1 has one classifier, for both standards."""
    if single := settings.get("classifier"):
        return dict.fromkeys(STANDARDS, [(FULL, Classifier.restore(arrays, single))])
    cascades: Cascades = {}
    for standard, stored in settings.get("cascades", {}).items():
        for i, entry in enumerate(stored):
            start, (parsed, readings, low, high) = f"{standard}.{i}.", entry["stage"]
            parts = {k.removeprefix(start): x for k, x in arrays.items() if k.startswith(start)}
            step = Stage(parsed, readings, (low, high)), Classifier.restore(parts, entry)
            cascades.setdefault(standard, []).append(step)
    return cascades
