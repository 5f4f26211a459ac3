"""SOW's training examples: align the phrases of two paraphrases, and see how each pair moved."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from spacy.tokens import Span

from ..syntax.constituents import Constituent
from .abstraction import (
    FIRST,
    FLIP,
    KEEP,
    MAX_ITEMS,
    MONOTONE,
    SECOND,
    Abstraction,
    Rewrite,
    permutation,
    select_pairs,
)

_MIN_SCORE = 0.55  # the BERTScore from which two phrases are aligned


def phrase_scores(
    source: Sequence[tuple[int, int]],
    target: Sequence[tuple[int, int]],
    similarity: np.ndarray,
    source_idf: np.ndarray,
    target_idf: np.ndarray,
) -> np.ndarray:
    """Return the BERTScore of each source range with each target range, from token cosines.

    A token's best cosine counts half where the two tokens do not prefer each other.
    """
    mutual = (similarity == similarity.max(0)) & (similarity == similarity.max(1, keepdims=True))
    credit = np.where(mutual, similarity, similarity / 2).clip(min=1e-6)

    def coverage(
        ranges: Sequence[tuple[int, int]],
        other: Sequence[tuple[int, int]],
        table: np.ndarray,
        idf: np.ndarray,
    ) -> np.ndarray:
        best = np.stack([table[:, start:end].max(1) for start, end in other], axis=1)
        positions = np.arange(len(idf))
        weights = np.stack([idf * ((positions >= a) & (positions < b)) for a, b in ranges])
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
    """Yield one example for each movable pair that is aligned, inside an aligned ancestor.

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
