"""Pairs that word overlap gets wrong, made from groups of paraphrases."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

from spacy.language import Language

from ..detection.labelled import LabelledPair
from .corruptions import collect_names, corruptions
from .pair_files import Group

_UNRELATED = 10  # one group in so many is also paired with another group
_NEAR_COPY_SHARE = 0.3  # of edited texts, which are paired with their original, not its paraphrase


def _contrasted(group: Group, rng: random.Random) -> Iterator[LabelledPair]:
    """Each text stands in both classes, so that nothing about one text alone gives the label."""
    (a, b), (not_a, not_b) = group.texts[:2], group.contrast[:2]
    rows = [(a, b, 1), (not_a, not_b, 1), (a, not_b, 0), (not_a, b, 0)]
    near_copy = rng.choice([(a, not_a, 0), (b, not_b, 0)])
    if rng.random() < 0.5:
        rows.append(near_copy)
    return (LabelledPair(*row, "contrast") for row in rows)


def hard_pairs(groups: Sequence[Group], nlp: Language, rng: random.Random) -> list[LabelledPair]:
    """A group with no contrast gets one by the rarest edit so far that a text of it allows.

    A pair's `place` is the kind of edit.
    """
    groups = [group for group in groups if len(group.texts) > 1]
    pairs = [pair for group in groups if group.contrast for pair in _contrasted(group, rng)]
    plain = [rng.sample(group.texts, 2) for group in groups if not group.contrast]
    docs = list(nlp.pipe((text for texts in plain for text in texts), batch_size=128))
    names, made = collect_names(docs), Counter[str]()
    for i, texts in enumerate(plain):
        pairs.append(LabelledPair(texts[0], texts[1], 1, "paraphrase"))
        options = [
            (kind, text, side)
            for side in (0, 1)
            for kind, text in corruptions(docs[2 * i + side], rng, names).items()
        ]
        if options:
            kind, text, side = min(options, key=lambda option: made[option[0]])
            made[kind] += 1
            other = texts[side if rng.random() < _NEAR_COPY_SHARE else 1 - side]
            pairs.append(LabelledPair(other, text, 0, kind))
        if i % _UNRELATED == 1:
            pairs.append(LabelledPair(texts[0], plain[i - 1][1], 0, "unrelated"))
    return pairs
