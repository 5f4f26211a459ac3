"""AMR graphs: reading, comparing, merging and ranking them."""

from .ranking import LabelGraph, merge, pagerank
from .reading import read_graph
from .scoring import Smatch, smatch

__all__ = ["LabelGraph", "Smatch", "merge", "pagerank", "read_graph", "smatch"]
