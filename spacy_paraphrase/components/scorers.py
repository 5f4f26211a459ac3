"""The registered scorers, for development Docs that carry a target paraphrase, graph or label."""

from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any

from spacy.training import Example
from spacy.util import registry

from ..amr.documents import EMPTY
from ..amr.evaluation import evaluate
from ..detection.labelled import Standard, measure
from ..detection.limits import describe
from ..detection.pair_docs import LABEL, read_labelled
from ..errors import DataError
from ..text.orders import kendall_tau, ranks
from .extensions import get_paraphrases, get_reorderings
from .graphs import get_text
from .owners import get_verdict
from .targets import get_target, get_target_graph, has_target, has_target_graph

_MATCHING_TAU = 0.9  # From this Kendall's tau, an order counts as the target's.


def score_orders(examples: Iterable[Example], **settings: Any) -> dict[str, float | None]:
    """Score the proposed orders against the targets that change the word order.

    `order_tau` is the mean of the best Kendall's tau that a proposal reaches. `order_recall` is how
    often a proposal matches the target's order where the source order does not.
    """
    taus, hits = [], []
    for example in examples:
        if has_target(example.reference) and (order := get_target(example.reference).order):
            words = [token.i for token in example.reference if not token.is_punct]
            places = ranks(order)
            wanted = [places[i] for i in words]
            proposals = [ranks(proposal.order) for proposal in get_reorderings(example.predicted)]
            if proposals and wanted != sorted(wanted):
                taus.append(
                    max(kendall_tau(wanted, [proposed[i] for i in words]) for proposed in proposals)
                )
                if kendall_tau(wanted, words) < _MATCHING_TAU:
                    hits.append(taus[-1] >= _MATCHING_TAU)
    return {"order_tau": _mean(taus), "order_recall": _mean(hits)}


def score_paraphrases(examples: Iterable[Example], **settings: Any) -> dict[str, float | None]:
    """Return the best paraphrases' BLEU against the targets, from 0 to 1, and mean compliance.

    A source that has no paraphrase is scored as its own output.
    """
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
    """Return Smatch and its parts, against a prepared target or else the reference's `._.amr`."""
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
    """Return the detector's scores on the pairs that have a label under `standard`.

    `spacy evaluate` prints only names that it knows, so the scores stand under `cats` too.
    """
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
    measures = measure(scores, labels, threshold)
    return {f"detection_{name}": value for name, value in measures.items()} | {
        "cats_score": measures["accuracy"],
        "cats_score_desc": "accuracy",
        "cats_f_per_type": {
            LABEL: {"p": measures["precision"], "r": measures["recall"], "f": measures["f1"]}
        },
        "cats_auc_per_type": {LABEL: measures["auc"]},
    }


def _mean(values: list) -> float | None:
    return fmean(values) if values else None


@registry.scorers("spacy_paraphrase.OrderScorer.v1")
def create_order_scorer() -> Callable:
    """Return the scorer of `reorder_sow`."""
    return score_orders


@registry.scorers("spacy_paraphrase.ParaphraseScorer.v1")
def create_paraphrase_scorer() -> Callable:
    """Return the scorer of `reap_paraphraser`."""
    return score_paraphrases


@registry.scorers("spacy_paraphrase.AmrScorer.v1")
def create_amr_scorer() -> Callable:
    """Return the scorer of `amr_parser`."""
    return score_graphs


@registry.scorers("spacy_paraphrase.DetectionScorer.v1")
def create_detection_scorer() -> Callable:
    """Return the scorer of `amr_paraphrase_detector`."""
    return score_verdicts
