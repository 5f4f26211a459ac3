"""What the graphs add under the strict standard, with the pair encoder and without it.

Each variant is the default's last stage less some features, fitted to the same held-out pairs.
"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from spacy_paraphrase.detection.classifier import Classifier
from spacy_paraphrase.detection.labelled import labelled_under
from spacy_paraphrase.detection.pair_docs import read_labelled
from spacy_paraphrase.detection.recipes import PRESETS, WITHOUT_GRAPHS
from spacy_paraphrase.training.corpora.prepared import create_reader

from .detection import Data, Size, load_detector, measured, pair_sets, report

VARIANTS = {
    "encoder, words and graphs": PRESETS["hybrid"],
    "encoder and words": replace(PRESETS["hybrid"], features=(*WITHOUT_GRAPHS, "encoder")),
    "words and graphs": PRESETS["amr"],
    "words": replace(PRESETS["amr"], features=WITHOUT_GRAPHS),
}


def main(
    data: Data,
    held: Annotated[Path, typer.Option(help="The encoder's held-out pairs.")] = Path(
        "corpus/prepared-pairs/held.spacy"
    ),
    size: Size = 0,
    threads: int = 0,
) -> None:
    detector = load_detector("hybrid", "", threads)
    judge, examples = detector.judge(), create_reader(held)(detector.nlp)
    rows = labelled_under("strict", (read_labelled(eg.reference, str(held)) for eg in examples))
    known, labels = judge.compare(judge.restated_rows(rows)), [row.strict or 0 for row in rows]
    classifiers = {name: Classifier.fit(recipe, known, labels) for name, recipe in VARIANTS.items()}
    for pairs in pair_sets(data, size):
        if pairs.standard == "strict":
            compared = judge.compare([judge.restated(*pair) for pair in pairs.sources])
            for name, classifier in classifiers.items():
                report(
                    pairs, name, measured(pairs, classifier.probabilities(compared).tolist())[:4]
                )


if __name__ == "__main__":
    typer.run(main)
