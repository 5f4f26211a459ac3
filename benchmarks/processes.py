"""Running a benchmark's script in a process of its own, with the package of any clone."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

ROOT = Path(__file__).resolve().parent.parent

Checkout = Annotated[Path | None, typer.Option(help="A clone at another commit, to run instead.")]


def run_script(script: Path, job: Any, checkout: Path | None, *arguments: str) -> Any:
    """Give the script its job as JSON, run it on one thread, and return the JSON that it prints."""
    if checkout:  # With its own metadata beside it, spaCy finds the clone's entry points first.
        subprocess.run([sys.executable, "setup.py", "-q", "egg_info"], cwd=checkout, check=True)
    printed = subprocess.check_output(
        [sys.executable, "-P", script, *arguments],
        input=json.dumps(job).encode(),
        env=os.environ | {"PYTHONPATH": str((checkout or ROOT).resolve()), "OMP_NUM_THREADS": "1"},
    )
    return json.loads(printed)
