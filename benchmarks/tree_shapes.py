"""How the shape of its trees affects the shipped SOW, on development pairs."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.tokens import Span
from spacy.training import Example

from spacy_paraphrase.components.architectures import build_sow, network_of
from spacy_paraphrase.components.reorderer import Reorderer
from spacy_paraphrase.components.scorers import score_orders
from spacy_paraphrase.runtime.embedder import WordEmbedder
from spacy_paraphrase.runtime.weights import SHIPPED
from spacy_paraphrase.sow.search import OrderSearch
from spacy_paraphrase.syntax.constituents import Constituent, phrase
from spacy_paraphrase.syntax.projection import project_dependencies, reshape
from spacy_paraphrase.syntax.treebank import project_treebank
from spacy_paraphrase.training.prepare.annotation import Annotator

from .data import load


def _without_chains(node: Constituent) -> Constituent:
    return phrase(node.label, [*map(_without_chains, node.children)]) if node.children else node


def _from_treebank(adapt: Callable[[Span, Constituent], Constituent]) -> Callable:
    return lambda sentence: (tree := project_treebank(sentence)) and adapt(sentence, tree)


SHAPES = {
    "SOW's projection": project_dependencies,
    "treebank projection, reshaped": _from_treebank(lambda s, tree: reshape(s, tree.brackets())),
    "treebank projection, as it is": _from_treebank(lambda _, tree: _without_chains(tree)),
}


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in pairs/.")],
    size: Annotated[int, typer.Option(help="Pairs from each development set.")] = 340,
) -> None:
    nlp = spacy.load("en_core_web_sm")
    sets = load(data, "dev", size).values()
    pairs = [(case.source, case.references[0]) for cases in sets for case in cases]
    annotator = Annotator(nlp, WordEmbedder(), (text for pair in pairs for text in pair))
    aligned = annotator(pairs, both_ways=False, min_overlap=0.7)
    docs = [doc for doc in aligned if not isinstance(doc, str)]
    print(f"{len(docs)} aligned pairs")
    for name, parser in SHAPES.items():
        model = build_sow()
        search = OrderSearch(network_of(model), parser=parser)
        sow = Reorderer(nlp, model, "reorder_sow", search=search, pretrained=SHIPPED, scorer=None)
        examples = [Example(doc, doc) for doc in sow.pipe(docs)]
        moved = [score_orders([example]) for example in examples]
        for key, value in score_orders(examples).items():
            count = sum(scores[key] is not None for scores in moved)
            print(f"{name}: {key} {value:.3f} over {count} pairs", flush=True)


if __name__ == "__main__":
    typer.run(main)
