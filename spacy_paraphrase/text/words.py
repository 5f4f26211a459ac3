"""Word alignment between two wordings of one sentence, and the measures built on it.

The five kinds of rewrite, and how far a rewrite's wording is from its source's.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from spacy.tokens import Token

from ..results import Kind
from ..runtime.loading import imported
from .orders import keep_together, kendall_tau, ranks


def data_lines(path: Path) -> list[str]:
    """Return the lines of one of the package's word lists, without its comments."""
    return [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]


# This is a copy of spaCy's list. Programs often edit that one, and the models were trained with it.
STOP_WORDS = frozenset(" ".join(data_lines(Path(__file__).with_name("stop_words.txt"))).split())

_PIECE = re.compile(r"[^\W_]+?(?=n['’]t\b)|n['’]t\b|[^\W_]+")
_SAME_WORD = {
    form: forms[0]
    for forms in map(
        str.split,
        ["i me", "he him", "she her", "we us", "they them", "a an", "not n't n’t", "will ll wo"]
        + ["because so since", "but although though yet"],
    )
    for form in forms
}
# These occur many times over, so equal spelling alone does not show that two are the same word.
_AMBIGUOUS = frozenset(
    "a the of to in on at for by with from as that which s is are was were be been it do does "
    "did has have had".split()
)
_MIN_SIMILARITY = 0.45


def is_stop(token: Token) -> bool:
    """Say whether a token is a stop word, whatever a program has done to `Token.is_stop`."""
    return token.text.lower() in STOP_WORDS


def pieces(text: str) -> list[str]:
    """Lower-cased runs of letters and digits."""
    return _PIECE.findall(text.lower())


def fingerprint(text: str) -> str:
    """What is left of a text without case, spacing and punctuation."""
    return "".join(filter(str.isalnum, text.casefold()))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    word = _SAME_WORD.get(word, word)
    for suffix in ("ing", "ed", "en", "es", "ly", "s", "e"):
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            return word[: -len(suffix)]
    return word


def _equal(first: Sequence[str], second: Sequence[str]) -> np.ndarray:
    return np.array(first, dtype=object)[:, None] == np.array(second, dtype=object)


def align_words(
    source: Sequence[str], target: Sequence[str], similarity: np.ndarray | None = None
) -> dict[int, int]:
    """Map source positions to target positions, one to one, leaving doubtful words out.

    Words match by spelling, by stem, or by `similarity` (source by target cosines). Agreeing
    neighbours decide between repeated words. Punctuation is never aligned.
    """
    if not source or not target:
        return {}
    left, right = [w.lower() for w in source], [w.lower() for w in target]
    stems = [stem(w) for w in left], [stem(w) for w in right]
    match = np.maximum(_equal(left, right), 0.85 * _equal(*stems))
    if similarity is not None:
        match = np.maximum(match, 0.8 * similarity * (similarity >= _MIN_SIMILARITY))
    match *= np.outer([bool(fingerprint(w)) for w in left], [bool(fingerprint(w)) for w in right])

    padded = np.pad(match, 2)
    context = 0.3 * (padded[1:-3, 1:-3] + padded[3:-1, 3:-1])
    context += 0.1 * (padded[:-4, :-4] + padded[4:, 4:])
    drift = np.abs(np.linspace(0, 1, len(left))[:, None] - np.linspace(0, 1, len(right)))
    gain = (match + context - 0.05 * drift) * (match > 0)
    rows, columns = imported("scipy.optimize").linear_sum_assignment(gain, maximize=True)
    links = {int(i): int(j) for i, j in zip(rows, columns, strict=True) if match[i, j] > 0}

    def supported(i: int, j: int) -> bool:
        if match[i, j] >= 0.6 and _SAME_WORD.get(left[i], left[i]) not in _AMBIGUOUS:
            return True
        if match[i, j] >= 0.45 and left[i] not in STOP_WORDS:
            return True
        unique = left[i] == right[j] and left.count(left[i]) == right.count(left[i]) == 1
        if unique and similarity is not None and similarity[i, j] >= 0.7:
            return True
        return any(0 < (links.get(i + d, j) - j) * np.sign(d) <= 2 for d in (-2, -1, 1, 2))

    return {i: j for i, j in links.items() if supported(i, j)}


def realised_order(tokens: Sequence[str], text: str) -> list[int]:
    """For each word of `text` that comes from one of `tokens`, that token's index.

    The alignment is lexical and sees no requested order, so it cannot favour one.
    """
    owned = [(piece, i) for i, token in enumerate(tokens) for piece in pieces(token)]
    links = align_words([piece for piece, _ in owned], pieces(text))
    return [owned[i][1] for i in sorted(links, key=links.__getitem__)]


def complete_order(tokens: Sequence[str], text: str) -> list[int]:
    """Return every token's index, in the order that the text gives them.

    A token that the text lacks follows the one before it, and final punctuation stays last.
    """
    found = list(dict.fromkeys(realised_order(tokens, text)))
    end = 1 + max((i for i, token in enumerate(tokens) if fingerprint(token)), default=-1)
    lacking = set(range(1, end)) - set(found)
    start = [0] * (end > 0 and 0 not in found)
    return [*keep_together(start + found, lacking), *range(end, len(tokens))]


def realised_tau(tokens: Sequence[str], text: str, *orders: Sequence[int]) -> list[float]:
    """For each order of `tokens`, Kendall's tau against the order their words have in `text`."""
    found = realised_order(tokens, text)
    return [kendall_tau([at[i] for i in found], range(len(found))) for at in map(ranks, orders)]


def word_change(source: str, target: str) -> float:
    """The share of content words, over both texts, that the other text lacks in any form."""
    first, second = (
        {stem(w) for w in pieces(text) if w not in STOP_WORDS and len(w) > 1}
        for text in (source, target)
    )
    return len(first ^ second) / max(len(first) + len(second), 1)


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
