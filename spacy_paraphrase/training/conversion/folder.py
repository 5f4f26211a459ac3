"""Writing rows into the data folder, which changes only once every corpus has been converted."""

import gzip
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import srsly

from ...errors import DataError
from .rows import Row

KEPT = "kept"
REPORT = "conversion.json"
_VERSION = 1

Counts = dict[str, Counter[str]]  # for each file, its rows that were kept, or dropped for a reason


def write_rows(folder: Path, rows: Iterable[Row]) -> Counts:
    """The same rows give the same bytes, so that `spacy project` can skip the later steps."""
    counts: Counts = defaultdict(Counter)
    files: dict[str, gzip.GzipFile] = {}
    with ExitStack() as stack:
        for row in rows:
            counts[row.file][row.dropped or KEPT] += 1
            if row.dropped:
                continue
            if row.file not in files:
                path = folder / row.file
                path.parent.mkdir(parents=True, exist_ok=True)
                files[row.file] = stack.enter_context(gzip.GzipFile(path, "wb", 6, mtime=0))
            files[row.file].write(row.record)
    return counts


def earlier_files(output: Path) -> set[str]:
    """The files that an earlier conversion wrote. No other folder with files in it is accepted."""
    present = {path.relative_to(output).as_posix() for path in output.rglob("*") if path.is_file()}
    if not present and not output.is_file():
        return set()
    try:
        report = srsly.read_json(output / REPORT)
        if report["version"] == _VERSION:
            return present & set(report["files"])
    except (KeyError, TypeError, ValueError):
        pass
    raise DataError(
        f"'{output}' is not empty, and has no {REPORT} of version {_VERSION} to show that "
        "conversion made it. Name a new folder."
    )


def publish(staged: Path, output: Path, counts: Counts, stale: Iterable[str]) -> None:
    """Move the staged files into place, and remove those of corpora that are no longer wanted."""
    output.mkdir(parents=True, exist_ok=True)
    for file in stale:
        (output / file).unlink()
    srsly.write_json(output / REPORT, {"version": _VERSION, "files": counts})
    for file in counts:
        (output / file).parent.mkdir(parents=True, exist_ok=True)
        (staged / file).replace(output / file)
