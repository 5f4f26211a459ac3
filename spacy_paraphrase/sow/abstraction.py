"""Choosing two constituents of a phrase and replacing them by placeholders.

"If it keeps raining, I will stay at home" becomes "If S , I will VP".
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

from spacy.tokens import Span

from ..syntax.constituents import Constituent
from ..text.literals import glued_tokens
from ..text.typography import plain
from ..text.words import align_words

FIRST, SECOND = "<x1>", "<x2>"
MAX_ITEMS = 18  # in a pattern or in its rewrite
# A phrase stays as it is, or other words move around the pair, or the pair swaps.
KEEP, MONOTONE, FLIP = MOVES = range(3)

# A pair may leave so many of its ancestor's words outside: a share, within these bounds.
_WORDS_FOR_ONE_OUTSIDE, _FEWEST_OUTSIDE, _MOST_OUTSIDE = 1.7, 4, MAX_ITEMS - 8
_MAX_DEPTH = 4  # of both members together, below their ancestor
# Members are sought inside these phrases only. Others would give the same orders many times over.
_AROUND_FIRST, _AROUND_SECOND = {"S", "VP"}, {"VP", "PP", "SBAR", "NP"}
_MOBILE_TAGS = ("NN", "JJ", "RB", "UH")
_NAMES = {"PERSON", "ORG", "GPE", "LOC", "FAC", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW", "MONEY"}


class Item(NamedTuple):
    """A word or a placeholder, with its tag or label and its dependency label (`role`).

    A placeholder also shows its constituent's first word and head word.
    """

    word: str
    tag: str
    role: str
    opening: str = ""
    head: str = ""


Pattern = tuple[Item, ...]


@dataclass(frozen=True)
class Abstraction:
    """Two disjoint constituents, in source order, under their lowest common ancestor."""

    ancestor: Constituent
    first: Constituent
    second: Constituent

    def units(self) -> list[Constituent | int]:
        """Return the ancestor from left to right: token indices, and the two members."""
        return [
            *range(self.ancestor.start, self.first.start),
            self.first,
            *range(self.first.end, self.second.start),
            self.second,
            *range(self.second.end, self.ancestor.end),
        ]

    def pattern(self, sentence: Span) -> Pattern:
        """Return the ancestor as SOW reads it, with a placeholder for each member."""
        items = []
        for unit in self.units():
            if isinstance(unit, int):
                token = sentence[unit]
                items.append(Item(plain(token.lower_), token.tag_, token.dep_))
            else:
                member = sentence[unit.start : unit.end]
                mark, head = FIRST if unit is self.first else SECOND, member.root
                items.append(Item(mark, unit.label, head.dep_, member[0].lower_, head.lower_))
        return tuple(items)


def unbreakable(sentence: Span) -> set[int]:
    """Return the indices of the tokens before which a sentence must not be cut."""
    inside_names = {
        i for i, t in enumerate(sentence) if i and t.ent_iob_ == "I" and t.ent_type_ in _NAMES
    }
    return glued_tokens(sentence) | inside_names


def select_pairs(sentence: Span, tree: Constituent) -> Iterator[Abstraction]:
    """Yield each pair that may move: both can stand alone, and fill much of the ancestor."""
    uncut = unbreakable(sentence)

    def mobile(node: Constituent, parent: Constituent) -> bool:
        if node.start in uncut or node.end in uncut:
            return False
        if len(node) > 1:
            return True
        siblings = {child.label for child in parent.children}
        if parent.label == "NP" and len(parent) == len(parent.children) and "CC" not in siblings:
            return False  # a word inside a simple noun phrase
        token = sentence[node.start]
        return (token.tag_ == "PRP" or token.tag_.startswith(_MOBILE_TAGS)) and token.dep_ != "neg"

    def members(
        node: Constituent, parent: Constituent, through: set[str], depth: int = 1
    ) -> Iterator[tuple[Constituent, int]]:
        if mobile(node, parent):
            yield node, depth
        if depth < _MAX_DEPTH - 1 and node.label in through:
            for child in node.children[node.label != "VP" :]:
                yield from members(child, node, through, depth + 1)

    for ancestor in tree.walk():
        most = min(max(len(ancestor) / _WORDS_FOR_ONE_OUTSIDE, _FEWEST_OUTSIDE), _MOST_OUTSIDE)
        for left, right in combinations(ancestor.children, 2):
            firsts = members(left, ancestor, _AROUND_FIRST)
            seconds = members(right, ancestor, _AROUND_SECOND)
            for (first, down), (second, further) in product(firsts, seconds):
                outside = len(ancestor) - len(first) - len(second)
                if down + further <= _MAX_DEPTH and outside <= most:
                    yield Abstraction(ancestor, first, second)


def permutation(source: Sequence[str], output: Sequence[str]) -> list[int]:
    """Return the order that a rewritten pattern gives to the items of its source pattern.

    An item that the output lacks stays before the next aligned item, or after the last.

    >>> permutation(["if", FIRST, SECOND], [SECOND, "if", FIRST])
    [2, 0, 1]
    """
    links = align_words(source, output)
    for i, word in enumerate(source):
        if source.count(word) == output.count(word) == 1 and word.isalnum():
            links[i] = output.index(word)
    links.update({source.index(mark): output.index(mark) for mark in (FIRST, SECOND)})
    places: list[int] = []
    for i, word in enumerate(source):
        later = [links[j] for j in range(i, len(source)) if j in links]
        if later:
            places.append(later[0])
        else:
            places.append(places[-1] if any(map(str.isalnum, word)) else len(output))
    return sorted(range(len(source)), key=places.__getitem__)


class Rewrite(NamedTuple):
    """What a paraphrase made of a pair. `output` is empty when `move` is KEEP."""

    pair: Abstraction
    move: int
    output: tuple[str, ...]
