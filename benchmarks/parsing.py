"""The AMR parser's accuracy on each test set, and on actives, passives and swapped roles."""

from pathlib import Path
from statistics import fmean
from typing import Annotated

import spacy
import srsly
import typer
from spacy.language import Language

from spacy_paraphrase import GraphError
from spacy_paraphrase.amr import smatch
from spacy_paraphrase.amr.evaluation import evaluate
from spacy_paraphrase.amr.reading import read_tree
from spacy_paraphrase.formats.penman import Entry
from spacy_paraphrase.training.amr_files import read_entries

SETS = {
    "test": ["lpp", "bamboo-mrpc", "bio", "massive", "qald9"],
    "dev": ["lpp", "bamboo-mrpc", "bio", "massive"],
}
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


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in amr/.")],
    split: Annotated[str, typer.Option(help="test, or dev for tuning.")] = "test",
    weights: Annotated[str, typer.Option(help="The parser's weight file.")] = "default",
    pipeline: Annotated[str, typer.Option(help="Such as blank:en.")] = "en_core_web_sm",
    threads: int = 0,
) -> None:
    if split not in SETS:
        raise typer.BadParameter("--split is test or dev.")
    nlp = spacy.load(pipeline)
    nlp.add_pipe("amr_parser", config={"pretrained": weights, "threads": threads})
    for name in SETS[split]:
        entries = readable(list(read_entries(data / "amr" / f"{name}.{split}.amr.gz")))
        graphs = [doc._.amr for doc in nlp.pipe(entry.sentence for entry in entries)]
        scores = evaluate(zip(graphs, (entry.graph for entry in entries), strict=True))
        figures = (f"{key} {score:.3f}" for key, score in scores.items() if score is not None)
        print(f"{name}.{split} ({len(entries)})", *figures, sep=" | ", flush=True)
    print("voice", *(f"{key} {x:.2f}" for key, x in voice_scores(nlp, split).items()), sep=" | ")


if __name__ == "__main__":
    typer.run(main)
