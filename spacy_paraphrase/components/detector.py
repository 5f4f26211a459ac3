"""The `amr_paraphrase_detector` component, which decides whether two texts mean the same."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from thinc.api import Model

from ..detection.duplicates import DUPLICATE_SIMILARITY, DUPLICATE_THRESHOLD, hashable_labels
from ..detection.labelled import Standard, best_threshold, check_standard, labelled_pairs
from ..detection.limits import describe
from ..detection.matching import CANDIDATES, MIN_SIMILARITY
from ..detection.recipes import FORMAT_1_PRESETS, make_recipe
from ..errors import ParaphraseWarning, SettingError, TextError
from ..results import Match, Verdict
from ..runtime.weights import SHIPPED
from ..text.limits import check_range
from . import owners
from . import owners as pairs
from .architectures import network_of
from .fitting import FittedPipe, check_share, fit_cascades
from .reading import Source, TextLike
from .searching import Search, SearchModels, listed

_BATCH = 256
_RECIPE = (
    "features graphs lsa_terms lsa_weighting lsa_rank kernel degree c annotate cascade".split()
)


@Language.factory(
    "amr_paraphrase_detector",
    assigns=["doc._.paraphrase_verdict"],
    default_config={
        "model": {"@architectures": "spacy_paraphrase.PairEncoder.v1"},
        "pretrained": SHIPPED,
        "method": "hybrid",
        **dict.fromkeys(_RECIPE),
        "standard": "strict",
        "threshold": 0.5,
        "threads": 0,
        "scorer": {"@scorers": "spacy_paraphrase.DetectionScorer.v1"},
    },
    default_score_weights={"detection_accuracy": 1.0, "detection_f1": 0.0, "detection_auc": 0.0},
)
def make_detector(
    nlp: Language,
    name: str,
    model: Model,
    pretrained: str | None,
    method: str,
    features: list[str] | None,
    graphs: str | None,
    lsa_terms: str | None,
    lsa_weighting: str | None,
    lsa_rank: int | None,
    kernel: str | None,
    degree: int | None,
    c: float | None,
    annotate: bool | None,
    cascade: bool | None,
    standard: str,
    threshold: float,
    threads: int,
    scorer: Callable | None,
) -> "ParaphraseDetector":
    given = features, graphs, lsa_terms, lsa_weighting, lsa_rank, kernel, degree, c, annotate
    changes: dict[str, Any] = dict(zip(_RECIPE, (*given, cascade), strict=True))
    detector = ParaphraseDetector(nlp.vocab, model, name, pretrained, scorer)
    detector.nlp = nlp
    detector.recipe = make_recipe(method, **changes)
    detector.format_1_recipe = make_recipe(method, FORMAT_1_PRESETS, **changes)
    detector.standard = check_standard(standard)
    detector.default_threshold = check_share("threshold", threshold)
    detector.threads = check_range("threads", threads, 0, 256)
    detector.token = owners.enrol(detector)
    network_of(model).name = f"detector-{method}"
    return detector


def _checked(rows: Iterable[Any]) -> Iterable[Sequence[TextLike]]:
    for i, row in enumerate(rows):
        if not isinstance(row, list | tuple) or len(row) != 2:
            raise SettingError(f"Row {i} ({row!r:.60}) is no pair. Give (text, text).")
        yield row


class ParaphraseDetector(FittedPipe):
    token = ""

    def register_extensions(self) -> None:
        owners.register(force=True)

    def compare(
        self,
        first: TextLike,
        second: TextLike,
        *,
        standard: Standard | None = None,
        threshold: float | None = None,
    ) -> Verdict:
        """Return the verdict on two texts, or raise a TextError if one is empty, invalid or too
        long. A pair that the models cannot read gets the status "unreadable", and no score.
        """
        judge = self.judge(standard, threshold)
        sources = {"first": Source.of(first), "second": Source.of(second)}
        for check in (judge.reader.fault, judge.reader.status):
            for name, source in sources.items():
                if code := check(source):
                    raise TextError(describe(code, f"The {name} text"), code)
        return judge.verdicts([(first, second)])[0]

    def compare_pairs(
        self,
        pairs: Iterable[Sequence[TextLike]],
        *,
        standard: Standard | None = None,
        threshold: float | None = None,
    ) -> list[Verdict]:
        """Return a verdict for each pair, in order. Its `status` says if it was not compared."""
        batches = minibatch(_checked(pairs), _BATCH)
        return [v for batch in batches for v in self.judge(standard, threshold).verdicts(batch)]

    def compare_transductive(
        self,
        labelled: Iterable[Any],
        pairs: Iterable[Sequence[TextLike]],
        *,
        standard: Standard | None = None,
        threshold: float | None = None,
    ) -> list[Verdict]:
        """Return the verdicts of an SVM fitted to `labelled`, whose LSA has seen the `pairs` too.

        The fit serves these pairs alone, so the detector stays as it was.
        """
        rows, judge = list(_checked(pairs)), self._unfitted(self.recipe, standard, threshold)
        restated = (judge.restated(*map(Source.of, row)) for row in rows)
        unlabelled = judge.compare([pair for pair in restated if not isinstance(pair, str)])
        known = labelled_pairs(labelled, judge.standard)
        judge.cascades = fit_cascades(judge, known, [judge.standard], unlabelled)
        return judge.verdicts(rows)

    def calibrate(
        self,
        pairs: Iterable[Any],
        *,
        precision: float | None = None,
        standard: Standard | None = None,
    ) -> float:
        """Set a standard's threshold from (text, text, label) rows: for the best F1, or else for
        the best recall at the wanted `precision`. Returns the threshold.
        """
        precision = None if precision is None else check_share("precision", precision)
        judge = self.judge(standard)
        rows = labelled_pairs(pairs, judge.standard)
        scores: Any = judge.score_restated(judge.restated_rows(rows))
        labels: Any = [row.label(judge.standard) for row in rows]
        self._set_threshold(judge.standard, best_threshold(scores, labels, precision))
        return self.threshold_for(judge.standard)

    def find_duplicates(
        self,
        texts: Iterable[TextLike],
        *,
        labels: Iterable[Any] | None = None,
        standard: Standard | None = None,
        threshold: float | None = None,
        candidates: int = CANDIDATES,
        min_similarity: float = DUPLICATE_SIMILARITY,
    ) -> list[list[int]]:
        """Return groups of two or more indices. Each later text of a group matches its first.

        A match takes a cosine of `min_similarity` and a score of `threshold`, which is 0.9 or the
        detector's own if that is higher. Texts with different `labels` are never grouped, and a
        warning names those that match.
        """
        search = self.duplicate_search(standard, threshold, candidates, min_similarity)
        collection = search.collect("texts", texts)
        found = search.duplicates(collection, hashable_labels(labels, collection.size))
        collection.warn()
        if pairs := sorted((kept.index, row) for row, kept in found.conflicts.items()):
            warnings.warn(
                f"The texts of each of the pairs {listed(pairs)} mean the same, but have "
                "different labels, so they are not grouped. Correct a label, or reword a text.",
                ParaphraseWarning,
                stacklevel=2,
            )
        return found.groups()

    def match(
        self,
        queries: Iterable[TextLike],
        texts: Iterable[TextLike],
        *,
        top_k: int | None = None,
        standard: Standard | None = None,
        threshold: float | None = None,
        candidates: int = CANDIDATES,
        min_similarity: float = MIN_SIMILARITY,
    ) -> list[list[Match]]:
        """Return a list for each query, best first by the score and the cosine together.

        With `top_k`, it has that many of the nearest texts, whether or not they mean the same, or
        only those of them that reach a `threshold` if one is given. Without `top_k`, it has all
        the texts that reach the threshold, which by default is the detector's own.
        """
        search = self.match_search(standard, threshold, candidates, min_similarity, top_k)
        lists = search.collect("queries", queries), search.collect("texts", texts)
        found = search.matches(*lists, top_k)
        for collection in lists:
            collection.warn()
        return found

    def match_search(
        self,
        standard: Standard | None = None,
        threshold: float | None = None,
        candidates: int = CANDIDATES,
        min_similarity: float | None = None,
        top_k: int | None = None,
    ) -> Search:
        """Return the search behind `match`, the method and the command."""
        if threshold is None and top_k is not None:
            threshold = 0
        models = SearchModels(partial(self.judge, standard, threshold))
        floor = MIN_SIMILARITY if min_similarity is None else min_similarity
        return Search(models, candidates, floor, models.judge.threshold)

    def duplicate_search(
        self,
        standard: Standard | None = None,
        threshold: float | None = None,
        candidates: int = CANDIDATES,
        min_similarity: float | None = None,
    ) -> Search:
        """Return the search behind `find_duplicates` and the `dedupe` command."""
        if threshold is None:
            threshold = max(DUPLICATE_THRESHOLD, self.threshold_for(standard))
        floor = DUPLICATE_SIMILARITY if min_similarity is None else min_similarity
        return self.match_search(standard, threshold, candidates, floor)

    def make_pair(self, first: TextLike, second: TextLike, label: int | None = None) -> Doc:
        """A pair Doc, for `nlp.pipe` or, with a label, for training."""
        return pairs.make_pair(self.nlp, first, second, label)

    def serves(self, doc: Doc) -> bool:
        return doc.vocab is self.nlp.vocab and any(pipe is self for _, pipe in self.nlp.pipeline)

    def predict(self, docs: Iterable[Doc]) -> list[Verdict]:
        return self.compare_pairs(pairs.sides_of(doc) for doc in docs if pairs.is_pair(doc))

    def set_annotations(self, docs: Iterable[Doc], scores: list[Verdict]) -> None:
        self.token, digest, verdicts = owners.enrol(self, self.token), self.digest, iter(scores)
        for doc in docs:
            owners.claim(doc, self.token, digest)
            pairs.store_verdict(doc, next(verdicts) if pairs.is_pair(doc) else None)
