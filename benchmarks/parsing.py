"""The AMR parser's accuracy on each test set, on the two voices, and on kinds of hard wording."""

import re
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Annotated

import spacy
import srsly
import typer
from spacy.language import Language
from spacy.tokens import Doc

from spacy_paraphrase import GraphError
from spacy_paraphrase.amr import merge, smatch
from spacy_paraphrase.amr.evaluation import evaluate
from spacy_paraphrase.amr.reading import read_tree
from spacy_paraphrase.formats.penman import Entry
from spacy_paraphrase.training.corpora.files import read_entries

SETS = {
    "test": ["lpp", "bamboo-mrpc", "bio", "massive", "qald9"],
    "dev": ["lpp", "bamboo-mrpc", "bio", "massive"],
}
SILVER = "bamboo-mrpc"
VOICE = {"test": "voice.jsonl", "dev": "voice.dev.jsonl"}


def readable(entries: list[Entry]) -> list[Entry]:
    kept = []
    for entry in entries:
        try:
            read_tree(entry.graph)
            kept.append(entry)
        except GraphError as error:
            print(f"  left out the reference at line {entry.line}: {error}")
    return kept


def voice_scores(nlp: Language, split: str) -> dict[str, float]:
    """Graphs are the same when exact Smatch, with the root, is 1."""
    rows = list(srsly.read_jsonl(Path(__file__).with_name(VOICE[split])))
    active, passive, swapped = (
        [doc._.amr for doc in nlp.pipe(row[key] for row in rows)]
        for key in ("active", "passive", "swapped")
    )
    same = [smatch(a, b, exact=True).f1 == 1 for a, b in zip(active, passive, strict=True)]
    differs = [smatch(a, b, exact=True).f1 < 1 for a, b in zip(active, swapped, strict=True)]
    both = [first and second for first, second in zip(same, differs, strict=True)]
    return {"passive same": fmean(same), "swapped differs": fmean(differs), "both": fmean(both)}


def _edges(doc: Doc) -> list[str]:
    """Return the graph's edges as text, with a line such as "you :aligned Print" for each token."""
    tokens = [
        f"{concept} :aligned {doc[i]}"
        for variable, _, concept in doc._.amr_graph.instances()
        for i in doc._.amr_alignments[variable]
    ]
    return [" ".join(edge) for edge in merge(doc._.amr).edges] + tokens


def kind_results(nlp: Language) -> dict[str, list[bool]]:
    """Return, by kind, whether each sentence's graph `has` and `lacks` edges of given patterns."""
    rows = list(srsly.read_jsonl(Path(__file__).with_name("graph_kinds.jsonl")))
    results = defaultdict(list)
    for row, doc in zip(rows, nlp.pipe(row["text"] for row in rows), strict=True):
        edges = "\n".join(_edges(doc))
        found = {key for key in row.keys() & {"has", "lacks"} if re.search(row[key], edges, re.M)}
        results[row["kind"]].append(found == row.keys() & {"has"})
    return results


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in amr/.")],
    split: Annotated[str, typer.Option(help="test, or dev for tuning.")] = "test",
    weights: Annotated[str, typer.Option(help="The parser's weight file.")] = "default",
    pipeline: Annotated[str, typer.Option(help="Such as blank:en.")] = "en_core_web_sm",
    threads: int = 0,
    silver: Annotated[bool, typer.Option(help="Also score the large silver set.")] = True,
) -> None:
    if split not in SETS:
        raise typer.BadParameter("--split is test or dev.")
    nlp = spacy.load(pipeline)
    nlp.add_pipe("amr_parser", config={"pretrained": weights, "threads": threads})
    for name in (name for name in SETS[split] if silver or name != SILVER):
        entries = readable(list(read_entries(data / "amr" / f"{name}.{split}.amr.gz")))
        graphs = [doc._.amr for doc in nlp.pipe(entry.sentence for entry in entries)]
        scores = evaluate(zip(graphs, (entry.graph for entry in entries), strict=True))
        figures = (f"{key} {score:.3f}" for key, score in scores.items() if score is not None)
        print(f"{name}.{split} ({len(entries)})", *figures, sep=" | ", flush=True)
    print("voice", *(f"{key} {x:.2f}" for key, x in voice_scores(nlp, split).items()), sep=" | ")
    kinds = (f"{kind} {sum(right)}/{len(right)}" for kind, right in kind_results(nlp).items())
    print("kinds", *kinds, sep=" | ")


if __name__ == "__main__":
    typer.run(main)
