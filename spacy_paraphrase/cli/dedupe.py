"""The `dedupe` command."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..detection.limits import describe, fault
from ..errors import ParaphraseWarning, SettingError
from ..formats.base import Record, unused
from ..formats.jsonl import json_line
from ..formats.writing import TABLES
from .bulk.job import Job
from .bulk.task import Work
from .bulk.workers import cores
from .compare import Detecting, Judging
from .inputs import check_written_back, opened, with_file
from .options import Input, Models, Output, with_groups
from .terminal import note, printable

if TYPE_CHECKING:
    from spacy.language import Language

Groups = list[list[int]]


@dataclass(frozen=True, kw_only=True)
class Grouping(Detecting):
    candidates: int

    def prepare(self, nlp: "Language", threads: int) -> Work:
        """Its one item is the list of texts with a `Search.remember`, so it stays in process."""
        from ..detection.duplicates import MIN_SIMILARITY
        from ..pipeline.searching import Collection, Search

        detector = self.detector(nlp, threads)

        def work(items: list[Any]) -> Groups:
            texts, remember = items
            settings = self.candidates, MIN_SIMILARITY, remember
            search = Search(detector.judge(), detector.embedder, *settings)
            return search.groups(Collection("rows", texts))

        return work


def _search(job: Job, texts: list[str]) -> Groups:
    """The journal's results are [a digest of two texts, their score]."""
    from ..training.cache import progress

    known = dict(job.journal.results()) if job.journal else {}

    def remembering(scorer: Callable[[list[Any]], list[Any]], pairs: list[Any]) -> list[Any]:
        keys = [sha256(json_line([a.text, b.text])).hexdigest()[:24] for a, b in pairs]
        if new := {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in known}:
            found = list(zip(new, scorer(list(new.values())), strict=True))
            known.update(found)
            if job.journal:
                job.journal.add(found)
        bar.update(len(pairs))
        return [known[key] for key in keys]

    with progress(None, "Pairs compared", 0) as bar, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ParaphraseWarning)
        groups = job.task.load(cores())([texts, lambda s: partial(remembering, s)]) if texts else []
    for warning in caught:
        note(str(warning.message))
    return groups


def _shown(groups: Groups, rows: list[tuple[int, str]], as_json: bool) -> Iterator[bytes]:
    for group in groups:
        lines, texts = zip(*(rows[i] for i in group), strict=True)
        listed = "".join(f"{rows[i][0]:>6}  {printable(rows[i][1])}\n" for i in group)
        yield json_line({"lines": lines, "texts": texts}) if as_json else f"{listed}\n".encode()


def _written(job: Job, firsts: dict[int, int], added: list[str]) -> Iterator[Record]:
    """`firsts` has, for each duplicate, the line of its group's first row."""
    index = -1
    for record, item in job.items():
        index += item is not None
        first = None if item is None else firsts.get(index)
        if added and record.fields:
            yield record.extended(dict.fromkeys(added, first))
        elif first is None:
            yield record


@with_groups
def dedupe(
    *,
    file: Annotated[Path | None, typer.Argument(help="A list of texts, or a table.")] = None,
    mark: Annotated[
        bool, typer.Option("--mark", help="Keep all rows, and add the column duplicate_of.")
    ] = False,
    candidates: Annotated[
        int, typer.Option(min=1, max=1000, help="The most neighbours to compare a text with.")
    ] = 10,
    judging: Judging,
    models: Models,
    given: Input,
    output: Output,
) -> None:
    """Print the groups of texts that mean the same. With --output, keep the first of each."""
    with opened(given := with_file(given, file), output) as source:
        check_written_back(source, given, output)
        if mark and not (output.path and source.format in (*TABLES, "jsonl")):
            raise SettingError("--mark adds a column. Give a table or JSON Lines, and --output.")

        def text_of(record: Record) -> str:
            if code := fault(text := source.texts_of(record)[0]):
                raise ValueError(describe(code, "is kept, uncompared: it"))
            return text

        task = Grouping(**asdict(judging), **asdict(models), candidates=candidates)
        job = Job(source, task, text_of, output)
        rows = [(record.line, text) for record, text in job.items() if text is not None]
        with job.running():
            groups = _search(job, [text for _, text in rows])
            firsts = {i: rows[group[0]][0] for group in groups for i in group[1:]}
            job.statuses.update(groups=len(groups), duplicates=len(firsts))
            with job.writing() as target:
                if output.path:
                    added = [unused("duplicate_of", source.columns)] if mark else []
                    job.write(_written(job, firsts, added), target, source.format, added)
                else:
                    target.writelines(_shown(groups, rows, output.json))
