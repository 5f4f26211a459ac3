"""Finding a text's quantities: counts, shares, measures and times of day.

>>> [(x.number, x.unit.name) for x in find_quantities("an hour and a half, or 2k")]
[(1.5, 'hour'), (2000.0, '')]

Most private functions here are readers. A reader takes the lower-cased tokens and an index, and
returns the value that starts there with the index after its end, or None if there is none.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..english.numbers import CARDINALS, ORDINALS, SCALES, read_number
from ..text.words import STOP_WORDS
from .units import CLOCK, COUNT, HALF_DAY, PERCENT, UNITS, Unit

# Dates, versions and codes such as "A380" stay in one piece, which no reader accepts.
_TOKEN = re.compile(r"[ap]\.m\b(?:\.(?!$))?|o'clock|per ?cent\b|\d+(?:[.,:/]\d+)*|[^\W\d]\w*|\S")
_DECIMAL = re.compile(r"(0|[1-9]\d{0,11}|[1-9]\d{0,2}(,\d{3}){1,3})(\.\d{1,6})?", re.ASCII)
_RATIO = re.compile(r"([1-9])/([2-9]|10)")
_TIME = re.compile(r"([01]?\d|2[0-3])([:.])([0-5]\d)", re.ASCII)
_SPACED_DIGITS = re.compile(r"(?<![\d.,])(?<!\d )[1-9]\d{0,2}( \d{3})+(?! ?\d)")
_ARTICLES = ("a", "an")
_PARTS = {name: size for size, name in enumerate(ORDINALS[2:], 3)}
_PARTS |= {"half": 2, "quarter": 4, "twentieth": 20, "hundredth": 100, "thousandth": 1000}
_SIGNS = {"½": 1 / 2, "⅓": 1 / 3, "⅔": 2 / 3, "¼": 1 / 4, "¾": 3 / 4}
_SUFFIXES = {"k": 10**3, "m": 10**6, "M": 10**6, "b": 10**9}
_DEFINITE = {"the", "first", "second", "last", "latter", "other", "each", "this", "that"}
_HALF_DAYS = {"am": 0, "a.m": 0, "a.m.": 0, "pm": 12, "p.m": 12, "p.m.": 12}
_DAY_PARTS = {"morning": 0, "afternoon": 12, "evening": 12}
_NAMED_HOURS = {"noon": 12, "midday": 12, "midnight": 0}
_OPENERS = {*CARDINALS, *_ARTICLES, *_SIGNS, *_NAMED_HOURS, "half", "quarter"}
_ROUNDED = PERCENT._replace(system="fraction")  # a third is 33%
_RANGE_LINKS = {"to", "-", "–", "or", "and"}
_FREQUENCIES = {"once", "twice", "times"}

_Tokens = defaultdict[int, str]  # empty beyond either end
_Number = tuple[float, int] | None
_Read = tuple[float, Unit, int] | None


class Quantity(NamedTuple):
    """A number with its unit, and its place in the text.

    A time of day counts minutes. `digits` is the number as written, if that is a decimal.
    """

    number: float
    unit: Unit
    place: tuple[int, int]
    digits: str


def _after(tokens: _Tokens, i: int, *optional: str) -> int:
    """Return the index after those of the `optional` tokens that stand at `i`, in their order."""
    for token in optional:
        i += tokens[i] == token
    return i


def _cardinal(tokens: _Tokens, i: int) -> _Number:
    """Read a number in digits or in words, such as "1,200" or "two point five"."""
    word = tokens[i]
    if not (word in CARDINALS or word in SCALES or _DECIMAL.fullmatch(word)):
        return None
    words = [tokens[k] for k in range(i, i + 16)]
    value, size = read_number(words, 0) or ("", 0)
    scales = [word for word in words[:size] if word in SCALES]
    if len(scales) > len(set(scales)) and "and" in words[:size]:  # two hundred and six hundred
        value, size = read_number(words[: words.index("and")], 0) or ("", 0)
    end = i + size
    if tokens[end] == "point" and word.isalpha():
        value += "."
        while (digit := CARDINALS.get(tokens[end + 1], 10)) < 10:
            value, end = f"{value}{digit}", end + 1
        end += not value.endswith(".")
    return float(value), end


def _fraction(tokens: _Tokens, i: int) -> _Number:
    """Read a fraction below 1, such as "half", "3/4" or "two thirds"."""
    if tokens[i] in _SIGNS:
        return _SIGNS[tokens[i]], i + 1
    if ratio := _RATIO.fullmatch(tokens[i]):
        return (int(ratio[1]) / int(ratio[2]), i + 1) if int(ratio[1]) < int(ratio[2]) else None
    if tokens[i] == "half" and tokens[i - 1 - (tokens[i - 1] == "-")] not in _DEFINITE:
        return 0.5, i + 1
    count, end = (1, i + 1) if tokens[i] in _ARTICLES else _cardinal(tokens, i) or (0, i)
    end = _after(tokens, end, "-")
    part, following = tokens[end], tokens[end + 1]
    size = _PARTS.get(part.removesuffix("s"), 0)
    # "A third man" and "twenty-third" are ordinals.
    ordinal = part in ORDINALS and following.isalpha() and following not in STOP_WORDS
    return (count / size, end + 1) if 0 < count < size and not ordinal else None


def _mixed(tokens: _Tokens, i: int) -> _Number:
    """Read what a fraction adds to the number before it: "and a half", or "1/2"."""
    if tokens[i] == "and":
        fraction = _fraction(tokens, i + 1) if tokens[i + 1] in (*_ARTICLES, "three") else None
        return fraction if fraction and tokens[fraction[1]] != "of" else None
    return None if tokens[i].isalpha() else _fraction(tokens, i)


def _number(tokens: _Tokens, i: int) -> tuple[float, int, bool] | None:
    """Read any number. The result also says whether it is a mere fraction."""
    if reading := _fraction(tokens, i):
        scale = _after(tokens, reading[1], "-", "of", "a", "-")
        if tokens[scale] in SCALES:
            return reading[0] * SCALES[tokens[scale]], scale + 1, False
        return *reading, True
    article = tokens[i] == "a" and tokens[i + 1] in SCALES
    if not (reading := _cardinal(tokens, i + article)):
        return None
    number, end = reading
    if more := _mixed(tokens, end):
        number, end = number + more[0], more[1]
    suffix = tokens[end] == "k" or (tokens[end] in _SUFFIXES and tokens[i - 1] in ("$", "£", "€"))
    if suffix or tokens[end] in SCALES:
        number, end = number * (_SUFFIXES | SCALES)[tokens[end]], end + 1
    return number, end, False


def _is_numeral(word: str) -> bool:
    return word in CARDINALS or word in SCALES or word[:1].isdigit()


def _means_per(tokens: _Tokens, i: int) -> bool:
    """Return whether the article is that of "$9 an hour", "two pills a day" or "twice a week"."""
    before = tokens[i - 1]
    counted = _is_numeral(tokens[i - 2]) and before.isalpha() and before not in STOP_WORDS
    return counted or _is_numeral(before) or before in UNITS or before in _FREQUENCIES


def _article(tokens: _Tokens, i: int) -> tuple[float, int, bool] | None:
    """Read the article in "an hour" as 1, but not that in a rate, "a second try" or "an MS"."""
    unit = UNITS.get(tokens[i + 1])
    named = unit and len(tokens[i + 1]) > 2 and unit.name != "second"
    is_one = tokens[i] in _ARTICLES and named and not _means_per(tokens, i)
    return (1, i + 1, False) if is_one else None


def _range_unit(tokens: _Tokens, number: float, end: int) -> Unit | None:
    """Return the unit that a bare number takes from the end of its range, as in "2 to 3 hours"."""
    upper = _number(tokens, end + 1) if tokens[end] in _RANGE_LINKS else None
    if not upper or upper[0] <= number:
        return None
    unit = UNITS.get(tokens[_after(tokens, upper[1], "-")])
    return None if unit == PERCENT else unit  # which is never converted


def _measure(tokens: _Tokens, i: int) -> _Read:
    """Read a number with its unit, which is COUNT if it has none."""
    word = tokens[i]
    if word in UNITS and tokens[i - 1] == "every":
        return 1, UNITS[word], i + 1
    if not (reading := _number(tokens, i) or _article(tokens, i)):
        return None
    number, end, fraction = reading
    at = _after(tokens, end, "-", "of", "a", "an", "-") if fraction else _after(tokens, end, "-")
    if unit := UNITS.get(tokens[at]):
        more = _mixed(tokens, at + 1) or (0, at + 1)
        return number + more[0], unit, more[1]
    among = _after(tokens, end + 1 + (tokens[end] == "out"), "every")
    if tokens[end] == "in" or (tokens[end], tokens[end + 1]) == ("out", "of"):
        whole = _cardinal(tokens, among)
        if whole and number < whole[0] <= 1000 and tokens[whole[1]] not in UNITS:
            number, end, fraction = number / whole[0], whole[1], True
    if _RATIO.fullmatch(word) and tokens[end] != "of":
        return None  # By itself, "1/2" may be a date or a score.
    if fraction:
        share = round(100 * number, 9)
        return share, _ROUNDED if share % 0.5 else PERCENT, end
    return number, _range_unit(tokens, number, end) or COUNT, end


def _compound(tokens: _Tokens, i: int) -> _Read:
    """Read a measure with those that refine it, as in "two hours and ten minutes"."""
    total = _measure(tokens, i)
    while total and (more := _measure(tokens, _after(tokens, total[2], "and"))):
        (number, unit, _), (added, smaller, end) = total, more
        alike = (unit.dimension, unit.system) == (smaller.dimension, smaller.system)
        if not alike or unit.size <= max(added, 1) * smaller.size:
            break
        total = number * unit.size / smaller.size + added, smaller, end
    return total


def _whole(tokens: _Tokens, i: int, limit: int) -> tuple[int, int] | None:
    """Read a whole number from 1 to `limit`."""
    cardinal = _cardinal(tokens, i)
    return (
        (int(cardinal[0]), cardinal[1]) if cardinal and cardinal[0] in range(1, limit + 1) else None
    )


def _offset(tokens: _Tokens, i: int) -> tuple[int, int] | None:
    """Read the minutes of "half past" or "ten to". The latter is a range unless it follows "at"."""
    start = _after(tokens, i, "a")
    named = {"half": 30, "quarter": 15}.get(tokens[start])
    if not (minutes := (named, start + 1) if named else _whole(tokens, i, 29)):
        return None
    end = _after(tokens, minutes[1], "-", "minutes")
    if tokens[end] == "past":
        return minutes[0], end + 1
    plain = named == 15 or (tokens[i - 1] == "at" and minutes[0] % 5 == 0 and tokens[i].isalpha())
    return (-minutes[0], end + 1) if tokens[end] == "to" and plain else None


def _clock(tokens: _Tokens, i: int) -> _Read:
    """Read a time of day, as minutes after midnight."""
    minutes, start = _offset(tokens, i) or (0, i)
    sure, word = start > i, tokens[start]
    named = _after(tokens, start, "12", "twelve")
    if tokens[named] in _NAMED_HOURS:
        return (60 * _NAMED_HOURS[tokens[named]] + minutes) % 1440, CLOCK, named + 1
    if time := _TIME.fullmatch(word):
        hour, end, minutes, sure = int(time[1]), start + 1, minutes + int(time[3]), time[2] == ":"
    elif hours := _whole(tokens, start, 12):
        hour, end = hours
        more = _whole(tokens, _after(tokens, end, "-"), 59) if word.isalpha() and not sure else None
        if more and more[0] >= 10:  # six thirty
            (minutes, end), sure = more, True
    else:
        return None
    sure, end = sure or tokens[end] == "o'clock", _after(tokens, end, "o'clock")
    half = _HALF_DAYS.get(tokens[end])
    if half is not None:
        end += 1
    elif (tokens[end], tokens[end + 1]) == ("in", "the") and tokens[end + 2] in _DAY_PARTS:
        half, end = _DAY_PARTS[tokens[end + 2]], end + 3
    elif not sure or tokens[end] in UNITS:
        return None
    elif hour <= 12 and not word.startswith("0"):
        return (60 * hour + minutes) % 720, HALF_DAY, end
    return (60 * (hour if half is None else hour % 12 + half) + minutes) % 1440, CLOCK, end


def _folded(token: str) -> str:
    """Return a token in lower case, except capitals that name no unit, as in "5G" or "5M users"."""
    return token if token in ("G", "H", "M") else token.lower().replace(" ", "")


def find_quantities(text: str) -> Iterator[Quantity]:
    """Yield the text's quantities in order."""
    text = _SPACED_DIGITS.sub(lambda digits: digits[0].replace(" ", ","), text)
    matches = list(_TOKEN.finditer(text))
    tokens = defaultdict(str, enumerate(_folded(match[0]) for match in matches))
    end = 0
    for i, match in enumerate(matches):
        word = tokens[i]
        if i < end or not (word in _OPENERS or word[0].isdigit() or tokens[i - 1] == "every"):
            continue
        if reading := _clock(tokens, i) or _compound(tokens, i):
            number, unit, end = reading
            place = match.start(), matches[end - 1].end()
            # "21st", "4x4", ".5" and "twenty-first" only start with a number.
            glued = text[place[1] : place[1] + 1].isalnum() or text[: place[0]].endswith(".")
            if not glued and not (tokens[end] == "-" and tokens[end + 1] in ORDINALS):
                plain = _DECIMAL.fullmatch(word) and float(word.replace(",", "")) == number
                yield Quantity(number, unit, place, word.replace(",", "") if plain else "")
