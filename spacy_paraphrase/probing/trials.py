"""What a pipeline predicts for a text and for its paraphrase, and how the two differ."""

from collections import Counter
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Prediction:
    """`categories` has the chosen ones with their scores. An entity is (start, end, label)."""

    text: str
    categories: dict[str, float]
    entities: list[tuple[int, int, str]]

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Prediction":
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
