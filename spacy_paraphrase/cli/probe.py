"""The `probe` command, which can also save the paraphrases that a pipeline fails on."""

import gzip
import json
from collections import deque
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any

import typer

from ..errors import DataError, SettingError
from ..formats import JSON, format_of, output_format
from ..formats.base import Record, Source, extension
from ..formats.docbin import unpack
from ..formats.json_rows import json_line
from ..formats.offsets import OffsetSource
from ..formats.plain import PlainText
from ..formats.row_labels import RowLabels
from ..formats.writing import TABLES, check_output
from ..probing.report import WORST, Prediction, ProbeReport, Trial
from . import reports
from .augment_task import example_copy, example_doc
from .bulk.job import Job, Results
from .bulk.journal import check_target
from .bulk.task import Task, Work, digest
from .inputs import check_written_back, open_source, with_file
from .options import Bulk, Html, Input, Models, Output, Wording, load_pipeline, with_groups
from .reports import Result
from .rewriting import Rewriting
from .terminal import note, say

if TYPE_CHECKING:
    from spacy.language import Language

    from ..probing.running import Probed

ABOVE_THE_LIMIT = 3  # The exit status. 1 is an error's, and 2 a wrong option's.


class Failures:
    """Collects the paraphrases that change a prediction, if `output` names a file for them.

    They keep their rows' labels and format. If the source has no labels, they get those that the
    pipeline gave their originals.
    """

    def __init__(self, source: Source, input_options: Input, output: Output) -> None:
        self.source, self.output = source, output
        is_bare = isinstance(source, OffsetSource) and not RowLabels(source).columns
        self.has_labels = not (
            is_bare or isinstance(source, PlainText) or source.format == "conllu"
        )
        self.copies, self.records, self.lost = list[Any](), list[Record](), 0
        if output.output and not output.path:
            raise SettingError("--save is '-', but standard output has the report. Name a file.")
        if output.path:
            check_target(output.path, output.overwrite)
            if self.has_labels:
                check_written_back(source, input_options, output)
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
        """Keep the failing paraphrases of a row, or a record that is no row as it is."""
        if not self.output.path:
            return
        if not record.row:  # such as the lines of Rasa's file that name the intents
            self.records.append(record)
        failed = sum(bool(trial["changed"]) for trial in result["paraphrases"]) if result else 0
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
            entities = [[entity.start_char, entity.end_char, entity.label_] for entity in doc.ents]
            file.write(json_line({"text": doc.text, "cats": doc.cats, "entities": entities}))

    def write(self, job: Job) -> None:
        """Write the file, and say how many paraphrases it has and how many were left out."""
        if not (path := self.output.path):
            return
        opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
        with opener(path, "wb") as file:
            if self.has_labels:
                job.write(self.records, file, self.source.format)
            else:
                self._write_predicted(file, format_of(path))
        whose = "their rows'" if self.has_labels else "the pipeline's"
        whose += " or else the pipeline's" * (self.source.format == "spacy")
        count = len(self.copies)
        note(f"Wrote {self.output.output}. Failing paraphrases, with {whose} labels: {count:,}")
        if self.lost:
            note(f"Left out, since their labels could not be carried over: {self.lost:,}")


def _result(example: dict[str, Any], probed: "Probed") -> Result:
    copies = (example_copy(example, doc) for doc in probed.failures)
    return {
        "prediction": asdict(probed.original),
        "paraphrases": [
            asdict(trial.paraphrase)
            | {key: getattr(trial, key) for key in ("kind", "score", "shift", "changed")}
            for trial in probed.trials
        ],
        "copies": [copy for copy in copies if copy is not None],
        "status": "tested" if probed.trials else probed.status,
    }


def _trials(result: Result, row: int = 0) -> list[Trial]:
    """Return the trials that `_result` stored as plain data."""
    original = Prediction.from_dict(result["prediction"])
    return [
        Trial(
            row,
            original,
            Prediction.from_dict(trial),
            trial["kind"],
            trial["score"],
            trial["shift"],
        )
        for trial in result["paraphrases"]
    ]


@dataclass(frozen=True, kw_only=True)
class Probing(Rewriting):
    """Probes the pipeline `model`. An item is a source's example, or a text that has no labels."""

    model: str
    code: str | None = None

    def identity(self) -> dict[str, Any]:
        contents = Task(pipeline=self.model).identity()["models"]
        code = self.code and digest(Path(self.code))
        return super().identity() | {"model": [self.model, contents], "code": code}

    def prepare(self, nlp: "Language", threads: int) -> Work:
        from spacy.util import import_file

        from ..probing.running import ProbedPipeline, probe_batch

        if self.code:
            import_file("python_code", self.code)
        try:
            model = ProbedPipeline(load_pipeline(self.model))
        except ValueError as error:
            if "[E002]" not in str(error) and "[E893]" not in str(error):
                raise
            raise SettingError(
                f"'{self.model}' needs code that is not loaded. Name its file with --code. "
                f"spaCy says: {str(error).strip().splitlines()[0]:.200}"
            ) from None
        pipe = self.paraphraser(nlp, threads)

        def work(items: list[Any]) -> list[Result]:
            texts = [x if isinstance(x, str) else example_doc(model.nlp, x) for x in items]
            examples = [{"doc": None} if isinstance(x, str) else x for x in items]
            return list(map(_result, examples, probe_batch(model, texts, pipe)))

        return work


