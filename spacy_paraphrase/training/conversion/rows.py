"""The rows that converters yield, and how they are written to the data folder.

A converter also yields the rows that it leaves out, so that they can be counted. Rows are first
written to a staging folder, and the data folder changes only once every corpus is converted.
"""

import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import srsly

from ...errors import DataError
from ...text.typography import plain

_INVISIBLE = str.maketrans("", "", "\u200b\ufeff")
KEPT = "kept"
REPORT = "conversion.json"
_VERSION = 1

# For each file, this counts the rows that were kept, and those dropped for each reason.
Counts = dict[str, Counter[str]]


class Row(NamedTuple):
    """A `record` to write to `file`, which holds the sentences `texts`.

    If `dropped` gives a reason, the row is only counted.
    """

    file: str
    texts: Sequence[str]
    record: bytes
    dropped: str = ""


def required(text: str) -> str:
    """Return a stripped text, which must not be empty. Call this while the reader is at its row."""
    if not text.strip():
        raise ValueError("a text is empty")
    return text.strip()


def dropped(file: str, reason: str) -> Row:
    """Return a row that is left out of `file` for a reason."""
    return Row(file, (), b"", reason)


def record(file: str, **fields: Any) -> Row:
    """Return a row of JSON, with its sentences under "texts", "text", or "text1" and "text2"."""
    texts = fields.get("texts") or [fields[k] for k in ("text", "text1", "text2") if k in fields]
    line = json.dumps(fields, ensure_ascii=False)
    return Row(file, list(map(required, texts)), f"{line}\n".encode())


def group(file: str, name: str, texts: Iterable[str], machine: Iterable[str] = ()) -> Row:
    """Return a row of texts that mean the same, written by people or by a `machine`.

    A text that repeats another but for case and punctuation is left out.

    >>> group("a.jsonl.gz", "a-1", ["We left.", "we left", "We went."]).texts
    ['We left.', 'We went.']
    """
    distinct: dict[str, tuple[str, bool]] = {}
    for written, human in ((texts, True), (machine, False)):
        for text in map(required, written):
            if words := " ".join(re.findall(r"\w+", text.lower())):
                distinct.setdefault(words, (plain(text.translate(_INVISIBLE)), human))
    if len(distinct) < 2:
        return dropped(file, "no_paraphrase")
    kept, by_human = zip(*distinct.values(), strict=True)
    return record(file, id=name, texts=kept, human=by_human)


def graph(file: str, name: str, sentence: str, penman: str, **fields: str) -> Row:
    """Return a row of an AMR file, with the id, the sentence and `fields` as comments."""
    sentence = required(sentence).replace("\n", " ")
    if not penman.strip():
        raise ValueError("the sentence has no graph")
    comments = {"id": name, "snt": sentence, **fields}
    head = "".join(f"# ::{key} {value}\n" for key, value in comments.items())
    return Row(file, [sentence], f"{head}{penman.strip()}\n\n".encode())


def write_rows(folder: Path, rows: Iterable[Row]) -> Counts:
    """Write and count the rows.

    The same rows give the same bytes, so that `spacy project` can skip the later steps.
    """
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
    """Return the files that an earlier conversion wrote, and refuse any other folder with files."""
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
