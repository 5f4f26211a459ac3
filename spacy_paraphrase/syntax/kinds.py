"""The five kinds of rewrite, and how far a rewrite's wording is from its source's."""

import re
from typing import Literal, get_args

from .words import word_change

Kind = Literal["reorder", "reword", "recast", "casual", "formal"]
Novelty = Literal["low", "medium", "high"]
Style = Literal["casual", "formal"]
Construction = Literal[
    "passive", "active", "cleft", "existential", "dative", "possessive", "clause_order"
]

KINDS: tuple[Kind, ...] = get_args(Kind)
KIND_OF_NOVELTY: dict[Novelty, Kind] = {"low": "reorder", "medium": "reword", "high": "recast"}

DEEP = 0.5  # A deep rewrite has at most this share of its word pairs in the source.
DISTANT = 0.3  # REAP is trained to write within this share when it is asked for a distant one.


def kind_of(source: str, target: str) -> Kind:
    """Guess the kind of a rewrite that comes without one, from the words that it changes."""
    change = word_change(source, target)
    return "reorder" if change < 0.12 else "reword" if change < 0.38 else "recast"


def word_pairs(text: str) -> list[tuple[str, str]]:
    """Return the pairs of adjacent words, where the text's start and end count as words."""
    words = ["^", *re.findall(r"\w+", text.lower()), "$"]
    return list(zip(words, words[1:], strict=False))


def overlap(text: str, other: str) -> float:
    """Return the share of the word pairs of `text` that occur in `other`.

    >>> overlap("We left early.", "We left at dawn.")
    0.5
    """
    pairs, known = word_pairs(text), set(word_pairs(other))
    return sum(pair in known for pair in pairs) / len(pairs)
