"""The `amr` command."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from . import reports
from .bulk.task import FACTORIES, Task, Work, component, names_of
from .inputs import opened
from .options import Html, Input, Models, Output, Spread, with_groups
from .reports import Result

if TYPE_CHECKING:
    from spacy.language import Language


@dataclass(frozen=True, kw_only=True)
class Parsing(Task):
    pictures: bool = False

    def prepare(self, nlp: "Language", threads: int) -> Work:
        from .views.graphs import draw_graphs

        component(nlp, "amr_parser", threads=threads)
        idle = names_of(nlp, *set(FACTORIES) - {"amr_parser"})

        def work(items: list[list[str]]) -> list[Result]:
            results = []
            for doc in nlp.pipe((text for (text,) in items), batch_size=len(items), disable=idle):
                results.append({"amr": doc._.amr, "status": doc._.amr_status.code})
                if self.pictures:
                    results[-1]["picture"] = draw_graphs([doc._.amr], [doc.text])
            return results

        return work


class Graphs(reports.Report):
    keys = columns = ["amr", "status"]

    def lines(self, texts: list[str], result: Result) -> Iterable[str]:
        return [f"# ::snt {' '.join(texts[0].split())}", result["amr"]]

    def rows(self, result: Result) -> Iterable[Result]:
        yield result | {"amr": re.sub(r"\n *", " ", result["amr"])}


@with_groups
def amr(
    *,
    texts: Annotated[list[str] | None, typer.Argument(help="Texts, each in quotes.")] = None,
    models: Models,
    given: Input,
    output: Output,
    html: Html = None,
    spread: Spread,
) -> None:
    """Parse texts, a file or standard input into AMR graphs, in PENMAN notation."""
    with opened(given, output, texts or ()) as source:
        task = Parsing(**asdict(models), pictures=bool(html))
        reports.run(source, task, Graphs(), output, spread, html)
