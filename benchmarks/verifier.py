"""How well the verifier tells sound rewrites from others, on three sets that are new to it."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer
from sklearn.metrics import roc_auc_score

from spacy_paraphrase.paraphrase.sizes import SIZES, Size
from spacy_paraphrase.paraphrase.thresholds import MIN_QUALITY
from spacy_paraphrase.paraphrase.verification import as_checked
from spacy_paraphrase.paraphrase.verifier import verifier_checker
from spacy_paraphrase.runtime.weights import shipped_path
from spacy_paraphrase.training.corpora.files import read_rows
from spacy_paraphrase.training.corpora.judged import Example, read_judged, read_sound
from spacy_paraphrase.training.corpora.mix import Mix
from spacy_paraphrase.training.corpora.rewrites import public_sources
from spacy_paraphrase.training.verifier import is_held_out

from .processes import ROOT

_OUTPUTS = {"large": "reap/free", "small": "reap-small"}


def main(
    data: Annotated[Path, typer.Argument(help="The folder of public corpora.")],
    size: Annotated[int, typer.Option(help="The most rewrites from each set.")] = 800,
    model_size: Annotated[Size, typer.Option(help="Whose verifier and outputs to take.")] = "large",
    weights: Annotated[str, typer.Option(help="A weight file, if not the shipped one.")] = "",
) -> None:
    mix = Mix.read(ROOT / "configs/mix.yml")
    public, tests = public_sources(data, mix.rewritten), mix.test_sentences(data)
    models = SIZES[model_size]
    weights = weights or str(shipped_path(models.verifier))
    verifier = verifier_checker(models.verifier_base, weights, torch.device("cpu"), True)

    def scored(examples: Sequence[Example]) -> tuple[np.ndarray, np.ndarray]:
        chosen = random.Random(0).sample(examples, min(size, len(examples)))
        scores = verifier.one_way([(x.source, [x.text]) for x in chosen], threads=0)
        return np.ravel(scores), np.array([x.label for x in chosen])

    judged = read_judged(ROOT / "corpus/judged" / _OUTPUTS[model_size], public, tests)
    scores, labels = scored([x for x in judged if is_held_out(x)])
    print(f"REAP's outputs: {labels.mean():.1%} sound, AUC {roc_auc_score(labels, scores):.3f}")
    sound = read_sound(ROOT / "corpus/rewrites", public, tests)
    scores, _ = scored([x for x in sound if is_held_out(x)])
    print(f"the corpus's rewrites: {np.mean(scores >= MIN_QUALITY):.1%} pass")
    rows = read_rows(data / "judged/parabank-eval.jsonl.gz")
    rated = [Example(as_checked(x["text1"]), as_checked(x["text2"]), x["label"]) for x in rows]
    scores, labels = scored(rated)
    print(f"parabank-eval: AUC {roc_auc_score(labels, scores):.3f}")


if __name__ == "__main__":
    typer.run(main)
