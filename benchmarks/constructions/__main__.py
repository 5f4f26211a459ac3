"""Ask for each construction on sentences that admit it, for a blind reader to label the outputs."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import spacy
import srsly
import typer

from ..blind.reading import pooled, read_answers, sheet
from .reading import CODES, INSTRUCTIONS, figures, heading

_HERE = Path(__file__).parent
_OUTPUTS, _LABELS = "outputs.jsonl", "labels.jsonl"

app = typer.Typer(help=__doc__, pretty_exceptions_enable=False)
Split = Annotated[str, typer.Option(help="test, or dev for tuning.")]


def _rows(split: str, name: str) -> list[Any]:
    return list(srsly.read_jsonl(_HERE / split / name))


def _texts(rows: list[Any]) -> dict[str, list[str]]:
    return {heading(row["construction"], row["source"]): row["texts"] for row in rows}


@app.command()
def write(
    split: Split = "test",
    config: Annotated[str, typer.Option(help="The paraphraser's settings, as JSON.")] = "{}",
    only: Annotated[list[str] | None, typer.Option(help="Run just this construction.")] = None,
) -> None:
    """Store every sentence's outputs and status, and print the statuses of each construction."""
    sources: Any = srsly.read_yaml(_HERE / split / "sources.yml")
    if not set(only or ()) <= sources.keys():
        raise typer.BadParameter(f"--only takes one of: {', '.join(sources)}.")
    nlp = spacy.load("en_core_web_sm")
    paraphraser: Any = nlp.add_pipe("reap_paraphraser", config=json.loads(config))
    path = _HERE / split / _OUTPUTS
    rows = _rows(split, _OUTPUTS) if only and path.exists() else []
    for construction in only or sources:
        rows = [row for row in rows if row["construction"] != construction]
        texts = sources[construction]
        found = list(paraphraser.paraphrase_texts(texts, construction=construction))
        for source, own in zip(texts, found, strict=True):
            row = {"construction": construction, "source": source, "status": own.status.code}
            rows.append(row | {"texts": [x.text for x in own], "dropped": own.status.dropped})
        codes = Counter("with an output" if own else own.status.code for own in found)
        print(construction, *(f"{code} {count}" for code, count in codes.items()), sep=" | ")
        srsly.write_jsonl(path, rows)
        (_HERE / split / _LABELS).unlink(missing_ok=True)


@app.command("sheet")
def print_sheet(split: Split = "test") -> None:
    """Print what the reader is to see: the instructions, and the shuffled sources and outputs."""
    print(INSTRUCTIONS, sheet(pooled([_texts(_rows(split, _OUTPUTS))])), sep="\n")


@app.command()
def label(answers: Path, split: Split = "test") -> None:
    """Store a reader's answers for the whole sheet, in place of any earlier labels."""
    pool = pooled([_texts(_rows(split, _OUTPUTS))])
    labels = read_answers(pool, answers.read_text("utf-8"), CODES)
    rows = ({"source": source, "text": text, "label": x} for (source, text), x in labels.items())
    srsly.write_jsonl(_HERE / split / _LABELS, rows)


@app.command()
def report(split: Split = "test") -> None:
    """Print the figures from the stored labels, for each construction and for all."""
    rows = _rows(split, _OUTPUTS)
    labels = {(row["source"], row["text"]): row["label"] for row in _rows(split, _LABELS)}
    for name in [*dict.fromkeys(row["construction"] for row in rows), "all"]:
        own = _texts([row for row in rows if name in (row["construction"], "all")])
        print(name, *(f"{key} {x:.3g}" for key, x in figures(own, labels).items()), sep=" | ")


if __name__ == "__main__":
    app()
