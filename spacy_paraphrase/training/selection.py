"""Choosing pairs from groups by checks that need no parse."""

import random
import re
from collections import Counter
from collections.abc import Iterable
from itertools import combinations

from ..syntax.literals import find_numbers
from ..syntax.typography import plain
from ..syntax.words import fingerprint, pieces, realised_tau

Pair = tuple[str, str]

MAX_WORDS = 50
_MAX_GROUP = 8
_SEVERAL_SENTENCES = re.compile(r"[a-z]{3}[.?!] +[A-Z]|[?!] +[A-Z]|\b[ap]m\. [A-Z]")


def fault(first: str, second: str) -> str | None:
    """Why a pair is no use for training, or None."""
    short, long = sorted(len(pieces(text)) for text in (first, second))
    if fingerprint(first) == fingerprint(second):
        return "copy"
    if short < 3 or long > MAX_WORDS or long > 1.4 * short + 2:
        return "length"
    if set(find_numbers(first)) != set(find_numbers(second)):
        return "numbers_differ"
    if _SEVERAL_SENTENCES.search(first) or _SEVERAL_SENTENCES.search(second):
        return "several_sentences"
    return None


def _movement(pair: Pair) -> float:
    words = pair[0].split()
    return 1 - realised_tau(words, pair[1], range(len(words)))[0]


def select(groups: Iterable[list[str]], rng: random.Random, skipped: Counter[str]) -> list[Pair]:
    """Usable pairs, best first: every group's first pair precedes any group's second.

    Most paraphrases keep the word order, so reordered pairs are favoured.
    """
    ranked: dict[frozenset[str], tuple[float, Pair]] = {}
    for group in groups:
        texts = list(dict.fromkeys(map(plain, group)))
        if len(texts) < 2:
            skipped["no_paraphrase"] += 1
        if len(texts) > _MAX_GROUP:
            texts = rng.sample(texts, _MAX_GROUP)
        pairs = []
        for first, second in combinations(texts, 2):
            if reason := fault(first, second):
                skipped[reason] += 1
            else:
                pair = (first, second) if rng.random() < 0.5 else (second, first)
                pairs.append((rng.random() + 0.5 * (_movement(pair) < 0.2), pair))
        for place, (priority, pair) in enumerate(sorted(pairs)):
            ranked.setdefault(frozenset(pair), (place + priority, pair))
    return [pair for _, pair in sorted(ranked.values())]
