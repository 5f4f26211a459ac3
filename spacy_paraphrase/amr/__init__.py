"""Abstract Meaning Representation: reading, comparing, merging and ranking graphs, and parsing.

The names below are public. The parser is internal: `parsing` gives a sentence's `words` to the
`network`, whose `layers` choose labels from an `inventory` and score edges, and `decoding` makes an
`anchored` graph of those. For training, `alignment` anchors a corpus's graphs to their tokens.
"""

from .ranking import LabelGraph, merge, pagerank
from .reading import read_graph
from .scoring import Smatch, smatch

__all__ = ["LabelGraph", "Smatch", "merge", "pagerank", "read_graph", "smatch"]
