"""The `augment` command.

Workers write the candidates for each row (augment_task.py). This process then chooses among them
with the whole data set in view, writes the copies, and tells which rows got none and why.
"""

import sys
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import SettingError
from ..formats.base import Record, Source, unused
from ..formats.writing import check_output, write_records
from ..results import ParaphraseStatus
from .augment_task import NO_COPY, Augmenting, saved_candidates
from .bulk.job import BAD_ROW, Job, Results
from .bulk.journal import check_target
from .inputs import check_written_back, open_source, with_file
from .options import Bulk, Input, Models, Output, Wording, label_columns, with_groups
from .reports import Result
from .terminal import note

if TYPE_CHECKING:
    from ..paraphrase.dataset import DataSet

_REPORT_FORMATS = ("csv", "tsv", "jsonl")
_REPORT_COLUMNS = ("line", "reason", "detail")
_SHOWN = 10  # rows, on standard error


def _explained(status: ParaphraseStatus) -> tuple[str, str]:
    """Return the main reason, and the count of every reason for dropping a candidate.

    The data set's reasons come first, since they dropped candidates that had passed all else.
    """
    from ..paraphrase.dataset import IN_DATA_SET, OTHER_CLASS

    counts = status.dropped
    reasons = sorted(counts, key=lambda x: (x not in (IN_DATA_SET, OTHER_CLASS), -counts[x], x))
    main = reasons[0] if reasons and status.code == "too_few" else status.code
    return main, ", ".join(f"{reason}: {counts[reason]}" for reason in reasons)


class Shortfalls:
    """The rows that got no copy. All go to the `report`, or with none, a few to standard error."""

    def __init__(self, report: Path | None, input_options: Input, output: Output) -> None:
        self.report, self._reasons = report, dict[int, tuple[str, str]]()
        if report:
            if report.suffix[1:].lower() not in _REPORT_FORMATS:
                raise SettingError(f"--report is '{report}'. Name a .csv, .tsv or .jsonl file.")
            if report.resolve() in (
                output.path,
                input_options.input and input_options.input.resolve(),
            ):
                raise SettingError(f"'{report}' is the input or the output. Name another report.")
            check_target(report, output.overwrite)

    def add(self, record: Record, status: ParaphraseStatus) -> None:
        """Remember why a row got no copy."""
        self._reasons[record.line] = _explained(status)

    def _records(self, job: Job, added: list[str]) -> Iterator[Record]:
        for record, _ in job.items():
            why = (BAD_ROW, record.fault) if record.fault else self._reasons.get(record.line)
            if why and record.row:
                yield record.extended(dict(zip(added, [record.line, *why], strict=True)))

    def tell(self, job: Job) -> None:
        """Write the report, in which each row keeps its columns, or else name the first rows."""
        source = job.source
        if self.report:
            added = [unused(name, source.columns) for name in _REPORT_COLUMNS]
            format, guard = self.report.suffix[1:].lower(), not job.output.raw_cells
            with self.report.open("wb") as file:
                write_records(self._records(job, added), file, source, format, added, guard=guard)
        elif self._reasons:
            listed = (x for x in source if x.row and x.line in self._reasons)
            for record in islice(listed, _SHOWN):
                text, (reason, _) = source.texts_of(record)[0], self._reasons[record.line]
                note(f"{source.locate(record.line)} got no copy ({reason}): {text!r:.80}")
            if len(self._reasons) > _SHOWN:
                note(f"Nor did {len(self._reasons) - _SHOWN:,} more. To list them, give --report.")


_in_classes = partial(typer.Option, rich_help_panel="Classes")


@dataclass(frozen=True)
class Classes:
    """The options that say what a row's class is, and how large the classes are to be."""

    label: Annotated[
        list[str] | None, _in_classes(help="The column with each row's class; may be repeated.")
    ] = None
    no_labels: Annotated[bool, _in_classes("--no-labels", help="The rows have no classes.")] = False
    balance: Annotated[
        bool, _in_classes("--balance", help="Only top up the classes, to the size of the largest.")
    ] = False
    class_size: Annotated[
        int | None, _in_classes(help="Only top up the classes, to so many rows.", min=1)
    ] = None
    embedder: Annotated[
        str | None, _in_classes(help="The name or folder of the model that tells classes apart.")
    ] = None

    def __post_init__(self) -> None:
        label_columns(self.label, self.no_labels)

    @property
    def columns(self) -> tuple[str, ...] | None:
        """The columns that the user has named, or None if they are to be found."""
        return label_columns(self.label, self.no_labels)


