"""How long one caller waits: for the first result, a sentence, a document and a long sentence."""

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
from spacy.language import Language
from spacy.tokens import Doc

from .data import all_cases
from .speed import WARM_UP, load_t5

_COPIES = 8  # of a document's sentences, in the longer one
_TOKENS = (20, 60, 100)
_OURS = ["reorder_sow", "reap_paraphraser"]


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def reordering_seconds(nlp: Language, doc: Doc) -> float:
    """With a new component, because one that has seen the clauses has their rules cached."""
    reorderer = nlp.create_pipe("reorder_sow")
    reorderer(nlp(WARM_UP, disable=_OURS))
    return seconds(reorderer, doc)


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in pairs/.")],
    size: Annotated[int, typer.Option(help="Sentences for each median.")] = 7,
) -> None:
    news = sorted({case.source for case in all_cases(data, "dev")["news"]})
    random.Random(0).shuffle(news)
    usual = [text for text in news if len(text.split()) == 20]
    nlp = spacy.load("en_core_web_sm")
    sentences = [doc for doc in nlp.pipe(usual[: 3 * _COPIES * size]) if len([*doc.sents]) == 1]
    texts = [doc.text for doc in sentences]
    for name in _OURS:
        nlp.add_pipe(name)
    nlp(WARM_UP)

    command = [sys.executable, "-m", "spacy_paraphrase", "generate", texts[0]]
    first = seconds(partial(subprocess.run, command, check=True, capture_output=True))
    print(f"the command, to its first result | {first:.1f} s", flush=True)

    generate = load_t5()
    times = [(seconds(nlp, text), seconds(generate, [text])) for text in texts[:size]]
    ours, theirs = map(median, zip(*times, strict=True))
    print(
        f"20 words | ours {ours:.2f} s | T5 {theirs:.2f} s | ratio {ours / theirs:.2f}", flush=True
    )

    short, long = (seconds(nlp, " ".join(texts[:count])) for count in (4, 4 * _COPIES))
    print(f"a document | 4 sentences {short:.1f} s | {4 * _COPIES} sentences {long:.1f} s")

    for length in _TOKENS:  # clauses joined by "and", as few sentences are so long
        joined = (" and ".join(x.rstrip(".") for x in texts[i : i + 6]) for i in range(size))
        docs = [nlp.make_doc(nlp.make_doc(text)[:length].text) for text in joined]
        for token in (token for doc in docs for token in doc[1:]):
            token.is_sent_start = False
        parsed = nlp.pipe(docs, disable=_OURS)
        spent = median(reordering_seconds(nlp, doc) for doc in parsed)
        orders = median(len(doc._.reorderings) for doc in docs)
        print(f"SOW, {length} tokens | {spent:.2f} s | {orders} orders")


if __name__ == "__main__":
    typer.run(main)
