"""Beam search through torch and through CTranslate2, with a taught T5 and a BART of format 1."""

from pathlib import Path

import pytest

from spacy_paraphrase.models.architectures import build_reap, network_of
from spacy_paraphrase.models.codecs import END, BartCodec
from spacy_paraphrase.models.hub import BaseModel
from spacy_paraphrase.models.parameters import CACHE_VARIABLE
from spacy_paraphrase.models.prompts import Prompt, make_prompt
from spacy_paraphrase.models.reap import BART, ReapNetwork
from spacy_paraphrase.models.weights import load_weights
from spacy_paraphrase.reap.beams import BeamDecoder, BeamSearch, CTranslate2Decoder
from spacy_paraphrase.reap.decoders import Attempt, Hypothesis, Task
from tests.tiny import FRONTED, PAIRS

RELEASED = Path(__file__).parents[1] / "stored/0.1.0"
FERRY = Prompt("The ferry left on Monday.", "on Monday The ferry left", "reorder")
PROMPTS = [prompt for prompt, _ in PAIRS[::5]] + [FRONTED]


@pytest.fixture(scope="module", params=["t5", "bart"])
def network(request, taught, tmp_path_factory):
    if request.param == "bart":
        model = build_reap(str(RELEASED / "bases/bart"))
        network = network_of(model.from_disk(RELEASED / "pipeline/reap_paraphraser/model"))
    else:
        network = ReapNetwork(BaseModel(taught["model"]["base"]), 16)
        network.load(load_weights(taught["pretrained"], "reap"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(CACHE_VARIABLE, str(tmp_path_factory.mktemp("cache")))
        yield network


def test_both_paths_agree_in_float32(network):
    decoders = BeamDecoder(network), CTranslate2Decoder(network, "float32")
    learnt = PROMPTS if network.codec.knows_kinds else [FERRY, FERRY._replace(kind="reword")]
    for beams in (1, 4):
        wanted, found = ([best for best, *_ in decode(learnt, beams)] for decode in decoders)
        assert [h.text for h in found] == [h.text for h in wanted]
        assert [h.score for h in found] == pytest.approx([h.score for h in wanted], abs=0.01)


@pytest.mark.parametrize("beams", [1, 4])
def test_int8_output_does_not_depend_on_the_batch(network, beams):
    decode = CTranslate2Decoder(network, threads=1)
    assert decode(PROMPTS, beams) == [decode([prompt], beams)[0] for prompt in PROMPTS]


def test_each_attempt_gets_its_best_output_that_is_new():
    class Counting(BeamSearch):
        def __call__(self, prompts, beams):
            texts = ([own.source, *(f"text {i}" for i in range(1, beams))] for own in prompts)
            return [[Hypothesis(text, 0.0, True) for text in own] for own in texts]

    attempts = [Attempt(FRONTED), Attempt(FRONTED, repeats=2), Attempt(FRONTED)]
    first, second = Counting().write([Task(attempts), Task(attempts[1:2], known=["Text 1!"])])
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
