"""Reading the project's rewrites, and joining those of public sentences to their sources.

The project holds no public sentence. A row names one by its corpus and a hash of its text:

    {"source": "We left early.", "rewrites": {"reword": "We departed early.", ...}}
    {"corpus": "clinc150", "key": "5f0c1d2e3a4b6978", "rewrites": {...}}
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import DataError
from ...formats.base import SURROGATE
from ...results import KINDS, Kind
from ...text.literals import find_literals, find_numbers
from ...text.typography import plain
from ...text.words import fingerprint
from .files import json_rows, read_rows

_DEV_EVERY = 50  # One source in so many is for development, in whichever part it is.


class RewriteGroup(NamedTuple):
    """A sentence, and at most one rewrite of each kind."""

    source: str
    rewrites: dict[Kind, str]

    @property
    def texts(self) -> list[str]:
        """Return the source and its rewrites."""
        return [self.source, *self.rewrites.values()]


def source_key(text: str) -> str:
    """Return the hash that stands for a public sentence, whatever its case and punctuation.

    >>> source_key("We left early."), source_key("we left, early")
    ('8c1289ff7a188ac3', '8c1289ff7a188ac3')
    """
    return hashlib.sha256(fingerprint(text).encode()).hexdigest()[:16]


def is_for_development(source: str) -> bool:
    """Say whether a source's rewrites are kept from every model's training."""
    return int(source_key(source), 16) % _DEV_EVERY == 0


def public_sources(data: Path, patterns: Iterable[str]) -> dict[str, str]:
    """Return the sentences of the files that match, by their keys."""
    paths = [path for pattern in patterns for path in sorted(data.glob(pattern))]
    texts = [text for path in paths for row in read_rows(path) for text in row["texts"]]
    return {source_key(text): text for text in reversed(texts)}


def is_text(value: Any) -> bool:
    """Say whether a value from JSON is a string that is not blank and has no half characters."""
    return isinstance(value, str) and bool(value.strip()) and not SURROGATE.search(value)


def joined_rows(
    folder: Path, public: Mapping[str, str], skipped: Counter[str]
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each row of a folder's files, after its place for messages.

    A row that has only a key gets its "source" from `public`, or else is counted as skipped.
    """
    if not (paths := sorted(folder.rglob("*.jsonl"))):
        raise DataError(f"'{folder}' holds no .jsonl file. Name another folder.")
    for path in paths:
        for number, row in json_rows(path):
            place = f"'{path}', line {number}"
            if not isinstance(row, dict) or not is_text(row.get("source", row.get("key"))):
                raise DataError(f'{place} names no sentence. Give it a "source".')
            if source := row.get("source") or public.get(row.get("key", "")):
                yield place, row | {"source": plain(source)}
            else:
                skipped["source_missing"] += 1


def _keeps_details(source: str, text: str) -> bool:
    """Say whether a rewrite has the same numbers and literals as its source."""
    return all(set(find(source)) == set(find(text)) for find in (find_numbers, find_literals))


def read_rewrites(
    folder: Path, public: Mapping[str, str], tests: set[str], skipped: Counter[str]
) -> Iterator[RewriteGroup]:
    """Yield the groups that hold no test sentence, without the rewrites that are of no use."""
    for place, row in joined_rows(folder, public, skipped):
        source, given = row["source"], row.get("rewrites")
        if not isinstance(given, dict) or not all(
            kind in KINDS and (text == "" or is_text(text)) for kind, text in given.items()
        ):
            raise DataError(f'{place} needs "rewrites": texts under any of {", ".join(KINDS)}.')
        if not tests.isdisjoint(map(fingerprint, [source, *given.values()])):
            skipped["test_sentence"] += 1
            continue
        rewrites = {}
        for kind in filter(given.get, KINDS):
            if fingerprint(text := plain(given[kind])) == fingerprint(source):
                skipped["copy"] += 1
            elif not _keeps_details(source, text):
                skipped["numbers_differ"] += 1
            else:
                rewrites[kind] = text
        if rewrites:
            yield RewriteGroup(source, rewrites)
