"""Running a task, and writing each row with its result: as text, JSON, a table or a picture."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from ..errors import SettingError
from ..formats import JSON, output_format
from ..formats.base import Record, Source, extension, unused
from ..formats.writing import TABLES, check_output
from .bulk.job import BAD_ROW, Job, Results
from .bulk.journal import check_target
from .bulk.task import Task
from .options import Bulk, Output
from .terminal import note, printable

MAX_PICTURES = 200

Result = dict[str, Any]


class Report:
    """How a command shows a result. `keys` name the fields for JSON, and `columns` a table's."""

    keys: list[str]
    columns: list[str]

    def lines(self, texts: list[str], result: Result) -> Iterable[str]:
        """Return the lines that show a row's texts and its result to a reader."""
        raise NotImplementedError

    def rows(self, result: Result) -> Iterable[Result]:
        """Return a result as rows of a table, whose keys are among the `columns`."""
        raise NotImplementedError

    def warning(self, result: Result) -> str:
        """Return what the `lines` leave unsaid, for standard error, or else ""."""
        return "" if result["status"] == "ok" else f"  (status: {result['status']})"


def _output_format(source: Source, output: Output) -> str:
    """Return the format of the output's extension, or else "txt", for lines to read."""
    suffix = extension(output.path) if output.path else ""
    named = "txt" if suffix in (".amr", ".penman") else None
    if output.path and suffix and not named:
        named = output_format(output.path, source.format)
    if output.json and named not in (None, *JSON):
        raise SettingError(f"--json does not fit '{output.output}'. Name a .jsonl file.")
    return "jsonl" if output.json else named or "txt"


def _write_lines(results: Results, file: IO[bytes], job: Job, report: Report) -> None:
    for record, result in results:
        if result:
            text = "\n".join(report.lines(job.source.texts_of(record), result))
            file.write(f"{text if job.journal else printable(text)}\n".encode())
            if not job.journal and (warning := report.warning(result)):
                note(warning)
            file.write(b"\n")


def _bad_row(record: Record, unit: str) -> Result:
    """Return the result for a bad row. A line that has no fields to pass through is quoted."""
    error = f"{unit.capitalize()} {record.line} {record.fault}"
    if not record.fields and isinstance(record.raw, str):
        error += f" It reads: {record.raw.strip()}"
    return {"status": BAD_ROW, "error": error}


def _joined(
    results: Results,
    names: dict[str, str],
    report: Report,
    is_table: bool,
    unit: str,
) -> Iterator[Record]:
    """Yield each row with its result's fields, under the column `names` that they were given."""
    for record, result in results:
        if not record.row:
            continue
        if result:
            rows = report.rows(result) if is_table else [result]
        else:
            rows = [_bad_row(record, unit)]
        for row in rows:
            yield record.extended({names[key]: row[key] for key in names if key in row})


def write_rows(results: Results, file: IO[bytes], job: Job, report: Report, format: str) -> None:
    """Write each row with its results, as a table or as JSON."""
    keys = report.columns if format in TABLES else report.keys
    keys = [*keys, "error"] if job.statuses[BAD_ROW] else keys
    names = {key: unused(key, job.source.columns) for key in keys}
    records = _joined(results, names, report, format in TABLES, job.source.unit)
    job.write(records, file, format, list(names.values()))


def check_html(html: Path | None, output: Output) -> None:
    """Raise a SettingError if --html names a file that may not be written, or is no HTML."""
    if html:
        check_target(html, output.overwrite)
        if html.suffix.lower() not in (".html", ".htm"):
            raise SettingError(f"--html is '{html}'. Name a file that ends in .html.")


def run(
    source: Source,
    task: Task,
    report: Report,
    output: Output,
    bulk: Bulk,
    html: Path | None,
    make_job: Callable[..., Job] = Job,
) -> None:
    """Run a task over a source, and write the results as the report shows them.

    With `html`, each result must have a "picture".
    """
    format, pictures = _output_format(source, output), list[str]()
    if format not in ("txt", *JSON, *TABLES):
        raise SettingError(f"Only `augment` writes {format}. Name a table, .jsonl or .txt file.")
    check_output(source, format)
    check_html(html, output)
    job = make_job(source, task, source.texts_of, output)
    if html and job.total > MAX_PICTURES:
        raise SettingError(
            f"--html draws up to {MAX_PICTURES} rows, not {job.total:,}. Give fewer."
        )

    def drawn(results: Results) -> Results:
        for record, result in results:
            if html and result:
                pictures.append(result.pop("picture"))
            yield record, result

    with job.running():
        results = drawn(job.results(bulk))
        with job.writing() as file:
            if format == "txt":
                _write_lines(results, file, job, report)
            else:
                write_rows(results, file, job, report, format)
            if html:
                from ..viz import as_page

                html.write_text(as_page(pictures), encoding="utf-8")
