"""What `dedupe` deletes from intent data whose labels it cannot see, beside MiniLM's cosine alone.

A dropped row is wrong if its intent is not that of its kept row.
"""

import random
from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import srsly
import typer
from scipy.stats import binomtest

from spacy_paraphrase.detection.duplicates import Duplicates, find_duplicates
from spacy_paraphrase.detection.search import Search
from spacy_paraphrase.detection.thresholds import CANDIDATES

from .data import Row
from .searching import (
    INTENT_TESTS,
    development_rows,
    intent_rows,
    load_detector,
    remembering,
    unit_vectors,
)

_SLICE = 3080  # as many as banking77.test, since denser data has nearer neighbours
_MOST_WRONG = 0.02
_SIMILARITIES, _THRESHOLDS = [0.86, 0.88, 0.9, 0.92, 0.94], [0.5, 0.7, 0.8, 0.9, 0.93, 0.95]
_COSINES = [n / 1000 for n in (*range(800, 900, 10), *range(900, 1001, 5))]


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

    @property
    def bound(self) -> float:
        """The rate's upper bound: one-sided, at 90%, by Wilson's method."""
        return binomtest(self.wrong, max(self.dropped, 1)).proportion_ci(0.8, "wilson").high

    def __str__(self) -> str:
        return (
            f"{self.dropped} dropped, {self.wrong} wrong ({self.rate:.2%}, bound {self.bound:.2%})"
        )


def development_slices(data: Path) -> list[list[Row]]:
    """Return three slices of the development rows, which share none."""
    rows = development_rows(data)
    first = random.Random(0).sample(range(len(rows)), _SLICE)
    rest = sorted(set(range(len(rows))) - set(first))
    random.Random(1).shuffle(rest)
    return [[rows[i] for i in own] for own in (first, rest[:_SLICE], rest[_SLICE : 2 * _SLICE])]


def _total(outcomes: Iterable[Outcome]) -> Outcome:
    return Outcome(*map(sum, zip(*outcomes, strict=True)))


def _dedupe(search: Search, texts: list[str]) -> Duplicates:
    return search.duplicates(search.collect("texts", texts), [None] * len(texts))


def _outcome(search: Search, rows: list[Row]) -> Outcome:
    return Outcome.of(_dedupe(search, [row["text"] for row in rows]), rows)


def _by_cosine(vectors: np.ndarray, floor: float) -> Duplicates:
    """Return the same grouping, in which every pair that reaches the cosine is a match."""
    labels = [None] * len(vectors)
    return find_duplicates(vectors, labels, lambda pairs: [1.0] * len(pairs), CANDIDATES, floor)


def _cosine_outcomes(search: Search, rows: list[Row]) -> dict[float, Outcome]:
    vectors = unit_vectors(search, [row["text"] for row in rows])
    return {floor: Outcome.of(_by_cosine(vectors, floor), rows) for floor in _COSINES}


def compare(name: str, search: Search, rows: list[Row], chosen: float) -> None:
    """Print `dedupe`, the cosine at its `chosen` floor, and at the best for these very rows."""
    outcomes = _cosine_outcomes(search, rows)
    best = min(floor for floor in _COSINES if outcomes[floor].rate <= _MOST_WRONG or floor == 1)
    print(f"{name}, {len(rows)} rows | dedupe: {_outcome(search, rows)}")
    print(f"  cosine {chosen}, chosen on the development rows: {outcomes[chosen]}")
    print(f"  cosine {best}, chosen on these rows: {outcomes[best]}", flush=True)


def near_copies(search: Search, floor: float) -> str:
    """Count the merged pairs that differ in a role, a name and so on, each as a file of two."""
    cases = list(srsly.read_jsonl(Path(__file__).with_name("hard_cases.jsonl")))
    pairs = [[case["text1"], case["text2"]] for case in cases if not case["label"]]
    ours = sum(len(_dedupe(search, pair).dropped) for pair in pairs)
    cosine = sum(len(_by_cosine(unit_vectors(search, pair), floor).dropped) for pair in pairs)
    return f"{len(pairs)} near copies merged | dedupe: {ours} | cosine {floor}: {cosine}"


def best_setting(outcomes: dict[str, Outcome]) -> str | None:
    """Return the setting that drops the most rows while the bound on its error stays under 2%."""
    safe = [setting for setting, outcome in outcomes.items() if outcome.bound < _MOST_WRONG]
    return max(safe, key=lambda setting: outcomes[setting].dropped, default=None)


def tune(search: Search, slices: list[list[Row]]) -> None:
    """Print the development rows' outcomes, for the cosine alone and for `dedupe`'s settings."""
    each = [_cosine_outcomes(search, rows) for rows in slices]
    alone = {f"cosine {floor} alone": _total(own[floor] for own in each) for floor in _COSINES}
    for setting, total in alone.items():
        print(f"{setting} | {total}")
    ours = {}
    for floor, threshold in product(_SIMILARITIES, _THRESHOLDS):
        other = replace(search, min_similarity=floor, threshold=threshold)
        setting = f"cosine {floor}, score {threshold}"
        ours[setting] = _total(_outcome(other, rows) for rows in slices)
        print(f"{setting} | {ours[setting]} | {near_copies(other, floor)}", flush=True)
    print(f"chosen: {best_setting(alone)} | for dedupe: {best_setting(ours)}")


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in downstream/.")],
    cosine: Annotated[float, typer.Option(help="The baseline's floor, from --tune.")] = 0.91,
    tuning: Annotated[
        bool, typer.Option("--tune", help="Try settings on banking77.train.")
    ] = False,
) -> None:
    search = remembering(load_detector().duplicate_search())
    if tuning:
        tune(search, development_slices(data))
        return
    for name in INTENT_TESTS:
        compare(name, search, intent_rows(data, name), cosine)
    print(near_copies(search, cosine))


if __name__ == "__main__":
    typer.run(main)
