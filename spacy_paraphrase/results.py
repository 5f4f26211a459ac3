"""What the components return. An order lists token indices in the sequence wanted."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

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

    code: str


@dataclass(frozen=True)
class Difference:
    """One thing on which two texts' graphs disagree.

    `first` and `second` are (start, end) character offsets into the two texts as they were given,
    or None where that text has nothing to point at.
    """

    kind: str
    message: str
    first: tuple[int, int] | None
    second: tuple[int, int] | None


@dataclass(frozen=True)
class Verdict:
    """Whether two texts mean the same. `score` is the probability that they do.

    Unless `status` is "ok", the pair was not compared, and the first three fields are None.
    """

    score: float | None
    is_paraphrase: bool | None
    smatch: float | None
    status: str = "ok"
    differences: list[Difference] = field(default_factory=list)


@dataclass(frozen=True)
class Match:
    """A text that was found for a query, by its place in the list that was searched.

    `score` is the probability that the two mean the same, and `similarity` is the cosine of their
    sentence embeddings.
    """

    index: int
    score: float
    similarity: float
