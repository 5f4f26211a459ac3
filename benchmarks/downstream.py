"""Whether augmentation helps a model that learns from a few examples of each intent."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean, stdev
from time import process_time
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
import spacy
import typer
from sklearn.linear_model import LogisticRegression
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed, minibatch

from spacy_paraphrase.paraphrase import augmenting
from spacy_paraphrase.runtime.embedder import MINILM
from spacy_paraphrase.text.words import fingerprint

from .candidate_cache import CandidateCache
from .data import gold_docs


class Task(NamedTuple):
    """`component` is spaCy's, or None for a logistic regression on MiniLM's vectors."""

    train: str
    test: str
    component: str | None
    score: str = ""
    updates: int = 0
    batch: int = 0


TASKS = {
    "textcat": Task("banking77.train", "banking77.test", "textcat", "cats_micro_f", 600, 32),
    "ner": Task("snips.train", "snips.validate", "ner", "ents_f", 300, 16),
    "minilm": Task("banking77.train", "banking77.test", None),
}
_NOISE = 0.1  # the share of words that are swapped, or deleted
_INVERSE_PENALTY = 100  # scikit-learn's default of 1 underfits unit vectors, and rewards any copy
_DEV_SHARE = 0.25  # of a training file, which is scored with --split dev
_VECTORS: dict[str, np.ndarray] = {}  # of each text that a regression has read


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


def intent_of(doc: Doc) -> str:
    return max(doc.cats, key=doc.cats.__getitem__)


def split_docs(
    train: list[Doc], test: list[Doc], split: str, intents: int
) -> tuple[list[Doc], list[Doc]]:
    """Return the Docs to draw examples from and those to score, which share no text."""
    if split == "dev":
        banned = {fingerprint(doc.text) for doc in test}
        train = [doc for doc in train if fingerprint(doc.text) not in banned]
        test = random.Random(1).sample(train, int(_DEV_SHARE * len(train)))
    banned = {fingerprint(doc.text) for doc in test}
    train = [doc for doc in train if fingerprint(doc.text) not in banned]
    names = sorted(train[0].cats)
    if 0 < intents < len(names):
        kept = sorted(random.Random(0).sample(names, intents))
        train, test = ([doc for doc in docs if intent_of(doc) in kept] for docs in (train, test))
        for doc in train + test:
            doc.cats = {name: doc.cats[name] for name in kept}
    return train, test


def few_shots(train: Sequence[Doc], shots: int, draw: int) -> list[Doc]:
    """Return so many examples of each intent. With the same `draw`, fewer are among more."""
    by_intent = defaultdict(list)
    for doc in random.Random(draw).sample(train, len(train)):
        by_intent[intent_of(doc)].append(doc)
    return [docs[i] for i in range(shots) for docs in by_intent.values() if i < len(docs)]


def _embedded(docs: Sequence[Doc]) -> np.ndarray:
    if new := sorted({doc.text for doc in docs} - _VECTORS.keys()):
        _VECTORS.update(zip(new, augmenting.text_embedder(MINILM)(new), strict=True))
    return np.array([_VECTORS[doc.text] for doc in docs])


def _regression_accuracy(train: Sequence[Doc], test: Sequence[Doc]) -> float:
    model = LogisticRegression(C=_INVERSE_PENALTY, max_iter=1000)
    model.fit(_embedded(train), list(map(intent_of, train)))
    return 100 * model.score(_embedded(test), list(map(intent_of, test)))


def train_and_score(task: Task, train: Sequence[Doc], test: Sequence[Doc], seed: int) -> float:
    """Return the score, out of 100, of the task's model, which for spaCy's is its default."""
    if task.component is None:
        return _regression_accuracy(train, test)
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


def _deviation(scores: list[float]) -> float:
    return stdev(scores) if len(scores) > 1 else 0.0


def summary(scores: dict[str, list[float]]) -> str:
    """Return each system's mean and deviation, and our lead: on average, and in the worst seed."""
    parts = [f"{system} {fmean(own):.1f} ± {_deviation(own):.1f}" for system, own in scores.items()]
    for system in [name for name in scores if name != "ours"]:
        leads = [a - b for a, b in zip(scores["ours"], scores[system], strict=True)]
        parts.append(f"over {system} {fmean(leads):+.1f} (least {min(leads):+.1f})")
    return " | ".join(parts)


def _names(only: str) -> list[str]:
    names = [name for name, task in TASKS.items() if only in (name, "", task.train.split(".")[0])]
    if not names:
        raise typer.BadParameter(f"--only is {only!r}. Give {', '.join(TASKS)} or a set's name.")
    return names


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in downstream/.")],
    only: Annotated[str, typer.Option(help="textcat, ner, minilm, banking77 or snips.")] = "",
    split: Annotated[Literal["test", "dev"], typer.Option(help="dev is for tuning.")] = "test",
    shots: Annotated[list[int] | None, typer.Option(help="Examples an intent (5, 10).")] = None,
    seeds: Annotated[int, typer.Option(min=1, help="Trainings of each system.")] = 3,
    redraw: Annotated[bool, typer.Option(help="Draw other examples for each seed.")] = False,
    intents: Annotated[int, typer.Option(help="Keep only so many intents.")] = 0,
    test_size: Annotated[int, typer.Option(help="Score only so many rows.")] = 0,
    updates: Annotated[int, typer.Option(help="Steps for spaCy's models (600, 300).")] = 0,
    copies: Annotated[int, typer.Option(help="The most for an example, for noise too.")] = 3,
    min_quality: Annotated[float | None, typer.Option(help="The verifier's floor.")] = None,
    check: Annotated[bool, typer.Option(help="Run the verifier and the judge.")] = True,
    baselines: Annotated[bool, typer.Option(help="Train without our copies too.")] = True,
    cache: Annotated[Path, typer.Option(help="For the writer's outputs.")] = Path("metrics/copies"),
    threads: int = 0,
) -> None:
    nlp = spacy.load("en_core_web_sm")
    paraphraser: Any = nlp.add_pipe("reap_paraphraser", config={"threads": threads})
    write = CandidateCache(paraphraser, cache, n=copies, min_quality=min_quality, check=check)
    for name in _names(only):
        task = TASKS[name]._replace(updates=updates or TASKS[name].updates)
        files = (gold_docs(data, own, nlp) for own in (task.train, task.test))
        pool, test = split_docs(next(files), next(files), split, intents)
        test = random.Random(0).sample(test, test_size) if 0 < test_size < len(test) else test
        for count in shots or (5, 10):
            scores, ours, start = defaultdict(list), list[list[Doc]](), process_time()
            for seed in range(seeds):
                if redraw or not seed:
                    train = few_shots(pool, count, seed)
                    data_set = augmenting.empty_data_set(threads=threads)
                    ours = list(augmenting.DocAugmenter(data_set, write).grow(train.__iter__))
                rng = random.Random(seed)
                added = {
                    "none": [],
                    "noise": [noisy(doc, rng) for doc in train for _ in range(copies)],
                    "ours": [copy for own in ours for copy in own],
                }
                for system in added if baselines else ["ours"]:
                    scores[system].append(train_and_score(task, train + added[system], test, seed))
            print(
                f"{name}, {count} an intent",
                summary(scores),
                f"copies an example {fmean(map(len, ours)):.2f}",
                f"examples with a copy {fmean(map(bool, ours)):.2f}",
                f"{process_time() - start:.0f} s",
                sep=" | ",
                flush=True,
            )


if __name__ == "__main__":
    typer.run(main)
