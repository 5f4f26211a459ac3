"""A writer, a checker and an embedder with no model, for the tests of everything around them."""

import zlib

import numpy as np

from spacy_paraphrase.reap.decoders import Hypothesis
from spacy_paraphrase.text.typography import conventional
from spacy_paraphrase.text.words import pieces

ADVERBS = """
    frankly honestly basically actually clearly plainly simply apparently evidently naturally
    obviously truly surely certainly seriously typically normally generally luckily happily
    """.split()


def faithful(prompt, number):
    """Follow the order if there is one, and add an adverb that depends on the output's number.

    Like REAP, it writes with a capital and a final mark, however the source is written.
    """
    adverb, mark = ADVERBS[number % len(ADVERBS)], "?" if "?" in prompt.source else "."
    if not prompt.ordered:
        return conventional(f"{adverb}, {prompt.source}", mark)
    return conventional(f"{prompt.view}, {adverb}" if number else prompt.view, mark)


def spoiling(old, new):
    """Return a script that is faithful, but has `new` for `old` in every other output."""
    return lambda prompt, number: faithful(prompt, number).replace(old, old if number % 2 else new)


def reciting(*texts):
    """Return a script that writes these texts in turn, and from then on copies the source."""
    return lambda prompt, number: texts[number] if number < len(texts) else prompt.source


class FakeWriter:
    """Writes what `script` gives for a prompt and for the number of its sentence's earlier outputs.

    `calls` has the tasks of each call.
    """

    def __init__(self, script=faithful):
        self.script, self.calls = script, []

    @property
    def prompts(self):
        return [x.prompt for tasks in self.calls for task in tasks for x in task.attempts]

    def write(self, tasks):
        self.calls.append(tasks)
        return [
            [
                Hypothesis(self.script(attempt.prompt, number), -0.1 - number / 100, True)
                for number, attempt in enumerate(task.attempts, len(task.known))
            ]
            for task in tasks
        ]


class FakeChecker:
    """Gives a text its entry in `scores`, or else a high score that depends on the text alone.

    `pairs` has every source and text that it has read.
    """

    def __init__(self, scores=None):
        self.scores, self.pairs = scores or {}, []

    def one_way(self, groups, threads=0):
        self.pairs += [(source, text) for source, texts in groups for text in texts]
        return [
            [self.scores.get(text, 0.99 - zlib.crc32(text.encode()) % 40 / 1000) for text in texts]
            for _, texts in groups
        ]

    both_ways = one_way


def bag_of_words(texts, threads=0):
    """Embed texts as unit vectors, which are the closer the more words the texts share."""
    vectors = np.full((len(texts), 512), 1e-6, np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        vector[[zlib.crc32(word.encode()) % 512 for word in pieces(text)]] = 1
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def brittle_model(doc):
    """Tells "card" from "cash" and finds "gold plan", unless one of the first two adverbs is there.

    It stands for a pipeline that is probed.
    """
    words = doc.text.lower()
    is_card = "card" in words and ADVERBS[0] not in words
    doc.cats = {"card": 0.9 if is_card else 0.2, "cash": 0.1 if is_card else 0.8}
    if (start := words.find("gold plan")) >= 0 and ADVERBS[1] not in words:
        doc.ents = [doc.char_span(start, start + len("gold plan"), "PLAN")]
    return doc
