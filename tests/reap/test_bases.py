"""The adapter architecture on tiny random checkpoints of T5 and BART."""

import shutil

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_paraphrase import ModelUnavailableError, SettingError, WeightsError
from spacy_paraphrase.reap import bases
from spacy_paraphrase.reap.bases import FLAN
from spacy_paraphrase.reap.beams import BeamDecoder
from spacy_paraphrase.reap.codecs import Prompt, T5Codec
from spacy_paraphrase.reap.decoders import Attempt, Task
from spacy_paraphrase.reap.greedy import GreedyDecoder
from spacy_paraphrase.reap.loading import load_t5
from spacy_paraphrase.reap.network import ReapNetwork
from spacy_paraphrase.runtime.hub import BaseModel
from spacy_paraphrase.runtime.parameters import CACHE_VARIABLE
from spacy_paraphrase.runtime.weights import Weights
from spacy_paraphrase.text.typography import plain
from tests.tiny import edit_tensors, small_tokenizer, started, teach, write_t5

PAIRS = [
    (Prompt("We left early.", "early We left", "reorder"), "Early, we left."),
    (Prompt("Ask {name} now.", "now Ask {name}", "recast"), "Now ask {name}."),
    (Prompt("What is it?", "What is it", "formal", ordered=False), "What might it be?"),
]
PROMPTS = [prompt for prompt, _ in PAIRS]


@pytest.fixture(scope="module", params=["relu", "gated-gelu"])
def tiny_t5(request, tmp_path_factory):
    """The first T5s tie their output layer and scale its input. Later ones, with gates, do not."""
    first, tokenizer = request.param == "relu", small_tokenizer(str(PAIRS))
    return write_t5(tmp_path_factory.mktemp("t5"), tokenizer, gated=not first, tied=first)


@pytest.mark.parametrize("kinds", [False, True])
def test_t5_learns_and_all_paths_agree(tiny_t5, tmp_path, monkeypatch, kinds):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))
    network = teach(started(tiny_t5, kinds=kinds).eval(), PAIRS, loss=0.1)
    tasks = [Task([Attempt(prompt)]) for prompt in PROMPTS]
    greedy = GreedyDecoder(load_t5(network, int8=False), network.codec).write(tasks)
    assert [own.text for (own,) in greedy] == [text for _, text in PAIRS]
    for beams in (1, 2):
        found = [best for best, *_ in BeamDecoder(network)(PROMPTS, beams)]
        assert [h.text for h in found] == [text for _, text in PAIRS]
        assert all(h.finished for h in found)


@pytest.mark.parametrize(("kinds", "left_out"), [(False, set()), (True, {"k", "wi_0"})])
def test_the_linear_layers_and_norms_of_t5_are_trained(tiny_t5, kinds, left_out):
    network = started(tiny_t5, kinds=kinds, sampled_softmax=True).train()
    network(PAIRS).mean().backward()
    trained = {name for name, p in network.seq2seq().named_parameters() if p.grad is not None}
    for name, module in network.seq2seq().named_modules():
        if isinstance(module, torch.nn.Linear) and "lora" not in name and name != "lm_head":
            is_trained = name.replace("base_layer", "lora_B.default.weight") in trained
            assert is_trained != (name.rpartition(".")[2] in left_out)
    assert sum("layer_norm" in name for name in trained) == 7


@pytest.fixture(scope="module")
def codec():
    return T5Codec(FLAN.tokenizer(), {}, knows_kinds=True)


@given(st.text(max_size=20) | st.text("ab {}[*<>/s™…ëţ\u0301🙂"))
def test_t5_can_copy_any_source(codec, text):
    text = plain(f"Say {text} </s>")
    ids = codec.ids(text, text)
    assert codec.decode(ids, text) == text
    assert codec.end not in ids


def test_t5_is_shown_characters_of_the_same_kind(codec):
    text = "Zoë met {name} 🙂"
    assert codec.decode(codec.ids(text, text)) == "Zoţ met [name] *"


def test_a_character_that_t5_cannot_spell_leaves_a_mark(codec):
    assert (
        codec.decode(codec.ids("Use {this}.", "Use this."), "Use this.") == "Use \ufffdthis\ufffd."
    )


def test_other_model_types_are_refused(tiny_deberta):
    network = ReapNetwork(BaseModel(str(tiny_deberta)), 4)
    for use in (lambda: network.start({"rank": 4}), network.make_codec):
        with pytest.raises(SettingError, match="of type deberta-v2. Name a BART or T5"):
            use()


def test_a_checkpoint_with_no_decoder_is_refused(tiny_bart, tmp_path):
    folder = shutil.copytree(tiny_bart, tmp_path / "half")
    edit_tensors(folder, lambda own: {n: t for n, t in own.items() if "decoder" not in n})
    with pytest.raises(ModelUnavailableError, match="lacks .* tensors.*whole encoder and decoder"):
        started(folder)


def test_weights_know_their_base_by_its_content(tiny_bart, tmp_path):
    weights = Weights.from_bytes(started(tiny_bart).weights().halved().to_bytes(), "reap")
    folder = shutil.copytree(tiny_bart, tmp_path / "copy")
    network = ReapNetwork(BaseModel(str(folder)), 4)
    network.load(weights)
    edit_tensors(folder, lambda own: {name: tensor.half() for name, tensor in own.items()})
    assert network.restore().dtype == torch.float32

    edit_tensors(folder, lambda own: {name: tensor * 1.01 for name, tensor in own.items()})
    with pytest.raises(WeightsError, match=f"do not fit.*named '{tiny_bart.name}'. Use the base"):
        network.restore()


def test_weights_that_note_no_base_still_load_and_learn_it(tiny_bart):
    original = started(tiny_bart, kinds=False)
    network = ReapNetwork(BaseModel(str(tiny_bart)), 4)
    network.load(Weights("reap", original.weights().tensors, {"rank": 4}))
    network.ready()
    network.changed()
    assert network.weights().checksum() == original.weights().checksum()


def test_the_first_shipped_weights_are_migrated_and_so_refuse_another_base(tiny_bart, monkeypatch):
    """A tiny adapter stands in for them, by its checksum."""
    weights = Weights("reap", started(tiny_bart, kinds=False).weights().tensors, {"rank": 4})
    assert bases.migrated(weights) is weights
    monkeypatch.setattr(bases, "_FIRST_SHIPPED", weights.checksum())
    noted = bases.migrated(weights)
    note = {"name": "facebook/bart-base", "digest": "b5930356db92d6b3"}
    assert (noted.settings, noted.version) == ({"rank": 4, "base": note}, 1)
    assert noted.tensors is weights.tensors and bases.migrated(noted) is noted

    network = ReapNetwork(BaseModel(str(tiny_bart)), 4)
    network.load(weights)
    with pytest.raises(WeightsError, match="do not fit.*named 'facebook/bart-base'"):
        network.ready()


@pytest.mark.parametrize("family", ["bart", "t5"])
def test_tensors_are_made_on_the_networks_device(tiny_bart, tiny_t5, family):
    """With another default device, a tensor that is made without naming one breaks the run."""
    network = started(tiny_t5 if family == "t5" else tiny_bart, sampled_softmax=True).train()
    wanted = network(PAIRS)
    with torch.device("meta"):
        assert torch.equal(network(PAIRS), wanted)
