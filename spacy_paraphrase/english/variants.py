"""Telling whether two words are spellings or forms of one word, or plain synonyms.

>>> plain_spelling("colour"), share_a_root("announce", "announcement")
('color', True)
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache, lru_cache
from os.path import commonprefix
from pathlib import Path

from ..text.words import data_lines
from .vocabulary import FUNCTION_WORDS

_BRITISH = [
    (re.compile(pattern), american)
    for pattern, american in [
        (r"(?<=\w{3})our(?=$|s$|ed$|ing$|ite|abl|ful|al|hood|less)", "or"),
        (r"(?<=\w{3}[iy])s(?=e$|e[sdr]|ing$|ation)", "z"),
        (r"(?<=\w\w[tb])re(?=s?$)", "er"),
        (r"(?<=\w{3}el)l(?=ed$|ing$|ers?$|ation)", ""),
        (r"(?<=\w{3}og)ue(?=s?$)", ""),
        (r"(?<=[cf]en)c(?=es?$)", "s"),
        (r"(?<=\w)[ao]e(?=\w{3})", "e"),
        (r"(?<=gram)me(?=s?$)", ""),
    ]
]
_ENDINGS = frozenset(
    [""]
    + """e s es d ed ing er ers est r y ies ied ly ily ally al ial ion ions ation ations ition
    ication ment ments ance ence ant ent ce t ness ity ility le ive ative ic ical ics ure ous n an
    ian ese ish i ern""".split()
)
_MIN_ROOT = 4
_MIN_TYPO_LENGTH, _MIN_TYPO_RATIO = 5, 0.82


@lru_cache(maxsize=20_000)
def plain_spelling(word: str) -> str:
    """Return a lower-case word in American spelling, without accents, stops and hyphens.

    Between digits, punctuation stays, and so do the signs in "C++" and "-5".
    """
    letters = (c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))
    word = re.sub(r"(?<=[^\W\d])[-./']|(?<=\w)[-./'](?!\d)", "", "".join(letters))
    for pattern, american in _BRITISH:
        word = pattern.sub(american, word)
    return word


def share_a_root(first: str, second: str) -> bool:
    """Return whether the words differ only in an ending, as "announce" and "announcement" do."""
    if first[:_MIN_ROOT] != second[:_MIN_ROOT] or not (first + second).isalpha():
        return False
    shared = len(commonprefix([first, second]))
    for size in range(shared, max(shared - 3, _MIN_ROOT - 1), -1):
        endings = {first[size:], second[size:]}
        # A short root and one more letter make another word: "plan", "plane" and "plant".
        if endings <= _ENDINGS and (
            size > _MIN_ROOT or not endings & {"e", "t", "n", "r", "i", "y"}
        ):
            return True
    return False


def is_slip(first: str, second: str) -> bool:
    """Return whether the words are spelt so alike that one could be a slip for the other."""
    if min(len(first), len(second)) < _MIN_TYPO_LENGTH or first[0] != second[0]:
        return False
    is_close = SequenceMatcher(None, first, second).ratio() >= _MIN_TYPO_RATIO
    return (first + second).isalpha() and (is_close or sorted(first) == sorted(second))


def abbreviates(short: str, words: Sequence[str]) -> bool:
    """Return whether `short` is the initials of several lower-case words."""
    initials = "".join(word[0] for word in words if word not in FUNCTION_WORDS)
    is_whole = words[0] not in FUNCTION_WORDS and words[-1] not in FUNCTION_WORDS
    return is_whole and len(short) > 1 and short in (initials, "".join(word[0] for word in words))


@cache
def _synonym_sets() -> dict[str, set[int]]:
    sets = defaultdict(set)
    for number, line in enumerate(data_lines(Path(__file__).with_name("synonyms.txt"))):
        for entry in line.split():
            sets[plain_spelling(entry.replace("_", ""))].add(number)
    return dict(sets)


def synonym_sets(word: str) -> set[int]:
    """Return the numbers of the sets of synonyms that hold a word, or a phrase without spaces."""
    return _synonym_sets().get(word, set())
