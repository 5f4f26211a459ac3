"""Reading a number that starts at a token, such as "4,694", "1.99 billion" or "twenty - five"."""

import re
from collections.abc import Sequence
from decimal import Decimal

from .vocabulary import MONTHS

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
CARDINALS = {word: value for value, word in enumerate(_UNITS)}
CARDINALS |= {word: 10 * value for value, word in enumerate(_TENS, 2)}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
SCALES |= {"trillion": 10**12, "bn": 10**9, "mln": 10**6}
_DIGITS = re.compile(
    r"([-+]?(?:\d{1,3}(?:,\d{3}){1,6}|\d{1,20})(?:\.\d{1,8})?|\.\d{1,8})"
    r"(?:st|nd|rd|th|s|(bn|mln)|-[a-z-]+)?",
    re.ASCII,
)
MONTH_NUMBERS = {
    form: str(number)
    for number, month in enumerate(MONTHS, 1)
    for form in (month, month[:3], f"{month[:3]}.")
}
_SPACED = re.compile(r"[-+]?[1-9]\d{0,2}( \d{3}){1,6}(\.\d{1,8})?", re.ASCII)
_MAX_TOKENS = 16  # No number is longer, even where each no-break space is a token.


def read_number(words: Sequence[str], start: int) -> tuple[str, int] | None:
    """Return the value as AMR writes it, and how many of the lower-cased `words` it takes.

    >>> read_number(["about", "1.5", "million", "people"], 1)
    ('1500000', 2)
    """
    word, end = words[start], start + 1
    if word in ORDINALS:
        return str(ORDINALS.index(word) + 1), 1
    if digits := _DIGITS.fullmatch(word):
        group = Decimal(digits[1].replace(",", "")) * SCALES.get(digits[2], 1)
    elif word in CARDINALS or word in SCALES:
        group, end = Decimal(CARDINALS.get(word, 1)), start + (word in CARDINALS)
    else:
        return None

    total = Decimal(0)
    while end < len(words) and end < start + _MAX_TOKENS:
        last, word = words[end - 1] if end > start else "", words[end]
        joins = (word == "-" and last in _TENS) or (word == "and" and last in SCALES)
        following = words[end + 1] if joins and end + 1 < len(words) else word
        value = CARDINALS.get(following, 0)
        if word == "-" and words[end + 1 : end + 2] and words[end + 1] in SCALES:
            pass
        elif word in SCALES and group:
            group *= SCALES[word]
            if SCALES[word] >= 1000:
                total, group = total + group, Decimal(0)
        elif not digits and value and (last in SCALES or (last in _TENS and value < 10)):
            group, end = group + value, end + joins
        else:
            break
        end += 1
    scaled = end > start + 1 or (digits and digits[2])
    return format((total + group).normalize() if scaled else total + group, "f"), end - start


def read_spaced_number(words: Sequence[str], start: int) -> tuple[str, int] | None:
    """Return the value and the length in tokens of digits grouped by spaces, as in "4 500 000".

    The whole run of digits must have that form, which a phone number seldom does, and it must not
    begin with a month's day, as in "On May 5 200 people came".
    """
    if not words[start][-1:].isdigit():
        return None
    before = next((word for word in reversed(words[:start]) if not word.isspace()), "")
    if before[-1:].isdigit() or before in MONTH_NUMBERS:
        return None
    groups, size = [words[start]], 1
    for length, word in enumerate(words[start + 1 : start + _MAX_TOKENS], 2):
        if word[:1].isdigit():
            groups, size = [*groups, word], length
        elif not word.isspace() or "\n" in word or "\t" in word:
            break
    return ("".join(groups).lstrip("+"), size) if _SPACED.fullmatch(" ".join(groups)) else None
