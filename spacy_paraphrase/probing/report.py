"""The results of a probe: predictions, how they differ, and the rates at which they change.

>>> before = Prediction("Refund me.", {"refund": 0.9}, [])
>>> after = Prediction("I want my money back.", {"other": 0.6}, [])
>>> report = ProbeReport()
>>> report.add([Trial(0, before, after, kind="high", score=0.9, shift=0.5)], "ok")
>>> report.rate, report.worst[0].changed
(1.0, ['categories'])
"""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.tokens import Doc

WORST = 10  # the examples that a report keeps, by default
_NO_CATEGORY = "(none)"


@dataclass(frozen=True)
class Prediction:
    """What a pipeline predicts for a text.

    `categories` has the chosen ones with their scores. An entity is (start, end, label).
    """

    text: str
    categories: dict[str, float]
    entities: list[tuple[int, int, str]]

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Prediction":
        """Return the prediction that was stored as this JSON object."""
        return cls(data["text"], data["categories"], [tuple(x) for x in data["entities"]])

    def mentions(self) -> Counter[tuple[str, str]]:
        """Count the entities by their words and label, since a paraphrase moves them."""
        return Counter((self.text[a:b].casefold(), label) for a, b, label in self.entities)

    def __str__(self) -> str:
        categories = (f"{name} {score:.2f}" for name, score in self.categories.items())
        entities = (f"[{self.text[start:end]}]({label})" for start, end, label in self.entities)
        return ", ".join([*categories, *entities]) or "nothing"


@dataclass(frozen=True)
class Trial:
    """One paraphrase of the text in a `row`, with its `kind` and the verifier's `score`.

    `shift` is the largest change in any category's score.
    """

    row: int
    original: Prediction
    paraphrase: Prediction
    kind: str
    score: float
    shift: float

    @property
    def changes_categories(self) -> bool:
        """Whether the two texts have different categories."""
        return self.original.categories.keys() != self.paraphrase.categories.keys()

    @property
    def changed_mentions(self) -> Counter[tuple[str, str]]:
        """The entities that only one of the two texts has."""
        before, after = self.original.mentions(), self.paraphrase.mentions()
        return (before - after) + (after - before)

    @property
    def changed(self) -> list[str]:
        """What has changed, of "categories" and "entities"."""
        parts = {"categories": self.changes_categories, "entities": self.changed_mentions}
        return [name for name, has_changed in parts.items() if has_changed]

    @property
    def severity(self) -> float:
        """How far the prediction moved, from 0 to 1, times how sure the paraphrase is."""
        mentions = self.original.mentions().total() + self.paraphrase.mentions().total()
        of_entities = self.changed_mentions.total() / max(mentions, 1)
        return round(self.score * max(self.shift * self.changes_categories, of_entities), 3)


@dataclass
class Rate:
    """A count of cases, and of those among them in which a prediction changed."""

    changed: int = 0
    total: int = 0

    def add(self, has_changed: bool) -> None:
        """Count one case."""
        self.changed += has_changed
        self.total += 1

    @property
    def rate(self) -> float | None:
        """The share of cases that changed, or None if there are no cases."""
        return self.changed / self.total if self.total else None

    def to_dict(self) -> dict[str, Any]:
        """Return the counts and the rate as plain data."""
        return asdict(self) | {"rate": self.rate}

    def __str__(self) -> str:
        return f"{self.changed:,} of {self.total:,} ({self.rate or 0:.1%})"


def _rates() -> Any:
    return field(default_factory=lambda: defaultdict(Rate))


