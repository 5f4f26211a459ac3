"""What `dedupe` deletes from intent data whose labels it cannot see, beside MiniLM's cosine alone.

A dropped row is wrong if its intent is not that of its kept row.
"""

import json
import random
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import spacy
import srsly
import typer
from scipy.stats import binomtest

from spacy_paraphrase.detection.duplicates import DUPLICATE_SIMILARITY, Duplicates, find_duplicates
from spacy_paraphrase.detection.matching import CANDIDATES
from spacy_paraphrase.pipeline.searching import Scorer, Search
from spacy_paraphrase.syntax.typography import tidy
from spacy_paraphrase.syntax.words import fingerprint
from spacy_paraphrase.training.mix import Mix

from .data import Row

TESTS = ["clinc150.test", "banking77.test"]
_SLICE = 3080  # as many as banking77.test, since denser data has nearer neighbours
_SIMILARITIES, _THRESHOLDS = [0.91, 0.92, 0.93, 0.94, 0.95, 0.96], [0.9, 0.95]
_HERE = Path(__file__).parent


class Outcome(NamedTuple):
    dropped: int
    wrong: int

    @classmethod
    def of(cls, found: Duplicates, rows: list[Row]) -> "Outcome":
        pairs = [(rows[row], rows[kept.index]) for row, kept in found.dropped.items()]
        return cls(len(pairs), sum(a["label"] != b["label"] for a, b in pairs))

    @property
    def rate(self) -> float:
        return self.wrong / max(self.dropped, 1)

    def __str__(self) -> str:
        """The bound is one-sided, at 90%, by Wilson's method."""
        bound = binomtest(self.wrong, max(self.dropped, 1)).proportion_ci(0.8, "wilson").high
        return f"{self.dropped} dropped, {self.wrong} wrong ({self.rate:.2%}, bound {bound:.2%})"


def _read(data: Path, name: str) -> list[Row]:
    return list(srsly.read_gzip_jsonl(data / "downstream" / f"{name}.jsonl.gz"))


def _development_slices(data: Path) -> list[list[Row]]:
    """Three slices of banking77.train that share no row, and no sentence with a test set."""
    banned = Mix.read(_HERE.parent / "configs" / "mix.yml").test_sentences(data)
    banned |= {fingerprint(row["text"]) for name in TESTS for row in _read(data, name)}
    rows = [row for row in _read(data, "banking77.train") if fingerprint(row["text"]) not in banned]
    first = random.Random(0).sample(range(len(rows)), _SLICE)
    rest = sorted(set(range(len(rows))) - set(first))
    random.Random(1).shuffle(rest)
    return [[rows[i] for i in own] for own in (first, rest[:_SLICE], rest[_SLICE : 2 * _SLICE])]


def _remembering(known: dict[str, float | None]) -> Callable[[Scorer], Scorer]:
    def remember(scorer: Scorer) -> Scorer:
        def score(pairs: list[Any]) -> list[float | None]:
            keys = ["\t".join(sorted((a.text, b.text))) for a, b in pairs]
            new = {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in known}
            known.update(zip(new, scorer(list(new.values())), strict=True))
            return [known[key] for key in keys]

        return score

    return remember


def _dedupe(search: Search, texts: list[str]) -> Duplicates:
    return search.duplicates(search.collect("texts", texts), [None] * len(texts))


def _by_cosine(vectors: np.ndarray, floor: float) -> Duplicates:
    """The same grouping, in which every pair that reaches the cosine is a match."""
    labels = [None] * len(vectors)
    return find_duplicates(vectors, labels, lambda pairs: [1.0] * len(pairs), CANDIDATES, floor)


def _compare(name: str, search: Search, rows: list[Row]) -> None:
    """The cosine gets the floor that suits these very rows, which favours it."""
    texts = [row["text"] for row in rows]
    ours = Outcome.of(_dedupe(search, texts), rows)
    vectors = search.embedder([tidy(text)[0] for text in texts], 0)
    floors = np.linspace(0.8, 1, 41).round(3).tolist()
    outcomes = {floor: Outcome.of(_by_cosine(vectors, floor), rows) for floor in floors}
    floor = min(floor for floor in floors if outcomes[floor].rate <= ours.rate or floor == 1)
    print(f"{name}, {len(rows)} rows | dedupe: {ours} | cosine {floor}: {outcomes[floor]}")


def _near_copies(search: Search) -> None:
    """Pairs that differ in a role, a name, a number and so on, each as a file of two rows."""
    cases = list(srsly.read_jsonl(_HERE / "hard_cases.jsonl"))
    pairs = [[case["text1"], case["text2"]] for case in cases if not case["label"]]
    ours = sum(len(_dedupe(search, pair).dropped) for pair in pairs)
    found = (_by_cosine(search.embedder(pair, 0), search.min_similarity) for pair in pairs)
    cosine = sum(len(own.dropped) for own in found)
    print(f"{len(pairs)} near copies merged | dedupe: {ours} | the same cosine alone: {cosine}")


def _tune(search: Search, slices: list[list[Row]]) -> None:
    for floor in _SIMILARITIES:
        for threshold in _THRESHOLDS:
            other = replace(search, min_similarity=floor, threshold=threshold)
            each = [Outcome.of(_dedupe(other, [r["text"] for r in rows]), rows) for rows in slices]
            total = Outcome(*map(sum, zip(*each, strict=True)))
            print(f"cosine {floor}, score {threshold} | {total}", flush=True)


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in downstream/.")],
    tune: Annotated[bool, typer.Option(help="Try other settings, on banking77.train.")] = False,
    scores: Annotated[Path | None, typer.Option(help="A file to keep scores in.")] = None,
) -> None:
    known = json.loads(scores.read_text()) if scores and scores.exists() else {}
    detector: Any = spacy.load("en_core_web_sm").add_pipe("amr_paraphrase_detector")
    search = detector.duplicate_search(None, CANDIDATES, DUPLICATE_SIMILARITY)
    search.remember = _remembering(known)
    embed = cache(search.embedder)
    search.embedder = lambda texts, threads: embed(tuple(texts), threads)
    if tune:
        _tune(search, _development_slices(data))
    else:
        for name in TESTS:
            _compare(name, search, _read(data, name))
        _near_copies(search)
    if scores:
        scores.write_text(json.dumps(known))


if __name__ == "__main__":
    typer.run(main)
