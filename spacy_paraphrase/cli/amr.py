"""The `amr` command, which parses texts into graphs, and `smatch`, which scores graphs."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import DataError, GraphError, SettingError
from ..formats.base import Source
from ..formats.penman import read_graphs
from . import reports
from .bulk.journal import check_target
from .bulk.task import FACTORIES, Task, Work, component, names_of
from .inputs import open_source
from .options import Bulk, Html, Input, Json, Models, Output, with_groups
from .reports import MAX_PICTURES, Result
from .terminal import note

if TYPE_CHECKING:
    from spacy.language import Language


@dataclass(frozen=True, kw_only=True)
class Parsing(Task):
    """Parses each text into a graph, and with `pictures` also draws it."""

    pictures: bool = False

    def prepare(self, nlp: "Language", threads: int) -> Work:
        from ..viz.graphs import draw_graphs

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
    """Shows a graph below its sentence, or in a table on one line."""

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
    input_options: Input,
    output: Output,
    html: Html = None,
    bulk: Bulk,
) -> None:
    """Parse texts, a file or standard input into AMR graphs, in PENMAN notation."""
    with open_source(input_options, output, texts or ()) as source:
        task = Parsing(**asdict(models), pictures=bool(html))
        reports.run(source, task, Graphs(), output, bulk, html)


def _graphs(source: Source) -> Iterator[tuple[int, str]]:
    """Yield each graph with its first line."""
    return ((entry.line, entry.graph) for entry in read_graphs(source.file.lines()) if entry.graph)


def _triples(source: Source, line: int, text: str) -> Any:
    """Return a graph's triples, or else say why it cannot be read and return None."""
    from ..amr.triples import triples_of

    try:
        return triples_of(text)
    except GraphError as error:
        note(f"{source.name}, the graph from line {line}: {error} Its pair is left out.")
        return None


def _scores(matched: int, first: int, second: int) -> dict[str, float]:
    shares = matched / first, matched / second, 2 * matched / (first + second)
    return {n: round(x, 4) for n, x in zip(("precision", "recall", "f1"), shares, strict=True)}


def _show(title: dict[str, int], scores: dict[str, float], as_json: bool) -> None:
    figures = [f"{name} {x}" for name, x in title.items() if x]
    figures += [f"{name} {x:.3f}" for name, x in scores.items()]
    typer.echo(json.dumps(title | scores) if as_json else "  ".join(figures))


def smatch(
    predicted: Annotated[Path, typer.Argument(help="A PENMAN file, or - for standard input.")],
    reference: Annotated[Path, typer.Argument(help="One with as many graphs, in that order.")],
    each: Annotated[bool, typer.Option("--each", help="Also score each pair.")] = False,
    exact: Annotated[bool, typer.Option("--exact", help="Prove each mapping the best.")] = False,
    root: Annotated[bool, typer.Option(help="Count a triple for the graphs' tops.")] = True,
    encoding: Annotated[str | None, typer.Option(help="Such as cp1252, if not Unicode.")] = None,
    as_json: Json = False,
    html: Html = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the HTML.")] = False,
) -> None:
    """Score the graphs of one PENMAN file against another's: precision, recall and F1."""
    from ..amr.scoring import match
    from ..training.corpora.prepared import progress
    from ..viz import as_page
    from ..viz.graphs import draw_graphs

    if html:
        check_target(html, overwrite)
    files = [Input(path, "txt", encoding=encoding) for path in (predicted, reference)]
    with open_source(files[0], Output()) as first, open_source(files[1], Output()) as second:
        counts = [sum(1 for _ in _graphs(source)) for source in (first, second)]
        if counts[0] != counts[1] or not counts[0]:
            raise DataError(
                f"{first.name} holds {counts[0]} graphs and {second.name} {counts[1]}. "
                "Give each sentence one graph in both, in the same order."
            )
        if html and counts[0] > MAX_PICTURES:
            raise SettingError(f"--html draws up to {MAX_PICTURES} pairs. Give fewer.")
        totals, scored, pictures = [0, 0, 0], 0, []
        pairs = progress(zip(_graphs(first), _graphs(second), strict=True), "Scoring", counts[0])
        for number, (left, right) in enumerate(pairs, 1):
            if None in (graphs := [_triples(first, *left), _triples(second, *right)]):
                continue
            best, scored = match(*graphs, root=root, exact=exact), scored + 1
            totals = [a + b for a, b in zip(totals, (best.matched, *best.sizes), strict=True)]
            if each:
                _show({"pair": number}, _scores(best.matched, *best.sizes), as_json)
            if html:
                pictures.append(draw_graphs([left[1], right[1]], ["", ""], best))
    if not scored:
        raise DataError("No pair could be scored; the lines above say why.")
    _show({"pairs": scored, "left_out": counts[0] - scored}, _scores(*totals), as_json)
    if html:
        html.write_text(as_page(pictures), encoding="utf-8")
