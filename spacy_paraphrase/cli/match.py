"""The `match` command, which looks the queries of one file up among the texts of another."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from ..detection.limits import describe
from ..errors import DataError, SettingError
from ..formats.base import Source, unused
from . import reports
from .bulk.job import Job, Results, Revision
from .inputs import open_source, with_file
from .options import Bulk, Input, Models, Output, with_groups
from .reports import Result
from .searching import Criteria, Searching, search_in_workers
from .terminal import note

if TYPE_CHECKING:
    from ..detection.search import Search

NO_MATCH = "no_match"


def _of_texts(name: str) -> Any:
    help = f"As --{name}, for the file that is searched."
    return typer.Option(f"--texts-{name}", help=help, rich_help_panel="Input")


@dataclass(frozen=True)
class SearchedInput:
    """The options of `Input` over again, for the file that is searched."""

    texts_format: Annotated[str | None, _of_texts("format")] = None
    texts_column: Annotated[list[str] | None, _of_texts("column")] = None
    texts_no_header: Annotated[bool, _of_texts("no-header")] = False
    texts_separator: Annotated[str | None, _of_texts("separator")] = None
    texts_encoding: Annotated[str | None, _of_texts("encoding")] = None
    texts_sheet: Annotated[str | None, _of_texts("sheet")] = None


@dataclass(frozen=True, kw_only=True)
class Matching(Searching):
    """The search for each query's best matches."""

    top_k: int | None = None

    def search(self, detector: Any) -> "Search":
        return detector.match_search(
            self.standard, self.threshold, self.candidates, self.min_similarity, self.top_k
        )


class Entry(NamedTuple):
    """A row of the file that is searched, with its `fields` beside the text."""

    line: int
    text: str
    fields: dict[str, Any]


class Searched(NamedTuple):
    """The file that is searched, with its usable rows."""

    source: Source
    entries: list[Entry]


def _read_searched(path: Path, options: SearchedInput, output: Output) -> Searched:
    """Read the file that is searched, and name its bad rows."""
    settings = {name.removeprefix("texts_"): value for name, value in asdict(options).items()}
    try:
        with open_source(Input(path, **settings), output) as source:
            records = [record for record in source if record.row]
    except (DataError, SettingError) as error:
        if re.search(f"--({'|'.join(settings)})", str(error)):
            error.args = (
                f"{error} For this file, put texts- before such an option: --texts-column.",
            )
        raise
    for text in source.notes:
        note(f"{source.name}: {text}")
    entries = []
    for record in records:
        if record.fault:
            note(f"{source.locate(record.line)} {record.fault}")
        else:
            fields = {k: v for k, v in record.fields.items() if k not in source.texts}
            entries.append(Entry(record.line, source.texts_of(record)[0], fields))
    if not entries:
        raise DataError(f"{source.name} has no text to search. Name a file that has some.")
    return Searched(source, entries)


class LookUp(Job):
    """A job whose rows are the queries. They are all looked up before the first is written."""

    task: Matching

    def __init__(self, searched: Searched, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.searched = searched

    def results(self, bulk: Bulk, revise: Revision = iter) -> Results:
        asked = [item[0] for _, item in self.items() if item is not None]
        return self._paired(revise(self._results(asked, bulk) if asked else iter(())))

    def _results(self, asked: list[str], bulk: Bulk) -> Iterator[Result]:
        source, entries = self.searched
        with search_in_workers(self, bulk, len(asked) + len(entries)) as search:
            queries = search.collect("queries", asked)
            texts = search.collect("texts", (entry.text for entry in entries))
            ranked = search.matches(queries, texts, self.task.top_k)
        for text, code in texts.faults.items():
            for line in (entries[i].line for i in texts.places[text]):
                note(describe(code, f"{source.locate(line)} was left out: it"))
        statuses = {i: code for code, places in queries.statuses().items() for i in places}
        if search.threshold and not all(best or i in statuses for i, best in enumerate(ranked)):
            note(
                "For some queries, no text reaches the threshold. For the best ones whatever their "
                "scores, leave out --threshold."
            )

        def result(place: int) -> Result:
            matches = [
                entries[match.index]._asdict()
                | {"score": round(match.score, 4), "similarity": round(match.similarity, 4)}
                for match in ranked[place]
            ]
            status = "ok" if matches else statuses.get(place, NO_MATCH)
            return {"matches": matches, "status": status}

        return map(result, range(len(asked)))


class Matches(reports.Report):
    """Shows a query's matches. A table gets a row for each, with the searched file's columns."""

    keys = ["matches", "status"]

    def __init__(self, searched: Source) -> None:
        self.unit, self.copied = searched.unit, dict[str, str]()
        fixed = ["match", "match_line", "score", "similarity"]
        for name in searched.columns:
            if name not in searched.texts:
                self.copied[name] = unused(f"match_{name}", [*fixed, *self.copied.values()])
        self.columns = [*fixed, *self.copied.values(), "status"]

    def lines(self, texts: list[str], result: Result) -> Iterable[str]:
        yield from texts
        if result["status"] == NO_MATCH:
            yield "  no match"
        elif result["status"] != "ok":
            yield f"  not compared: {describe(result['status'], 'it')}"
        for match in result["matches"]:
            figures = f"score {match['score']:.2f}, cosine {match['similarity']:.2f}"
            yield f"  {self.unit} {match['line']} ({figures}): {match['text']}"

    def warning(self, result: Result) -> str:
        return ""

    def rows(self, result: Result) -> Iterable[Result]:
        status = {"status": result["status"]}
        for match in result["matches"]:
            row = {column: match["fields"].get(name) for name, column in self.copied.items()}
            row |= {"match": match["text"], "match_line": match["line"]}
            yield row | {"score": match["score"], "similarity": match["similarity"]} | status
        if not result["matches"]:
            yield status


@with_groups
def match(
    *,
    files: Annotated[
        list[Path], typer.Argument(metavar="[QUERIES] TEXTS", help="Lists of texts, or tables.")
    ],
    top_k: Annotated[
        int | None,
        typer.Option(
            min=1, max=1000, help="The most matches for a query (1; with --threshold, all)."
        ),
    ] = None,
    criteria: Criteria,
    models: Models,
    input_options: Input,
    searched_options: SearchedInput,
    output: Output,
    bulk: Bulk,
) -> None:
    """Look each query of one file up in another, such as an FAQ, and list its best matches."""
    if len(files) > 2:
        raise SettingError("Give two files: the queries, and the texts to search.")
    input_options = with_file(input_options, files[0] if len(files) == 2 else None)
    if str(files[-1]) == "-" == str(input_options.input or "-"):
        raise SettingError("Only one of the two files can be standard input. Name the other.")
    if top_k is None and criteria.threshold is None:
        top_k = 1
    task = Matching(top_k=top_k, **asdict(criteria), **asdict(models))
    with open_source(input_options, output) as source:
        searched = _read_searched(files[-1], searched_options, output)
        report = Matches(searched.source)
        reports.run(source, task, report, output, bulk, None, partial(LookUp, searched))
