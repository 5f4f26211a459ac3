"""Pairs a second of processor time on one thread, beside the detector of another release."""

import random
import time
from collections.abc import Callable, Sequence
from statistics import median
from typing import Annotated, Any

import typer
from spacy.util import minibatch

from .data import detection_sets
from .detection import Data, load_detector
from .processes import Checkout
from .searching import call_in

_WARM_UP = 20


def _system(method: str, explained: bool, **settings: Any) -> Callable:
    detector = load_detector(method, "", 1, **settings)

    def run(pairs: Sequence[Any]) -> list[Any]:
        verdicts = detector.compare_pairs(pairs)
        return [verdict.differences if explained else verdict.score for verdict in verdicts]

    return run


def main(
    data: Data,
    checkout: Checkout = None,
    size: Annotated[int, typer.Option(help="Pairs a round. Each round has new ones.")] = 200,
    rounds: int = 3,
) -> None:
    systems = {
        "default": _system("hybrid", False),
        "default, with every explanation read": _system("hybrid", True),
        "loose": _system("hybrid", False, standard="loose"),
        "amr": _system("amr", True),
    }
    tests = detection_sets(data)[0]
    for name in ("MRPC", "QQP"):
        rows = random.Random(0).sample(tests[name], size * rounds + _WARM_UP)
        pairs = [tuple(row["texts"]) for row in rows]
        rates: dict[str, list[float]] = {system: [] for system in systems}
        for run in systems.values():
            run(pairs[:_WARM_UP])
        for batch in minibatch(pairs[_WARM_UP:], size):
            for system, run in systems.items():
                start = time.process_time()
                run(batch)
                rates[system].append(size / (time.process_time() - start))
        if checkout:
            seconds = call_in(checkout, "compare_pairs", pairs[_WARM_UP:])["seconds"]
            rates = {"the checkout": [size * rounds / seconds]} | rates
        first = median(next(iter(rates.values())))
        for system, found in rates.items():
            rate = median(found)
            print(f"{name} | {system}: {rate:.1f} pairs a second; ratio {rate / first:.2f}")


if __name__ == "__main__":
    typer.run(main)
