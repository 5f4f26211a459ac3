"""A verdict's Smatch and differences, which need the parser and so wait until they are read."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple, cast

from ..results import Difference, Explanation
from ..runtime.embedder import StaticVectors
from ..text.typography import tidy
from .analysis import Analysis, Comparison, Range
from .differences import Findings, Trial
from .reader import Reader, Source

Scorer = Callable[[Iterable[Sequence[Source]]], list[float | None]]


class _Judged(NamedTuple):
    """A pair that has a verdict, with its texts as the caller gave them and as they were read."""

    texts: Sequence[str]
    sources: Sequence[Source]
    is_paraphrase: bool


def _moved(place: Range | None, origins: list[int]) -> Range | None:
    return place and (origins[place[0]], origins[place[1] - 1] + 1)


def _untidied(differences: list[Difference], texts: Sequence[str]) -> list[Difference]:
    """Return the differences with their offsets in the caller's texts."""
    if not differences:
        return []
    first, second = (tidy(text)[1] for text in texts)
    return [
        replace(d, first=_moved(d.first, first), second=_moved(d.second, second))
        for d in differences
    ]


class Explainer:
    """Explains all its pairs when one is asked for, since the models are fastest in batches.

    `score` gives the probability that each pair of texts means exactly the same. Without it, only
    spelling and a list of synonyms tell a rewording from a difference.
    """

    def __init__(self, reader: Reader, vectors: StaticVectors, score: Scorer | None) -> None:
        self._reader, self._vectors, self._score = reader.blank(), vectors, score
        self._pairs: list[_Judged] = []

    def add(
        self, texts: Sequence[str], sources: Sequence[Source], is_paraphrase: bool
    ) -> Callable[[], Explanation]:
        """Take in a judged pair, and return a function that gives its explanation."""
        self._pairs.append(_Judged(texts, sources, is_paraphrase))
        return partial(self._explanation, len(self._pairs) - 1)

    def _explanation(self, index: int) -> Explanation:
        return self._explanations[index]

    def _trial_scores(self, all_findings: Sequence[Findings]) -> dict[Trial, float]:
        if not self._score:
            return {}
        trials = list(dict.fromkeys(t for findings in all_findings for t in findings.trials))
        scores = self._score([Source.of(text) for text in trial] for trial in trials)
        return {trial: x for trial, x in zip(trials, scores, strict=True) if x is not None}

    @cached_property
    def _explanations(self) -> list[Explanation]:
        sources = (source for pair in self._pairs for source in pair.sources)
        sides = cast(list[Analysis], self._reader.blank()(sources))
        analysed = list(zip(sides[::2], sides[1::2], strict=True))
        all_findings = [Findings(*analyses, self._vectors) for analyses in analysed]
        scores = self._trial_scores(all_findings)
        return [
            (
                Comparison(*analyses).smatch,
                _untidied(findings.differences(pair.is_paraphrase, scores), pair.texts),
            )
            for pair, analyses, findings in zip(self._pairs, analysed, all_findings, strict=True)
        ]
