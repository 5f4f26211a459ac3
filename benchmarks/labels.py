"""How many annotated rows `augment` can copy, and whether their spans and literals survive."""

import json
import random
import re
from collections import Counter
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import spacy
import typer
from spacy.tokens import Doc

from .data import gold_docs

SETS = {"test": ["snips.validate", "wnut17.test"], "dev": ["snips.train", "wnut17.dev"]}

# This is written apart from the package's own patterns, whose gaps it should show.
_LITERAL = re.compile(r"(?:https?://|www\.)\S*[\w/]|[\w.]*[@#]\w+(?:\.\w+)*|\d+(?:[.,:/]\d+)*")


def labelled_parts(doc: Doc) -> tuple[Any, ...]:
    """Return what a copy must keep: the spans, the classes, and every address, tag and number."""
    spans = Counter((ent.text, ent.label_) for ent in doc.ents)
    return spans, doc.cats, Counter(_LITERAL.findall(doc.text))


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in downstream/.")],
    split: Annotated[str, typer.Option(help="test, or dev for tuning.")] = "test",
    size: Annotated[int, typer.Option(help="Rows from each set.")] = 80,
    show: Annotated[bool, typer.Option(help="Print every row and its copies.")] = False,
    config: Annotated[str, typer.Option(help="The paraphraser's settings, as JSON.")] = "{}",
) -> None:
    nlp = spacy.load("en_core_web_sm")
    paraphraser: Any = nlp.add_pipe("reap_paraphraser", config=json.loads(config))
    for name in SETS[split]:
        docs = random.Random(0).sample(gold_docs(data, name, nlp), size)
        found = list(zip(docs, paraphraser.augment_docs(docs), strict=True))
        intact = [
            labelled_parts(copy) == labelled_parts(doc) for doc, copies in found for copy in copies
        ]
        for doc, copies in found if show else ():
            print(f"{doc} {doc.ents}", *copies, sep="\n    ")
        print(
            f"{name} ({size})",
            f"rows with a copy {fmean(bool(copies) for _, copies in found):.3f}",
            f"copies a row {len(intact) / size:.2f}",
            f"intact {sum(intact)} of {len(intact)}",
            sep=" | ",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(main)
