"""A fitted recipe: from compared texts to probabilities, and to and from stored arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .comparison import Comparison
from .features import GROUPS, features_of
from .lsa import Lsa
from .recipes import Recipe
from .svm import Svm

# Beside the encoder, the other features mostly tell which corpus a pair is from, and that misleads
# on any other kind of text. A linear SVM sees them at this scale, so that they need more evidence.
_MINOR_SPREAD = 0.1
_MAJOR = ("cosine", "encoder")


def feature_table(recipe: Recipe, lsa: Lsa | None, pairs: Sequence[Comparison]) -> np.ndarray:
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
        """With `unlabelled` pairs the fit is transductive: the SVD sees their texts too."""
        lsa = Lsa.fit(recipe, [*pairs, *unlabelled]) if recipe.has_lsa else None
        table = feature_table(recipe, lsa, pairs)
        spreads = _spreads(recipe, pairs[0], table.shape[1])
        return cls(Svm.fit(recipe, table, np.array(labels), spreads), lsa)

    def probabilities(self, pairs: Sequence[Comparison]) -> np.ndarray:
        return self.svm.probabilities(feature_table(self.svm.recipe, self.lsa, pairs))

    def stored(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        """The large arrays, and the rest as JSON."""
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
        recipe = Recipe(**settings["recipe"])
        exact = {name: array.astype(float) for name, array in arrays.items()}
        terms = {term: i for i, term in enumerate(settings["terms"])}
        return cls(
            Svm(recipe, exact["vectors"], exact["weights"], **settings["svm"]),
            Lsa(recipe, terms, exact["projection"]) if recipe.has_lsa else None,
        )
