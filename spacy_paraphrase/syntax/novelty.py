"""The three levels of word change that REAP is trained to follow."""

from typing import Literal, get_args

from .words import word_change

Novelty = Literal["low", "medium", "high"]
NOVELTY_LEVELS: tuple[Novelty, ...] = get_args(Novelty)


def novelty_of(source: str, target: str) -> Novelty:
    """The level that a pair shows."""
    change = word_change(source, target)
    return "low" if change < 0.12 else "medium" if change < 0.38 else "high"
