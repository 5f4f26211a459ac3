"""What two texts disagree on, in plain words, with the deciding difference first.

The texts' terms are linked where they say the same, and what is left gives findings. The detector
says which of those are mere rewordings, by scoring a text against a copy with that one change.
"""

from .findings import Trial
from .selection import Findings

__all__ = ["Findings", "Trial"]
