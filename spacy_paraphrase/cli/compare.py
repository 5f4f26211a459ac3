"""The `compare` command."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ..detection.limits import describe, fault
from ..errors import SettingError, TextError
from ..formats.base import PAIR_COLUMNS
from . import reports
from .bulk.task import Task, Work, component, names_of
from .inputs import opened
from .options import Html, Input, Models, Output, Spread, with_groups
from .reports import Result

if TYPE_CHECKING:
    from spacy.language import Language

Method = Annotated[
    Literal["hybrid", "amr", "pagerank_lsa"] | None,
    typer.Option(help="The detector's preset (hybrid)."),
]
Standard = Annotated[
    Literal["strict", "loose"] | None,
    typer.Option(help="Either text could replace the other, or the same main point (strict)."),
]


@dataclass(frozen=True)
class Judging:
    standard: Standard = None
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The lowest score of a paraphrase (0.5).")
    ] = None
    method: Method = None


@dataclass(frozen=True, kw_only=True)
class Detecting(Task):
    standard: str | None = None
    threshold: float | None = None
    method: str | None = None

    def detector(self, nlp: "Language", threads: int) -> Any:
        if self.method and names_of(nlp, "amr_paraphrase_detector"):
            raise SettingError(f"'{self.pipeline}' has a detector of its own. Leave out --method.")
        config = {"method": self.method} if self.method else {}
        pipe = component(nlp, "amr_paraphrase_detector", threads=threads, **config)
        pipe.standard = self.standard or pipe.standard
        if self.threshold is not None:
            pipe.threshold = self.threshold
        return pipe


@dataclass(frozen=True, kw_only=True)
class Comparing(Detecting):
    pictures: bool = False

    def prepare(self, nlp: "Language", threads: int) -> Work:
        from ..viz.graphs import draw_graphs

        detector = self.detector(nlp, threads)

        def work(pairs: list[list[str]]) -> list[Result]:
            results = []
            for pair, verdict in zip(pairs, detector.compare_pairs(pairs), strict=True):
                plain = asdict(verdict).items()
                results.append({k: round(x, 4) if isinstance(x, float) else x for k, x in plain})
                if self.pictures:
                    graphs = detector.judge().reader.penman(pair if verdict.status == "ok" else [])
                    results[-1]["picture"] = draw_graphs(graphs, pair, verdict=verdict)
            return results

        return work


class Verdicts(reports.Report):
    keys = columns = ["is_paraphrase", "score", "smatch", "differences", "status"]

    def lines(self, texts: list[str], result: Result) -> Iterable[str]:
        yield from texts
        if result["status"] != "ok":
            yield f"  not compared: {describe(result['status'], 'a text')}"
            return
        verdict = "paraphrases" if result["is_paraphrase"] else "not paraphrases"
        yield f"  {verdict} (score {result['score']:.2f}, Smatch {result['smatch']:.2f})"
        yield from (f"  - {difference['message']}" for difference in result["differences"])

    def rows(self, result: Result) -> Iterable[Result]:
        yield result | {"differences": " ".join(d["message"] for d in result["differences"])}


@with_groups
def compare(
    *,
    texts: Annotated[list[str] | None, typer.Argument(help="Two texts, each in quotes.")] = None,
    judging: Judging,
    models: Models,
    given: Input,
    output: Output,
    html: Html = None,
    spread: Spread,
) -> None:
    """Say whether two texts, or each pair of a file, mean the same, and how they differ."""
    if texts and len(texts) != 2:
        raise SettingError("Give two texts, each in quotes, or a file of pairs with --input.")
    for name, text in zip(("first", "second"), texts or (), strict=False):
        if code := fault(text):
            raise TextError(describe(code, f"The {name} text"), code)
    task = Comparing(**asdict(judging), **asdict(models), pictures=bool(html))
    with opened(given, output, texts or (), PAIR_COLUMNS) as source:
        reports.run(source, task, Verdicts(), output, spread, html)
