"""How many of five paraphrases are useful, beside those of a prompted flan-t5-base.

One is useful if the judge finds entailment both ways, it has the source's names and numbers, and
its sentence BLEU against the source and against each better-ranked output is below 70.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import spacy
import typer
from sacrebleu import sentence_bleu
from spacy.tokens import Doc
from spacy.util import minibatch

from .data import SETS, load
from .speed import T5, load_t5
from .trust import entailed_both_ways

_MOST_BLEU = 70
_ASKED = 5


def faults(source: Doc, outputs: list[str]) -> Iterator[str | None]:
    """Why each output is of no use, as far as that shows without the judge."""
    kept = [t.lower_ for t in source if t.pos_ == "PROPN" or any(map(str.isdigit, t.text))]
    for rank, text in enumerate(outputs):
        if sentence_bleu(text, [source.text]).score >= _MOST_BLEU:
            yield "close to the source"
        elif any(sentence_bleu(text, [other]).score >= _MOST_BLEU for other in outputs[:rank]):
            yield "close to a better one"
        else:
            yield None if all(word in text.lower() for word in kept) else "name or number lost"


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in pairs/.")],
    split: Annotated[str, typer.Option(help="test, or dev for tuning.")] = "test",
    size: Annotated[int, typer.Option(help="Sentences from each set.")] = 25,
) -> None:
    if split not in SETS:
        raise typer.BadParameter("--split is test or dev.")
    texts = [case.source for cases in load(data, split, size).values() for case in cases]
    nlp, generate = spacy.load("en_core_web_sm"), load_t5()
    nlp.add_pipe("reap_paraphraser", config={"n": _ASKED})
    docs = list(nlp.pipe(sorted(texts, key=len)))
    prompted = [x for batch in minibatch(docs, 8) for x in generate([doc.text for doc in batch])]
    systems = {
        "ours": [[p.text for p in doc._.paraphrases] for doc in docs],
        T5.name: list(minibatch(prompted, _ASKED)),
    }
    for name, outputs in systems.items():
        rows = [
            (doc.text, text, fault)
            for doc, own in zip(docs, outputs, strict=True)
            for text, fault in zip(own, faults(doc, own), strict=True)
        ]
        verdicts = entailed_both_ways([(source, text) for source, text, fault in rows if not fault])
        counts = Counter("useful" if entailed else "not entailed" for entailed in verdicts)
        counts.update(fault for *_, fault in rows if fault)
        counts["not returned"] = _ASKED * len(docs) - len(rows)
        print(name, *(f"{k} {n / len(docs):.2f}" for k, n in counts.items()), sep=" | ", flush=True)


if __name__ == "__main__":
    typer.run(main)
