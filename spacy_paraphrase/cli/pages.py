"""What `generate` does with a document: it rewords the prose, and writes the document back."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ..errors import SettingError
from ..formats.base import Record, Source, extension
from ..formats.documents import DOCUMENTS, Markdown, named_document, recognised_document
from ..formats.plain import PlainText
from . import reports
from .bulk.job import Item, Job
from .bulk.task import Work
from .options import Input, Output, Spread
from .reports import Result
from .rewriting import Rewriting
from .terminal import note

if TYPE_CHECKING:
    from spacy.language import Language

    from ..components.rewording import Choice

_REWORDED = "reworded"


def _sentence(choice: "Choice") -> Result:
    found = choice.rewrite
    return {
        "sentence": choice.sentence.text,
        "start": choice.sentence.start_char,
        "paraphrase": found and found.text,
        "score": found and found.score,
        "kind": found and found.kind,
        "status": choice.status,
        "dropped": dict(choice.dropped),
    }


@dataclass(frozen=True, kw_only=True)
class Rewording(Rewriting):
    """An item has the fields of a `Paragraph`."""

    batch_size = 16

    def prepare(self, nlp: "Language", threads: int) -> Work:
        from ..components.rewording import Paragraph, reword, reworded

        pipe = self.paraphraser(nlp, threads)

        def result(paragraph: Paragraph, choices: list["Choice"]) -> Result:
            return {
                "copy": reworded(paragraph, choices),
                "sentences": list(map(_sentence, choices)),
                "status": "changed" if any(own.rewrite for own in choices) else "unchanged",
            }

        def work(items: list[dict[str, Any]]) -> list[Result]:
            paragraphs = [Paragraph(**item) for item in items]
            return list(map(result, paragraphs, reword(paragraphs, pipe, self.min_quality)))

        return work


class Sentences(reports.Report):
    keys = ["sentences", "status"]
    columns = ["sentence", "paraphrase", "score", "status"]

    def rows(self, result: Result) -> Iterable[Result]:
        return result["sentences"]


def _writes_a_document(given: Input, output: Output) -> bool:
    """Say whether the output is to be a document, and no list of sentences."""
    own = extension(given.input) if given.input else ""
    suffix = extension(output.path) if output.path else ""
    is_named_so = suffix in ("", ".txt", ".text", own) or bool(named_document(output.path))
    return is_named_so and not output.json


def document_input(given: Input) -> Input:
    """Return the options with which to open an input, so that a document opens as text."""
    if not named_document(given.input, given.format):
        return given
    if given.column or given.separator or given.sheet or given.no_header:
        raise SettingError("The input is a document. Leave out the options that are for tables.")
    return replace(given, format="txt")


def as_document(
    source: Source, given: Input, output: Output, list_options: Sequence[str]
) -> Markdown | None:
    """Return the source as a document, if it is named or recognised as one.

    `list_options` are those given that only fit a list of texts. With any of them, or with a list
    as the output, a text file keeps a text on each line.
    """
    if format := named_document(given.input, given.format):
        if list_options:
            raise SettingError(
                f"{source.name} is a document, which is written back once. Leave out "
                f"{' and '.join(list_options)}. For another version, give --seed; for a text on "
                "each line, --format txt."
            )
    elif type(source) is PlainText and not given.format:
        format = named_document(output.path) or recognised_document(source.file)
        if format and (list_options or not _writes_a_document(given, output)):
            note(f"Each line of the input is one text. If it is a page, give --format {format}.")
            return None
        if format:
            note(f"{source.name} is read as {format}. For a text on each line, give --format txt.")
    return DOCUMENTS[format](source.path, source.name, source.reading) if format else None


def _items(page: Markdown) -> Item:
    from ..paraphrase.pages import recurring_stems, stems

    recurring = recurring_stems(page.text)

    def item(record: Record) -> dict[str, Any]:
        example = page.example(record)
        own = sorted(recurring.intersection(stems(example["text"])))
        return {"marks": example.pop("spans"), "recurring": own, **example}

    return item


def reword_page(
    page: Markdown, task: Rewording, given: Input, output: Output, spread: Spread
) -> None:
    """Write the page back, or list its sentences if the output is JSON or a table."""
    job, counts = Job(page, task, _items(page), output), Counter[str]()
    if not _writes_a_document(given, output):
        reports.run(page, task, Sentences(), output, spread, None, lambda *_: job)
        return

    def records(found: Iterable[tuple[Record, Any]]) -> Iterator[Record]:
        for record, result in found:
            counts.update(own["status"] for own in (result["sentences"] if result else ()))
            yield page.copy(record, result["copy"]) if result else record

    with job.running():
        found = job.results(spread)
        with job.writing() as file:
            page.write(records(found), file)
    left = "".join(f", {why}: {n:,}" for why, n in counts.most_common() if why != _REWORDED)
    note(f"Sentences: {counts.total():,}, {_REWORDED}: {counts[_REWORDED]:,}{left}")
