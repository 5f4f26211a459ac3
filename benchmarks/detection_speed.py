"""Pairs a second for each preset, beside the pair encoder as transformers runs it."""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import Annotated, Any

import spacy
import torch
import typer
from spacy.util import minibatch

from spacy_paraphrase.models.pair import NLI

from .data import detection_sets

_BASELINE = "plain torch, one pass a pair"


def plain_torch() -> Callable[[Sequence[Any]], None]:
    """The adapter merges into these layers, so the base model costs what the tuned one does."""
    model, tokenizer = NLI.load("AutoModelForSequenceClassification").eval(), NLI.tokenizer()
    tokenizer.enable_padding()

    @torch.inference_mode()
    def run(pairs: Sequence[Any]) -> None:
        for batch in minibatch(sorted(pairs, key=lambda pair: len("".join(pair))), size=16):
            rows = tokenizer.encode_batch(batch)
            model(
                input_ids=torch.tensor([row.ids for row in rows]),
                attention_mask=torch.tensor([row.attention_mask for row in rows]),
            )

    return run


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in detect/.")],
    size: Annotated[int, typer.Option(help="Pairs a round. Each round has new ones.")] = 400,
    rounds: int = 3,
) -> None:
    rows = random.Random(0).sample(detection_sets(data)[0]["MRPC"], size * rounds + 20)
    pairs = [tuple(row["texts"]) for row in rows]
    systems: dict[str, Callable] = {_BASELINE: plain_torch()}
    for method in ("amr", "hybrid"):
        nlp = spacy.load("en_core_web_sm")
        nlp.add_pipe("amr_parser")  # one each, so that neither finds the other's words cached
        detector: Any = nlp.add_pipe("amr_paraphrase_detector", config={"method": method})
        systems[method] = detector.compare_pairs
    rates: dict[str, list[float]] = {name: [] for name in systems}
    for run in systems.values():
        run(pairs[-20:])
    for batch in minibatch(pairs[:-20], size):
        for name, run in systems.items():
            start = time.perf_counter()
            run(batch)
            rates[name].append(size / (time.perf_counter() - start))
    for name, found in rates.items():
        ratio = median(found) / median(rates[_BASELINE])
        print(f"{name}: {median(found):.1f} pairs a second; ratio {ratio:.2f}")


if __name__ == "__main__":
    typer.run(main)
