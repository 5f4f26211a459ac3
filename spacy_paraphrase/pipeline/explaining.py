"""A verdict's Smatch and differences, which need the parser and so wait until they are read."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, cast

from ..detection.analysis import Analysis, Range
from ..detection.comparison import Comparison
from ..detection.differences import Findings, Trial
from ..models.embedder import StaticVectors
from ..results import Difference, Explanation
from ..syntax.typography import tidy
from .reading import Reader, Source

Scorer = Callable[[Iterable[Sequence[Source]]], list[float | None]]


class Judged(NamedTuple):
    """A pair that has a verdict, with its texts as the caller gave them and as they were read."""

    texts: tuple[str, str]
    sources: tuple[Source, Source]
    is_paraphrase: bool


def _moved(place: Range | None, origins: list[int]) -> Range | None:
    return place and (origins[place[0]], origins[place[1] - 1] + 1)


def _untidied(found: list[Difference], texts: Sequence[str]) -> list[Difference]:
    """Return the differences with their offsets in the caller's texts."""
    if not found:
        return []
    first, second = (tidy(text)[1] for text in texts)
    return [
        replace(d, first=_moved(d.first, first), second=_moved(d.second, second)) for d in found
    ]


class Explainer:
    """Explains all its pairs when one is asked for, since the models are fastest in batches.

    `score` gives the probability that each pair of texts means exactly the same. Without it, only
    spelling and a list of synonyms tell a rewording from a difference.
    """

    def __init__(self, reader: Reader, vectors: StaticVectors, score: Scorer | None) -> None:
        self.reader, self.vectors, self.score = reader.blank(), vectors, score
        self.pairs: list[Judged] = []

    def _scores(self, found: Sequence[Findings]) -> dict[Trial, float]:
        if not self.score:
            return {}
        trials = list(dict.fromkeys(trial for own in found for trial in own.trials))
        scores = self.score([Source.of(text) for text in trial] for trial in trials)
        return {trial: x for trial, x in zip(trials, scores, strict=True) if x is not None}

    @cached_property
    def _explanations(self) -> list[Explanation]:
        sources = (source for pair in self.pairs for source in pair.sources)
        sides = cast(list[Analysis], self.reader.blank()(sources))
        analysed = list(zip(sides[::2], sides[1::2], strict=True))
        found = [Findings(*texts, self.vectors) for texts in analysed]
        scores = self._scores(found)
        return [
            (
                Comparison(*texts).smatch,
                _untidied(findings.differences(pair.is_paraphrase, scores), pair.texts),
            )
            for pair, texts, findings in zip(self.pairs, analysed, found, strict=True)
        ]

    def __call__(self, index: int) -> Explanation:
        return self._explanations[index]
