"""The time and peak memory of the `generate` command, on a file and on a tenth of it."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from .data import all_cases


def measure(texts: list[str], folder: Path, options: list[str]) -> tuple[float, float]:
    """Seconds and megabytes. One worker, because the peak is a single process's."""
    source = folder / f"{len(texts)}.txt"
    source.write_text("\n".join(texts), encoding="utf-8")
    command = [sys.executable, "-m", "spacy_paraphrase", "generate", "--workers", "1", *options]
    start = time.perf_counter()
    with subprocess.Popen([*command, "-i", str(source), "-o", f"{source}.jsonl"]) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("The command failed.")
    megabytes = usage.ru_maxrss / 1e6 * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - start, megabytes


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in pairs/.")],
    size: Annotated[int, typer.Option(help="Lines in the larger file.")] = 2000,
    words: Annotated[int, typer.Option(help="The most words in a line.")] = 10,
    options: Annotated[str, typer.Option(help="More options for the command.")] = "",
) -> None:
    distinct = sorted({case.source for cases in all_cases(data, "dev").values() for case in cases})
    texts = random.Random(0).sample([x for x in distinct if len(x.split()) <= words], size)
    with TemporaryDirectory() as folder:
        measure(texts[:1], Path(folder), options.split())  # downloads the models
        figures = []
        for count in (size // 10, size):
            figures.append(measure(texts[:count], Path(folder), options.split()))
            print(f"{count} lines | {figures[-1][0]:.0f} s | {figures[-1][1]:.0f} MB", flush=True)
    time_ratio, memory_ratio = (large / small for small, large in zip(*figures, strict=True))
    print(f"ratios | time {time_ratio:.2f} | memory {memory_ratio:.2f}")


if __name__ == "__main__":
    typer.run(main)
