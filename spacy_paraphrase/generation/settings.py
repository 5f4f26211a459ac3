"""The settings of generation, and their limits."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

from spacy.tokens import Span

from ..errors import SettingError
from ..syntax.novelty import NOVELTY_LEVELS, Novelty

MAX_TOKENS = 120
_BYTES_A_TOKEN = 12


def check_range(name: str, value: int, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= value <= high:
        raise SettingError(f"`{name}` is {value!r}. Give a whole number from {low} to {high}.")
    return int(value)


def is_too_long(sentence: Span, max_tokens: int) -> bool:
    """The limit on bytes catches text that has few tokens because it has few spaces."""
    most_bytes = _BYTES_A_TOKEN * max(max_tokens, MAX_TOKENS)
    return len(sentence) > max_tokens or len(sentence.text.encode()) > most_bytes


@dataclass(frozen=True)
class Settings:
    """With no `novelty`, the levels are mixed, and `seed` decides between equals."""

    n: int = 5
    novelty: Novelty | None = None
    seed: int = 0
    max_tokens: int = MAX_TOKENS
    protect: tuple[Any, ...] = ()
    rules: bool = True

    def __post_init__(self) -> None:
        check_range("n", self.n, 1, 100)
        check_range("max_tokens", self.max_tokens, 1, 300)
        if self.novelty is not None and self.novelty not in NOVELTY_LEVELS:
            raise SettingError(f'`novelty` is {self.novelty!r}. Give "low", "medium" or "high".')

    def override(self, **changes: Any) -> "Settings":
        """A copy with those of `changes` that are not None."""
        return replace(self, **{key: value for key, value in changes.items() if value is not None})
