"""Telling which rows `augment` found no copy for, and why."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ..errors import SettingError
from ..formats.base import Record, unused
from ..formats.writing import write_records
from ..results import ParaphraseStatus
from .bulk.job import BAD_ROW, Job
from .bulk.journal import check_target
from .options import Input, Output
from .terminal import note

_FORMATS = ("csv", "tsv", "jsonl")
_COLUMNS = ("line", "reason", "detail")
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
    """The rows without copies. All go to the `report`, or with none, a few to standard error."""

    def __init__(self, report: Path | None, given: Input, output: Output) -> None:
        self.report, self._reasons = report, dict[int, tuple[str, str]]()
        if report:
            if report.suffix[1:].lower() not in _FORMATS:
                raise SettingError(f"--report is '{report}'. Name a .csv, .tsv or .jsonl file.")
            if report.resolve() in (output.path, given.input and given.input.resolve()):
                raise SettingError(f"'{report}' is the input or the output. Name another report.")
            check_target(report, output.overwrite)

    def add(self, record: Record, status: ParaphraseStatus) -> None:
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
            added = [unused(name, source.columns) for name in _COLUMNS]
            format, guard = self.report.suffix[1:].lower(), not job.output.raw_cells
            with self.report.open("wb") as file:
                write_records(self._records(job, added), file, source, format, added, guard=guard)
        elif self._reasons:
            listed = (x for x in source if x.row and x.line in self._reasons)
            for record in islice(listed, _SHOWN):
                text, (reason, _) = source.texts_of(record)[0], self._reasons[record.line]
                place = f"{source.name}, {source.unit} {record.line}"
                note(f"{place} got no copy ({reason}): {text!r:.80}")
            if len(self._reasons) > _SHOWN:
                note(f"Nor did {len(self._reasons) - _SHOWN:,} more. To list them, give --report.")
