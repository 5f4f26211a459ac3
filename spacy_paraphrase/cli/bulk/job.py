"""One run of a command, from its input to its output."""

import gzip
import json
import math
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from itertools import chain, islice
from typing import IO, Any

from ...errors import DataError
from ...formats.base import Record, Source
from ...formats.writing import write_records
from ..options import Bulk, Output
from ..terminal import Screen, note
from .journal import Journal
from .migration import READERS, results_to_keep
from .task import Task, digest
from .workers import Batch, run_here

BAD_ROW = "bad_row"

Item = Callable[[Record], Any]  # from a row to its item; a ValueError makes it a bad row
Results = Iterable[tuple[Record, Any]]  # each record with its result, or with None if it has none
Revision = Callable[[Iterator[Any]], Iterator[Any]]


class Job:
    """Runs a task over the rows of a source.

    `item` gives what the task needs of a row. With an output file, all results are saved in a
    journal before the first is written. Without one, they stream. `total` counts the usable rows,
    `statuses` the rows by their outcome, and `guarded` the cells that got an apostrophe.
    """

    def __init__(self, source: Source, task: Task, item: Item, output: Output) -> None:
        self.source, self.task, self.item, self.output = source, task, item, output
        self.journal = Journal(output.path, output.overwrite) if output.path else None
        self.total, self.guarded, self.statuses = 0, 0, Counter[str]()
        for text in source.notes:
            note(f"{source.name}: {text}")
        for record, _ in self.items():
            if record.fault:
                note(f"{source.locate(record.line)} {record.fault}")
                self.statuses[BAD_ROW] += 1
            elif record.row:
                self.total += 1
        if self.statuses and not self.total:
            raise DataError(f"No row of {source.name} is usable; the lines above say why.")

    def items(self) -> Iterator[tuple[Record, Any]]:
        """Yield each record with its item, or with None if there is nothing to do for it."""
        for record in self.source:
            item = None
            try:
                item = self.item(record) if record.row and not record.fault else None
            except ValueError as error:
                record.fault = str(error)
            yield record, item

    @contextmanager
    def running(self) -> Iterator[None]:
        """Hold the journal while the job runs, and then report the count of each status."""
        if not self.journal:
            yield
        else:
            identity = asdict(self.source.reading) | self.task.identity()
            identity |= {"input": digest(self.source.path), "format": self.source.format}
            identity |= {"column": self.source.texts, "readers": READERS}
            del identity["wanted"], identity["chosen"], identity["has_options"]
            with self.journal.opened(identity, self.output.restart):
                if self.journal.done:
                    note(f"Going on from {self.journal.done:,} results in {self.journal.folder}")
                try:
                    yield
                except KeyboardInterrupt:
                    note("Stopped. Run the same command to go on.")
                    raise
        counts = "".join(f", {code}: {count:,}" for code, count in self.statuses.most_common())
        if self.journal or self.source.unit != "text":
            written = f"Wrote {self.output.output}. " if self.journal else ""
            if self.guarded:
                counts += f". Cells given a ' against spreadsheets: {self.guarded:,}"
            note(f"{written}Rows: {self.total + self.statuses[BAD_ROW]:,}{counts}")

    def _compute(self, bulk: Bulk, done: int) -> Iterator[Batch]:
        """Yield the results batch by batch, for all items but the first `done`."""
        if done >= self.total:
            return
        from ...training.corpora.prepared import progress
        from .cluster import run_on_ray

        size = bulk.batch_size or self.task.batch_size
        items = islice((item for _, item in self.items() if item is not None), done, None)
        batches = iter(lambda: list(islice(items, size)), [])
        count = math.ceil((self.total - done) / size)
        computed: Any = (
            run_on_ray(self.task, batches, count, bulk.workers, bulk.ray_address)
            if bulk.ray or bulk.ray_address
            else run_here(self.task, batches, count, bulk.workers)
        )
        with closing(computed), progress(None, type(self.task).__name__, self.total, done) as bar:
            if self.source.unit == "text":
                bar.close()
            for batch in computed:
                if sys.stderr.isatty():
                    bar.clear()
                yield json.loads(json.dumps(batch))  # as the journal would give it back
                sys.stdout.flush()
                bar.update(len(batch))

    def results(self, bulk: Bulk, revise: Revision = iter) -> Results:
        """Return each record with its result, which has a "status", or with None.

        `revise` reads the results in their order, once they are saved, and yields one for each.
        """
        if self.journal:
            if "readers" not in self.journal.identity:
                self._migrate(self.journal)
            for batch in self._compute(bulk, self.journal.done):
                self.journal.add(batch)
            return self._paired(revise(self.journal.results()))
        return self._paired(revise(chain.from_iterable(self._compute(bulk, 0))))

    def _migrate(self, journal: Journal) -> None:
        """Discard the results from the first row on that release 0.1.0 may have read otherwise."""
        saved = journal.done
        journal.keep(results_to_keep(self.source, self.items(), journal.results()), readers=READERS)
        if journal.done < saved:
            note(f"{saved - journal.done:,} of them are redone, since a row is now read otherwise.")

    def _paired(self, results: Iterator[Any]) -> Iterator[tuple[Record, Any]]:
        """Yield each record with its result, and count the results' statuses."""
        for record, item in self.items():
            result = None if item is None else next(results)
            if result:
                self.statuses[result["status"]] += 1
            yield record, result
        next(results, None)  # which lets the workers end

    def write(
        self, records: Iterable[Record], file: IO[bytes], format: str, added: Sequence[str] = ()
    ) -> None:
        """Write records to the file from `writing`. `added` names the fields that are new."""
        guard = not self.output.raw_cells
        self.guarded += write_records(records, file, self.source, format, added, guard=guard)

    @contextmanager
    def writing(self) -> Iterator[IO[bytes]]:
        """Give the stream for the output. A file appears only once it is whole."""
        if not self.journal:
            stream: Any = Screen(sys.stdout.buffer) if sys.stdout.isatty() else sys.stdout.buffer
            yield stream
            sys.stdout.buffer.flush()
            return
        with self.journal.publishing() as file:
            if self.journal.output.suffix.lower() == ".gz":
                with gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed:
                    yield packed  # type: ignore[misc]
            else:
                yield file
