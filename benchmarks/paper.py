"""The table of Issa et al. (2018) on MRPC, with the rank and C chosen on a development split."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import spacy
import typer
from sklearn.metrics import f1_score
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from spacy_paraphrase.cli.quoting import unquoted
from spacy_paraphrase.components.reading import ReaderPipeline
from spacy_paraphrase.detection.analysis import Comparison
from spacy_paraphrase.detection.classifier import estimator, feature_table, kernel
from spacy_paraphrase.detection.lsa import Lsa
from spacy_paraphrase.detection.reader import Reader, Source
from spacy_paraphrase.detection.recipes import Recipe
from spacy_paraphrase.training.corpora.files import read_entries, read_rows

from .data import Row
from .parsing import readable

KERNELS, RANKS, COSTS = ("linear", "poly", "rbf"), (25, 100, 300), (0.1, 1.0, 10.0)
_LSA = ("lsa_sum", "lsa_difference")
_AMR = ("ours", "silver")
# Each variant, the graphs to run it on, and the paper's accuracies: inductive, then transductive.
VARIANTS: list[tuple[str, Recipe, Sequence[str], Sequence[str]]] = [
    ("word overlap", Recipe(("word_overlap",)), ["ours"], [""]),
    ("concept overlap", Recipe(("concept_overlap",)), _AMR, [""]),
    ("Smatch", Recipe(("smatch",)), _AMR, ["61.6 to 68.1"]),
    ("Smatch and concept overlap", Recipe(("smatch", "concept_overlap")), _AMR, [""]),
    ("word LSA, counts", Recipe(_LSA, "amr", "words", "count"), ["ours"], ["", ""]),
    ("word LSA, TF-IDF", Recipe(_LSA, "amr", "words", "tfidf"), ["ours"], ["70.5 to 71.9", ""]),
    ("concept LSA, counts", Recipe(_LSA, lsa_weighting="count"), _AMR, ["", ""]),
    ("concept LSA, TF-IDF", Recipe(_LSA, lsa_weighting="tfidf"), _AMR, ["", ""]),
    ("concept LSA, PageRank", Recipe(_LSA), _AMR, ["59.3 to 68.7", "67.0 to 86.6"]),
    ("control: lemma LSA, PageRank", Recipe(_LSA, "dependency"), ["dependency"], ["", ""]),
]


def _answers(recipe: Recipe, table: np.ndarray, labels: np.ndarray, costs: Sequence[float]) -> Any:
    """For each C, the answers for the rows beyond `labels`. A kernel is computed once for all."""
    size = len(labels)
    rows = StandardScaler().fit(table[:size]).transform(table)
    if recipe.kernel == "linear":
        svms = [estimator(replace(recipe, c=c), rows.shape[1]) for c in costs]
    else:
        rows, svms = (
            kernel(recipe, rows, rows[:size]),
            [SVC(C=c, kernel="precomputed") for c in costs],
        )
    return [svm.fit(rows[:size], labels).predict(rows[size:]) for svm in svms]


def _tables(recipe: Recipe, pairs: Sequence[Comparison], seen: int) -> dict[int, np.ndarray]:
    """The features at each rank, when the SVD has seen the first `seen` pairs."""
    if not recipe.has_lsa:
        return {0: feature_table(recipe, None, pairs)}
    table = Lsa.fit(replace(recipe, lsa_rank=max(RANKS)), pairs[:seen]).features(pairs)
    return {rank: np.hstack([half[:, :rank] for half in np.hsplit(table, 2)]) for rank in RANKS}


def results(
    recipe: Recipe,
    pairs: Sequence[Comparison],
    labels: Any,
    ends: Sequence[int],
    transductive: bool,
) -> Iterator[str]:
    """One cell a kernel. `ends` are those of the training, development and test rows."""
    train, dev, test = ends
    tuning = _tables(recipe, pairs[:dev], dev if transductive else train)
    final = _tables(recipe, pairs, test if transductive else dev)
    for name in KERNELS:
        variant = replace(recipe, kernel=name)
        accuracies = {
            (rank, c): (said == labels[train:dev]).mean()
            for rank, table in tuning.items()
            for c, said in zip(COSTS, _answers(variant, table, labels[:train], COSTS), strict=True)
        }
        rank, c = max(accuracies, key=accuracies.__getitem__)
        (said,) = _answers(variant, final[rank], labels[:dev], [c])
        chosen = f"rank {rank}, C {c:g}" if rank else f"C {c:g}"
        accuracy, f1 = (said == labels[dev:]).mean(), f1_score(labels[dev:], said)
        yield f"{100 * accuracy:.1f} / {100 * f1:.1f} ({chosen})"


def _compared(data: Path, rows: list[Row], threads: int) -> dict[str, list[Comparison]]:
    """Our parser stands in for a silver graph that is malformed."""
    entries = [e for path in data.glob("amr/bamboo-mrpc.*.amr.gz") for e in read_entries(path)]
    silver = {entry.fields["id"]: entry.graph for entry in readable(entries)}
    plain = [Source.of(text) for row in rows for text in row["texts"]]
    given = [silver.get(f"{row['amr_id']}.{side}") for row in rows for side in (1, 2)]
    print(f"{sum(graph is None for graph in given)} of {len(given)} silver graphs are missing")
    nlp = spacy.load("en_core_web_sm")
    reader = Reader(ReaderPipeline(nlp, threads), "amr")
    sides: dict[str, Any] = {
        "ours": reader(plain),
        "silver": reader(Source(s.text, graph) for s, graph in zip(plain, given, strict=True)),
        "dependency": Reader(ReaderPipeline(nlp, threads), "dependency")(plain),
    }
    return {name: list(map(Comparison, found[::2], found[1::2])) for name, found in sides.items()}


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with detect/ and amr/.")],
    threads: int = 0,
) -> None:
    rows = [
        r for part in ("train", "test") for r in read_rows(data / f"detect/mrpc.{part}.jsonl.gz")
    ]
    parts = [[r for r in rows if f".{part}." in r["amr_id"]] for part in ("train", "dev", "test")]
    rows, ends = [row for part in parts for row in part], np.cumsum([*map(len, parts)]).tolist()
    labels, compared = np.array([row["label"] for row in rows]), _compared(data, rows, threads)
    print(f"Accuracy / F1 on MRPC test. Always yes: {100 * labels[ends[1] :].mean():.1f}\n")
    print("| variant | graphs |", " | ".join(KERNELS), "| published accuracy |")
    print("|---" * 6 + "|")
    for name, recipe, graphs, published in VARIANTS:
        for transductive, figure in enumerate(published):
            mode = (", inductive", ", transductive")[transductive] if recipe.has_lsa else ""
            for source in graphs:
                cells = results(recipe, compared[source], labels, ends, bool(transductive))
                shown = "none" if name.startswith("word") else source
                print("|", " | ".join([name + mode, shown, *cells, figure]), "|", flush=True)


def run() -> None:
    """Run as the project's command `paper-table`, or by itself."""
    sys.argv[1:] = unquoted(sys.argv[1:])
    typer.run(main)


if __name__ == "__main__":
    run()