@dataclass
class ProbeReport:
    """How often paraphrases change a pipeline's predictions. Printed, it is a table.

    `by_category` counts changed categories under those of the original. `by_entity` counts, for
    each label that either text has, the paraphrases in which its entities differ. `untested`
    counts the texts with no paraphrase, by their status. `worst` has one trial a text at most.
    """

    most_examples: int = WORST
    paraphrases: Rate = field(default_factory=Rate)
    texts: Rate = field(default_factory=Rate)
    by_kind: dict[str, Rate] = _rates()
    by_category: dict[str, Rate] = _rates()
    by_entity: dict[str, Rate] = _rates()
    untested: Counter[str] = field(default_factory=Counter)
    worst: list[Trial] = field(default_factory=list)
    failures: list["Doc"] = field(default_factory=list, repr=False)

    @property
    def rate(self) -> float | None:
        """The share of paraphrases that change a prediction. It is None if nothing was tested."""
        return self.paraphrases.rate if self.by_entity or self._has_categories else None

    @property
    def _has_categories(self) -> bool:
        return any(name != _NO_CATEGORY or rate.changed for name, rate in self.by_category.items())

    def add(self, trials: Sequence[Trial], status: str) -> None:
        """Count the trials of one text. `status` says why there are none."""
        if not trials:
            self.untested[status] += 1
            return
        for trial in trials:
            self.paraphrases.add(bool(trial.changed))
            self.by_kind[trial.kind].add(bool(trial.changed))
            for name in trial.original.categories or [_NO_CATEGORY]:
                self.by_category[name].add(trial.changes_categories)
            changed = {label for _, label in trial.changed_mentions}
            for label in changed | {label for *_, label in trial.original.entities}:
                self.by_entity[label].add(label in changed)
        failed = [trial for trial in trials if trial.changed]
        self.texts.add(bool(failed))
        if failed:
            insort(self.worst, max(failed, key=lambda x: x.severity), key=lambda x: -x.severity)
            del self.worst[self.most_examples :]

    def tables(self) -> dict[str, list[tuple[str, Rate]]]:
        """Return the rows of the tables by "kind", "category" and "entity", worst first."""
        categories = self.by_category if self._has_categories else {}
        return {
            title: sorted(rates.items(), key=lambda x: (-(x[1].rate or 0), -x[1].total, x[0]))
            for title, rates in [
                ("kind", self.by_kind),
                ("category", categories),
                ("entity", self.by_entity),
            ]
        }

    def to_dict(self) -> dict[str, Any]:
        """Return the figures and the worst examples as plain data."""
        return {
            "rate": self.rate,
            "paraphrases": self.paraphrases.to_dict(),
            "texts": self.texts.to_dict(),
            "untested": dict(self.untested),
            **{
                f"by_{title}": {name: rate.to_dict() for name, rate in rows}
                for title, rows in self.tables().items()
            },
            "worst": [
                asdict(trial) | {"changed": trial.changed, "severity": trial.severity}
                for trial in self.worst
            ],
        }

    def remarks(self) -> Iterator[str]:
        """Yield what a reader must know about the texts that the rates leave out."""
        if self.untested:
            reasons = ", ".join(f"{code}: {n:,}" for code, n in self.untested.most_common())
            yield f"Not tested, for lack of a paraphrase: {self.untested.total():,} ({reasons})"
        if self.paraphrases.total and self.rate is None:
            yield "The pipeline gave no text a category or an entity, so nothing was tested."

    def _lines(self) -> Iterator[str]:
        yield f"Paraphrases that change a prediction: {self.paraphrases}"
        yield f"Texts with such a paraphrase: {self.texts}"
        yield from self.remarks()
        for title, rows in self.tables().items():
            if rows:
                width = max(len(title), *(len(name) for name, _ in rows))
                yield f"\n{title:{width}}  changed        of    rate"
                for name, rate in rows:
                    yield f"{name:{width}}  {rate.changed:7,}  {rate.total:8,}  {rate.rate:6.1%}"
        if self.worst:
            yield "\nThe worst examples"
        for trial in self.worst:
            yield ""
            for lead, side in [(trial.row, trial.original), (trial.kind, trial.paraphrase)]:
                yield f"{lead:>7}  {' '.join(side.text.split())}\n{'':9}-> {side}"

    def __str__(self) -> str:
        return "\n".join(self._lines())
