"""Choosing two constituents of a phrase and replacing them by placeholders.

"If it keeps raining, I will stay at home" becomes "If S , I will VP".
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from spacy.tokens import Span

from .constituents import Constituent
from .literals import glued_tokens
from .words import align_words

FIRST, SECOND = "<x1>", "<x2>"
MAX_ITEMS = 20

_IMMOBILE = {"DT", "IN", "CD", "MD", "TO", "PRP", "PRP$", "RB", "FW", "POS", "CC", "RP", "EX"}
_NAMES = {"PERSON", "ORG", "GPE", "LOC", "FAC", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW", "MONEY"}


class Item(NamedTuple):
    """A word with its tag, or a placeholder with its constituent's label and first word."""

    word: str
    tag: str
    opening: str = ""


Pattern = tuple[Item, ...]


@dataclass(frozen=True)
class Abstraction:
    """Two disjoint constituents, in source order, under their lowest common ancestor."""

    ancestor: Constituent
    first: Constituent
    second: Constituent

    def units(self) -> list[Constituent | int]:
        """The ancestor from left to right: token indices, and the two members."""
        return [
            *range(self.ancestor.start, self.first.start),
            self.first,
            *range(self.first.end, self.second.start),
            self.second,
            *range(self.second.end, self.ancestor.end),
        ]

    def pattern(self, sentence: Span) -> Pattern:
        return tuple(
            Item(sentence[unit].lower_, sentence[unit].tag_)
            if isinstance(unit, int)
            else Item(
                FIRST if unit is self.first else SECOND, unit.label, sentence[unit.start].lower_
            )
            for unit in self.units()
        )


def unbreakable(sentence: Span) -> set[int]:
    """Indices of the tokens before which a sentence must not be cut."""
    inside_names = {
        i for i, t in enumerate(sentence) if i and t.ent_iob_ == "I" and t.ent_type_ in _NAMES
    }
    return glued_tokens(sentence) | inside_names


def select_pairs(sentence: Span, tree: Constituent) -> Iterator[Abstraction]:
    """Every pair that SOW may move: both can stand alone, and they make up much of the ancestor."""
    uncut = unbreakable(sentence)

    def mobile(node: Constituent) -> bool:
        if node.start in uncut or node.end in uncut:
            return False
        token = sentence[node.start]
        return len(node) > 1 or not (token.tag_ in _IMMOBILE or token.is_punct or token.is_space)

    for ancestor in tree.walk():
        most = min(len(ancestor) / 1.7, MAX_ITEMS - 4)
        below = [[node for node in child.walk() if mobile(node)] for child in ancestor.children]
        for left, right in combinations(below, 2):
            for first in left:
                for second in right:
                    if 0 < len(ancestor) - len(first) - len(second) <= most:
                        yield Abstraction(ancestor, first, second)


def permutation(
    source: Sequence[str], output: Sequence[str], similarity: np.ndarray | None = None
) -> list[int]:
    """The order that a rewritten pattern gives to the items of its source pattern.

    An item that the output lacks stays before the next aligned item, or after the last.
    """
    links = align_words(source, output, similarity)
    links.update({source.index(mark): output.index(mark) for mark in (FIRST, SECOND)})
    places: list[int] = []
    for i, word in enumerate(source):
        later = [links[j] for j in range(i, len(source)) if j in links]
        if later:
            places.append(later[0])
        else:
            places.append(places[-1] if any(map(str.isalnum, word)) else len(output))
    return sorted(range(len(source)), key=places.__getitem__)
