"""The `amr_paraphrase_detector` component, which decides whether two texts mean the same.

Each method gets a `detection.judge.Judge` from `FittedPipe.judge`, and leaves the work to it, or to
a `detection.search.Search` around it.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from thinc.api import Model

from ..detection import pair_docs
from ..detection.duplicates import hashable_labels
from ..detection.judge import fit_transductively
from ..detection.labelled import Standard, best_threshold, labelled_pairs
from ..detection.reader import TextLike
from ..detection.search import Search, SearchModels, warn_of_conflicts
from ..detection.thresholds import (
    CANDIDATES,
    DEFAULT_THRESHOLD,
    DUPLICATE_SIMILARITY,
    DUPLICATE_THRESHOLD,
    MIN_SIMILARITY,
)
from ..errors import SettingError
from ..results import Match, Verdict
from ..runtime.weights import SHIPPED
from ..text.limits import check_probability
from . import owners
from .fitting import FittedPipe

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
        "threshold": DEFAULT_THRESHOLD,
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
    """Build the detector. A setting of the recipe that is None keeps its value in `method`."""
    changes = features, graphs, lsa_terms, lsa_weighting, lsa_rank, kernel, degree, c, annotate
    return ParaphraseDetector(
        nlp,
        model,
        name,
        pretrained,
        scorer,
        method=method,
        changes=dict(zip(_RECIPE, (*changes, cascade), strict=True)),
        standard=standard,
        threshold=threshold,
        threads=threads,
    )


def _checked(rows: Iterable[Any]) -> Iterable[Sequence[TextLike]]:
    """Yield the rows, and raise a SettingError at one that is no pair."""
    for i, row in enumerate(rows):
        if not isinstance(row, list | tuple) or len(row) != 2:
            raise SettingError(f"Row {i} ({row!r:.60}) is no pair. Give (text, text).")
        yield row


class ParaphraseDetector(FittedPipe):
    """Compares pairs of texts, searches collections, and gives each pair Doc its verdict.

    Wherever a method takes `standard` or `threshold`, None stands for the detector's setting.
    """

    def __init__(self, *args: Any, **settings: Any) -> None:
        super().__init__(*args, **settings)
        self._token = owners.enrol(self)

    def register_extensions(self) -> None:
        """Set the detector's extensions, in place of any others of their names."""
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
        long.

        A pair that the models cannot read gets the status "unreadable", and no score.
        """
        return self.judge(standard, threshold).verdict(first, second)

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
        rows, judge = list(_checked(pairs)), self._unfitted_judge(standard, threshold)
        return fit_transductively(judge, labelled, rows).verdicts(rows)

    def calibrate(
        self,
        pairs: Iterable[Any],
        *,
        precision: float | None = None,
        standard: Standard | None = None,
    ) -> float:
        """Set a standard's threshold from (text, text, label) rows, and return it.

        It is the one with the best F1, or with `precision`, the best recall at that precision.
        """
        precision = None if precision is None else check_probability("precision", precision)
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
        duplicates = search.duplicates(collection, hashable_labels(labels, collection.size))
        collection.warn()
        warn_of_conflicts(duplicates)
        return duplicates.groups()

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
        only those of them that reach a `threshold` if one is given. Without `top_k`, it has those
        of the nearest `candidates` that reach the threshold, by default the detector's own.
        """
        search = self.match_search(standard, threshold, candidates, min_similarity, top_k)
        collections = search.collect("queries", queries), search.collect("texts", texts)
        matches = search.matches(*collections, top_k)
        for collection in collections:
            collection.warn()
        return matches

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
        """Return a pair Doc, for `nlp.pipe` or, with a label, for training."""
        return pair_docs.make_pair(self.nlp, first, second, label)

    def serves(self, doc: Doc) -> bool:
        """Return whether the Doc comes from a pipeline in which this detector is enabled."""
        return doc.vocab is self.nlp.vocab and any(pipe is self for _, pipe in self.nlp.pipeline)

    def predict(self, docs: Iterable[Doc]) -> list[Verdict]:
        """Return the verdicts on those of the Docs that are pairs."""
        return self.compare_pairs(pair_docs.sides_of(doc) for doc in docs if pair_docs.is_pair(doc))

    def set_annotations(self, docs: Iterable[Doc], scores: list[Verdict]) -> None:
        """Mark every Doc as this detector's, and store the verdicts on the pair Docs."""
        self._token = owners.enrol(self, self._token)  # A copy of a detector needs another.
        digest, verdicts = self.digest, iter(scores)
        for doc in docs:
            owners.claim(doc, self._token, digest)
            owners.store_verdict(doc, next(verdicts) if pair_docs.is_pair(doc) else None)
