"""The `augment` command."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import SettingError
from ..formats.base import Record
from ..formats.docbin import pack, unpack
from ..formats.labels import Copy
from ..formats.writing import check_output
from .bulk.job import Job
from .bulk.task import Work
from .generate import Rewriting
from .inputs import check_written_back, opened, with_file
from .options import Input, Models, Output, Spread, Wording, with_groups
from .reports import Result

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_SPANS = "labelled"


def _doc(nlp: "Language", example: dict[str, Any]) -> "Doc":
    """The example's spans are in one group, and its tokens are cut to fit them."""
    from spacy.tokens import Doc

    from ..paraphrase.labels import tokenise

    if "doc" in example:
        return unpack(example["doc"], nlp.vocab)
    cuts = {offset for span in example["spans"] for offset in span}
    tokenizer = (lambda x: Doc(nlp.vocab, x.split())) if example.get("split") else nlp.make_doc
    doc: Any = tokenise(example["text"], cuts, tokenizer, nlp.vocab)
    doc.spans[_SPANS] = [doc.char_span(start, end, _SPANS) for start, end in example["spans"]]
    return doc


def _copies(example: dict[str, Any], docs: list["Doc"]) -> list[Copy]:
    """Return the copies in which every span covers the same text as in the example."""
    copies = (
        Copy(doc.text.rstrip(), [(span.start_char, span.end_char) for span in doc.spans[_SPANS]])
        for doc in docs
    )
    return [copy for copy in copies if copy.fits(example)]


@dataclass(frozen=True, kw_only=True)
class Augmenting(Rewriting):
    def prepare(self, nlp: "Language", threads: int) -> Work:
        pipe = self.paraphraser(nlp, threads)

        def result(example: dict[str, Any], docs: list["Doc"]) -> Result:
            copies: list[Any] = (
                list(map(pack, docs)) if "doc" in example else _copies(example, docs)
            )
            status = "ok" if len(copies) >= pipe.settings.n else "too_few" if copies else "no_copy"
            return {"copies": copies, "status": status}

        def work(examples: list[dict[str, Any]]) -> list[Result]:
            docs = (_doc(nlp, example) for example in examples)
            return list(map(result, examples, pipe.augment_docs(docs, batch_size=len(examples))))

        return work


@with_groups
def augment(
    *,
    file: Annotated[Path | None, typer.Argument(help="The training data.")] = None,
    wording: Wording,
    only_new: Annotated[bool, typer.Option("--only-new", help="Leave out the originals.")] = False,
    models: Models,
    given: Input,
    output: Output,
    spread: Spread,
) -> None:
    """Follow each example of training data with paraphrases that keep its labels and entities."""
    with opened(given := with_file(given, file), output) as source:
        check_written_back(source, given, output)
        if source.format == "conllu":
            raise SettingError(
                f"{source.name} holds dependency trees, which a paraphrase would lack. To "
                "paraphrase its sentences, use `generate`."
            )
        if output.json and source.format in ("spacy", "conll", "iob", "rasa"):
            raise SettingError(f"--json would lose the entities of {source.name}. Leave it out.")
        is_binary = source.format in ("xlsx", "spacy") and not output.json
        if is_binary and not output.path and sys.stdout.isatty():
            raise SettingError(f"A terminal cannot show {source.format}. Give --output.")
        format = "jsonl" if output.json else source.format
        check_output(source, format)
        job = Job(source, Augmenting.of(wording, models), source.example, output)

        def records(found: Any) -> Iterator[Record]:
            for record, result in found:
                if not (only_new and record.row):
                    yield record
                yield from (source.copy(record, x) for x in (result["copies"] if result else ()))

        with job.running():
            found = records(job.results(spread))
            with job.writing() as target:
                job.write(found, target, format)
