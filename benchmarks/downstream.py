"""Whether augmentation helps: textcat on Banking77 and NER on SNIPS, from a few examples."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean, stdev
from typing import Annotated, Any, NamedTuple

import spacy
import typer
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed, minibatch

from spacy_paraphrase.syntax.words import fingerprint

from .data import gold_docs


class Task(NamedTuple):
    train: str
    test: str
    component: str
    score: str
    updates: int
    batch: int


TASKS = {
    "banking77": Task("banking77.train", "banking77.test", "textcat", "cats_micro_f", 600, 32),
    "snips": Task("snips.train", "snips.validate", "ner", "ents_f", 300, 16),
}
_SHOTS, _SEEDS, _COPIES = (5, 10), range(3), 3
_NOISE = 0.1  # the share of words that are swapped, or deleted


def noisy(doc: Doc, rng: random.Random) -> Doc:
    """A copy with words swapped or deleted, at least one. An entity moves whole, and stays."""
    inside = {token.i for ent in doc.ents for token in ent[1:]}
    starts = [token.i for token in doc if token.i not in inside]
    units = [doc[a:b] for a, b in zip(starts, [*starts[1:], len(doc)], strict=True)]
    swapping = rng.random() < 0.5
    for _ in range(max(1, round(_NOISE * len(doc)))):
        free = [i for i, unit in enumerate(units) if not unit[0].ent_type]
        if len(units) > 1 and (swapping or not free):
            a, b = rng.sample(range(len(units)), 2)
            units[a], units[b] = units[b], units[a]
        elif len(units) > 1:
            del units[rng.choice(free)]
    tokens = [token for unit in units for token in unit]
    tags = [f"{t.ent_iob_}-{t.ent_type_}" if t.ent_type else "O" for t in tokens]
    copy = Doc(doc.vocab, [token.text for token in tokens], ents=tags)
    copy.cats = doc.cats
    return copy


def few_shots(train: Sequence[Doc], test: Sequence[Doc]) -> list[Doc]:
    """Every intent's first example, then every intent's second, and so on."""
    banned, by_intent = {fingerprint(doc.text) for doc in test}, defaultdict(list)
    for doc in random.Random(0).sample(train, len(train)):
        if fingerprint(doc.text) not in banned:
            by_intent[max(doc.cats, key=doc.cats.__getitem__)].append(doc)
    return [docs[i] for i in range(max(_SHOTS)) for docs in by_intent.values()]


def train_and_score(task: Task, train: Sequence[Doc], test: Sequence[Doc], seed: int) -> float:
    """spaCy's default model for the component, from nothing."""
    fix_random_seed(seed)
    nlp, rng = spacy.blank("en"), random.Random(seed)
    nlp.add_pipe(task.component)
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in train]

    def epochs() -> Iterator[Example]:
        while True:
            yield from rng.sample(examples, len(examples))

    optimizer = nlp.initialize(lambda: examples)
    for batch in islice(minibatch(epochs(), task.batch), task.updates):
        nlp.update(batch, sgd=optimizer, drop=0.1)
    return 100 * nlp.evaluate([Example(nlp.make_doc(doc.text), doc) for doc in test])[task.score]


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in downstream/.")],
    only: Annotated[str, typer.Option(help="banking77 or snips.")] = "",
    threads: int = 0,
    baselines: Annotated[bool, typer.Option(help="Train without our copies too.")] = True,
) -> None:
    nlp = spacy.load("en_core_web_sm")
    paraphraser: Any = nlp.add_pipe("reap_paraphraser", config={"n": _COPIES, "threads": threads})
    for name in [only] if only else TASKS:
        task = TASKS[name]
        test = gold_docs(data, task.test, nlp)
        chosen = few_shots(gold_docs(data, task.train, nlp), test)
        copies = list(paraphraser.augment_docs(chosen))
        print(f"{name}: {fmean(map(len, copies)):.2f} paraphrases an example", flush=True)
        for shots in _SHOTS:
            own = chosen[: len(chosen) * shots // max(_SHOTS)]
            scores = defaultdict(list)
            for seed in _SEEDS:
                rng = random.Random(seed)
                added = {
                    "none": [],
                    "noise": [noisy(doc, rng) for doc in own for _ in range(_COPIES)],
                    "ours": [copy for found in copies[: len(own)] for copy in found],
                }
                for system, extra in added.items():
                    if baselines or system == "ours":
                        scores[system].append(train_and_score(task, own + extra, test, seed))
            figures = (f"{key} {fmean(x):.1f} ± {stdev(x):.1f}" for key, x in scores.items())
            print(f"{name}, {shots} an intent", *figures, sep=" | ", flush=True)


if __name__ == "__main__":
    typer.run(main)