class Trials(reports.Report):
    """Lists each paraphrase with both predictions, as JSON or in a table."""

    keys = ["prediction", "paraphrases", "status"]
    columns = ["prediction", "paraphrase", "new_prediction", "changed", "kind", "score", "status"]

    def rows(self, result: Result) -> Iterable[Result]:
        row = {"prediction": str(Prediction.from_dict(result["prediction"]))}
        row["status"] = result["status"]
        described = [
            {"paraphrase": trial.paraphrase.text, "new_prediction": str(trial.paraphrase)}
            | {"changed": ", ".join(trial.changed), "kind": trial.kind, "score": trial.score}
            for trial in _trials(result)
        ]
        return [row | columns for columns in described] or [row]


def _output_format(output: Output) -> str:
    """Return "txt" or "json" for the report, the format of a list of every trial, or nothing."""
    if not output.path:
        return ""
    if (format := output_format(output.path, "json")) not in ("txt", *JSON, *TABLES):
        raise SettingError(
            f"--output is '{output.output}'. Name a .txt or .json file for the report, or a table "
            "or .jsonl file for every paraphrase. Training data is written with --save."
        )
    return "json" if output.json and not extension(output.path) else format


def _shown(report: ProbeReport, as_json: bool) -> str:
    return json.dumps(report.to_dict()) if as_json else str(report)


def _check_limit(report: ProbeReport, limit: float) -> None:
    if report.rate is None:
        raise DataError(
            "Nothing was tested, so --fail-above cannot pass. Give English sentences for which "
            "the pipeline predicts a category or an entity."
        )
    if report.rate > limit:
        note(f"The rate, {report.rate:.4g}, is above --fail-above {limit:g}.")
        raise typer.Exit(ABOVE_THE_LIMIT)


@with_groups
def probe(
    *,
    model: Annotated[
        str, typer.Argument(metavar="PIPELINE", help="The pipeline to test: a name or a folder.")
    ],
    file: Annotated[Path | None, typer.Argument(help="The texts.")] = None,
    fail_above: Annotated[
        float | None,
        typer.Option(metavar="RATE", help="Exit with 3 if more than this share change: 0 to 1."),
    ] = None,
    save: Annotated[
        Path | None, typer.Option(help="Write the failing paraphrases here, as training data.")
    ] = None,
    worst: Annotated[int, typer.Option(help="How many examples to show.", min=0, max=1000)] = WORST,
    code: Annotated[
        Path | None,
        typer.Option(help="A Python file with your own components.", exists=True, dir_okay=False),
    ] = None,
    wording: Wording,
    models: Models,
    input_options: Input,
    output: Output,
    html: Html = None,
    bulk: Bulk,
) -> None:
    """Report where a pipeline's categories or entities change when its input is paraphrased."""
    if fail_above is not None and not 0 <= fail_above <= 1:
        raise SettingError(f"--fail-above is {fail_above:g}. Give a share, such as 0.05 for 5%.")
    input_options, format, report = (
        with_file(input_options, file),
        _output_format(output),
        ProbeReport(worst),
    )
    paths = [path.resolve() for path in (input_options.input, output.path, save, html) if path]
    if len(set(paths)) < len(paths):
        raise SettingError(
            "Two of the input, --output, --save and --html are one file. Name others."
        )
    reports.check_html(html, output)
    task = Probing.of(wording, models, model=model, code=code and str(code))
    with open_source(input_options, output) as source:
        check_output(source, format)
        failures = Failures(source, input_options, replace(output, output=save, json=False))
        job = Job(source, task, failures.item, output)

        def counted(results: Results) -> Results:
            for record, result in results:
                if result:
                    report.add(_trials(result, record.line), result["status"])
                failures.add(record, result)
                yield record, result

        with job.running():
            results = counted(job.results(bulk))
            with job.writing() as target:
                if format in ("jsonl", *TABLES):
                    reports.write_rows(results, target, job, Trials(), format)
                deque(results, maxlen=0)  # which counts them, if no list was written
                if format in ("txt", "json"):
                    target.write(f"{_shown(report, format == 'json')}\n".encode())
            failures.write(job)
            if html:
                from ..viz import as_page
                from ..viz.probes import draw_probe

                picture = draw_probe(
                    report, f"{model} on {input_options.input or 'standard input'}", source.unit
                )
                html.write_text(as_page([picture]), encoding="utf-8", errors="replace")
    say(_shown(report, output.json))
    if fail_above is not None:
        _check_limit(report, fail_above)
