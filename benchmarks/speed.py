"""Checked outputs a second and peak memory of each size, beside flan-t5-base in transformers.

Each system runs in a process of its own, on one thread, and is timed by the processor's clock.
"""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import spacy
import torch
import typer

from spacy_paraphrase.reap.bases import SMALL_FLAN as T5
from spacy_paraphrase.runtime.linear import CpuLinear, linear

from .blind.sources import sources

T5_FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]
_T5_BATCH = 8
_SQUARE = 2048  # The rate of a product of two such matrices counts as the core's int8 peak.
_RATE = "outputs a second"
WARM_UP = "The first call loads the models, so it is not timed."

Figures = dict[str, float]


def _peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def _peak_rate() -> float:
    """Return the multiplications a second of one large int8 product, at its best of ten runs."""
    rows = torch.randn(_SQUARE, _SQUARE)
    layer, times = linear(rows, None, int8=True), []
    for _ in range(10):
        start = time.process_time()
        layer(rows)
        times.append(time.process_time() - start)
    return _SQUARE**3 / min(times)


def ours(size: str, check: bool, texts: list[str]) -> Figures:
    """Run the paraphraser, and count the multiplications of its int8 layers."""
    nlp, products = spacy.load("en_core_web_sm"), []
    nlp.add_pipe("reap_paraphraser", config={"size": size, "check": check, "threads": 1})
    nlp(WARM_UP)

    def count(layer: Any, inputs: tuple[torch.Tensor], _: Any) -> None:
        if isinstance(layer, CpuLinear):
            products.append(inputs[0].numel() * layer.width)

    with torch.nn.modules.module.register_module_forward_hook(count):
        start = time.process_time()
        outputs = sum(len(doc._.paraphrases) for doc in nlp.pipe(texts))
        seconds = time.process_time() - start
    return {
        _RATE: outputs / seconds,
        "peak MB": _peak_megabytes(),
        "% of the int8 peak": 100 * sum(products) / seconds / _peak_rate(),
    }


def load_t5() -> Callable[[list[str]], list[str]]:
    """Gives five outputs for each text of a batch."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    folder = T5.fetch(T5_FILES)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForSeq2SeqLM.from_pretrained(folder, use_safetensors=True).eval()

    @torch.inference_mode()
    def generate(batch: list[str]) -> list[str]:
        inputs = tokenizer([f"Paraphrase: {t}" for t in batch], padding=True, return_tensors="pt")
        longest = int(1.3 * inputs["input_ids"].shape[1])
        found = model.generate(
            **inputs, num_beams=5, num_return_sequences=5, max_new_tokens=longest
        )
        return list(tokenizer.batch_decode(found, skip_special_tokens=True))

    generate([WARM_UP])
    return generate


def baseline(texts: list[str]) -> Figures:
    """Run flan-t5-base. Every returned sequence counts as an output, copies and duplicates too."""
    torch.set_num_threads(1)
    generate = load_t5()
    texts, start = sorted(texts, key=len), time.process_time()
    count = sum(len(generate(texts[i : i + _T5_BATCH])) for i in range(0, len(texts), _T5_BATCH))
    return {_RATE: count / (time.process_time() - start), "peak MB": _peak_megabytes()}


def _apart(system: Callable[[list[str]], Figures], texts: list[str]) -> Figures:
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        return pool.submit(system, texts).result()


def main(
    data: Annotated[Path, typer.Argument(help="The folder of public corpora.")],
    every: Annotated[int, typer.Option(help="Take one in so many of the 150 test sources.")] = 4,
) -> None:
    texts = list(sources(data, "test"))[::every]
    systems: dict[str, Callable[[list[str]], Figures]] = {
        T5.name: baseline,
        "large": partial(ours, "large", True),
        "large, unchecked": partial(ours, "large", False),
        "small": partial(ours, "small", True),
    }
    rates = []
    for name, system in systems.items():
        figures = _apart(system, texts)
        rates.append(figures[_RATE])
        figures["times the baseline"] = rates[-1] / rates[0]
        print(name, *(f"{key} {x:.2f}" for key, x in figures.items()), sep=" | ", flush=True)


if __name__ == "__main__":
    typer.run(main)
