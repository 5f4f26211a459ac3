"""The details on which two texts must agree before one may be deleted for the other.

The models weigh a sentence as a whole, so they overlook one changed digit in a long text. These
tests read the spelling alone. They err towards a difference, which only keeps a row.

>>> differing_particular("Refund order 1041.", "Please refund order 1047.")
'number'
>>> differing_particular("It took two years.", "It took 24 months.") is None
True
"""

import re
from collections.abc import Callable
from typing import Literal

from ..english.negation import ANY_NEGATION, OPPOSING_AFFIX
from ..english.numbers import CARDINALS, ORDINALS, SCALES
from ..english.vocabulary import DATES
from ..text.words import STOP_WORDS, fingerprint, stem
from .limits import unread_parts
from .restating import restate

Particular = Literal["emoji", "number", "date", "negation", "identifier"]

_CURRENCY_SIGNS = "$£€¥₹₽₩₿¢"
_TOKEN = re.compile(
    rf"""
    (?= [\w-]* \d ) \w+ (?: -\w+ )+                    # a code with hyphens
    | != | (?<!\w) - [{_CURRENCY_SIGNS}]               # "is not", or a sum that is owed
    | (?: (?<![\w.,-]) [-+.] (?=\d) | [@\#/~] | -- )?    # a sign, a handle, a path or a flag
    \w+ (?: (?: ['.@/\\]+ | [:,] (?=\d) ) \w+ )* [+\#]*  # an address or code stays whole
    | \S
    """,
    re.VERBOSE,
)
_CLITIC = re.compile(r"(?<=\w)'(s|m|d|re|ve|ll)$", re.IGNORECASE)
_CODE = re.compile(r".*[\d_].*|.+[.@/\\+#].*|[-@#/~].+")
_CURRENCIES = set(_CURRENCY_SIGNS)
_SIGNS = _CURRENCIES | set("%‰°<>=≤≥≠±+×÷*^") | {"!=", *(f"-{x}" for x in _CURRENCIES)}
_EMOTICON = re.compile(r"(?<![\d:])[:;=]['-]?[()DPp/|*](?![\w/])|</?3\b|\^_*\^|-_+-")

_NUMBER_WORDS = {*CARDINALS, *ORDINALS, *SCALES, *(f"{scale}s" for scale in SCALES)}
_NUMBER_WORDS |= set("once twice thrice half quarter double triple minus plus".split())
_HIGH_ORDINAL = re.compile(r"eleventh|twelfth|\w+(teenth|tieth)|hundredth|thousandth")

_BEFORE_A_MONTH = set("in of since until till by for from to on next last this".split())


class _Text:
    """A text's tokens, as written and in lower case."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [_CLITIC.sub("", token) for token in _TOKEN.findall(text.replace("−", "-"))]
        self.lowers = [token.lower() for token in self.tokens]

    def lower(self, i: int) -> str:
        return self.lowers[i] if 0 <= i < len(self.lowers) else ""

    def starts_sentence(self, i: int) -> bool:
        return self.lower(i - 1) in (".", "!", "?") or not any(map(fingerprint, self.lowers[:i]))


def _numbers(text: _Text) -> list[str]:
    """Return the numbers and signs in order, each number with the word that may be its unit."""
    numbers = []
    for i, word in enumerate(text.lowers):
        following = text.lower(i + 1 + (text.lower(i + 1) == "-"))
        is_unit = following.isalpha() and following not in STOP_WORDS
        unit = stem(following) if is_unit and text.lower(i - 1)[-1:] not in _CURRENCIES else ""
        if word in _SIGNS:
            numbers.append(word)
        elif any(map(str.isnumeric, word)):
            numbers.append(f"{text.tokens[i]} {unit}")
        elif (word in _NUMBER_WORDS or _HIGH_ORDINAL.fullmatch(word)) and (word != "one" or unit):
            numbers.append(f"{word} {unit}")
    return numbers


def _dates(text: _Text) -> list[str]:
    """Return the text's words for dates in order, without the verb "may"."""

    def is_verb(i: int) -> bool:
        is_name = text.tokens[i].istitle() and text.lower(i + 1) not in ("i", "we", "you")
        return text.lowers[i] == "may" and not is_name and text.lower(i - 1) not in _BEFORE_A_MONTH

    return [DATES[word] for i, word in enumerate(text.lowers) if word in DATES and not is_verb(i)]


def _identifiers(text: _Text) -> set[str]:
    """Return the codes, names, acronyms, single letters and foreign words, in lower case."""
    identifiers = set()
    for i, (token, word) in enumerate(zip(text.tokens, text.lowers, strict=True)):
        capitals = token[1:] if text.starts_sentence(i) else token
        is_name = capitals != capitals.lower() and word != "i" and word not in DATES
        is_letter = len(word) == 1 and word.isalpha() and word not in ("a", "i")
        is_foreign = word.isalpha() and not word.isascii()
        if is_name or is_letter or is_foreign or _CODE.fullmatch(word):
            identifiers.add(word)
    return identifiers


def _negations(text: _Text) -> int:
    return sum(bool(ANY_NEGATION.fullmatch(word)) for word in text.lowers)


def _emoji(text: _Text) -> list[str]:
    return [*unread_parts(text.text), *_EMOTICON.findall(text.text)]


def _has_opposites(first: _Text, second: _Text) -> bool:
    """Return whether the texts differ by an affix, as in lock and unlock, or enable and disable."""

    def roots(text: _Text, other: _Text) -> tuple[set[str], set[str]]:
        known = set(map(stem, other.lowers))
        lone = {word for word in text.lowers if stem(word) not in known}
        bare = {stem(root) for word in lone if (root := OPPOSING_AFFIX.sub("", word)) != word}
        return set(map(stem, lone)), bare

    (first_lone, first_bare), (second_lone, second_bare) = (
        roots(first, second),
        roots(second, first),
    )
    return bool(first_bare & (second_lone | second_bare) or second_bare & first_lone)


_COMPARED: dict[Particular, Callable[[_Text], object]] = {
    "emoji": _emoji,
    "number": _numbers,
    "date": _dates,
    "negation": _negations,
}


def differing_particular(first: str, second: str) -> Particular | None:
    """Return a kind of detail in which two tidied texts differ, or None if there is none.

    The kinds are "emoji" (with words in other scripts), "number", "date", "negation" and
    "identifier" (with names).
    """
    one, other = map(_Text, restate(first, second))
    for kind, find in _COMPARED.items():
        if find(one) != find(other):
            return kind
    if _has_opposites(one, other):
        return "negation"
    if _identifiers(one) - set(other.lowers) or _identifiers(other) - set(one.lowers):
        return "identifier"
    return None
