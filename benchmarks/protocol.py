"""The paper's protocol: ten outputs a sentence, of which none is dropped or retried.

SOW's ten orders are compared with the same REAP sampling in the source's order. The last row is
what the paraphraser returns with no check, which does drop copies and retry.
"""

from pathlib import Path
from typing import Annotated, Any

import spacy
import typer

from spacy_paraphrase.reap.beams import SamplingDecoder
from spacy_paraphrase.training.evaluation.measures import oracle_bleu, self_bleu
from spacy_paraphrase.training.evaluation.trials import Trials

from .data import SETS, load

_OUTPUTS, _TOP_K = 10, 20  # the paper's


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in pairs/.")],
    split: Annotated[str, typer.Option(help="test, or dev for tuning.")] = "test",
    size: Annotated[int, typer.Option(help="Sentences from each set.")] = 20,
) -> None:
    if split not in SETS:
        raise typer.BadParameter("--split is test or dev.")
    nlp, other = spacy.load("en_core_web_sm"), spacy.blank("en")
    ours: Any = nlp.add_pipe("reap_paraphraser", config={"n": _OUTPUTS, "check": False})
    sampled: Any = other.add_pipe("reap_paraphraser")
    sampler = SamplingDecoder(sampled.network, _TOP_K, seed=0)
    systems = {
        "SOW's orders": Trials(nlp, _OUTPUTS, ["sow"]),
        "sampling": Trials(nlp, _OUTPUTS, ["source"], sampler),
    }
    for name, cases in load(data, split, size).items():
        docs = list(nlp.pipe((case.source for case in cases), disable=["reap_paraphraser"]))
        references = [case.references for case in cases]
        print(f"{name}: copying gives BLEU {oracle_bleu(references, [[d.text] for d in docs]):.1f}")
        for system, trials in systems.items():
            outputs = [x[trials.systems[0]] for x in trials(docs)]
            texts = [[x.text for x in own] for own in outputs]
            accepted = [[x.text for x in own if not x.rejected] for own in outputs]
            print(
                f"  {system} | oracle BLEU {oracle_bleu(references, texts):.1f}",
                f"| self-BLEU {self_bleu(accepted):.1f}",
                f"| with the rejected {self_bleu(texts):.1f}",
                f"| rejected {100 - 100 * sum(map(len, accepted)) / sum(map(len, texts)):.0f}%",
                flush=True,
            )
        texts = [[p.text for p in doc._.paraphrases] for doc in ours.pipe(docs)]
        bleu = oracle_bleu(references, texts)
        print(f"  check=False | oracle BLEU {bleu:.1f} | self-BLEU {self_bleu(texts):.1f}")


if __name__ == "__main__":
    typer.run(main)
