"""What kinds of training data a file or a folder holds."""

from collections.abc import Iterable
from pathlib import Path

from .files import read_rows
from .mix import Mix
from .pair_files import has_label

PARAPHRASES, GRAPHS, LABELLED = "paraphrases", "AMR graphs", "labelled pairs"


def _matching(folder: Path, patterns: Iterable[str]) -> set[Path]:
    return {path for pattern in patterns for path in folder.glob(pattern)}


def absence(data: Path, mix: Mix, kind: str) -> str | None:
    """Return a note that the data has nothing of this kind, if it has something of another."""
    folder, mix = mix.locate(data)
    pairs = sorted(_matching(folder, (source.files for source in mix.labelled)))
    found = {
        PARAPHRASES: any(_matching(folder, (source.files for source in mix.sources))),
        GRAPHS: any(_matching(folder, (source.files for source in mix.graphs))),
        LABELLED: any(has_label(row) for path in pairs for row in read_rows(path)),
    }
    return f"'{data}' holds no {kind}" if not found[kind] and any(found.values()) else None


def unread_files(data: Path, mix: Mix) -> list[Path]:
    """Those at the top of a folder that no pattern of the mix names."""
    if not data.is_dir():
        return []
    named = _matching(data, mix.patterns)
    others = (path for path in data.iterdir() if path.is_file() and path not in named)
    return sorted(path for path in others if path.name[0] != "." and path.suffix != ".md")
