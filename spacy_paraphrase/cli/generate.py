"""The `generate` command."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import OrderError, SettingError
from . import reports
from .bulk.task import Task, Work, component, names_of
from .inputs import opened
from .options import Html, Input, Models, Output, Spread, Wording, with_groups
from .reports import Result

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span


@dataclass(frozen=True, kw_only=True)
class Rewriting(Task):
    """A setting that is None stays as the pipeline has it."""

    batch_size = 64

    n: int | None = None
    novelty: str | None = None
    style: str | None = None
    protect: tuple[str, ...] = ()
    seed: int | None = None
    check: bool | None = None
    rules: bool | None = None

    @classmethod
    def of(cls, wording: Wording, models: Models, **more: Any) -> "Rewriting":
        settings: Any = asdict(wording) | {"protect": tuple(wording.protect or ())}
        return cls(**settings, **asdict(models), **more)

    def paraphraser(self, nlp: "Language", threads: int) -> Any:
        from ..paraphrase.protection import protection_rules

        pipe = component(nlp, "reap_paraphraser", threads=threads)
        protect = pipe.settings.protect + protection_rules(list(self.protect))
        pipe.settings = pipe.settings.override(
            n=self.n,
            novelty=self.novelty,
            style=self.style,
            seed=self.seed,
            protect=protect,
            rules=self.rules,
        )
        pipe.check = pipe.check if self.check is None else self.check
        return pipe


def _find(doc: "Doc", words: str) -> "Span | None":
    pattern = r"\s+".join(map(re.escape, words.split()))
    spans = (doc.char_span(*found.span()) for found in re.finditer(pattern, doc.text, re.I))
    return next(filter(None, spans), None)


@dataclass(frozen=True, kw_only=True)
class Generating(Rewriting):
    front: str | None = None
    order: tuple[int, ...] | None = None
    pictures: bool = False

    def _steered(self, pipe: Any, doc: "Doc") -> tuple[list[Any], str]:
        front = _find(doc, self.front) if self.front else None
        if self.front and not front:
            return [], "front_not_found"
        try:
            found = pipe.paraphrase(doc, order=self.order, front=front)
        except OrderError as error:
            if front:  # it crosses the end of a sentence
                return [], "front_not_found"
            tokens = " ".join(f"{token.i}={token.text}" for token in doc)
            raise OrderError(f"{error} The tokens are: {tokens}") from None
        return found, "ok" if len(found) >= pipe.settings.n else "too_few"

    def _result(self, pipe: Any, doc: "Doc") -> Result:
        if self.front or self.order:
            (found, code), dropped = self._steered(pipe, doc), {}
        else:
            found, status = doc._.paraphrases, doc._.paraphrase_status
            code, dropped = status.code, status.dropped
        result = {"paraphrases": [asdict(p) for p in found], "status": code, "dropped": dropped}
        if self.pictures:
            from .views.moves import draw_moves

            result["picture"] = draw_moves(doc[:], found)
        return result

    def prepare(self, nlp: "Language", threads: int) -> Work:
        pipe = self.paraphraser(nlp, threads)
        idle = names_of(nlp, "amr_parser", "amr_paraphrase_detector")
        if self.front or self.order:  # `_steered` calls the paraphraser itself
            idle += names_of(nlp, "reap_paraphraser")

        def work(items: list[list[str]]) -> list[Result]:
            docs = nlp.pipe((text for (text,) in items), batch_size=len(items), disable=idle)
            return [self._result(pipe, doc) for doc in docs]

        return work


class Paraphrases(reports.Report):
    keys = ["paraphrases", "status", "dropped"]
    columns = ["paraphrase", "score", "status"]

    def lines(self, texts: list[str], result: Result) -> Iterable[str]:
        return [*texts, *(f"  {p['score']:.2f}  {p['text']}" for p in result["paraphrases"])]

    def rows(self, result: Result) -> Iterable[Result]:
        for found in result["paraphrases"] or [{"text": None, "score": None}]:
            yield {"paraphrase": found["text"], "score": found["score"], "status": result["status"]}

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
    given: Input,
    output: Output,
    html: Html = None,
    spread: Spread,
) -> None:
    """Paraphrase texts, a file or standard input. Paraphrases come best first, with scores."""
    numbers = re.findall(r"[^\s,\[\]]+", order or "")
    if order is not None and (front or len(texts or ()) != 1):
        raise SettingError("--order fits one text on the command line. Give one, and no --front.")
    if order is not None and not (numbers and all(map(str.isdecimal, numbers))):
        raise SettingError(f'--order is {order!r}. Give the tokens\' numbers, as in "2 0 1".')
    wanted = tuple(map(int, numbers)) or None
    task = Generating.of(wording, models, front=front, order=wanted, pictures=bool(html))
    with opened(given, output, texts or ()) as source:
        reports.run(source, task, Paraphrases(), output, spread, html)
