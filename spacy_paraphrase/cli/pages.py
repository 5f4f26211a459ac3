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
from .bulk.job import Item, Job, Results
from .bulk.task import Work
from .options import Bulk, Input, Output
from .reports import Result
from .rewriting import Rewriting
from .terminal import note

if TYPE_CHECKING:
    from spacy.language import Language

    from ..paraphrase.rewording import Choice

_REWORDED = "reworded"


def _sentence(choice: "Choice") -> Result:
    rewrite = choice.rewrite
    return {
        "sentence": choice.sentence.text,
        "start": choice.sentence.start_char,
        "paraphrase": rewrite and rewrite.text,
        "score": rewrite and rewrite.score,
        "kind": rewrite and rewrite.kind,
        "status": choice.status,
        "dropped": dict(choice.dropped),
    }


@dataclass(frozen=True, kw_only=True)
class Rewording(Rewriting):
    """Rewords each paragraph of a document. An item has the fields of a `Paragraph`."""

    batch_size = 16

    def prepare(self, nlp: "Language", threads: int) -> Work:
        from ..paraphrase.rewording import Paragraph, reword, reworded

        pipe = self.paraphraser(nlp, threads)

        def result(paragraph: Paragraph, choices: list["Choice"]) -> Result:
            return {
                "copy": reworded(paragraph, choices),
                "sentences": list(map(_sentence, choices)),
                "status": "changed" if any(choice.rewrite for choice in choices) else "unchanged",
            }

        def work(items: list[dict[str, Any]]) -> list[Result]:
            paragraphs = [Paragraph(**item) for item in items]
            return list(map(result, paragraphs, reword(paragraphs, pipe, self.min_quality)))

        return work


class Sentences(reports.Report):
    """Lists a paragraph's sentences with what became of each, as JSON or in a table."""

    keys = ["sentences", "status"]
    columns = ["sentence", "paraphrase", "score", "status"]

    def rows(self, result: Result) -> Iterable[Result]:
        return result["sentences"]


def _writes_a_document(input_options: Input, output: Output) -> bool:
    """Say whether the output is to be a document, and no list of sentences."""
    input_suffix = extension(input_options.input) if input_options.input else ""
    suffix = extension(output.path) if output.path else ""
    is_named_so = suffix in ("", ".txt", ".text", input_suffix) or bool(named_document(output.path))
    return is_named_so and not output.json


def document_input(input_options: Input) -> Input:
    """Return the options with which to open an input, so that a document opens as text."""
    if not named_document(input_options.input, input_options.format):
        return input_options
    if (
        input_options.column
        or input_options.separator
        or input_options.sheet
        or input_options.no_header
    ):
        raise SettingError("The input is a document. Leave out the options that are for tables.")
    return replace(input_options, format="txt")


def as_document(
    source: Source, input_options: Input, output: Output, list_options: Sequence[str]
) -> Markdown | None:
    """Return the source as a document, if it is named or recognised as one.

    `list_options` are those given that only fit a list of texts. With any of them, or with a list
    as the output, a text file keeps a text on each line.
    """
    if format := named_document(input_options.input, input_options.format):
        if list_options:
            raise SettingError(
                f"{source.name} is a document, which is written back once. Leave out "
                f"{' and '.join(list_options)}. For another version, give --seed; for a text on "
                "each line, --format txt."
            )
    elif type(source) is PlainText and not input_options.format:
        format = named_document(output.path) or recognised_document(source.file)
        if format and (list_options or not _writes_a_document(input_options, output)):
            note(f"Each line of the input is one text. If it is a page, give --format {format}.")
            return None
        if format:
            note(f"{source.name} is read as {format}. For a text on each line, give --format txt.")
    return DOCUMENTS[format](source.path, source.name, source.reading) if format else None


def _items(page: Markdown) -> Item:
    """Return the function that makes a paragraph's item, which names the page's recurring words."""
    from ..paraphrase.pages import recurring_stems, stems

    recurring = recurring_stems(page.text)

    def item(record: Record) -> dict[str, Any]:
        example = page.example(record)
        in_paragraph = sorted(recurring.intersection(stems(example["text"])))
        return {"marks": example.pop("spans"), "recurring": in_paragraph, **example}

    return item


def reword_page(
    page: Markdown, task: Rewording, input_options: Input, output: Output, bulk: Bulk
) -> None:
    """Write the page back, or list its sentences if the output is JSON or a table."""
    job, counts = Job(page, task, _items(page), output), Counter[str]()
    if not _writes_a_document(input_options, output):
        reports.run(page, task, Sentences(), output, bulk, None, lambda *_: job)
        return

    def records(results: Results) -> Iterator[Record]:
        for record, result in results:
            counts.update(
                sentence["status"] for sentence in (result["sentences"] if result else ())
            )
            yield page.copy(record, result["copy"]) if result else record

    with job.running():
        results = job.results(bulk)
        with job.writing() as file:
            page.write(records(results), file)
    left = "".join(f", {why}: {n:,}" for why, n in counts.most_common() if why != _REWORDED)
    note(f"Sentences: {counts.total():,}, {_REWORDED}: {counts[_REWORDED]:,}{left}")