def _read_data_set(job: Job, classes: Classes, idle: set[int]) -> "DataSet":
    """Return the data set of a job's rows, and put the lines of those to leave alone in `idle`."""
    from ..formats.row_classes import RowClasses
    from ..paraphrase.augmenting import empty_data_set
    from ..training.corpora.prepared import progress

    source, class_of = job.source, RowClasses(job.source, classes.columns)
    if class_of.columns and not classes.label:
        note(
            f"The classes were read from: {', '.join(class_of.columns)}. To choose others, give "
            "--label or --no-labels."
        )
    lines, uncopied = [], []

    def originals() -> Iterator[tuple[str, Hashable | None]]:
        for record, item in job.items():
            if item is not None:
                lines.append(record.line)
                yield source.texts_of(record)[0], class_of(record)
            elif record.row and isinstance(source.holder(record.fields).get(source.texts[0]), str):
                uncopied.append(source.texts_of(record)[0])

    data_set = empty_data_set(classes.embedder)
    data_set.add(progress(originals(), "Reading", job.total))
    if classes.balance or classes.class_size:
        data_set.balance(classes.class_size)
    data_set.add((text, None) for text in uncopied)  # A bad row stays in the file too.
    idle.update(line for row, line in enumerate(lines) if not data_set.needs_candidates(row))
    return data_set


def _chosen(data_set: "DataSet", results: Iterator[Result]) -> Iterator[Result]:
    """Yield each row's chosen copies in place of its candidates."""
    from ..paraphrase.dataset import NOT_NEEDED

    for copies in data_set.choose(enumerate(map(saved_candidates, results))):
        status = copies.status
        if copies:
            code = "ok" if status.returned == status.requested else "too_few"
        else:
            code = NOT_NEEDED if status.code == NOT_NEEDED else NO_COPY
        yield {"copies": copies, "status": code}


def _check_source(source: Source, input_options: Input, output: Output) -> None:
    """Refuse a source that cannot be augmented, or not written to this output."""
    check_written_back(source, input_options, output)
    if source.format == "conllu":
        raise SettingError(
            f"{source.name} holds dependency trees, which a paraphrase would lack. To "
            "paraphrase its sentences, use `generate`."
        )
    if output.json and not source.fields_hold_labels:
        raise SettingError(f"--json would lose the labels of {source.name}. Leave it out.")
    is_binary = source.is_binary and not output.json
    if is_binary and not output.path and sys.stdout.isatty():
        raise SettingError(f"A terminal cannot show {source.format}. Give --output.")


def _sizes(data_set: "DataSet") -> str:
    sizes = list(data_set.sizes.values()) or [0]
    return f"{min(sizes):,} to {max(sizes):,}"


@with_groups
def augment(
    *,
    file: Annotated[Path | None, typer.Argument(help="The training data.")] = None,
    wording: Wording,
    only_new: Annotated[bool, typer.Option("--only-new", help="Leave out the originals.")] = False,
    report: Annotated[
        Path | None, typer.Option(help="List the rows that got no copy, and why, in this file.")
    ] = None,
    classes: Classes,
    models: Models,
    input_options: Input,
    output: Output,
    bulk: Bulk,
) -> None:
    """Follow each example of training data with new paraphrases that keep its labels."""
    input_options = with_file(input_options, file)
    shortfalls = Shortfalls(report, input_options, output)
    balancing = {"balance": classes.balance, "class_size": classes.class_size}
    task = Augmenting.of(wording, models, **balancing, label=classes.columns)
    with open_source(input_options, output) as source:
        _check_source(source, input_options, output)
        format = "jsonl" if output.json else source.format
        check_output(source, format)
        idle: set[int] = set()

        def example(record: Record) -> dict[str, Any]:
            return source.example(record) | ({"idle": True} if record.line in idle else {})

        def records(results: Results) -> Iterator[Record]:
            for record, result in results:
                if not (only_new and record.row):
                    yield record
                if result and result["status"] == NO_COPY:
                    shortfalls.add(record, result["copies"].status)
                yield from (source.copy(record, x) for x in (result["copies"] if result else ()))

        job = Job(source, task, example, output)
        with job.running():
            if not (bulk.ray or bulk.ray_address):  # Ray's own workers have the GPUs.
                from ..runtime.devices import use_device

                use_device(task.gpu_id)
            data_set = _read_data_set(job, classes, idle)
            before = _sizes(data_set)
            results = job.results(bulk, partial(_chosen, data_set))
            with job.writing() as target:
                job.write(records(results), target, format)
            shortfalls.tell(job)
            if len(data_set.sizes) > 1:
                note(f"Classes: {len(data_set.sizes):,}, of {before} rows, now {_sizes(data_set)}")
