"""How long one caller waits: for the command's first result, and for one sentence."""

import random
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Annotated, Any

import spacy
import typer

from .data import all_cases
from .speed import WARM_UP, load_t5

_FLOOR = "import torch, spacy; spacy.load('en_core_web_sm')"


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in pairs/.")],
    size: Annotated[int, typer.Option(help="Sentences for each median.")] = 7,
) -> None:
    news = sorted({case.source for case in all_cases(data, "dev")["news"]})
    random.Random(0).shuffle(news)
    usual = [text for text in news if len(text.split()) == 20]
    nlp = spacy.load("en_core_web_sm")
    sentences = [doc for doc in nlp.pipe(usual[: 3 * size]) if len([*doc.sents]) == 1]
    texts = [doc.text for doc in sentences]
    nlp.add_pipe("reap_paraphraser")
    nlp(WARM_UP)

    run = partial(subprocess.run, check=True, capture_output=True)
    floor = seconds(run, [sys.executable, "-c", _FLOOR])
    command = [sys.executable, "-m", "spacy_paraphrase", "generate", texts[0], "--size"]
    for name in ("large", "small"):
        run([*command, name])  # This fills the cache.
        first = seconds(run, [*command, name])
        print(f"first result, {name} | {first:.1f} s | {first / floor:.2f} floors", flush=True)

    generate = load_t5()
    times = [(seconds(nlp, text), seconds(generate, [text])) for text in texts[:size]]
    ours, theirs = map(median, zip(*times, strict=True))
    print(
        f"20 words | ours {ours:.2f} s | T5 {theirs:.2f} s | ratio {ours / theirs:.2f}", flush=True
    )


if __name__ == "__main__":
    typer.run(main)
