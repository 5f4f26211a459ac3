"""The shipped REAP through torch and through CTranslate2."""

import pytest

from spacy_paraphrase.models.codecs import END
from spacy_paraphrase.models.prompts import Prompt, make_prompt
from spacy_paraphrase.models.reap import BART, ReapNetwork
from spacy_paraphrase.models.weights import load_weights
from spacy_paraphrase.reap.beams import CTranslate2Decoder, TorchDecoder
from spacy_paraphrase.reap.export import CACHE_VARIABLE

PROMPTS = [
    Prompt("A cat raided the henhouse.", "the henhouse raided A cat", "high"),
    Prompt("A fox raided the henhouse.", "the henhouse raided A fox", "low"),
    Prompt("We sold the van because it leaked.", "because it leaked We sold the van", "medium"),
    Prompt("How do I reset my router?", "How do I reset my router", "high"),
    Prompt("What are the names of all ships?", "What are the names of all ships", "high", True),
    Prompt("Zoë pays $40 to {name} in May.", "in May Zoë pays $40 to {name}", "low"),
    Prompt(
        "After years of debate, the council finally approved a plan to widen the northern road.",
        "a plan to widen the northern road finally approved the council After years of debate",
        "medium",
    ),
]


@pytest.fixture(scope="module")
def network():
    network = ReapNetwork(BART, 16)
    network.load(load_weights("default", "reap"))
    return network


def test_both_paths_agree_in_float32(network, tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))
    decoders = TorchDecoder(network), CTranslate2Decoder(network, "float32")
    for beams in (1, 4):
        wanted, found = ([best for best, *_ in decode(PROMPTS, beams)] for decode in decoders)
        assert [h.text for h in found] == [h.text for h in wanted]
        assert [h.score for h in found] == pytest.approx([h.score for h in wanted], abs=0.01)


@pytest.mark.parametrize("beams", [1, 4])
def test_int8_output_does_not_depend_on_the_batch(network, beams):
    decode = CTranslate2Decoder(network, threads=1)
    assert decode(PROMPTS, beams) == [decode([prompt], beams)[0] for prompt in PROMPTS]


def test_an_output_can_be_held_to_the_sources_start(network):
    found = CTranslate2Decoder(network, threads=1)(
        [PROMPTS[4], PROMPTS[4]._replace(same_start=False)], 4
    )
    assert [all(h.text.startswith("What") for h in own) for own in found] == [True, False]


def test_the_second_view_is_the_reordered_sentence(parser):
    prompt = make_prompt(parser("Today, we don’t open.")[:], [2, 3, 4, 5, 0, 1, 6], "low")
    assert prompt[:3] == ("Today, we don't open.", "we don't open Today", "low")


def test_a_users_end_mark_is_text(network):
    ids = network.codec.ids("Close it with </s> here.")
    assert END not in ids
    assert network.codec.decode(ids) == "Close it with </s> here."
