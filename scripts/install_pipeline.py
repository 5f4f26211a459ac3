"""Install en_core_web_sm from spaCy's releases or, where those are out of reach, conda-forge."""

import importlib.util
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from urllib.request import urlopen

from spacy.about import __compatibility__

NAME = "en_core_web_sm"


def from_spacy() -> bool:
    try:
        urlopen(__compatibility__, timeout=10).close()  # `spacy download` has no time limit
    except OSError:
        return False
    return subprocess.run([sys.executable, "-m", "spacy", "download", NAME]).returncode == 0


def from_conda_forge() -> bool:
    tool = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
    if tool is None:
        return False
    with tempfile.TemporaryDirectory() as temporary:
        prefix = Path(temporary) / "environment"
        command = [tool, "create", "--yes", "--quiet", "--no-deps", "--prefix", str(prefix)]
        command += ["--override-channels", "--channel", "conda-forge", f"spacy-model-{NAME}"]
        if subprocess.run(command).returncode:
            return False
        # The package and its .dist-info lie together, at a depth that varies with the tool.
        for metadata in prefix.rglob(f"{NAME}-*.dist-info"):
            for folder in (metadata.with_name(NAME), metadata):
                target = Path(sysconfig.get_path("purelib")) / folder.name
                shutil.copytree(folder, target, dirs_exist_ok=True)
            return True
    return False


def main() -> None:
    if importlib.util.find_spec(NAME) or from_spacy():
        return
    print(f"`spacy download` cannot get {NAME} here. Trying conda-forge's build.", flush=True)
    if not from_conda_forge():
        sys.exit(
            f"Could not install {NAME}. Connect to GitHub, or install micromamba or conda, "
            "and run this again."
        )


if __name__ == "__main__":
    main()
