"""Beam search with a BART of format 1."""

from pathlib import Path

import pytest

from spacy_paraphrase.components.architectures import build_reap, network_of
from spacy_paraphrase.reap.bases import BART
from spacy_paraphrase.reap.beams import BeamDecoder
from spacy_paraphrase.reap.codecs import END, BartCodec, Prompt, make_prompt
from spacy_paraphrase.reap.decoders import Attempt, Hypothesis, Task
from spacy_paraphrase.reap.loading import load_merged
from tests.tiny import FRONTED

RELEASED = Path(__file__).parents[1] / "stored/0.1.0"
FERRY = Prompt("The ferry left on Monday.", "on Monday The ferry left", "reorder")
PROMPTS = [FERRY, FERRY._replace(kind="reword"), FRONTED]


@pytest.fixture(scope="module")
def network():
    model = build_reap(str(RELEASED / "bases/bart"))
    return network_of(model.from_disk(RELEASED / "pipeline/reap_paraphraser/model"))


def test_the_merged_network_writes_as_the_trained_one(network):
    decoders = BeamDecoder(network), BeamDecoder(load_merged(network, int8=False))
    for beams in (1, 4):
        wanted, found = ([best for best, *_ in decode(PROMPTS[:2], beams)] for decode in decoders)
        assert [h.text for h in found] == [h.text for h in wanted]
        assert [h.score for h in found] == pytest.approx([h.score for h in wanted], abs=0.01)


@pytest.mark.parametrize("beams", [1, 4])
def test_int8_output_does_not_depend_on_the_batch(network, beams):
    decode = BeamDecoder(load_merged(network, int8=True))
    assert decode(PROMPTS, beams) == [decode([prompt], beams)[0] for prompt in PROMPTS]


def test_each_attempt_gets_its_best_output_that_is_new():
    class Counting(BeamDecoder):
        def __call__(self, prompts, beams):
            texts = ([own.source, *(f"text {i}" for i in range(1, beams))] for own in prompts)
            return [[Hypothesis(text, 0.0, True) for text in own] for own in texts]

    attempts = [Attempt(FRONTED), Attempt(FRONTED, repeats=2), Attempt(FRONTED)]
    first, second = Counting(None).write([Task(attempts), Task(attempts[1:2], known=["Text 1!"])])
    assert [own.text for own in first] == ["text 1", "text 2", FRONTED.source]
    assert [own.text for own in second] == ["text 2"]


def test_the_second_view_is_the_reordered_sentence(parser):
    prompt = make_prompt(parser("Today, we don’t open.")[:], [2, 3, 4, 5, 0, 1, 6], "reorder")
    assert prompt[:4] == ("Today, we don't open.", "we don't open Today", "reorder", True)


@pytest.fixture(scope="module")
def bart_codec():
    return BartCodec(BART.tokenizer(), {}, knows_kinds=False)


def test_a_users_end_mark_is_text(bart_codec):
    ids = bart_codec.ids("Close it with </s> here.")
    assert END not in ids
    assert bart_codec.decode(ids) == "Close it with </s> here."


@pytest.mark.parametrize(
    ("kind", "level"), [("reorder", "low"), ("reword", "medium"), ("recast", "high")]
)
def test_weights_of_format_1_read_a_novelty_level_and_always_a_view(bart_codec, kind, level):
    prompt = Prompt("We left.", "We left", kind, ordered=False)
    shown = bart_codec.tokenizer.decode(bart_codec.encode(prompt), skip_special_tokens=False)
    assert shown == f"<s> {level}We left.</s></s> We left</s>"
    assert bart_codec.opening(prompt) == []
