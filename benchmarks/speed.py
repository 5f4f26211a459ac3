"""Outputs a second and peak memory, beside a T5-base. Each system runs in a process of its own."""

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

from spacy_paraphrase.models.reap import SMALL_FLAN as T5

from .data import load

_T5_FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]
_T5_BATCH = 8
WARM_UP = "The first call loads the models, so it is not timed."


def _peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def ours(texts: list[str], check: bool = False) -> dict[str, float]:
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("reorder_sow")
    nlp.add_pipe("reap_paraphraser", config={"n": 5, "check": check})
    nlp(WARM_UP)
    docs, seconds = [nlp.make_doc(text) for text in texts], {}
    components: dict[str, Any] = dict(nlp.pipeline)
    for name, component in components.items():
        start = time.perf_counter()
        docs = list(component.pipe(docs, batch_size=nlp.batch_size))
        seconds[name] = time.perf_counter() - start
    total = sum(seconds.values())
    return {
        "outputs a second": sum(len(doc._.paraphrases) for doc in docs) / total,
        "SOW's share of the time, %": 100 * seconds["reorder_sow"] / total,
        "peak MB": _peak_megabytes(),
    }


def load_t5() -> Callable[[list[str]], list[str]]:
    """Gives five outputs for each text of a batch."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    folder = T5.fetch(_T5_FILES)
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


def t5(texts: list[str]) -> dict[str, float]:
    """Every returned sequence counts as an output, copies and duplicates too."""
    generate = load_t5()
    texts, start = sorted(texts, key=len), time.perf_counter()
    count = sum(len(generate(texts[i : i + _T5_BATCH])) for i in range(0, len(texts), _T5_BATCH))
    return {"outputs a second": count / (time.perf_counter() - start), "peak MB": _peak_megabytes()}


def _apart(system: Callable[[list[str]], dict[str, float]], texts: list[str]) -> dict[str, float]:
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        return pool.submit(system, texts).result()


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in pairs/.")],
    size: Annotated[int, typer.Option(help="Sentences from each test set.")] = 300,
) -> None:
    texts = [case.source for cases in load(data, "test", size).values() for case in cases]
    rates = []
    systems: dict[str, Callable] = {"unchecked": ours, "checked": partial(ours, check=True)}
    for name, system in (systems | {T5.name: t5}).items():
        figures = _apart(system, texts)
        rates.append(figures["outputs a second"])
        print(
            name, *(f"{key} {value:.1f}" for key, value in figures.items()), sep=" | ", flush=True
        )
    print("ratios", *(f"{rate / rates[-1]:.2f}" for rate in rates[:-1]), f"on {len(texts)} texts")


if __name__ == "__main__":
    typer.run(main)
