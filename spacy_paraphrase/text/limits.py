"""Limits on settings and on the length of a sentence, which all components share."""

from numbers import Integral, Real

from spacy.tokens import Span

from ..errors import SettingError

MAX_TOKENS = 120
_BYTES_A_TOKEN = 12


def check_range(name: str, value: int, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= value <= high:
        raise SettingError(f"`{name}` is {value!r}. Give a whole number from {low} to {high}.")
    return int(value)


def check_probability(name: str, value: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise SettingError(f"`{name}` is {value!r}. Give a number from 0 to 1.")
    return float(value)


def is_too_long(sentence: Span, max_tokens: int) -> bool:
    """The limit on bytes catches text that has few tokens because it has few spaces."""
    most_bytes = _BYTES_A_TOKEN * max(max_tokens, MAX_TOKENS)
    return len(sentence) > max_tokens or len(sentence.text.encode()) > most_bytes
