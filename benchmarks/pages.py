"""Reword Markdown pages, and have a blind reader say which changed sentences to revert.

The pages' text stays in `metrics/`. Only hashes are stored with the labels.
"""

import hashlib
import json
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import srsly
import typer

from spacy_paraphrase.errors import DataError

RUN = Path("metrics/pages.json")
LABELS = Path(__file__).with_name("page_labels.jsonl")

QUESTION = """\
Each item shows some lines of a page, one of its sentences (OLD), and what is to replace it (NEW).
Links and emphasis are left out of OLD and NEW, and stay on the page. Would a careful reader, who
wanted the page reworded, revert the change? Revert one that shifts the meaning, changes a term, is
awkward or ungrammatical, or does not fit the text around it. Answer each item on a line of its
own, as "12 keep" or "12 revert".
"""
_LINES_BEFORE, _LINES_AFTER = 10, 6
_ANSWER = re.compile(r"^(\d+)\.? +(keep|revert)\b", re.MULTILINE)

Page = Mapping[str, Any]  # its "name", its "text", and the "rows" of `generate --json`

app = typer.Typer(help=__doc__, pretty_exceptions_enable=False)


class Change(NamedTuple):
    context: str
    old: str
    new: str

    @property
    def key(self) -> str:
        return hashlib.sha256(f"{self.old}\n{self.new}".encode()).hexdigest()[:16]


def changes(pages: Sequence[Page]) -> Iterator[Change]:
    for page in pages:
        lines = page["text"].split("\n")
        for row in page["rows"]:
            shown = lines[max(0, row["line"] - 1 - _LINES_BEFORE) : row["line"] + _LINES_AFTER]
            for own in row.get("sentences", ()):
                if own["paraphrase"]:
                    yield Change("\n".join(shown).strip("\n"), own["sentence"], own["paraphrase"])


def sheet(pages: Sequence[Page]) -> str:
    """Write out the question and the numbered changes, with nothing of how they were made."""
    items = (
        f"ITEM {number}\n" + re.sub("(?m)^", "  | ", x.context) + f"\nOLD {x.old}\nNEW {x.new}\n"
        for number, x in enumerate(changes(pages), 1)
    )
    return "\n".join([QUESTION, *items])


def read_answers(pages: Sequence[Page], answers: str) -> dict[str, str]:
    """Return each change's label by its key. Every item of the sheet needs an answer."""
    given, labels = {int(number): label for number, label in _ANSWER.findall(answers)}, {}
    for number, change in enumerate(changes(pages), 1):
        if number not in given:
            raise DataError(f"Item {number} has no label. Add keep or revert for it.")
        labels[change.key] = given[number]
    return labels


def figures(pages: Sequence[Page], labels: Mapping[str, str]) -> dict[str, float]:
    keys = [change.key for change in changes(pages)]
    if unread := sum(key not in labels for key in keys):
        raise DataError(f"{unread} changes have no label. Run `sheet` and `label` for this run.")
    reverted = sum(labels[key] == "revert" for key in keys)
    return {
        "sentences": sum(len(row.get("sentences", ())) for x in pages for row in x["rows"]),
        "changed": len(keys),
        "reverted": reverted,
        "reverted %": 100 * reverted / max(len(keys), 1),
    }


def _pages() -> Any:
    if not RUN.exists():
        raise DataError(f"There is no {RUN}. Run `write` first.")
    return srsly.read_json(RUN)


def _labels() -> dict[str, str]:
    rows: Any = srsly.read_jsonl(LABELS) if LABELS.exists() else ()
    return {row["key"]: row["label"] for row in rows}


@app.command()
def write(
    files: Annotated[list[Path], typer.Argument(exists=True, help="The Markdown pages.")],
    pipeline: Annotated[str, typer.Option(help="The pipeline that rewords.")] = "en_core_web_sm",
) -> None:
    """Reword the pages with the command's defaults, in place of any earlier run."""
    pages = []
    for file in files:
        options = ["-i", str(file), "--format", "md", "--json", "--pipeline", pipeline]
        printed = subprocess.check_output(
            [sys.executable, "-m", "spacy_paraphrase", "generate", *options]
        )
        rows = list(map(json.loads, printed.splitlines()))
        pages.append({"name": file.name, "text": file.read_text("utf-8"), "rows": rows})
    RUN.parent.mkdir(exist_ok=True)
    srsly.write_json(RUN, pages)


@app.command("sheet")
def print_sheet() -> None:
    """Print what the reader is to see."""
    print(sheet(_pages()))


@app.command()
def label(answers: Path) -> None:
    """Add a reader's answers for the whole sheet to the stored labels."""
    labels = _labels() | read_answers(_pages(), answers.read_text("utf-8"))
    srsly.write_jsonl(LABELS, ({"key": key, "label": own} for key, own in sorted(labels.items())))


@app.command()
def report() -> None:
    """Print how many sentences were changed and reverted, on each page and in all."""
    pages = _pages()
    for name, own in [*((page["name"], [page]) for page in pages), ("all", pages)]:
        print(name, *(f"{key} {x:.3g}" for key, x in figures(own, _labels()).items()), sep=" | ")


if __name__ == "__main__":
    app()
