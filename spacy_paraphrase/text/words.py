"""Comparing two wordings of one sentence, word by word.

`align_words` links the words of the two. The order that a rewrite gives to its source's tokens is
read from those links. `word_change` and `overlap` measure how far the wording has moved.

>>> align_words("we left because it rained".split(), "because it rained we left".split())
{0: 3, 1: 4, 2: 0, 3: 1, 4: 2}
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from spacy.lang.en import stop_words
from spacy.tokens import Token

from ..results import Kind
from ..runtime.loading import imported
from .orders import keep_together, kendall_tau, ranks


def data_lines(path: Path) -> list[str]:
    """Return the lines of one of the package's word lists, without its comments."""
    return [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]


# Programs often edit spaCy's list, so it is frozen as it stands when spaCy first loads our
# components. The models were trained with it.
STOP_WORDS = frozenset(stop_words.STOP_WORDS)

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

# A pair of words matches with strength 1 by spelling, and with at most these by stem and by cosine.
_STEM_MATCH, _COSINE_MATCH = 0.85, 0.8
_MIN_SIMILARITY = 0.45  # A lower cosine is no match.
# An alignment gains from matching neighbours at distances 1 and 2, and loses by distance moved.
_NEIGHBOUR_GAIN, _NEXT_NEIGHBOUR_GAIN, _DRIFT_COST = 0.3, 0.1, 0.05
# A link needs no aligned neighbour from this match on, for most words and for content words,
# and from this cosine on for a word that occurs once in each text.
_SURE_MATCH, _SURE_CONTENT_MATCH, _SURE_SIMILARITY = 0.6, 0.45, 0.7

# A rewrite whose `word_change` is below these has the kind "reorder" or "reword".
_MAX_REORDER_CHANGE, _MAX_REWORD_CHANGE = 0.12, 0.38
DEEP = 0.5  # A deep rewrite has at most this share of its word pairs in the source.
DISTANT = 0.3  # REAP is trained to write within this share when it is asked for a distant one.


def is_stop(token: Token) -> bool:
    """Say whether a token is a stop word, whatever a program has done to `Token.is_stop`."""
    return token.text.lower() in STOP_WORDS


def pieces(text: str) -> list[str]:
    """Return the text's runs of letters and digits in lower case, with "n't" as one of its own.

    >>> pieces("Don't re-use it!")
    ['do', "n't", 're', 'use', 'it']
    """
    return _PIECE.findall(text.lower())


def fingerprint(text: str) -> str:
    """Return what is left of a text without case, spacing and punctuation."""
    return "".join(filter(str.isalnum, text.casefold()))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Return a crude stem of a lower-case word, which is the same for "he" and "him" too."""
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
    match = np.maximum(_equal(left, right), _STEM_MATCH * _equal(*stems))
    if similarity is not None:
        match = np.maximum(match, _COSINE_MATCH * similarity * (similarity >= _MIN_SIMILARITY))
    match *= np.outer([bool(fingerprint(w)) for w in left], [bool(fingerprint(w)) for w in right])

    padded = np.pad(match, 2)
    context = _NEIGHBOUR_GAIN * (padded[1:-3, 1:-3] + padded[3:-1, 3:-1])
    context += _NEXT_NEIGHBOUR_GAIN * (padded[:-4, :-4] + padded[4:, 4:])
    drift = np.abs(np.linspace(0, 1, len(left))[:, None] - np.linspace(0, 1, len(right)))
    gain = (match + context - _DRIFT_COST * drift) * (match > 0)
    rows, columns = imported("scipy.optimize").linear_sum_assignment(gain, maximize=True)
    links = {int(i): int(j) for i, j in zip(rows, columns, strict=True) if match[i, j] > 0}

    def supported(i: int, j: int) -> bool:
        if match[i, j] >= _SURE_MATCH and _SAME_WORD.get(left[i], left[i]) not in _AMBIGUOUS:
            return True
        if match[i, j] >= _SURE_CONTENT_MATCH and left[i] not in STOP_WORDS:
            return True
        unique = left[i] == right[j] and left.count(left[i]) == right.count(left[i]) == 1
        if unique and similarity is not None and similarity[i, j] >= _SURE_SIMILARITY:
            return True
        return any(0 < (links.get(i + d, j) - j) * np.sign(d) <= 2 for d in (-2, -1, 1, 2))

    return {i: j for i, j in links.items() if supported(i, j)}


def realised_order(tokens: Sequence[str], text: str) -> list[int]:
    """Return, for each word of `text` that comes from one of `tokens`, that token's index.

    The alignment is lexical and sees no requested order, so it cannot favour one.
    """
    source_pieces = [(piece, i) for i, token in enumerate(tokens) for piece in pieces(token)]
    links = align_words([piece for piece, _ in source_pieces], pieces(text))
    return [source_pieces[i][1] for i in sorted(links, key=links.__getitem__)]


def complete_order(tokens: Sequence[str], text: str) -> list[int]:
    """Return every token's index, in the order that the text gives them.

    A token that the text lacks follows the one before it, and final punctuation stays last.
    """
    order = list(dict.fromkeys(realised_order(tokens, text)))
    end = 1 + max((i for i, token in enumerate(tokens) if fingerprint(token)), default=-1)
    lacking = set(range(1, end)) - set(order)
    start = [0] * (end > 0 and 0 not in order)
    return [*keep_together(start + order, lacking), *range(end, len(tokens))]


def realised_tau(tokens: Sequence[str], text: str, *orders: Sequence[int]) -> list[float]:
    """Return, for each order of `tokens`, Kendall's tau against their order in `text`."""
    realised = realised_order(tokens, text)
    return [
        kendall_tau([at[i] for i in realised], range(len(realised))) for at in map(ranks, orders)
    ]


def word_change(source: str, target: str) -> float:
    """Return the share of content words, over both texts, that the other lacks in any form."""
    first, second = (
        {stem(w) for w in pieces(text) if w not in STOP_WORDS and len(w) > 1}
        for text in (source, target)
    )
    return len(first ^ second) / max(len(first) + len(second), 1)


def kind_of(source: str, target: str) -> Kind:
    """Guess the kind of a rewrite that comes without one, from the words that it changes."""
    change = word_change(source, target)
    if change < _MAX_REORDER_CHANGE:
        return "reorder"
    return "reword" if change < _MAX_REWORD_CHANGE else "recast"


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
