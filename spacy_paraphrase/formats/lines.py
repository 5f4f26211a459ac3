"""The one way from a text file's bytes to its lines."""

from pathlib import Path


def extension(path: Path) -> str:
    """Return an extension such as ".csv", also for "pairs.CSV.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
