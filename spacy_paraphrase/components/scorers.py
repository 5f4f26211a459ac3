"""Scores on development Docs, each of which knows its target paraphrase, graph or label."""

from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any

from spacy.training import Example
from spacy.util import registry

from ..amr.documents import EMPTY
from ..amr.evaluation import evaluate
from ..detection.labelled import Standard, measure
from ..detection.limits import describe
from ..errors import DataError
from ..text.orders import kendall_tau, ranks
from .extensions import get_paraphrases, get_reorderings
from .graphs import get_text
from .owners import LABEL, get_verdict, read_labelled
from .targets import get_target, get_target_graph, has_target, has_target_graph

_CLOSE = 0.9  # the tau from which an order counts as the target's


def score_orders(examples: Iterable[Example], **settings: Any) -> dict[str, float | None]:
    """Over the targets that change the word order: the best tau that a proposal reaches against
    the target's order, and how often that is close while the source order's is not.
    """
    taus, hits = [], []
    for example in examples:
        if has_target(example.reference) and (order := get_target(example.reference).order):
            words = [token.i for token in example.reference if not token.is_punct]
            places = ranks(order)
            wanted = [places[i] for i in words]
            proposals = [ranks(found.order) for found in get_reorderings(example.predicted)]
            if proposals and wanted != sorted(wanted):
                taus.append(max(kendall_tau(wanted, [at[i] for i in words]) for at in proposals))
                if kendall_tau(wanted, words) < _CLOSE:
                    hits.append(taus[-1] >= _CLOSE)
    return {"order_tau": _mean(taus), "order_recall": _mean(hits)}


def score_paraphrases(examples: Iterable[Example], **settings: Any) -> dict[str, float | None]:
    """BLEU (0 to 1) against the targets, and mean compliance. The source stands in for a miss."""
    from sacrebleu import corpus_bleu

    outputs, targets, compliances = [], [], []
    for example in examples:
        if has_target(example.reference):
            best = get_paraphrases(example.predicted)[:1]
            outputs.append(best[0].text if best else example.predicted.text)
            targets.append(get_target(example.reference).text)
            compliances += [paraphrase.compliance for paraphrase in best]
    bleu = corpus_bleu(outputs, [targets], force=True).score / 100 if outputs else None
    return {"paraphrase_bleu": bleu, "paraphrase_compliance": _mean(compliances)}


def score_graphs(examples: Iterable[Example], **settings: Any) -> dict[str, float | None]:
    """Smatch and its parts against a prepared target, or else the reference's own `._.amr`."""
    pairs = []
    for example in examples:
        reference = example.reference
        wanted = (
            get_target_graph(reference)[0] if has_target_graph(reference) else get_text(reference)
        )
        if wanted:
            pairs.append((get_text(example.predicted) or EMPTY, wanted))
    return {f"amr_{name}": score for name, score in evaluate(pairs).items()}


def score_verdicts(
    examples: Iterable[Example],
    *,
    threshold: float = 0.5,
    standard: Standard = "strict",
    **settings: Any,
) -> dict[str, Any]:
    """`spacy evaluate` prints only names that it knows, so the scores stand under `cats` too."""
    scores, labels = [], []
    for i, example in enumerate(examples):
        row, verdict = read_labelled(example.reference, f"Doc {i}"), get_verdict(example.predicted)
        if verdict is None or verdict.score is None:
            raise DataError(
                describe(verdict.status if verdict else "empty", f"A text of {row.place}")
            )
        if (label := row.label(standard)) is not None:
            scores.append(verdict.score)
            labels.append(label)
    if not scores:
        return dict.fromkeys(["detection_accuracy", "detection_f1", "detection_auc"])
    found = measure(scores, labels, threshold)
    return {f"detection_{name}": value for name, value in found.items()} | {
        "cats_score": found["accuracy"],
        "cats_score_desc": "accuracy",
        "cats_f_per_type": {
            LABEL: {"p": found["precision"], "r": found["recall"], "f": found["f1"]}
        },
        "cats_auc_per_type": {LABEL: found["auc"]},
    }


def _mean(values: list) -> float | None:
    return fmean(values) if values else None


@registry.scorers("spacy_paraphrase.OrderScorer.v1")
def create_order_scorer() -> Callable:
    return score_orders


@registry.scorers("spacy_paraphrase.ParaphraseScorer.v1")
def create_paraphrase_scorer() -> Callable:
    return score_paraphrases


@registry.scorers("spacy_paraphrase.AmrScorer.v1")
def create_amr_scorer() -> Callable:
    return score_graphs


@registry.scorers("spacy_paraphrase.DetectionScorer.v1")
def create_detection_scorer() -> Callable:
    return score_verdicts
