"""The detector's presets on each test set, by the set's own standard, beside MiniLM's cosine."""

import random
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import spacy
import typer
from sklearn.metrics import roc_auc_score
from spacy.util import minibatch

from spacy_paraphrase.detection.labelled import STANDARDS, Standard, measure
from spacy_paraphrase.detection.reader import Source
from spacy_paraphrase.detection.recipes import PRESETS
from spacy_paraphrase.runtime.embedder import TextEmbedder
from spacy_paraphrase.training.corpora.files import read_rows

from .data import Row, detection_sets

HARD_CASES = Path(__file__).with_name("hard_cases.jsonl")
FRESH = Path(__file__).with_name("fresh_pairs.jsonl")
CURMUDGEON = [
    "He described her as a curmudgeon",
    "His description of her: curmudgeon",
    "She was a curmudgeon, according to his description",
]

Data = Annotated[Path, typer.Argument(help="The data folder, with the sets in detect/.")]
Size = Annotated[int, typer.Option(help="The most rows to take from a set. 0 takes all.")]


class PairSet(NamedTuple):
    name: str
    standard: Standard
    rows: list[Row]

    @property
    def labels(self) -> Any:
        return np.array([row.get(self.standard, row.get("label")) for row in self.rows])

    @property
    def sources(self) -> list[list[Source]]:
        return [[Source.of(text) for text in row["texts"]] for row in self.rows]


def pair_sets(data: Path, size: int = 0, names: Sequence[str] = ()) -> list[PairSet]:
    """Return the sets that are named, or all of them."""
    tests, fresh = detection_sets(data)[0], list(read_rows(FRESH))
    tweets = read_rows(data / "detect/multipit-expert.jsonl.gz")
    sets = [
        *(PairSet("fresh", standard, fresh) for standard in STANDARDS),
        PairSet("hard", "strict", list(read_rows(HARD_CASES))),
        PairSet("PAWS", "strict", tests["PAWS"]),
        PairSet("MRPC", "loose", tests["MRPC"]),
        PairSet("QQP", "loose", tests["QQP"]),
        PairSet("sts16", "loose", list(read_rows(data / "detect/sts16.jsonl.gz"))),
        PairSet("multipit", "loose", [row for row in tweets if row["split"] == "test"]),
    ]
    if unknown := set(names) - {own.name for own in sets}:
        raise typer.BadParameter(
            f"There is no set {unknown}. Give any of {[s.name for s in sets]}."
        )
    return [
        own._replace(rows=random.Random(0).sample(own.rows, size))
        if 0 < size < len(own.rows)
        else own
        for own in sets
        if not names or own.name in names
    ]


def load_detector(method: str, weights: str, threads: int, **settings: Any) -> Any:
    """`weights` is a folder of weight files, or empty for the shipped ones."""
    file = str(Path(weights) / f"detector-{method}.safetensors") if weights else "default"
    config = {"method": method, "pretrained": file, "threads": threads, **settings}
    return spacy.load("en_core_web_sm").add_pipe("amr_paraphrase_detector", config=config)


def report(pairs: PairSet, system: str, figures: Iterable[str]) -> None:
    print(
        f"{pairs.name} ({len(pairs.rows)}, {pairs.standard})",
        system,
        *figures,
        sep=" | ",
        flush=True,
    )


def measured(pairs: PairSet, found: Sequence[float | None]) -> list[str]:
    """Return the figures at a threshold of 0.5. A flagged pair counts as answered no."""
    scores = np.array([score or 0.0 for score in found])
    figures = measure(scores.tolist(), pairs.labels, 0.5)
    right, kinds = (
        (scores >= 0.5) == pairs.labels,
        np.array([r.get("kind", "") for r in pairs.rows]),
    )
    return [
        *(f"{key} {figures[key]:.4f}" for key in ("accuracy", "f1", "auc", "ece")),
        *(f"{kind} {right[kinds == kind].mean():.2f}" for kind in np.unique(kinds) if kind),
        f"flagged {found.count(None)}",
    ]


def report_cosine(sets: Sequence[PairSet], threads: int) -> None:
    """Its accuracy is at the best threshold for each test set, which favours it."""
    embedder = TextEmbedder()
    for pairs in sets:
        sides = zip(*pairs.sources, strict=True)
        first, second = (embedder([source.text for source in side], threads) for side in sides)
        cosines, labels = (first * second).sum(1), pairs.labels
        accuracy = max(((cosines >= cut) == labels).mean() for cut in cosines)
        report(
            pairs,
            "cosine",
            [f"accuracy {accuracy:.4f}", f"auc {roc_auc_score(labels, cosines):.4f}"],
        )


def report_preset(sets: Sequence[PairSet], method: str, weights: str, threads: int) -> None:
    detector = load_detector(method, weights, threads)
    verdicts = detector.compare_pairs(combinations(CURMUDGEON, 2))
    print(f"curmudgeon | {method} |", *(f"{verdict.score:.3f}" for verdict in verdicts))
    for pairs in sets:
        scores: list[float | None] = []
        parsed = 0
        for batch in minibatch(pairs.sources, 1000):
            judge = detector.judge(pairs.standard)
            scores += judge.scores(batch)
            parsed += sum(set(judge.restated(*pair)) <= judge.reader.known.keys() for pair in batch)
        report(pairs, method, [*measured(pairs, scores), f"parsed {parsed / len(scores):.2f}"])


def main(
    data: Data,
    only: Annotated[str, typer.Option(help='One preset, or "cosine".')] = "",
    weights: Annotated[str, typer.Option(help="A folder of weight files to score.")] = "",
    sets: Annotated[str, typer.Option(help="The sets' names, with commas between them.")] = "",
    size: Size = 0,
    threads: int = 0,
) -> None:
    chosen = pair_sets(data, size, sets.split(",") if sets else ())
    for system in [only] if only else [*PRESETS, "cosine"]:
        if system == "cosine":
            report_cosine(chosen, threads)
        else:
            report_preset(chosen, system, weights, threads)


if __name__ == "__main__":
    typer.run(main)
