"""From pairs of texts to verdicts, for one call of the detector.

`Judge.verdicts` is the whole way, and the methods after it are its steps: `restated` puts a pair
into the form in which it is scored, `score_restated` takes it through the stages of a cascade, and
`compare` gathers what one stage's classifier is shown.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

import numpy as np

from ..errors import DataError, TextError
from ..results import TextFault, Verdict
from ..runtime.embedder import StaticVectors, text_embedder
from ..runtime.loading import imported
from .analysis import Analysis, Comparison
from .classifier import FULL, Cascade, Cascades, Classifier, Stage, stages_of
from .encoder import PairNetwork
from .explainer import Explainer
from .labelled import STANDARDS, LabelledPair, Standard, check_classes, labelled_pairs
from .limits import UNREADABLE, can_be_judged, describe
from .reader import Reader, Source, TextLike
from .recipes import Recipe
from .restating import restate

TextPair = tuple[Source, Source]
Scores = list[float | None]  # None stands for a pair that cannot be compared.


@dataclass(frozen=True)
class Judge:
    """Scores pairs by one standard. With no `cascades`, the `encoder` decides alone.

    It remembers the models' outputs, and shares those with a copy made by `dataclasses.replace`.
    """

    recipe: Recipe
    reader: Reader
    vectors: StaticVectors
    encoder: PairNetwork | None
    cascades: Cascades
    standard: Standard
    threshold: float
    threads: int
    embeddings: dict[str, np.ndarray] = field(default_factory=dict)
    known_odds: dict[tuple[str, str], np.ndarray] = field(default_factory=dict)

    def verdict(self, first: TextLike, second: TextLike) -> Verdict:
        """Return the verdict on one pair, or raise a TextError that names its faulty text."""
        sources = {"first": self.reader.source(first), "second": self.reader.source(second)}
        for check in (self.reader.quick_fault, self.reader.fault):
            for name, source in sources.items():
                if fault := check(source):
                    raise TextError(describe(fault, f"The {name} text"), fault)
        return self.verdicts([(first, second)])[0]

    def verdicts(self, pairs: Sequence[Sequence[TextLike]]) -> list[Verdict]:
        """Return each pair's verdict. Its Smatch and differences are computed when first read."""
        sources = [tuple(map(self.reader.source, texts)) for texts in pairs]
        admitted = [self._admitted(*sides) for sides in sources]
        scores = self.score_restated(admitted)
        verdicts, explainer = [], self._explainer()
        for texts, sides, pair, score in zip(pairs, sources, admitted, scores, strict=True):
            if score is None:
                verdicts.append(Verdict(None, None, None, cast(TextFault, pair)))
            else:
                is_paraphrase = score >= self.threshold
                explain = explainer.add([str(text) for text in texts], sides, is_paraphrase)
                verdicts.append(Verdict.explained_later(score, is_paraphrase, explain))
        return verdicts

    def scores(self, pairs: Iterable[Sequence[Source]]) -> Scores:
        """Return each pair's score, or None if it cannot be compared. A repeat is scored once."""
        return self.score_restated([self.restated(*pair) for pair in pairs])

    def _admitted(self, first: Source, second: Source) -> TextPair | TextFault:
        """Return the restated pair, or the reason why the models are not shown it."""
        if fault := self.reader.quick_fault(first) or self.reader.quick_fault(second):
            return fault
        if not can_be_judged(first.text, second.text):
            return UNREADABLE
        return self.restated(first, second)

    def restated(self, first: Source, second: Source) -> TextPair | TextFault:
        """Return a pair as it is scored, or the reason why it cannot be.

        Its quantities are in the same terms as far as the limits allow, and its order is fixed.
        """
        if fault := self.reader.fault(first) or self.reader.fault(second):
            return fault
        texts = restate(first.text, second.text)
        sides = [first._replace(text=texts[0]), second._replace(text=texts[1])]
        if any(map(self.reader.fault, sides)):
            sides = [first, second]
        sides.sort(key=lambda side: (side.text, side.graph or ""))
        return sides[0], sides[1]

    def restated_rows(self, rows: Iterable[LabelledPair]) -> list[TextPair]:
        """Return labelled pairs as they are scored.

        A row that cannot be compared raises a DataError, since to skip it would skew a fit.
        """
        pairs = []
        for row in rows:
            pair = self.restated(self.reader.source(row.first), self.reader.source(row.second))
            if isinstance(pair, str):
                raise DataError(describe(pair, f"A text of {row.place}"))
            pairs.append(pair)
        return pairs

    def score_restated(self, pairs: Sequence[TextPair | TextFault]) -> Scores:
        """Return the scores of what `restated` gave. Identical texts score 1."""
        distinct = [pair for pair in dict.fromkeys(pairs) if not isinstance(pair, str)]
        different = [(a, b) for a, b in distinct if a.text != b.text]
        scores = self._by_cascades(different) if self.cascades else self._by_encoder(different)
        return [None if isinstance(pair, str) else scores.get(pair, 1.0) for pair in pairs]

    def _by_cascades(self, pairs: list[TextPair]) -> dict[TextPair, float]:
        """Return each pair's highest score under the judge's standard and any stricter one."""
        cascade, unparsed = self.cascades[self.standard], dict[TextPair, Comparison]()
        scores = self._run_cascade(pairs, cascade, unparsed)
        for standard in STANDARDS[: STANDARDS.index(self.standard)]:
            stricter = self.cascades.get(standard, cascade)
            if stricter is not cascade:  # In format 1, both standards have the same one.
                others = self._run_cascade(pairs, stricter, unparsed)
                scores = {pair: max(score, others[pair]) for pair, score in scores.items()}
        return scores

    def _by_encoder(self, pairs: list[TextPair]) -> dict[TextPair, float]:
        """Return each pair's highest score by the heads of this standard and any stricter one."""
        expit, heads = imported("scipy.special").expit, STANDARDS.index(self.standard) + 1
        highest = (odds.mean(0)[:heads].max() for odds in self._log_odds(pairs, FULL.readings))
        return {pair: float(expit(x)) for pair, x in zip(pairs, highest, strict=True)}

    def _run_cascade(
        self, pairs: list[TextPair], cascade: Cascade, unparsed: dict[TextPair, Comparison]
    ) -> dict[TextPair, float]:
        """Return each pair's score from the first stage that leaves no doubt about it."""
        scores: dict[TextPair, float] = {}
        for stage, classifier in cascade:
            if pairs:
                probabilities = classifier.probabilities(self.compare(pairs, stage, unparsed))
                scores.update(zip(pairs, probabilities.tolist(), strict=True))
                low, high = stage.doubt
                pairs = [pair for pair in pairs if low <= scores[pair] <= high]
        return scores

    def compare(
        self,
        pairs: Sequence[TextPair],
        stage: Stage = FULL,
        unparsed: dict[TextPair, Comparison] | None = None,
    ) -> list[Comparison]:
        """Return all that the stage's classifier is shown of some restated pairs.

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
            for pair, log_odds in zip(pairs, self._log_odds(pairs, stage.readings), strict=True):
                known[pair].log_odds = log_odds
        return [known[pair] for pair in pairs]

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Return the texts' (texts, width) unit vectors."""
        if new := [text for text in dict.fromkeys(texts) if text not in self.embeddings]:
            vectors = text_embedder(self.vectors.base, True)(new, self.threads)
            self.embeddings.update(zip(new, vectors, strict=True))
        return np.array([self.embeddings[text] for text in texts])

    def _log_odds(self, pairs: Sequence[TextPair], readings: int) -> list[np.ndarray]:
        """Return each pair's (readings, heads) log-odds. A second reading turns the pair round."""
        all_orders = [[(a.text, b.text), (b.text, a.text)][:readings] for a, b in pairs]
        wanted = dict.fromkeys(order for orders in all_orders for order in orders)
        if self.encoder and (new := [order for order in wanted if order not in self.known_odds]):
            self.known_odds.update(zip(new, self.encoder.log_odds(new, self.threads), strict=True))
        return [np.array([self.known_odds[order] for order in orders]) for orders in all_orders]

    def _explainer(self) -> Explainer:
        """Return an explainer whose trials the encoder decides alone, by the strict standard.

        A trial scores a text against itself with one change made, to see if that change matters.
        """
        reader = self.reader.blank()
        alone = replace(
            self, reader=reader, cascades={}, standard="strict", embeddings={}, known_odds={}
        )
        return Explainer(reader, self.vectors, alone.scores if self.encoder else None)


