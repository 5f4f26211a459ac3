"""The `generate` command. It lists the paraphrases of texts, and leaves documents to pages.py."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import OrderError, SettingError
from ..results import Paraphrase, Rewrites
from . import reports
from .bulk.task import Work
from .inputs import open_source
from .options import Bulk, Html, Input, Models, Output, Wording, with_groups
from .pages import Rewording, as_document, document_input, reword_page
from .reports import Result
from .rewriting import Rewriting

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


@dataclass(frozen=True, kw_only=True)
class Generating(Rewriting):
    """Paraphrases each text, and with `pictures` also draws what moved."""

    front: str | None = None
    order: tuple[int, ...] | None = None
    pictures: bool = False

    def _in_order(self, pipe: Any, doc: "Doc") -> Rewrites[Paraphrase]:
        try:
            return pipe.paraphrase(doc, order=self.order)
        except OrderError as error:
            tokens = " ".join(f"{token.i}={token.text}" for token in doc)
            raise OrderError(f"{error} The tokens are: {tokens}") from None

    def _result(self, doc: "Doc", rewrites: Rewrites[Paraphrase]) -> Result:
        result: Result = {"paraphrases": [asdict(paraphrase) for paraphrase in rewrites]}
        result |= {"status": rewrites.status.code, "dropped": rewrites.status.dropped}
        if self.pictures:
            from ..viz.moves import draw_moves

            result["picture"] = draw_moves(doc[:], rewrites)
        return result

    def prepare(self, nlp: "Language", threads: int) -> Work:
        from ..components.annotators import as_docs

        pipe = self.paraphraser(nlp, threads)

        def work(items: list[list[str]]) -> list[Result]:
            docs: list[Any] = as_docs([text for (text,) in items], nlp, pipe)
            if self.order:
                return [self._result(doc, self._in_order(pipe, doc)) for doc in docs]
            rewrites = pipe.paraphrase_texts(docs, front=self.front or None, batch_size=len(docs))
            return list(map(self._result, docs, rewrites))

        return work


class Paraphrases(reports.Report):
    """Shows a text's paraphrases with their scores, or in a table one on each row."""

    keys = ["paraphrases", "status", "dropped"]
    columns = ["paraphrase", "score", "status"]

    def lines(self, texts: list[str], result: Result) -> Iterable[str]:
        return [*texts, *(f"  {p['score']:.2f}  {p['text']}" for p in result["paraphrases"])]

    def rows(self, result: Result) -> Iterable[Result]:
        for paraphrase in result["paraphrases"] or [{"text": None, "score": None}]:
            yield {
                "paraphrase": paraphrase["text"],
                "score": paraphrase["score"],
                "status": result["status"],
            }

    def warning(self, result: Result) -> str:
        dropped = "".join(f", {why}: {count}" for why, count in result["dropped"].items())
        return "" if result["status"] == "ok" else f"  (status: {result['status']}{dropped})"


@with_groups
def generate(
    *,
    texts: Annotated[list[str] | None, typer.Argument(help="Texts, each in quotes.")] = None,
    wording: Wording,
    front: Annotated[str | None, typer.Option(help="Words of the text to start with.")] = None,
    order: Annotated[
        str | None, typer.Option(help='For one text, its tokens in the order wanted: "2 0 1".')
    ] = None,
    models: Models,
    input_options: Input,
    output: Output,
    html: Html = None,
    bulk: Bulk,
) -> None:
    """Paraphrase texts, best first and with scores, or reword a Markdown or plain document."""
    numbers = re.findall(r"[^\s,\[\]]+", order or "")
    if order is not None and (front or len(texts or ()) != 1):
        raise SettingError("--order fits one text on the command line. Give one, and no --front.")
    if wording.construction and (front or order is not None):
        raise SettingError("--construction sets the word order. Leave out --front and --order.")
    if order is not None and not (numbers and all(map(str.isdecimal, numbers))):
        raise SettingError(f'--order is {order!r}. Give the tokens\' numbers, as in "2 0 1".')
    wanted = tuple(map(int, numbers)) or None
    task = Generating.of(wording, models, front=front, order=wanted, pictures=bool(html))
    for_lists = {"-n": (wording.n or 1) > 1, "--front": front, "--html": html}
    list_options = [name for name, value in for_lists.items() if value]
    with open_source(document_input(input_options), output, texts or ()) as source:
        if page := as_document(source, input_options, output, list_options):
            reword_page(page, Rewording.of(wording, models), input_options, output, bulk)
        else:
            reports.run(source, task, Paraphrases(), output, bulk, html)
