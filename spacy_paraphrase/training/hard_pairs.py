"""Pairs that word overlap gets wrong, made from groups of paraphrases."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

from spacy.language import Language

from ..detection.labelled import LabelledPair
from . import rewrites
from .corruptions import collect_names, corruptions, without_detail
from .pair_files import Group

_UNRELATED = 10  # one group in so many is also paired with another group
_NEAR_COPY_SHARE = 0.3  # of edited texts, which are paired with their original, not its paraphrase
_EDITED_SHARE = 0.55  # of the groups of rewrites


def _pair(first: str, second: str, label: int, kind: str) -> LabelledPair:
    return LabelledPair(first, second, label, label, kind)


def _contrasted(group: Group, rng: random.Random) -> Iterator[LabelledPair]:
    """Each text stands in both classes, so that nothing about one text alone gives the label."""
    (a, b), (not_a, not_b) = group.texts[:2], group.contrast[:2]
    rows = [(a, b, 1), (not_a, not_b, 1), (a, not_b, 0), (not_a, b, 0)]
    near_copy = rng.choice([(a, not_a, 0), (b, not_b, 0)])
    if rng.random() < 0.5:
        rows.append(near_copy)
    return (_pair(*row, "contrast") for row in rows)


def hard_pairs(groups: Sequence[Group], nlp: Language, rng: random.Random) -> list[LabelledPair]:
    """A group with no contrast gets one by the rarest edit so far that a text of it allows.

    A text that loses a side detail makes a pair that is a paraphrase only loosely. A pair's
    `place` is the kind of edit.
    """
    groups = [group for group in groups if len(group.texts) > 1]
    pairs = [pair for group in groups if group.contrast for pair in _contrasted(group, rng)]
    plain = [rng.sample(group.texts, 2) for group in groups if not group.contrast]
    docs = list(nlp.pipe((text for texts in plain for text in texts), batch_size=128))
    names, made = collect_names(docs), Counter[str]()
    for i, texts in enumerate(plain):
        pairs.append(_pair(texts[0], texts[1], 1, "paraphrase"))
        options = [
            (kind, text, side)
            for side in (0, 1)
            for kind, text in corruptions(docs[2 * i + side], rng, names).items()
        ]
        if options:
            kind, text, side = min(options, key=lambda option: made[option[0]])
            made[kind] += 1
            other = texts[side if rng.random() < _NEAR_COPY_SHARE else 1 - side]
            pairs.append(_pair(other, text, 0, kind))
        side = rng.randrange(2)
        if shorter := without_detail(docs[2 * i + side], rng):
            other = texts[side if rng.random() < _NEAR_COPY_SHARE else 1 - side]
            pairs.append(LabelledPair(other, shorter, 0, 1, "detail"))
        if i % _UNRELATED == 1:
            pairs.append(_pair(texts[0], plain[i - 1][1], 0, "unrelated"))
    return pairs


def rewrite_pairs(
    groups: Sequence[rewrites.Group], nlp: Language, rng: random.Random
) -> list[LabelledPair]:
    """Pair each source with a rewrite in other words, and make hard pairs from some of those."""
    chosen = []
    for source, by_kind in groups:
        if reworded := [text for kind, text in by_kind.items() if kind != "reorder"]:
            chosen.append([source, rng.choice(reworded)])
    rng.shuffle(chosen)
    edited = round(_EDITED_SHARE * len(chosen))
    pairs = hard_pairs([Group(texts, []) for texts in chosen[:edited]], nlp, rng)
    return pairs + [_pair(first, second, 1, "paraphrase") for first, second in chosen[edited:]]
