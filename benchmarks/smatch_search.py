"""Default Smatch beside the exact mode and the `smatch` package, on the MRPC test pairs."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Annotated

import smatch as package
import typer

from spacy_paraphrase.amr import smatch
from spacy_paraphrase.training.corpora.files import read_entries


def by_package(first: str, second: str) -> int:
    package.match_triple_dict.clear()
    return int(package.get_amr_match(first, second)[0])


SYSTEMS: dict[str, Callable[[str, str], int]] = {
    "default": lambda first, second: smatch(first, second).matched,
    "exact": lambda first, second: smatch(first, second, exact=True).matched,
    "smatch package": by_package,
}


def main(data: Annotated[Path, typer.Argument(help="The data folder, with amr/ in it.")]) -> None:
    entries = read_entries(data / "amr" / "bamboo-mrpc.test.amr.gz")
    graphs = [" ".join(entry.graph.split()) for entry in entries]
    pairs = list(zip(graphs[::2], graphs[1::2], strict=True))
    matched, seconds = {}, {}
    for name, system in SYSTEMS.items():
        system(*pairs[0])
        start = time.process_time()
        matched[name] = [system(*pair) for pair in pairs]
        seconds[name] = time.process_time() - start
        rate = len(pairs) / seconds[name]
        print(f"{name}: {rate:.0f} pairs a second, {fmean(matched[name]):.4f} triples matched")
    print(
        f"default is {seconds['smatch package'] / seconds['default']:.1f} times the package's speed"
    )
    for name in ("default", "smatch package"):
        gaps = [found - best for found, best in zip(matched[name], matched["exact"], strict=True)]
        below, above = sum(gap < 0 for gap in gaps), sum(gap > 0 for gap in gaps)
        print(f"{name}: below exact on {below} and above it on {above} of {len(pairs)} pairs")


if __name__ == "__main__":
    typer.run(main)
