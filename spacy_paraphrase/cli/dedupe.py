"""The `dedupe` command, which finds the rows that say the same and have the same labels."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from ..detection.limits import UNREADABLE, describe, fault
from ..errors import SettingError
from ..formats import JSON
from ..formats.base import Record, unused
from ..formats.json_rows import json_line
from ..formats.rasa import Rasa
from ..formats.row_labels import MARKS, RowLabels
from ..formats.writing import TABLES
from .bulk.job import Job
from .inputs import check_written_back, open_source, with_file
from .options import Bulk, Input, Models, Output, label_columns, with_groups
from .searching import Criteria, Searching, search_in_workers
from .terminal import note, printable

if TYPE_CHECKING:
    from ..detection.duplicates import Duplicates
    from ..detection.search import Search


class Row(NamedTuple):
    """A row to compare. `label` is equal for rows that are labelled alike."""

    line: int
    text: str
    label: str


@dataclass(frozen=True, kw_only=True)
class Grouping(Searching):
    """The search for duplicates within one list of texts."""

    def search(self, detector: Any) -> "Search":
        return detector.duplicate_search(
            self.standard, self.threshold, self.candidates, self.min_similarity
        )


def _search(job: Job, rows: list[Row], bulk: Bulk) -> tuple["Duplicates", dict[str, list[int]]]:
    """Return the duplicates, and the rows that the models did not compare, by their status."""
    from ..detection.duplicates import Duplicates

    if not rows:
        return Duplicates(), {}
    with search_in_workers(job, bulk, len(rows)) as search:
        texts = search.collect("rows", (row.text for row in rows))
        return search.duplicates(texts, [row.label for row in rows]), texts.statuses()


def _spare_last_examples(source: Rasa, rows: list[Row], duplicates: "Duplicates") -> None:
    """Keep one example in a list whose every example repeats another list of its intent."""
    dropped = {rows[i].line: i for i in duplicates.dropped}
    for lines in source.lists():
        if all(line in dropped for line in lines):
            del duplicates.dropped[dropped[lines[0]]]


def _report(
    job: Job, rows: list[Row], duplicates: "Duplicates", statuses: dict[str, list[int]]
) -> None:
    """Name each conflict and each row that was not compared, and count them all."""
    source = job.source
    for code, flagged in statuses.items():
        job.statuses[code] += len(flagged)
        for i in flagged if code != UNREADABLE else ():
            note(describe(code, f"{source.locate(rows[i].line)} was not compared: it"))
    for i, kept in sorted(duplicates.conflicts.items()):
        row, other = rows[i], rows[kept.index]
        note(
            f"{source.locate(row.line)} conflicts with {source.unit} {other.line}: "
            f"{row.text!r:.80} says the same as {other.text!r:.80}, but has other labels. "
            "They are not merged."
        )
    job.statuses.update(groups=len(duplicates.groups()), duplicates=len(duplicates.dropped))
    if duplicates.conflicts:
        job.statuses["conflicts"] = len(duplicates.conflicts)


def _shown(rows: list[Row], duplicates: "Duplicates", as_json: bool) -> Iterator[bytes]:
    """Yield each group of duplicates for standard output."""
    for group in duplicates.groups():
        lines, texts = [rows[i].line for i in group], [rows[i].text for i in group]
        if as_json:
            scores = [None, *(round(duplicates.dropped[i].score, 4) for i in group[1:])]
            yield json_line({"lines": lines, "texts": texts, "scores": scores})
        else:
            listed = "".join(f"{rows[i].line:>6}  {printable(rows[i].text)}\n" for i in group)
            yield f"{listed}\n".encode()


def _written(
    job: Job, rows: list[Row], duplicates: "Duplicates", added: list[str]
) -> Iterator[Record]:
    """Yield the records that are kept, or with the `added` columns, all of them."""
    index = -1
    for record, item in job.items():
        index += item is not None
        kept = None if item is None else duplicates.dropped.get(index)
        rival = None if item is None else duplicates.conflicts.get(index)
        if added and record.fields:
            marks = [
                kept and rows[kept.index].line,
                kept and round(kept.score, 4),
                rival and rows[rival.index].line,
            ]
            yield record.extended(dict(zip(added, marks, strict=True)))
        elif kept is None:
            yield record


@with_groups
def dedupe(
    *,
    file: Annotated[Path | None, typer.Argument(help="A list of texts, or a table.")] = None,
    mark: Annotated[
        bool, typer.Option("--mark", help=f"Keep all rows, and add {', '.join(MARKS)}.")
    ] = False,
    label: Annotated[
        list[str] | None,
        typer.Option(help="A column in which duplicates must agree (all but ids and dates)."),
    ] = None,
    no_labels: Annotated[
        bool, typer.Option("--no-labels", help="Compare the texts alone, whatever is beside them.")
    ] = False,
    criteria: Criteria,
    models: Models,
    input_options: Input,
    output: Output,
    bulk: Bulk,
) -> None:
    """Print the groups of texts that mean the same. With --output, keep the first of each."""
    columns = label_columns(label, no_labels)
    input_options = with_file(input_options, file)
    with open_source(input_options, output) as source:
        check_written_back(source, input_options, output)
        if mark and not (output.path and source.format in (*TABLES, *JSON)):
            raise SettingError("--mark adds columns. Give a table or JSON, and --output.")

        def text_of(record: Record) -> str:
            if code := fault(text := source.texts_of(record)[0]):
                raise ValueError(describe(code, "is kept, uncompared: it"))
            return text

        labels = RowLabels(source, columns)
        job = Job(source, Grouping(**asdict(criteria), **asdict(models)), text_of, output)
        rows = [Row(r.line, text, labels(r)) for r, text in job.items() if text is not None]
        with job.running():
            duplicates, statuses = _search(job, rows, bulk)
            if isinstance(source, Rasa):
                _spare_last_examples(source, rows, duplicates)
            _report(job, rows, duplicates, statuses)
            if duplicates.conflicts and labels.columns and not label:
                note(
                    f"The labels were read from: {', '.join(labels.columns)}. To choose others, "
                    "give --label or --no-labels."
                )
            with job.writing() as target:
                if output.path:
                    added = [unused(name, source.columns) for name in MARKS if mark]
                    job.write(_written(job, rows, duplicates, added), target, source.format, added)
                else:
                    target.writelines(_shown(rows, duplicates, output.json))