def fit_cascades(
    judge: Judge,
    rows: Sequence[LabelledPair],
    standards: Sequence[Standard],
    unlabelled: Sequence[Comparison] = (),
) -> Cascades:
    """Fit the judge's recipe for each standard, to the rows that have a label under it."""
    for standard in standards:
        check_classes(rows, standard, least=2)
    restated = judge.restated_rows(rows)
    unparsed: dict[TextPair, Comparison] = {}
    cascades: Cascades = {standard: [] for standard in standards}
    for stage, recipe in stages_of(judge.recipe):
        compared = judge.compare(restated, stage, unparsed)
        for standard, cascade in cascades.items():
            labels = {i: x for i, row in enumerate(rows) if (x := row.label(standard)) is not None}
            pairs = [compared[i] for i in labels]
            cascade.append((stage, Classifier.fit(recipe, pairs, [*labels.values()], unlabelled)))
    return cascades


def fit_transductively(
    judge: Judge, labelled: Iterable[object], pairs: Sequence[Sequence[TextLike]]
) -> Judge:
    """Return the judge with SVMs fitted to `labelled`, whose LSA has seen the `pairs` too."""
    restated = (judge.restated(*map(judge.reader.source, texts)) for texts in pairs)
    unlabelled = judge.compare([pair for pair in restated if not isinstance(pair, str)])
    rows = labelled_pairs(labelled, judge.standard)
    return replace(judge, cascades=fit_cascades(judge, rows, [judge.standard], unlabelled))
