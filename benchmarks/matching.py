"""How often `match` puts an example of the query's intent first, beside MiniLM's cosine alone.

Five rows of each intent are the examples, and the queries are drawn from the set's other rows.
"""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Annotated, NamedTuple

import typer

from spacy_paraphrase import Match
from spacy_paraphrase.detection.matching import relevance
from spacy_paraphrase.detection.search import Search

from .data import Row
from .processes import Checkout
from .searching import (
    INTENT_TESTS,
    call_in,
    development_rows,
    intent_rows,
    load_detector,
    remembering,
    unit_vectors,
)

_EXAMPLES = 5
_WEIGHTS = [0, 0.005, 0.01, 0.015, 0.02, 0.03, 0.04, 0.06, 0.1, 1]


class Trial(NamedTuple):
    queries: list[Row]
    examples: list[Row]

    @classmethod
    def of(cls, rows: list[Row], size: int, seed: int = 0) -> "Trial":
        trial, seen = cls([], []), Counter[str]()
        for row in random.Random(seed).sample(rows, len(rows)):
            seen[row["label"]] += 1
            (trial.examples if seen[row["label"]] <= _EXAMPLES else trial.queries).append(row)
        return trial._replace(queries=trial.queries[:size])

    @property
    def texts(self) -> list[list[str]]:
        return [[row["text"] for row in rows] for rows in self]

    def matches(self, search: Search, top_k: int | None) -> list[list[Match]]:
        queries, examples = self.texts
        return search.matches(
            search.collect("queries", queries), search.collect("examples", examples), top_k
        )

    def right(self, firsts: Sequence[int | None]) -> list[bool]:
        """Say for each query whether the example that was put first has its intent."""
        return [
            first is not None and self.examples[first]["label"] == query["label"]
            for query, first in zip(self.queries, firsts, strict=True)
        ]


def _report(name: str, trial: Trial, firsts: Sequence[int | None], nearest: list[int]) -> None:
    right, baseline = trial.right(firsts), trial.right(nearest)
    answered = [i for i, first in enumerate(firsts) if first is not None]
    outcomes = Counter(zip(right, baseline, strict=True))
    print(
        f"  {name}: right {fmean(right):.1%}",
        f"answered {len(answered) / len(right):.1%}",
        f"right of those {sum(right) / max(len(answered), 1):.1%}",
        f"against the cosine, {outcomes[True, False]} won and {outcomes[False, True]} lost",
        sep=" | ",
        flush=True,
    )


def compare(name: str, trial: Trial, search: Search, checkout: Path | None = None) -> None:
    """Print the cosine's figure, then those of `match` or of the `checkout`'s."""
    queries, examples = (unit_vectors(search, texts) for texts in trial.texts)
    nearest = (queries @ examples.T).argmax(1).tolist()
    print(f"{name}, {len(queries)} queries | cosine: right {fmean(trial.right(nearest)):.1%}")
    if checkout:
        lists = call_in(checkout, "match", *trial.texts)["result"]
        _report(str(checkout), trial, [own[0]["index"] if own else None for own in lists], nearest)
        return
    for call, own in (("top_k=1", search), ("and threshold=0.5", replace(search, threshold=0.5))):
        found = trial.matches(own, top_k=1)
        _report(call, trial, [x[0].index if x else None for x in found], nearest)


def _first(matches: list[Match], weight: float) -> int | None:
    best = max(matches, key=lambda m: relevance(m.score, m.similarity, weight), default=None)
    return None if best is None else best.index


def tune(trials: list[Trial], search: Search) -> None:
    """Print what each weight of the score gives on the development rows. 0 is the cosine alone."""
    found = [trial.matches(replace(search, candidates=5), None) for trial in trials]
    for weight in _WEIGHTS:
        firsts = ([_first(matches, weight) for matches in own] for own in found)
        rates = [fmean(trial.right(own)) for trial, own in zip(trials, firsts, strict=True)]
        print(f"weight {weight} | right {fmean(rates):.1%}")


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in downstream/.")],
    size: Annotated[int, typer.Option(min=1, help="The most queries of each set.")] = 5000,
    standard: Annotated[str, typer.Option(help="strict or loose.")] = "strict",
    checkout: Checkout = None,
    tuning: Annotated[bool, typer.Option("--tune", help="Try weights on banking77.train.")] = False,
) -> None:
    search = remembering(load_detector().match_search(standard, top_k=1))
    if tuning:
        rows = development_rows(data)
        tune([Trial.of(rows, size // 2, seed) for seed in (0, 1)], search)
        return
    for name in INTENT_TESTS:
        compare(name, Trial.of(intent_rows(data, name), size), search, checkout)


if __name__ == "__main__":
    typer.run(main)
