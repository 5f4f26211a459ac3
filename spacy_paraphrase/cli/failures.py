"""Saving the paraphrases that a probed pipeline fails on, as training data."""

import gzip
from typing import IO, Any

from ..errors import SettingError
from ..formats import format_of
from ..formats.base import Record
from ..formats.docbin import unpack
from ..formats.jsonl import json_line
from ..formats.labels import LabelledSource
from ..formats.offsets import OffsetSource
from ..formats.plain import PlainText
from .bulk.job import Job
from .bulk.journal import check_target
from .inputs import check_written_back
from .options import Input, Output
from .reports import Result
from .terminal import note


class Failures:
    """Collects them for the file of `output`, if it names one.

    They keep their rows' labels and format. If the source holds nothing but texts, they get the
    labels that the pipeline gave their originals.
    """

    def __init__(self, source: LabelledSource, given: Input, output: Output) -> None:
        self.source, self.output = source, output
        is_bare = isinstance(source, OffsetSource) and source.columns == source.texts
        self.has_labels = not (
            is_bare or isinstance(source, PlainText) or source.format == "conllu"
        )
        self.copies, self.records, self.lost = list[Any](), list[Record](), 0
        if output.output and not output.path:
            raise SettingError("--save is '-', but standard output has the report. Name a file.")
        if output.path:
            check_target(output.path, output.overwrite)
            if self.has_labels:
                check_written_back(source, given, output)
            elif format_of(output.path) not in ("spacy", "jsonl"):
                raise SettingError(
                    f"{source.name} has no labels, so --save writes the pipeline's own. Name a "
                    ".spacy or .jsonl file."
                )

    def item(self, record: Record) -> dict[str, Any] | str:
        """Return a row's example. One whose labels cannot be carried over is still probed."""
        text = self.source.texts_of(record)[0]
        try:
            return self.source.example(record) if self.has_labels else text
        except ValueError:
            return text

    def add(self, record: Record, result: Result | None) -> None:
        if not self.output.path:
            return
        if not record.row:  # such as the lines of Rasa's file that name the intents
            self.records.append(record)
        failed = sum(bool(own["changed"]) for own in result["paraphrases"]) if result else 0
        if result and failed:
            is_usable = not (self.has_labels and isinstance(self.item(record), str))
            copies = result["copies"] if is_usable else []
            self.copies += copies
            self.lost += failed - len(copies)
            if self.has_labels:
                self.records += (self.source.copy(record, copy) for copy in copies)

    def _write_predicted(self, file: IO[bytes], format: str) -> None:
        from spacy.tokens import DocBin
        from spacy.vocab import Vocab

        vocab = Vocab()
        docs = (unpack(copy, vocab) for copy in self.copies)
        if format == "spacy":
            file.write(DocBin(docs=docs).to_bytes())
            return
        for doc in docs:
            entities = [[own.start_char, own.end_char, own.label_] for own in doc.ents]
            file.write(json_line({"text": doc.text, "cats": doc.cats, "entities": entities}))

    def write(self, job: Job) -> None:
        if not (path := self.output.path):
            return
        opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
        with opener(path, "wb") as file:
            if self.has_labels:
                job.write(self.records, file, self.source.format)
            else:
                self._write_predicted(file, format_of(path))
        whose = "their rows'" if self.has_labels else "the pipeline's"
        count = len(self.copies)
        note(f"Wrote {self.output.output}. Failing paraphrases, with {whose} labels: {count:,}")
        if self.lost:
            note(f"Left out, since their labels could not be carried over: {self.lost:,}")
