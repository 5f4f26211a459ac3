"""Choosing two constituents of a phrase and replacing them by placeholders.

"If it keeps raining, I will stay at home" becomes "If S , I will VP".

Phrase alignment between two paraphrases, and the SOW examples mined from it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from spacy.tokens import Span

from ..syntax.constituents import Constituent
from ..text.literals import glued_tokens
from ..text.typography import plain
from ..text.words import align_words

FIRST, SECOND = "<x1>", "<x2>"
MAX_ITEMS = 18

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
        """The ancestor from left to right: token indices, and the two members."""
        return [
            *range(self.ancestor.start, self.first.start),
            self.first,
            *range(self.first.end, self.second.start),
            self.second,
            *range(self.second.end, self.ancestor.end),
        ]

    def pattern(self, sentence: Span) -> Pattern:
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
    """Indices of the tokens before which a sentence must not be cut."""
    inside_names = {
        i for i, t in enumerate(sentence) if i and t.ent_iob_ == "I" and t.ent_type_ in _NAMES
    }
    return glued_tokens(sentence) | inside_names


def select_pairs(sentence: Span, tree: Constituent) -> Iterator[Abstraction]:
    """Every pair that SOW may move: both can stand alone, and they make up much of the ancestor."""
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
        most = min(max(len(ancestor) / 1.7, 4), MAX_ITEMS - 8)
        for left, right in combinations(ancestor.children, 2):
            firsts = members(left, ancestor, _AROUND_FIRST)
            seconds = members(right, ancestor, _AROUND_SECOND)
            for (first, down), (second, further) in product(firsts, seconds):
                outside = len(ancestor) - len(first) - len(second)
                if down + further <= _MAX_DEPTH and outside <= most:
                    yield Abstraction(ancestor, first, second)


def permutation(source: Sequence[str], output: Sequence[str]) -> list[int]:
    """The order that a rewritten pattern gives to the items of its source pattern.

    An item that the output lacks stays before the next aligned item, or after the last.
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


KEEP, MONOTONE, FLIP = MOVES = range(3)
_MIN_SCORE = 0.55


class Rewrite(NamedTuple):
    """What a paraphrase made of a pair. `output` is empty when `move` is KEEP."""

    pair: Abstraction
    move: int
    output: tuple[str, ...]


def phrase_scores(
    source: Sequence[tuple[int, int]],
    target: Sequence[tuple[int, int]],
    similarity: np.ndarray,
    source_idf: np.ndarray,
    target_idf: np.ndarray,
) -> np.ndarray:
    """BERTScore of each source range against each target range, from token cosines.

    A token's best cosine counts half where the two tokens do not prefer each other.
    """
    mutual = (similarity == similarity.max(0)) & (similarity == similarity.max(1, keepdims=True))
    credit = np.where(mutual, similarity, similarity / 2).clip(min=1e-6)

    def coverage(
        own: Sequence[tuple[int, int]],
        other: Sequence[tuple[int, int]],
        table: np.ndarray,
        idf: np.ndarray,
    ) -> np.ndarray:
        best = np.stack([table[:, start:end].max(1) for start, end in other], axis=1)
        positions = np.arange(len(idf))
        weights = np.stack([idf * ((positions >= a) & (positions < b)) for a, b in own])
        return np.asarray(weights @ best / weights.sum(1, keepdims=True))

    recall = coverage(source, target, credit, source_idf)
    precision = coverage(target, source, credit.T, target_idf).T
    return np.asarray(2 * recall * precision / (recall + precision))


def align_phrases(
    source: Constituent,
    target: Constituent,
    similarity: np.ndarray,
    source_idf: np.ndarray,
    target_idf: np.ndarray,
) -> dict[Constituent, Constituent]:
    """Pair the phrases that are each other's best match. The two roots always pair."""
    left, right = list(source.walk())[1:], list(target.walk())[1:]
    links = {source: target}
    if left and right:
        ranges = [[(node.start, node.end) for node in nodes] for nodes in (left, right)]
        scores = phrase_scores(ranges[0], ranges[1], similarity, source_idf, target_idf)
        for i, j in enumerate(scores.argmax(1)):
            if scores[:, j].argmax() == i and scores[i, j] >= _MIN_SCORE:
                links[left[i]] = right[j]
    return links


def mine_rewrites(
    source: Span,
    tree: Constituent,
    target: Span,
    phrases: Mapping[Constituent, Constituent],
    words: Mapping[int, int],
) -> Iterator[Rewrite]:
    """One example for each movable pair that is aligned, inside an aligned ancestor.

    An output word that is aligned to a word of the pattern is spelt like it, so that SOW learns
    where words go and leaves the choice of synonyms to REAP.
    """
    for pair in select_pairs(source, tree):
        if not all(node in phrases for node in (pair.ancestor, pair.first, pair.second)):
            continue
        ancestor, first, second = phrases[pair.ancestor], phrases[pair.first], phrases[pair.second]
        flipped = second.start < first.start
        early, late = (second, first) if flipped else (first, second)
        if early.start < ancestor.start or late.end > ancestor.end or early.end > late.start:
            continue
        origins = {words[i]: source[i] for i in pair.units() if isinstance(i, int) and i in words}
        output = tuple(
            origins.get(unit, target[unit]).lower_
            if isinstance(unit, int)
            else (FIRST if unit is first else SECOND)
            for unit in Abstraction(ancestor, early, late).units()
        )
        order = permutation([item.word for item in pair.pattern(source)], output)
        if order == sorted(order):
            yield Rewrite(pair, KEEP, ())
        elif len(output) <= MAX_ITEMS:
            yield Rewrite(pair, FLIP if flipped else MONOTONE, output)
