"""Quality of SOW plus REAP, beside REAP on random orders and with none but the source's.

Only reorderings are asked for, and rules are off: the other kinds of rewrite take no order, and
they and the rules' rearrangements would be the same for all three.
"""

from pathlib import Path
from typing import Annotated, Any

import spacy
import srsly
import typer
from spacy.language import Language
from spacy.tokens import Doc

from spacy_paraphrase.components.extensions import store_reorderings
from spacy_paraphrase.text.passages import passages
from spacy_paraphrase.training.evaluation.measures import oracle_bleu
from spacy_paraphrase.training.evaluation.trials import random_orders, source_order

from .data import SETS, Case, load
from .measures import measure

BASELINES: dict[str, Any] = {"source": source_order, "random": random_orders}


def paraphrase(nlp: Language, cases: list[Case], orders: str) -> list[Doc]:
    with nlp.select_pipes(disable=["reorder_sow", "reap_paraphraser"]):
        docs = list(nlp.pipe(case.source for case in cases))
    components: dict[str, Any] = dict(nlp.pipeline)
    if orders == "sow":
        docs = list(components["reorder_sow"].pipe(docs))
    else:
        for passage in (passage for doc in docs for passage in passages(doc[:])):
            store_reorderings(passage, BASELINES[orders](passage))
    return list(components["reap_paraphraser"].pipe(docs))


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in pairs/.")],
    split: Annotated[str, typer.Option(help="test, or dev for tuning.")] = "test",
    size: Annotated[int, typer.Option(help="Sentences from each set.")] = 300,
    orders: Annotated[str, typer.Option(help="Which orders to try.")] = "sow,source,random",
    sow: Annotated[str, typer.Option(help="SOW's weight file.")] = "default",
    reap: Annotated[str, typer.Option(help="REAP's weight file.")] = "default",
    check: Annotated[bool, typer.Option(help="Run the verifier and the judge too.")] = False,
    threads: int = 0,
    save: Annotated[Path | None, typer.Option(help="A JSON Lines file for the outputs.")] = None,
) -> None:
    systems = orders.split(",")
    if split not in SETS or not set(systems) <= {"sow", *BASELINES}:
        raise typer.BadParameter("--split is test or dev, and --orders lists sow, source, random.")
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("reorder_sow", config={"pretrained": sow})
    config = {"pretrained": reap, "n": 5, "check": check, "rules": False, "threads": threads}
    nlp.add_pipe("reap_paraphraser", config=config | {"novelty": "low"})
    rows = []
    for name, cases in load(data, split, size).items():
        copied = oracle_bleu([c.references for c in cases], [[c.source] for c in cases])
        print(f"{name}: copying the source gives BLEU {copied:.1f}")
        for system in systems:
            docs = paraphrase(nlp, cases, system)
            figures = " | ".join(
                f"{key} {value:.3g}" for key, value in measure(cases, docs).items()
            )
            print(f"  {system:6} | {figures}", flush=True)
            for case, doc in zip(cases, docs, strict=True):
                outputs = [p.text for p in doc._.paraphrases]
                rows.append({"set": name, "orders": system, **case._asdict(), "outputs": outputs})
    if save:
        srsly.write_jsonl(save, rows)


if __name__ == "__main__":
    typer.run(main)
