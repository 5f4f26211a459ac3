"""What the components return. An order lists token indices in the sequence wanted."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeVar, get_args

# The kinds of rewrite. The first three change more and more words, and the others set a register.
Kind = Literal["reorder", "reword", "recast", "casual", "formal"]
KINDS: tuple[Kind, ...] = get_args(Kind)

# Why a text, or a pair, was not compared.
TextFault = Literal["empty", "invalid", "too_long", "unreadable"]
AmrCode = Literal["ok", "given", "fallback", "too_long", "empty", "not_processed"]

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Reordering:
    """A word order proposed for a sentence.

    `score` is the mean log-probability of its `rules`, which say which constituents moved.
    The source order has no rules.
    """

    order: list[int]
    score: float
    rules: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Paraphrase:
    """A rewritten text.

    `score` is the verifier's probability that it is sound. `compliance` is Kendall's tau between
    the requested `order` and the order of `text`; where none was requested, `order` is the text's
    own. `meaning` is None when it was not checked, and `kind` in a result of format 1.
    """

    text: str
    score: float
    order: list[int]
    compliance: float
    meaning: float | None = None
    kind: str | None = None

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class ParaphraseStatus:
    """Why a sentence has the paraphrases it has. `dropped` counts candidates by reason."""

    code: str
    requested: int
    returned: int
    dropped: dict[str, int] = field(default_factory=dict)


class Rewrites(list[_Item]):
    """A list of a text's paraphrases or augmented Docs, whose `status` says why it is short."""

    def __init__(self, items: Iterable[_Item], status: ParaphraseStatus) -> None:
        super().__init__(items)
        self.status = status


@dataclass(frozen=True)
class AmrStatus:
    """Where a text's graph came from, or why it is no real parse."""

    code: AmrCode


@dataclass(frozen=True)
class Difference:
    """One thing on which two texts disagree.

    `first` and `second` are (start, end) character offsets into the two texts as they were given,
    or None where that text has nothing to point at.
    """

    kind: str
    message: str
    first: tuple[int, int] | None
    second: tuple[int, int] | None


Explanation = tuple[float, list[Difference]]  # These are a verdict's `smatch` and `differences`.


@dataclass(frozen=True)
class Verdict:
    """Whether two texts mean the same. `score` is the probability that they do.

    Unless `status` is "ok", the pair was not compared, and the first three fields are None.
    """

    score: float | None
    is_paraphrase: bool | None
    smatch: float | None
    status: Literal["ok"] | TextFault = "ok"
    differences: list[Difference] = field(default_factory=list)

    @classmethod
    def explained_later(
        cls, score: float, is_paraphrase: bool, explain: Callable[[], Explanation]
    ) -> "Verdict":
        """Return a verdict that calls `explain` when `smatch` or `differences` is first read."""
        verdict = cls.__new__(cls)
        vars(verdict).update(
            score=score, is_paraphrase=is_paraphrase, status="ok", _explain=explain
        )
        return verdict

    def __getattr__(self, name: str) -> Any:
        values = vars(self)
        if name in ("smatch", "differences") and (explain := values.get("_explain")):
            values["smatch"], values["differences"] = explain()
            values.pop("_explain", None)
        return object.__getattribute__(self, name)

    def __getstate__(self) -> dict[str, Any]:
        """Return the fields, so that a copy or a pickle is whole and holds no model."""
        return {item.name: getattr(self, item.name) for item in fields(self)}


@dataclass(frozen=True)
class Match:
    """A text that was found for a query, by its place in the list that was searched.

    `score` is the probability that the two mean the same, and `similarity` is the cosine of their
    sentence embeddings.
    """

    index: int
    score: float
    similarity: float
