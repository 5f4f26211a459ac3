"""The settings of paraphrasing."""

from dataclasses import dataclass, replace
from typing import Any, get_args

from ..errors import SettingError
from ..syntax.kinds import KIND_OF_NOVELTY, Kind, Novelty, Style
from ..syntax.limits import MAX_TOKENS, check_range


@dataclass(frozen=True)
class Settings:
    """With neither `novelty` nor `style`, the kinds of rewrite are mixed."""

    n: int = 5
    novelty: Novelty | None = None
    style: Style | None = None
    seed: int = 0
    max_tokens: int = MAX_TOKENS
    protect: tuple[Any, ...] = ()
    rules: bool = True

    def __post_init__(self) -> None:
        check_range("n", self.n, 1, 100)
        check_range("max_tokens", self.max_tokens, 1, 300)
        if self.novelty not in (None, *get_args(Novelty)):
            raise SettingError(f'`novelty` is {self.novelty!r}. Give "low", "medium" or "high".')
        if self.style not in (None, *get_args(Style)):
            raise SettingError(f'`style` is {self.style!r}. Give "casual" or "formal".')
        if self.novelty and self.style:
            raise SettingError("`novelty` and `style` both set the kind of rewrite. Give only one.")

    @property
    def kind(self) -> Kind | None:
        """The one kind of rewrite that is asked for, if there is one."""
        return KIND_OF_NOVELTY[self.novelty] if self.novelty else self.style

    def override(self, **changes: Any) -> "Settings":
        """Return a copy with the `changes` that are not None. A new kind replaces the old one."""
        given = {key: value for key, value in changes.items() if value is not None}
        if given.keys() & {"novelty", "style"}:
            given = {"novelty": None, "style": None} | given
        return replace(self, **given)
