"""The writer's candidates on disk, since writing them takes most of a benchmark's time."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.util import minibatch

from spacy_paraphrase.cli.bulk.task import digest
from spacy_paraphrase.formats.docbin import pack, unpack
from spacy_paraphrase.paraphrase.dataset import CandidateCopy, Candidates
from spacy_paraphrase.results import ParaphraseStatus, Rewrites
from spacy_paraphrase.runtime.weights import SHIPPED_FOLDER

_WEIGHTS = ("sow", "reap", "critic")
_BATCH = 32  # Docs, after which the candidates are saved


class CandidateCache:
    """Yields what `paraphraser.candidates` would, with a file in `folder` for each Doc.

    An entry is found by its text and entities, the settings and the shipped weights. The code is
    no part of that, so that the choice of copies can be changed without writing them again.
    """

    def __init__(self, paraphraser: Any, folder: Path, **options: Any) -> None:
        self.paraphraser, self.folder, self.options = paraphraser, folder, options
        weights = digest(*(SHIPPED_FOLDER / f"{name}.safetensors" for name in _WEIGHTS))
        self._identity = [weights, repr(paraphraser.settings), options]
        folder.mkdir(parents=True, exist_ok=True)

    def _path(self, doc: Doc) -> Path:
        entities = [(ent.start_char, ent.end_char, ent.label_) for ent in doc.ents]
        key = json.dumps([self._identity, doc.text, entities], sort_keys=True)
        return self.folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"

    def _save(self, doc: Doc, found: Candidates) -> None:
        copies = [own._replace(value=pack(own.value)) for own in found]
        draft = self._path(doc).with_suffix(".draft")
        draft.write_text(json.dumps([copies, asdict(found.status)]))
        draft.replace(self._path(doc))

    def _load(self, doc: Doc) -> Candidates:
        copies, status = json.loads(self._path(doc).read_text())
        found = [
            CandidateCopy(text, score, kind, unpack(packed, doc.vocab))
            for text, score, kind, packed in copies
        ]
        for own in found:
            own.value.cats = dict(doc.cats)
        return Rewrites(found, ParaphraseStatus(**status))

    def __call__(self, docs: Iterable[Doc]) -> Iterator[Candidates]:
        for batch in minibatch(docs, _BATCH):
            new = [doc for doc in batch if not self._path(doc).exists()]
            for doc, found in zip(
                new, self.paraphraser.candidates(new, **self.options), strict=True
            ):
                self._save(doc, found)
            yield from map(self._load, batch)
