"""Aligned Docs on disk, so that a repeated or interrupted preparation does no work twice."""

import hashlib
import json
import math
import sys
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from tqdm import tqdm

from ..errors import DataError
from .corpus import stripped

_REASON = "spacy_paraphrase.skipped"


def progress(items: Iterable[Any] | None, what: str, total: float, done: int = 0) -> tqdm:
    """A bar on standard error. In a log file it writes a line every half minute at most."""
    wait, delay = (0.2, 0) if sys.stderr.isatty() else (30, 30)
    return tqdm(
        items, what, math.ceil(total), leave=False, initial=done, mininterval=wait, delay=delay
    )


class DocCache:
    """An entry is found only by the same code and pipeline. With no folder, nothing is kept."""

    def __init__(self, folder: Path | None, nlp: Language) -> None:
        self.folder, self.vocab, self.hits = folder, nlp.vocab, 0
        self.digest = hashlib.sha256(repr(nlp.pipe_names).encode())
        if folder:
            code = sorted(Path(__file__).parents[1].rglob("*.py"))
            saved = sorted(nlp.path.rglob("*")) if nlp.path else []
            for path in code + [path for path in saved if path.is_file()]:
                self.digest.update(path.read_bytes())

    def depend_on(self, inputs: Any) -> None:
        """Add to the key of every later entry."""
        self.digest.update(json.dumps(inputs).encode())

    def fetch(self, inputs: Any, make: Callable[[], Iterable[Doc | str]]) -> list[Doc | str]:
        """What `make` gives for these inputs: Docs, or reasons why there is none."""
        if not self.folder:
            return list(make())
        digest = self.digest.copy()
        digest.update(json.dumps(inputs).encode())
        path = self.folder / f"{digest.hexdigest()[:32]}.spacy"
        with suppress(OSError, ValueError, KeyError, zlib.error):  # missing or half written
            found = self._read(path.read_bytes())
            self.hits += 1
            return found
        docs = (
            Doc(self.vocab, user_data={_REASON: x}) if isinstance(x, str) else x for x in make()
        )
        data = DocBin(docs=map(stripped, docs), store_user_data=True).to_bytes()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        except OSError as error:
            raise DataError(
                f"Cannot write to the cache '{self.folder}' ({error}). Name a writable folder."
            ) from None
        return self._read(data)  # as a later run will get them

    def _read(self, data: bytes) -> list[Doc | str]:
        docs = DocBin(store_user_data=True).from_bytes(data).get_docs(self.vocab)
        return [doc.user_data.get(_REASON, doc) for doc in docs]
