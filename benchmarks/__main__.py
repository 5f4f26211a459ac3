"""`make bench`: print the hardware, then run the commands in the shell blocks of benchmarks.md.

A command whose comment starts with "long" runs only with `--long`.
"""

import os
import platform
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path
from typing import Annotated

import torch
import typer

from .processes import ROOT

_PROGRAMS = {
    "python": [sys.executable],
    "spacy": [sys.executable, "-m", "spacy"],
    "spacy-paraphrase": [sys.executable, "-m", "spacy_paraphrase"],
}


def commands(only: str = "", long: bool = False) -> list[list[str]]:
    """Return the commands of the shell blocks that hold the text `only`, each as its words."""
    page = (ROOT / "docs/benchmarks.md").read_text("utf-8")
    blocks = [block for block in re.findall(r"```sh\n(.*?)```", page, re.DOTALL) if only in block]
    lines = [line for block in blocks for line in block.splitlines()]
    return [shlex.split(line, comments=True) for line in lines if long or "# long" not in line]


def hardware() -> str:
    """Return the processor's name, its vector instructions and the number of cores."""
    described = Path("/proc/cpuinfo")
    name = described.exists() and re.search(r"model name\s*: (.*)", described.read_text())
    processor = name[1] if name else platform.processor()
    return f"{processor}, {torch.backends.cpu.get_cpu_capability()}, {os.cpu_count()} cores"


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder of public test sets.")],
    only: Annotated[str, typer.Option(help="Run the benchmarks whose commands hold this.")] = "",
    long: Annotated[bool, typer.Option(help="Run those that take hours too.")] = False,
) -> None:
    """Run the benchmarks in turn, and fail at the end if any of them failed."""
    if not (chosen := commands(only, long)):
        sys.exit(f"No benchmark holds {only!r}. See docs/benchmarks.md; a long one needs LONG=1.")
    print(hardware(), flush=True)
    (ROOT / "metrics").mkdir(exist_ok=True)
    failed, start = [], time.monotonic()
    for words in chosen:
        print(f"\n$ {shlex.join(words)}", flush=True)
        program, *arguments = (word.replace("DATA", str(data.resolve())) for word in words)
        if subprocess.run([*_PROGRAMS[program], *arguments], cwd=ROOT).returncode:
            failed.append(shlex.join(words))
        print(f"({(time.monotonic() - start) / 60:.1f} minutes so far)", flush=True)
    if failed:
        sys.exit(f"Failed: {'; '.join(failed)}")


if __name__ == "__main__":
    typer.run(main)
