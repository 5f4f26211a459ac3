"""Two analysed texts, with what several features need to know about them."""

from functools import cached_property

import numpy as np

from ..amr.ranking import merge, pagerank
from ..amr.scoring import match
from ..models.embedder import StaticVectors
from .analysis import Analysis

_MINILM = StaticVectors()


class Comparison:
    """The sides stand in a fixed order, so that no rounding can tell which was given first."""

    def __init__(self, first: Analysis, second: Analysis, vectors: StaticVectors = _MINILM) -> None:
        self.vectors = vectors
        self.first, self.second = sorted((first, second), key=lambda a: (a.text, a.graph))
        self.cosine = np.nan  # of the sentence embeddings
        self.log_odds = np.zeros((0, 1))  # the pair encoder's, as (readings, heads)
        self.features: dict[str, list[float]] = {}  # by group, as far as they are known

    @cached_property
    def smatch(self) -> float:
        return match(self.first.graph, self.second.graph).f1

    @cached_property
    def ranks(self) -> dict[str, float]:
        """Each label's PageRank in the merged graph."""
        return pagerank(merge(self.first.graph, self.second.graph))
