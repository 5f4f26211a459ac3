"""How the time to find every text's nearest neighbours grows with ten times as many texts."""

import random
import time
from pathlib import Path
from statistics import fmean
from typing import Annotated
from unittest.mock import patch

import numpy as np
import typer
from threadpoolctl import threadpool_limits

from spacy_paraphrase.detection import matching as neighbours
from spacy_paraphrase.detection.matching import Index, Neighbours
from spacy_paraphrase.detection.thresholds import CANDIDATES
from spacy_paraphrase.training.corpora.files import read_rows

from .searching import load_detector, unit_vectors

_FILES = [
    "text/requests",
    "text/common-voice",
    "detect/qqp-sample.all",
    "downstream/banking77.train",
    "downstream/snips.train",
    "pairs/tatoeba.train.groups",
    "pairs/sgd.train.groups",
    "pairs/mqr-questions.groups",
    "pairs/spider.train.groups",
]
_MOST_WORDS, _SAMPLE = 25, 1024


def _sentences(data: Path, size: int) -> list[str]:
    """Return distinct sentences, of about the length of users' questions."""
    rows = (row for name in _FILES for row in read_rows(data / f"{name}.jsonl.gz"))
    texts = {text for row in rows for text in row["texts"] if 0 < len(text.split()) <= _MOST_WORDS}
    if len(texts) < size:
        raise typer.BadParameter(f"There are only {len(texts)} sentences. Give a smaller --size.")
    return random.Random(0).sample(sorted(texts), size)


def _search(vectors: np.ndarray, queries: int, exact: bool) -> tuple[list[Neighbours], float]:
    """Return the neighbours of the first so many vectors, each among them, and the seconds."""
    start = time.process_time()
    with patch.object(neighbours, "EXACT_LIMIT", len(vectors) if exact else 0):
        index = Index(vectors, len(vectors))
    index.add(range(len(vectors)))
    return index.nearest(vectors[:queries], CANDIDATES + 1, -1), time.process_time() - start


def _measure(vectors: np.ndarray, embedding: float) -> np.ndarray:
    """Print and return the seconds of the graph, of the default, and of that with embedding."""
    found, graph = _search(vectors, len(vectors), exact=False)
    true, sampled = _search(vectors, _SAMPLE, exact=True)
    exact = sampled * len(vectors) / len(true)
    shares = [
        len((own.keys() & wanted.keys()) - {row}) / CANDIDATES
        for row, (own, wanted) in enumerate(zip(found, true, strict=False))
    ]
    print(
        f"{len(vectors)} texts: embedding {embedding:.1f} s",
        f"graph {graph:.1f} s, which finds {fmean(shares):.1%} of the {CANDIDATES} nearest",
        f"exact {exact:.1f} s, from a sample",
        sep=" | ",
        flush=True,
    )
    default = graph if len(vectors) > neighbours.EXACT_LIMIT else exact
    return np.array([graph, default, default + embedding])


def main(
    data: Annotated[Path, typer.Argument(help="The data folder.")],
    size: Annotated[int, typer.Option(help="Texts. A tenth as many are timed too.")] = 200_000,
) -> None:
    texts, detector = _sentences(data, size), load_detector(threads=1)
    search = detector.match_search()
    unit_vectors(search, ["Loading is not timed."])
    parts, seconds = [], []
    for tenth in np.array_split(np.array(texts, object), 10):
        start = time.process_time()
        parts.append(unit_vectors(search, tenth.tolist()))
        seconds.append(time.process_time() - start)
    with threadpool_limits(1):
        small = _measure(parts[0], seconds[0])
        large = _measure(np.concatenate(parts), sum(seconds))
    print("ratios: graph {:.1f} | default {:.1f} | with embedding {:.1f}".format(*large / small))


if __name__ == "__main__":
    typer.run(main)
