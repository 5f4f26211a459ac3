"""The detector's presets on each test set, beside its encoder alone and two untuned baselines."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import spacy
import typer
from spacy.util import minibatch

from spacy_paraphrase.detection.measures import measure
from spacy_paraphrase.detection.recipes import PRESETS
from spacy_paraphrase.models.embedder import MINILM, TextEmbedder
from spacy_paraphrase.models.pair import NLI, PairNetwork
from spacy_paraphrase.pipeline.reading import Source
from spacy_paraphrase.training.files import read_rows

from .data import Row, detection_sets

HARD_CASES = Path(__file__).with_name("hard_cases.jsonl")
CURMUDGEON = [
    "He described her as a curmudgeon",
    "His description of her: curmudgeon",
    "She was a curmudgeon, according to his description",
]
_TUNING_ROWS = 400

Scorer = Callable[[Sequence[Row]], np.ndarray]


def preset_scores(rows: Sequence[Row], method: str, detector: Any) -> dict[str, np.ndarray]:
    """A preset's scores, and those of its encoder alone if it has one. A flagged pair scores 0."""
    classifiers = {method: detector.judge().classifier}
    if detector.recipe.has_encoder:
        classifiers["encoder alone"] = None
    found: dict[str, list] = {name: [] for name in classifiers}
    for batch in minibatch(rows, 1000):
        judge = detector.judge()
        compared = judge.compare([Source.of(text) for text in row["texts"]] for row in batch)
        for name, scores in found.items():
            scores += replace(judge, classifier=classifiers[name]).scores(compared)
    if flagged := found[method].count(None):
        print(f"  {flagged} pairs were flagged, and count as answered no")
    return {name: np.array([x or 0.0 for x in scores]) for name, scores in found.items()}


def untuned_scorers(threads: int) -> dict[str, Scorer]:
    embedder, network = TextEmbedder(), PairNetwork(NLI, 1, MINILM)
    network.start({"rank": 1})  # a new adapter changes nothing

    def tidied(rows: Sequence[Row]) -> list[Any]:
        return [tuple(Source.of(text).text for text in row["texts"]) for row in rows]

    def cosine(rows: Sequence[Row]) -> np.ndarray:
        first, second = (embedder(side, threads) for side in zip(*tidied(rows), strict=True))
        return (first * second).sum(1)

    def entailment(rows: Sequence[Row]) -> np.ndarray:
        return network.log_odds(tidied(rows), threads).min(1)

    return {"MiniLM cosine": cosine, "untuned NLI, both ways": entailment}


def _labels(rows: Sequence[Row]) -> Any:
    return np.array([row["label"] for row in rows])


def report_baselines(
    tests: dict[str, list[Row]], tuning: dict[str, list[Row]], threads: int
) -> None:
    """Unlike the detector, a baseline gets a threshold for each set, from that set's own kind."""
    for system, scorer in untuned_scorers(threads).items():
        for name, rows in tests.items():
            sample = random.Random(0).sample(tuning[name], _TUNING_ROWS)
            scores = scorer(sample)
            cut = scores[((scores >= scores[:, None]) == _labels(sample)).mean(1).argmax()]
            accuracy = ((scorer(rows) >= cut) == _labels(rows)).mean()
            print(f"{name} | {system} | accuracy {accuracy:.3f}", flush=True)


def report_preset(tests: dict[str, list[Row]], method: str, weights: str, threads: int) -> None:
    file = str(Path(weights) / f"detector-{method}.safetensors") if weights else "default"
    config = {"method": method, "pretrained": file, "threads": threads}
    detector: Any = spacy.load("en_core_web_sm").add_pipe("amr_paraphrase_detector", config=config)
    verdicts = detector.compare_pairs(combinations(CURMUDGEON, 2))
    print(f"curmudgeon | {method} |", *(f"{verdict.score:.3f}" for verdict in verdicts))
    for name, rows in tests.items():
        for system, scores in preset_scores(rows, method, detector).items():
            found = measure(scores.tolist(), _labels(rows), 0.5)
            figures = [f"{key} {found[key]:.4f}" for key in ("accuracy", "f1", "auc", "ece")]
            right, kinds = (
                (scores >= 0.5) == _labels(rows),
                np.array([r.get("kind", "") for r in rows]),
            )
            figures += [
                f"{kind} {right[kinds == kind].mean():.2f}" for kind in np.unique(kinds) if kind
            ]
            print(f"{name} ({len(rows)})", system, *figures, sep=" | ", flush=True)


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in detect/.")],
    only: Annotated[str, typer.Option(help='One preset, or "baselines".')] = "",
    weights: Annotated[str, typer.Option(help="A folder of weight files to score.")] = "",
    threads: int = 0,
) -> None:
    tests, tuning = detection_sets(data)
    tests = {"hard cases": list(read_rows(HARD_CASES)), **tests}
    tuning["hard cases"] = [
        {"texts": [row["texts"][0], other], "label": label}
        for path in sorted(HARD_CASES.parents[1].glob("corpus/contrasts/*.jsonl"))
        for row in read_rows(path)
        for label, other in enumerate([row["contrast"][1], row["texts"][1]])
    ]
    for system in [only] if only else [*PRESETS, "baselines"]:
        if system == "baselines":
            report_baselines(tests, tuning, threads)
        else:
            report_preset(tests, system, weights, threads)


if __name__ == "__main__":
    typer.run(main)
