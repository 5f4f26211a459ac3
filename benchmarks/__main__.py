"""`make bench`: the hardware, then each benchmark by the command that the docs give for it."""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import torch
import typer

ROOT = Path(__file__).parent.parent
_PROGRAMS = {
    "python": [sys.executable],
    "spacy": [sys.executable, "-m", "spacy"],
    "spacy-paraphrase": [sys.executable, "-m", "spacy_paraphrase"],
}


def commands(only: str = "") -> list[list[str]]:
    """The lines of the docs' shell blocks that read the data folder and hold the text `only`."""
    pages = "".join(page.read_text() for page in sorted(ROOT.glob("docs/*.md")))
    blocks = re.findall(r"```sh\n(.*?)```", pages, re.DOTALL)
    chosen = (block for block in blocks if " DATA" in block and only in block)
    return [shlex.split(line, comments=True) for block in chosen for line in block.splitlines()]


def hardware() -> str:
    described = Path("/proc/cpuinfo")
    name = described.exists() and re.search(r"model name\s*: (.*)", described.read_text())
    processor = name[1] if name else platform.processor()
    return f"{processor}, {torch.backends.cpu.get_cpu_capability()}, {os.cpu_count()} cores"


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder of public test sets.")],
    only: Annotated[str, typer.Option(help="Run the benchmarks whose commands hold this.")] = "",
) -> None:
    if not commands(only):
        sys.exit(f"No benchmark's command holds {only!r}. docs/benchmarks.md lists them.")
    print(hardware(), flush=True)
    (ROOT / "metrics").mkdir(exist_ok=True)
    failed = []
    for words in commands(only):
        words = words[3:] if words[0] == "taskset" and not shutil.which("taskset") else words
        print(f"\n$ {shlex.join(words)}", flush=True)
        named = [word.replace("DATA", str(data.resolve())) for word in words]
        command = [part for word in named for part in _PROGRAMS.get(word, [word])]
        if subprocess.run(command, cwd=ROOT).returncode:
            failed.append(shlex.join(words))
    if failed:
        sys.exit(f"Failed: {'; '.join(failed)}")


if __name__ == "__main__":
    typer.run(main)
