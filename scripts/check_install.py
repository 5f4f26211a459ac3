"""`make check-install`: the last commit, as a wheel and from its git URL, in clean environments.

Each runs `download`, and must then do the main jobs with the hub turned off. They share one cache
of base models, which starts empty, and each prepares its own int8 models.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
SOURCE = "The committee rejected the proposal because it was too risky."
PAIR = ["The dog chased the cat.", "The cat was chased by the dog."]
SIZES = {"the default size": [], "the small size": ["--size", "small"]}
LARGEST_WHEEL = 100e6  # bytes


def run(*command: str | Path, folder: Path, **variables: str) -> str:
    print("$", *command, file=sys.stderr, flush=True)
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
    return subprocess.check_output(command, cwd=folder, env=env, text=True)


def install(requirement: str | Path, folder: Path) -> Path:
    """Make an environment with the package and its base pipeline, and return the command."""
    programs = folder / ("env/Scripts" if os.name == "nt" else "env/bin")
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    torch = next(line for line in lines if line.startswith("torch"))
    run(sys.executable, "-m", "venv", "env", folder=folder)
    run(programs / "python", "-m", "pip", "install", "--quiet", torch, requirement, folder=folder)
    run(programs / "python", ROOT / "scripts/install_pipeline.py", folder=folder)
    return programs / "spacy-paraphrase"


def check(requirement: str | Path, hub: Path) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        command = install(requirement, folder)
        caches = {"HF_HUB_CACHE": str(hub), "SPACY_PARAPHRASE_CACHE": str(folder / "int8")}

        def offline(*arguments: str) -> dict:
            variables = {"HF_HUB_OFFLINE": "1", **caches}
            return json.loads(run(command, *arguments, "--json", folder=folder, **variables))

        whole = {
            file for file, state in offline("info")["weights"].items() if ", checksum" in state
        }
        wanted = {path.stem for path in ROOT.glob("spacy_paraphrase/weights/*.safetensors")}
        if missing := sorted(wanted - whole):
            sys.exit(f"{requirement} installs without the weights {', '.join(missing)}.")
        for size, options in SIZES.items():
            run(command, "download", *options, folder=folder, **caches)
            found = offline("generate", SOURCE, *options, "--html", f"{size}.html")["paraphrases"]
            if not found:
                sys.exit(f"{requirement} installs, but {size} gives no paraphrase.")
            print(f"{requirement} works offline in {size}: {found[0]['text']}", flush=True)
        if not offline("compare", *PAIR)["is_paraphrase"]:
            sys.exit(f"{requirement} installs, but gives a wrong verdict.")


def main() -> None:
    with TemporaryDirectory() as name:
        top, url = Path(name), f"git+{ROOT.as_uri()}"
        run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", url, folder=top)
        (wheel,) = top.glob("*.whl")
        print(f"The wheel has {wheel.stat().st_size / 1e6:.0f} MB.", flush=True)
        if wheel.stat().st_size > LARGEST_WHEEL:
            sys.exit(f"A wheel may have {LARGEST_WHEEL / 1e6:.0f} MB. Ship smaller weights.")
        check(wheel, top / "hub")
        check(url, top / "hub")


if __name__ == "__main__":
    main()
