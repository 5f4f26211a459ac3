import random

import spacy
from spacy.tokens import Span

from benchmarks.downstream import TASKS, noisy, train_and_score


def gold(text, start, intent):
    doc = spacy.blank("en")(text)
    doc.set_ents([Span(doc, start, start + 2, "CITY")])
    doc.cats = {name: float(name == intent) for name in ("fly", "rain")}
    return doc


def test_noise_changes_the_words_and_keeps_the_labels():
    doc, rng = gold("please fly me to New York now", 4, "fly"), random.Random(0)
    for copy in (noisy(doc, rng) for _ in range(20)):
        assert copy.text.split() != doc.text.split()
        assert ([ent.text for ent in copy.ents], copy.cats) == (["New York"], doc.cats)


def test_each_task_can_learn_its_examples():
    docs = [gold("fly me to New York", 3, "fly"), gold("is San Jose wet today", 1, "rain")]
    for task in TASKS.values():
        assert train_and_score(task._replace(updates=30, batch=2), docs, docs, 0) == 100
