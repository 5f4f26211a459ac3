"""Latent semantic analysis of a matrix T with a row for each text and a column for each term."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import DataError
from ..runtime.loading import imported, loading
from .analysis import Comparison
from .features import concepts, words
from .recipes import Recipe


def _rows(recipe: Recipe, pairs: Sequence[Comparison]) -> list[dict[str, float]]:
    """Return two rows a pair: counts, or counts times PageRank in the pair's merged graph."""
    terms = words if recipe.lsa_terms == "words" else concepts
    return [
        {
            term: count * (pair.ranks[term] if recipe.lsa_weighting == "pagerank" else 1.0)
            for term, count in Counter(terms(text)).items()
        }
        for pair in pairs
        for text in (pair.first, pair.second)
    ]


def _matrix(rows: list[dict[str, float]], terms: dict[str, int]) -> Any:
    cells = [(i, terms[t], x) for i, row in enumerate(rows) for t, x in row.items() if t in terms]
    places, columns, values = np.reshape(cells, (-1, 3)).T
    indices = places.astype(np.int32), columns.astype(np.int32)
    return imported("scipy.sparse").csr_array((values, indices), shape=(len(rows), len(terms)))


@dataclass(frozen=True)
class Lsa:
    """A fitted LSA.

    With T ≈ U S V', `projection` is V / S, times IDF if asked for. It takes T's rows to U's.
    """

    recipe: Recipe
    terms: dict[str, int]
    projection: np.ndarray

    @classmethod
    def fit(cls, recipe: Recipe, pairs: Sequence[Comparison]) -> "Lsa":
        """Fit the projection to both texts of every pair."""
        with loading():
            from sklearn.feature_extraction.text import TfidfTransformer
            from sklearn.utils.extmath import randomized_svd

        rows = _rows(recipe, pairs)
        terms = {term: i for i, term in enumerate(sorted({term for row in rows for term in row}))}
        if not terms:
            raise DataError("The pairs hold no words to fit LSA to. Give pairs of sentences.")
        matrix, weights = _matrix(rows, terms), np.ones(len(terms))
        if recipe.lsa_weighting == "tfidf":
            weights = TfidfTransformer().fit(matrix).idf_
        rank = min(recipe.lsa_rank, *matrix.shape)
        _, values, vectors = randomized_svd(matrix * weights, rank, random_state=0)
        kept = values > 1e-8 * values[0]  # a small corpus may have a lower rank than asked for
        return cls(recipe, terms, weights[:, None] * vectors[kept].T / values[kept])

    def features(self, pairs: Sequence[Comparison]) -> np.ndarray:
        """Return u1 + u2 and |u1 - u2| for each pair's rows of U, as far as the recipe has them."""
        vectors = _matrix(_rows(self.recipe, pairs), self.terms) @ self.projection
        first, second = vectors[::2], vectors[1::2]
        parts = {"lsa_sum": first + second, "lsa_difference": abs(first - second)}
        return np.hstack([part for name, part in parts.items() if name in self.recipe.features])
