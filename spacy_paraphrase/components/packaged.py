"""How a packaged pipeline's config names a folder inside the package, wherever it is installed."""

from importlib.util import find_spec
from pathlib import Path

from spacy.util import registry

from ..errors import ModelUnavailableError

PACKAGED_FOLDER = "spacy_paraphrase.PackagedFolder.v1"


@registry.misc(PACKAGED_FOLDER)
def packaged_folder(package: str, path: str) -> str:
    """Return the absolute path of a folder inside an installed package."""
    spec = find_spec(package) if package.isidentifier() else None
    folder = Path(spec.origin).parent / path if spec and spec.origin else None
    if folder is None or not folder.is_dir():
        raise ModelUnavailableError(
            f"This pipeline needs the base model '{path}' of the package '{package}', which is "
            "not installed, or not in that version. Install its wheel with pip."
        )
    return str(folder.resolve())
