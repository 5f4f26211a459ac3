"""`make check-install`: the last commit, as a wheel and from its git URL, in clean environments.

Each gets empty caches, runs `download`, and must then do the main jobs with the hub turned off.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
TEXTS = ["The dog chased the cat.", "The cat was chased by the dog."]


def run(*command: str | Path, folder: Path, **variables: str) -> str:
    print("$", *command, file=sys.stderr, flush=True)
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
    return subprocess.check_output(command, cwd=folder, env=env, text=True)


def check(requirement: str | Path, folder: Path) -> None:
    folder.mkdir()
    python, command = folder / "env/bin/python", folder / "env/bin/spacy-paraphrase"
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    torch = next(line for line in lines if line.startswith("torch"))
    run(sys.executable, "-m", "venv", "env", folder=folder)
    run(python, "-m", "pip", "install", "--quiet", torch, requirement, folder=folder)
    run(python, ROOT / "scripts/install_pipeline.py", folder=folder)
    caches = {"HF_HUB_CACHE": str(folder / "hub"), "SPACY_PARAPHRASE_CACHE": str(folder / "fast")}
    run(command, "download", folder=folder, **caches)

    def result(*arguments: str) -> dict:
        offline = {"HF_HUB_OFFLINE": "1", **caches}
        return json.loads(run(command, *arguments, "--json", folder=folder, **offline))

    paraphrases = result("generate", TEXTS[0], "--html", "moves.html")["paraphrases"]
    if not paraphrases or not result("compare", *TEXTS)["is_paraphrase"]:
        sys.exit(f"{requirement} installs, but gives wrong results.")
    print(f"{requirement} works offline: {paraphrases[0]['text']}", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        top, url = Path(name), f"git+{ROOT.as_uri()}"
        run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", url, folder=top)
        (wheel,) = top.glob("*.whl")
        print(f"The wheel has {wheel.stat().st_size / 1e6:.0f} MB.", flush=True)
        check(wheel, top / "wheel")
        check(url, top / "git")
