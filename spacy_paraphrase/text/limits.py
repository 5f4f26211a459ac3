"""Limits on settings and on the length of a sentence, which all components share."""

from numbers import Integral, Real

from spacy.tokens import Span

from ..errors import SettingError

MAX_TOKENS = 120
_MAX_BYTES_PER_TOKEN = 12


def check_range(name: str, value: int, low: int, high: int) -> int:
    """Return a setting as an int, or raise a `SettingError` unless it is from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= value <= high:
        raise SettingError(f"`{name}` is {value!r}. Give a whole number from {low} to {high}.")
    return int(value)


def check_probability(name: str, value: float) -> float:
    """Return a setting as a float, or raise a `SettingError` unless it is from 0 to 1."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise SettingError(f"`{name}` is {value!r}. Give a number from 0 to 1.")
    return float(value)


def is_too_long(sentence: Span, max_tokens: int) -> bool:
    """Say whether a sentence has too many tokens, or too many bytes for want of spaces."""
    most_bytes = _MAX_BYTES_PER_TOKEN * max(max_tokens, MAX_TOKENS)
    return len(sentence) > max_tokens or len(sentence.text.encode()) > most_bytes
