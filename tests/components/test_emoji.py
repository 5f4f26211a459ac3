"""Emoji cost the models no more subwords than words do, and come back as they were."""

import time
from itertools import cycle, islice

import pytest
import spacy

from spacy_paraphrase.detection.encoder import NLI
from spacy_paraphrase.paraphrase.verifier import VERIFIER
from spacy_paraphrase.text.typography import ending_of
from tests.fakes import faithful

WORDS = "We saw the old boat and then went home late".split()
EMOJI = {
    "one": ["🎉"] * 100,
    "different": [chr(0x1F400 + i) for i in range(100)],
    "joined": list(islice(cycle(["👍🏽", "🇳🇴", "❤️", "🎉", "👩‍🚀"]), 100)),
}
LAYOUTS = {
    "in a run": lambda items, gap: f"We saw {gap.join(items)} on the old boat.",
    "at the end": lambda items, gap: f"We saw the old boat {gap.join(items)}",
    "spaced": lambda items, gap: f"We saw {' '.join(items)} on the old boat.",
    "scattered": lambda items, gap: " ".join(
        f"{word} {gap.join(items[10 * i :][:10])}" for i, word in enumerate(WORDS)
    ),
}


@pytest.fixture(scope="module")
def paraphraser():
    config = {"n": 1, "max_tokens": 300, "rules": False, "novelty": "medium"}
    return spacy.blank("en").add_pipe("reap_paraphraser", config=config)


@pytest.fixture(scope="module")
def tokenizers():
    return VERIFIER.tokenizer(), NLI.tokenizer()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("emoji", EMOJI)
def test_a_hundred_emoji_cost_no_more_than_a_hundred_words(
    fakes, paraphraser, tokenizers, layout, emoji
):
    codec = paraphraser.network.codec

    def as_t5_writes(prompt, number):
        return codec.decode(codec.ids(faithful(prompt, number), prompt.source), prompt.source)

    fakes.writer.script = as_t5_writes
    text, words = LAYOUTS[layout](EMOJI[emoji], ""), " ".join(["boat"] * 100)
    (found,) = paraphraser.paraphrase(paraphraser.nlp.make_doc(text))
    assert found.text.endswith(text[1:])
    assert max(len(codec.encode(prompt)) for prompt in fakes.writer.prompts) <= len(
        codec.ids(words)
    )
    for checker, tokenizer in zip([fakes.verifier, fakes.judge], tokenizers, strict=True):
        sizes = [len(tokenizer.encode(*pair)) for pair in checker.pairs]
        assert max(sizes) <= len(tokenizer.encode(words, words))


def test_runs_move_with_their_words(fakes, paraphraser):
    fakes.writer.script = lambda prompt, number: f"{prompt.view}."
    doc = paraphraser.nlp.make_doc("I love 🍕🍔 but I hate 🥦 now.")
    (found,) = paraphraser.paraphrase(doc, order=[5, 6, 7, 8, 4, 0, 1, 2, 3, 9])
    assert found.text.startswith("I hate 🥦 now but I love 🍕🍔")


@pytest.mark.parametrize("emoji", ["👍🏽", "🇳🇴"])
def test_an_ending_is_found_at_once_after_a_long_run(emoji):
    start = time.process_time()
    assert ending_of(f"So {emoji * 100} good") == ""
    assert ending_of(f"So good {emoji * 100}!") == f" {emoji * 100}!"
    assert time.process_time() - start < 1
