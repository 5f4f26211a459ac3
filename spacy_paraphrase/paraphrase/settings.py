"""The settings of paraphrasing, and the options with which one call may change them."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Literal, TypedDict, get_args

from ..english.constructions import Construction
from ..errors import SettingError
from ..results import Kind
from ..text.limits import MAX_TOKENS, check_probability, check_range
from .protection import protection_rules
from .thresholds import MIN_QUALITY, MIN_UNDERRATED_QUALITY

Novelty = Literal["low", "medium", "high"]
Style = Literal["casual", "formal"]

KIND_OF_NOVELTY: dict[Novelty, Kind] = {"low": "reorder", "medium": "reword", "high": "recast"}


class Options(TypedDict, total=False):
    """The settings that one call may change. None leaves a setting as it is."""

    n: int | None
    novelty: Novelty | None
    style: Style | None
    construction: Construction | None
    protect: Any
    seed: int | None
    rules: bool | None
    check: bool | None
    min_quality: float | None


@dataclass(frozen=True)
class Settings:
    """A paraphraser's checked settings. With no `novelty` or `style`, the kinds are mixed.

    `is_floor_given` says that a call has named `min_quality`, even if with the default's value.
    """

    n: int = 5
    novelty: Novelty | None = None
    style: Style | None = None
    construction: Construction | None = None
    seed: int = 0
    max_tokens: int = MAX_TOKENS
    protect: tuple[Any, ...] = ()
    rules: bool = True
    check: bool = True
    min_quality: float = MIN_QUALITY
    is_floor_given: bool = False

    def __post_init__(self) -> None:
        check_range("n", self.n, 1, 100)
        check_range("max_tokens", self.max_tokens, 1, 300)
        check_probability("min_quality", self.min_quality)
        if not isinstance(self.seed, Integral):
            raise SettingError(f"`seed` is {self.seed!r}. Give a whole number.")
        for name in ("rules", "check"):
            if getattr(self, name) not in (True, False):
                raise SettingError(f"`{name}` is {getattr(self, name)!r}. Give True or False.")
        if self.novelty not in (None, *get_args(Novelty)):
            raise SettingError(f'`novelty` is {self.novelty!r}. Give "low", "medium" or "high".')
        if self.style not in (None, *get_args(Style)):
            raise SettingError(f'`style` is {self.style!r}. Give "casual" or "formal".')
        if self.construction not in (None, *get_args(Construction)):
            known = ", ".join(f'"{name}"' for name in get_args(Construction))
            raise SettingError(f"`construction` is {self.construction!r}. Give one of {known}.")
        if self.novelty and self.style:
            raise SettingError("`novelty` and `style` both set the kind of rewrite. Give only one.")

    @property
    def kind(self) -> Kind | None:
        """The one kind of rewrite that is asked for, if there is one."""
        return KIND_OF_NOVELTY[self.novelty] if self.novelty else self.style

    @property
    def allows_drafts(self) -> bool:
        """Whether a text that a rule of grammar has written may be an output."""
        return self.rules and self.kind in (None, "reorder")

    @property
    def underrated_floor(self) -> float:
        """The verifier's floor for texts that it underrates. A user's own floor always holds."""
        is_chosen = self.is_floor_given or self.min_quality != MIN_QUALITY
        return self.min_quality if is_chosen else MIN_UNDERRATED_QUALITY

    def override(self, **changes: Any) -> "Settings":
        """Return a copy with a call's `Options`.

        A new kind replaces the old one, and `protect` adds to what is protected.

        >>> Settings(novelty="low").override(style="formal").kind
        'formal'
        """
        if unknown := changes.keys() - Options.__optional_keys__:
            known = ", ".join(Options.__annotations__)
            raise SettingError(f"This call has no option `{min(unknown)}`. Choose from: {known}.")
        given = {key: value for key, value in changes.items() if value is not None}
        if given.keys() & {"novelty", "style"}:
            given = {"novelty": None, "style": None} | given
        given["is_floor_given"] = self.is_floor_given or "min_quality" in given
        given["protect"] = self.protect + protection_rules(given.get("protect"))
        return replace(self, **given)
