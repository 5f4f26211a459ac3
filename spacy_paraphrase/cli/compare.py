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
from .inputs import open_source
from .options import Bulk, Html, Input, Models, Output, with_groups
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
    """The options that say when two texts count as paraphrases."""

    standard: Standard = None
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The lowest score of a paraphrase (0.5).")
    ] = None
    method: Method = None


@dataclass(frozen=True, kw_only=True)
class Detecting(Task):
    """A task that uses the detector. A setting that is None stays as the pipeline has it."""

    standard: str | None = None
    threshold: float | None = None
    method: str | None = None

    def detector(self, nlp: "Language", threads: int) -> Any:
        """Return the pipeline's detector, or else add one. Calls give it the other settings."""
        if self.method and names_of(nlp, "amr_paraphrase_detector"):
            raise SettingError(f"'{self.pipeline}' has a detector of its own. Leave out --method.")
        config = {"method": self.method} if self.method else {}
        return component(nlp, "amr_paraphrase_detector", threads=threads, **config)


@dataclass(frozen=True, kw_only=True)
class Comparing(Detecting):
    """Gives the verdict on each pair, and with `pictures` also draws its graphs."""

    pictures: bool = False

    def prepare(self, nlp: "Language", threads: int) -> Work:
        from ..viz.graphs import draw_graphs

        detector = self.detector(nlp, threads)

        def work(pairs: list[list[str]]) -> list[Result]:
            results = []
            verdicts = detector.compare_pairs(
                pairs, standard=self.standard, threshold=self.threshold
            )
            for pair, verdict in zip(pairs, verdicts, strict=True):
                plain = asdict(verdict).items()
                results.append({k: round(x, 4) if isinstance(x, float) else x for k, x in plain})
                if self.pictures:
                    compared = pair if verdict.status == "ok" else []
                    graphs = detector.judge(self.standard).reader.penman(compared)
                    results[-1]["picture"] = draw_graphs(graphs, pair, verdict=verdict)
            return results

        return work


class Verdicts(reports.Report):
    """Shows a pair's verdict, with its differences."""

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
    input_options: Input,
    output: Output,
    html: Html = None,
    bulk: Bulk,
) -> None:
    """Say whether two texts, or each pair of a file, mean the same, and how they differ."""
    if texts and len(texts) != 2:
        raise SettingError("Give two texts, each in quotes, or a file of pairs with --input.")
    for name, text in zip(("first", "second"), texts or (), strict=False):
        if code := fault(text):
            raise TextError(describe(code, f"The {name} text"), code)
    task = Comparing(**asdict(judging), **asdict(models), pictures=bool(html))
    with open_source(input_options, output, texts or (), PAIR_COLUMNS) as source:
        reports.run(source, task, Verdicts(), output, bulk, html)
