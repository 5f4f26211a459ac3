"""From pairs of texts to verdicts, for one call of the detector's.

A verdict's Smatch and differences, which need the parser and so wait until they are read.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple, cast

import numpy as np

from ..detection.analysis import Analysis, Comparison, Range
from ..detection.classifier import FULL, Cascade, Cascades, Stage
from ..detection.differences import Findings, Trial
from ..detection.encoder import PairNetwork
from ..detection.labelled import STANDARDS, LabelledPair, Standard
from ..detection.limits import UNREADABLE, can_be_judged, describe
from ..detection.recipes import Recipe
from ..detection.restating import restate
from ..errors import DataError
from ..results import Difference, Explanation, Verdict
from ..runtime.embedder import StaticVectors, text_embedder
from ..runtime.loading import imported
from ..text.typography import tidy
from .reading import Reader, Source, TextLike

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


Pair = tuple[Source, Source]


@dataclass
class Judge:
    """Scores pairs by one standard. With no `cascades`, the `encoder` decides alone.

    It remembers the models' outputs, and shares those with a copy that has another `standard`.
    """

    recipe: Recipe
    reader: Reader
    vectors: StaticVectors
    encoder: PairNetwork | None
    cascades: Cascades
    standard: Standard
    threshold: float
    embeddings: dict[str, np.ndarray] = field(default_factory=dict)
    readings: dict[tuple[str, str], np.ndarray] = field(default_factory=dict)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Return the texts' (texts, width) unit vectors."""
        if new := [text for text in dict.fromkeys(texts) if text not in self.embeddings]:
            found = text_embedder(self.vectors.base, True)(new, self.reader.threads)
            self.embeddings.update(zip(new, found, strict=True))
        return np.array([self.embeddings[text] for text in texts])

    def restated(self, first: Source, second: Source) -> Pair | str:
        """Return a pair as it is scored, or the status that says why it cannot be.

        Its quantities are in the same terms as far as the limits allow, and its order is fixed.
        """
        if code := self.reader.status(first) or self.reader.status(second):
            return code
        texts = restate(first.text, second.text)
        sides = [first._replace(text=texts[0]), second._replace(text=texts[1])]
        if any(map(self.reader.status, sides)):
            sides = [first, second]
        sides.sort(key=lambda side: (side.text, side.graph or ""))
        return sides[0], sides[1]

    def restated_rows(self, rows: Iterable[LabelledPair]) -> list[Pair]:
        """Refuse a row that cannot be compared, because to skip it would skew what is learned."""
        pairs = []
        for row in rows:
            pair = self.restated(Source.of(row.first), Source.of(row.second))
            if isinstance(pair, str):
                raise DataError(describe(pair, f"A text of {row.place}"))
            pairs.append(pair)
        return pairs

    def _read(self, pairs: Sequence[Pair], readings: int) -> list[np.ndarray]:
        """Return each pair's (readings, heads) log-odds. A second reading turns the pair round."""
        orders = [[(a.text, b.text), (b.text, a.text)][:readings] for a, b in pairs]
        wanted = dict.fromkeys(order for own in orders for order in own)
        if self.encoder and (new := [order for order in wanted if order not in self.readings]):
            found = self.encoder.log_odds(new, self.reader.threads)
            self.readings.update(zip(new, found, strict=True))
        return [np.array([self.readings[order] for order in own]) for own in orders]

    def compare(
        self,
        pairs: Sequence[Pair],
        stage: Stage = FULL,
        unparsed: dict[Pair, Comparison] | None = None,
    ) -> list[Comparison]:
        """Return restated pairs with all that the stage's classifier is shown.

        `unparsed` keeps the comparisons of tokens alone, for the stages that share them.
        """
        known = {} if stage.parsed or unparsed is None else unparsed
        new = [pair for pair in dict.fromkeys(pairs) if pair not in known]
        sources = [source for pair in new for source in pair]
        sides = cast(
            list[Analysis], self.reader(sources) if stage.parsed else self.reader.tokens(sources)
        )
        for pair, first, second in zip(new, sides[::2], sides[1::2], strict=True):
            known[pair] = Comparison(first, second, self.vectors)
        if "cosine" in self.recipe.features:
            vectors = self.embed([source.text for source in sources])
            for pair, one, other in zip(new, vectors[::2], vectors[1::2], strict=True):
                known[pair].cosine = float(one @ other)
        if self.encoder:
            for pair, log_odds in zip(pairs, self._read(pairs, stage.readings), strict=True):
                known[pair].log_odds = log_odds
        return [known[pair] for pair in pairs]

    def _cascaded(
        self, pairs: list[Pair], cascade: Cascade, unparsed: dict[Pair, Comparison]
    ) -> dict[Pair, float]:
        scores: dict[Pair, float] = {}
        for stage, classifier in cascade:
            if pairs:
                found = classifier.probabilities(self.compare(pairs, stage, unparsed))
                scores.update(zip(pairs, found.tolist(), strict=True))
                pairs = [pair for pair in pairs if stage.doubt[0] <= scores[pair] <= stage.doubt[1]]
        return scores

    def _by_cascades(self, pairs: list[Pair]) -> dict[Pair, float]:
        """Return each pair's highest score under the judge's standard and any stricter one."""
        own, unparsed = self.cascades[self.standard], dict[Pair, Comparison]()
        scores = self._cascaded(pairs, own, unparsed)
        for standard in STANDARDS[: STANDARDS.index(self.standard)]:
            if (cascade := self.cascades.get(standard, own)) is not own:  # Format 1 has only one.
                stricter = self._cascaded(pairs, cascade, unparsed)
                scores = {pair: max(score, stricter[pair]) for pair, score in scores.items()}
        return scores

    def _by_encoder(self, pairs: list[Pair]) -> dict[Pair, float]:
        """Return the same from the encoder's heads alone."""
        expit, heads = imported("scipy.special").expit, STANDARDS.index(self.standard) + 1
        highest = (log_odds.mean(0)[:heads].max() for log_odds in self._read(pairs, FULL.readings))
        return {pair: float(expit(x)) for pair, x in zip(pairs, highest, strict=True)}

    def score_restated(self, pairs: Sequence[Pair | str]) -> list[float | None]:
        """Return the scores of what `restated` gave. Identical texts score 1."""
        distinct = [pair for pair in dict.fromkeys(pairs) if not isinstance(pair, str)]
        different = [(a, b) for a, b in distinct if a.text != b.text]
        scores = self._by_cascades(different) if self.cascades else self._by_encoder(different)
        return [None if isinstance(pair, str) else scores.get(pair, 1.0) for pair in pairs]

    def scores(self, pairs: Iterable[Sequence[Source]]) -> list[float | None]:
        """Return each pair's score, or None if it cannot be compared. A repeat is scored once."""
        return self.score_restated([self.restated(*pair) for pair in pairs])

    def _admitted(self, first: Source, second: Source) -> Pair | str:
        """Return the restated pair, or the status of one that the models are not shown."""
        if code := self.reader.fault(first) or self.reader.fault(second):
            return code
        return (
            self.restated(first, second) if can_be_judged(first.text, second.text) else UNREADABLE
        )

    def _explainer(self) -> Explainer:
        """Return an explainer whose trials the encoder decides alone, by the strict standard."""
        alone = replace(self, cascades={}, standard="strict", embeddings={}, readings={})
        alone.reader = self.reader.blank()
        return Explainer(self.reader, self.vectors, alone.scores if self.encoder else None)

    def verdicts(self, pairs: Sequence[Sequence[TextLike]]) -> list[Verdict]:
        """Return the verdicts. They are explained on demand."""
        sources = [(Source.of(first), Source.of(second)) for first, second in pairs]
        admitted = [self._admitted(*pair) for pair in sources]
        verdicts, later = [], self._explainer()
        for texts, own, pair, score in zip(
            pairs, sources, admitted, self.score_restated(admitted), strict=True
        ):
            if score is None:
                verdicts.append(Verdict(None, None, None, str(pair)))
                continue
            judged = Judged((str(texts[0]), str(texts[1])), own, score >= self.threshold)
            explanation = partial(later, len(later.pairs))
            verdicts.append(Verdict.explained_later(score, judged.is_paraphrase, explanation))
            later.pairs.append(judged)
        return verdicts
