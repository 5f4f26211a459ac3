"""Pool the outputs of named systems for blind reading, store the labels, and print the figures."""

import json
from collections import Counter
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any, Literal

import srsly
import typer

from spacy_paraphrase.training.corpora.rewrites import source_key

from ..processes import Checkout, run_script
from .reading import figures, pooled, read_answers, sheet
from .sources import sources

_HERE = Path(__file__).parent
_LABELS = "labels.jsonl"

app = typer.Typer(help=__doc__, pretty_exceptions_enable=False)
Data = Annotated[Path, typer.Argument(help="The folder of public test sets.")]
Split = Annotated[str, typer.Option(help="test, or dev for tuning.")]


def _runs(split: str) -> dict[str, Any]:
    return {path.stem: srsly.read_json(path) for path in sorted((_HERE / split).glob("*.json"))}


def _texts(run: dict[str, Any], chosen: list[str]) -> dict[str, list[str]]:
    return {source: [x["text"] for x in run["outputs"][source_key(source)]] for source in chosen}


def _pool(data: Path, split: str) -> dict[str, list[str]]:
    chosen = list(sources(data, split))
    return pooled(_texts(run, chosen) for run in _runs(split).values())


def _row(name: str, values: dict[str, float]) -> None:
    print(name, *(f"{key} {value:.3g}" for key, value in values.items()), sep=" | ")


@app.command()
def write(
    name: str,
    data: Data,
    split: Split = "test",
    config: Annotated[str, typer.Option(help="The paraphraser's settings, as JSON.")] = "{}",
    checkout: Checkout = None,
    orders: Annotated[
        Literal["sow", "random"] | None,
        typer.Option(help="Write one unchecked output, in the first of these orders."),
    ] = None,
) -> None:
    """Run a system on one thread, and add its outputs to the pool under `name`."""
    texts = list(sources(data, split))
    job = {"config": json.loads(config), "orders": orders}
    run = job | run_script(_HERE / "system.py", job | {"texts": texts}, checkout)
    if orders:
        run["compliance"] = fmean(x["compliance"] for own in run["outputs"] for x in own)
    run["outputs"] = {
        source_key(source): [{key: x.get(key) for key in ("text", "score", "kind")} for x in own]
        for source, own in zip(texts, run["outputs"], strict=True)
    }
    (_HERE / split).mkdir(exist_ok=True)
    (_HERE / split / f"{name}.json").write_text(json.dumps(run, ensure_ascii=False), "utf-8")


@app.command("sheet")
def print_sheet(data: Data, split: Split = "test") -> None:
    """Print what the reader is to see: every system's outputs, shuffled under each source."""
    print(sheet(_pool(data, split)))


@app.command()
def label(data: Data, answers: Path, split: Split = "test") -> None:
    """Store a reader's answers for the whole sheet, in place of any earlier labels."""
    labels = read_answers(_pool(data, split), answers.read_text("utf-8"))
    rows = ({"key": source_key(a), "text": b, "label": x} for (a, b), x in labels.items())
    srsly.write_jsonl(_HERE / split / _LABELS, rows)


@app.command()
def report(data: Data, split: Split = "test") -> None:
    """Print each system's figures from the stored labels: in all, by sort of text and by score."""
    sorts = sources(data, split)
    by_key = {source_key(source): source for source in sorts}
    rows: Any = srsly.read_jsonl(_HERE / split / _LABELS)
    labels = {(by_key[row["key"]], row["text"]): row["label"] for row in rows}
    for name, run in _runs(split).items():
        whole = figures(_texts(run, list(sorts)), labels)
        rate = whole["sound"] * len(sorts) / run["seconds"]
        whole |= {"compliance": run["compliance"]} if "compliance" in run else {}
        _row(name, whole | {"sound a second": rate, "GB": run["megabytes"] / 1000})
        for sort in dict.fromkeys(sorts.values()):
            _row(f"  {sort}", figures(_texts(run, [x for x in sorts if sorts[x] == sort]), labels))
        counts, sound = Counter[str](), Counter[str]()
        for key, output in ((key, x) for key, own in run["outputs"].items() for x in own):
            for group in filter(
                None, [f"score {min(int(10 * output['score']), 9) / 10}+", output["kind"]]
            ):
                counts[group] += 1
                sound[group] += labels[by_key[key], output["text"]] == "sound"
        print("  sound:", *(f"{x} {sound[x]}/{counts[x]}" for x in sorted(counts)), sep=" | ")


if __name__ == "__main__":
    app()
