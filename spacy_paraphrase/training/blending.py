"""Moving a pair encoder that was trained further part of the way back to its starting weights.

Further training costs some of what the encoder knew, even where the old pairs are rehearsed. An
average of the two sets of weights gets most of that back, and keeps most of what is new.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from spacy.language import Language

from ..components.detector import ParaphraseDetector
from ..detection.encoder import PairNetwork
from ..detection.labelled import STANDARDS, LabelledPair, labelled_under
from ..detection.pair_docs import read_labelled
from ..errors import DataError, WeightsError
from ..runtime.weights import Weights, load_weights
from .corpora.prepared import create_reader

SHARES = (1.0, 0.8, 0.6)  # These are tried as the trained weights' share of the average.


def blended(trained: Weights, start: Weights, share: float) -> Weights:
    """Return the average of two sets of weights, in which the trained ones have this `share`."""
    tensors = {
        name: share * tensor.astype("f") + (1 - share) * start.tensors[name].astype("f")
        for name, tensor in trained.tensors.items()
    }
    return Weights(trained.kind, tensors, trained.settings)


def _starting_weights(detector: ParaphraseDetector) -> Weights:
    """Return the weights that the detector's training started from, with as many heads."""
    trained = detector.network
    if detector.pretrained is None or not detector.recipe.has_encoder:
        raise WeightsError(
            f"'{detector.name}' has no encoder that was trained from earlier weights. "
            "Name the model-last that `spacy project run continue-encoder` wrote."
        )
    start = PairNetwork(trained.base, trained.rank, trained.embedder)
    start.load(load_weights(detector.pretrained, trained.kind, trained.name))
    if start.heads < trained.heads:
        start.copy_head(trained.heads)
    return start.weights()


def _auc(detector: ParaphraseDetector, rows: Sequence[LabelledPair]) -> float | None:
    """Return the heads' mean AUC, over the standards under which both classes occur."""
    from sklearn.metrics import roc_auc_score

    texts = [(first.text, second.text) for first, second in detector.judge().restated_rows(rows)]
    log_odds = detector.network.log_odds(texts, detector.threads)
    aucs = []
    for standard, head in zip(STANDARDS, log_odds.T, strict=False):
        labels = [row.label(standard) for row in labelled_under(standard, rows)]
        if len(set(labels)) == 2:
            is_labelled = np.array([row.label(standard) is not None for row in rows])
            aucs.append(roc_auc_score(labels, head[is_labelled]))
    return fmean(aucs) if aucs else None


def blend_encoder(nlp: Language, pairs: Path, log: Callable[[str], None] = print) -> PairNetwork:
    """Give the pipeline's encoder the blend with the best mean AUC over the sources of `pairs`.

    Those must be pairs that it has not been trained on.
    """
    detector = next((x for _, x in nlp.pipeline if isinstance(x, ParaphraseDetector)), None)
    if detector is None:
        raise WeightsError("The pipeline has no detector. Name a pair encoder's model-last.")
    network, start = detector.network, _starting_weights(detector)
    sources: dict[str, list[LabelledPair]] = {}
    for i, example in enumerate(create_reader(pairs)(nlp)):
        row = read_labelled(example.reference, f"'{pairs}', Doc {i}")
        sources.setdefault(example.reference.user_data.get("source", "all"), []).append(row)

    trained, means = network.weights(), {}
    for share in SHARES:
        network.load(blended(trained, start, share))
        by_source = {name: _auc(detector, rows) for name, rows in sorted(sources.items())}
        aucs = {name: auc for name, auc in by_source.items() if auc is not None}
        if not aucs:
            raise DataError(f"No source in '{pairs}' has pairs of both classes. Give more pairs.")
        means[share] = fmean(aucs.values())
        detail = ", ".join(f"{name} {auc:.3f}" for name, auc in aucs.items())
        log(
            f"With {share:.0%} of the trained weights, the mean AUC is {means[share]:.4f}: {detail}"
        )
    best = max(means, key=means.__getitem__)
    log(f"Keeping {best:.0%}")
    network.load(blended(trained, start, best))
    return network
