"""The adapter architecture on other checkpoints than bart-base: tiny random ones."""

import json
import re
import shutil

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from spacy_paraphrase import ModelUnavailableError, SettingError, WeightsError
from spacy_paraphrase.models.codecs import T5Codec
from spacy_paraphrase.models.hub import BaseModel, quiet_loading
from spacy_paraphrase.models.prompts import Prompt
from spacy_paraphrase.models.reap import ReapNetwork
from spacy_paraphrase.models.weights import Weights
from spacy_paraphrase.reap.beams import CTranslate2Decoder, TorchDecoder
from spacy_paraphrase.reap.export import CACHE_VARIABLE
from spacy_paraphrase.syntax.typography import plain

T5 = BaseModel("google/flan-t5-small", "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab")
PAIRS = [
    (Prompt("We left early.", "early We left", "low"), "Early, we left."),
    (Prompt("Ask {name} now.", "now Ask {name}", "high"), "Now ask {name}."),
    (Prompt("What is it?", "What is it", "high", True), "What might it be?"),
]
PROMPTS = [prompt for prompt, _ in PAIRS]


def small_tokenizer():
    """Like T5's, with the words of the pairs and their letters, and no braces."""
    words = sorted(set(re.findall(r"\w+", str(PAIRS))))
    marks = ["<pad>", "</s>", "<unk>"]
    pieces = [
        *marks,
        *sorted(set("▁.,?[]" + "".join(words))),
        *(f"▁{word}" for word in words),
        "name",
    ]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=2))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    tokenizer.add_special_tokens(marks)
    return tokenizer


@pytest.fixture(scope="module", params=["relu", "gated-gelu"])
def tiny_t5(request, tmp_path_factory):
    """The first T5s tie their output layer and scale its input. Later ones, with gates, do not."""
    from transformers import T5Config, T5ForConditionalGeneration

    folder, tied = tmp_path_factory.mktemp("t5"), request.param == "relu"
    sizes = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2}
    sizes["vocab_size"] = small_tokenizer().get_vocab_size() + 8  # T5 has rows to spare
    settings = sizes | {"feed_forward_proj": request.param, "tie_word_embeddings": tied}
    with torch.random.fork_rng(), quiet_loading():
        torch.manual_seed(0)
        T5ForConditionalGeneration(T5Config(**settings)).save_pretrained(folder)
        head = {} if tied else {"lm_head.weight": torch.randn(sizes["vocab_size"], 32) / 5}
    edit_tensors(folder, lambda own: own | head)
    (folder / "config.json").write_text(json.dumps(settings | {"model_type": "t5"}))
    small_tokenizer().save(str(folder / "tokenizer.json"))
    return folder


def edit_tensors(folder, change):
    path = folder / "model.safetensors"
    tensors = {name: tensor.clone() for name, tensor in load_file(path).items()}
    save_file(change(tensors), path, {"format": "pt"})


def started(folder, **settings):
    network = ReapNetwork(BaseModel(str(folder)), 4, **settings)
    with torch.random.fork_rng():
        torch.manual_seed(0)
        network.start({"rank": 4})
    return network


def test_t5_learns_and_both_paths_agree(tiny_t5, tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))
    network = started(tiny_t5).eval()
    optimizer = torch.optim.Adam([p for p in network.parameters() if p.requires_grad], 0.01)
    for _ in range(120):
        optimizer.zero_grad()
        network(PAIRS).mean().backward()
        optimizer.step()
    network.changed()
    for beams in (1, 2):
        wanted, found = (
            [best for best, *_ in decode(PROMPTS, beams)]
            for decode in (TorchDecoder(network), CTranslate2Decoder(network, "float32", 1))
        )
        assert [h.text for h in found] == [h.text for h in wanted] == [text for _, text in PAIRS]
        assert [h.score for h in found] == pytest.approx([h.score for h in wanted], abs=0.01)
        assert all(h.finished for h in found + wanted)


def test_t5s_loss_is_that_of_transformers(tiny_t5):
    network, (prompt, text) = started(tiny_t5).eval(), PAIRS[1]
    source, target = network.codec.encode(prompt), network.codec.target(prompt, text)
    reference = network.seq2seq()(
        input_ids=torch.tensor([source]),
        decoder_input_ids=torch.tensor([target[:-1]]),
        labels=torch.tensor([target[1:]]),
    )
    assert network([PAIRS[1]]).item() == pytest.approx(reference.loss.item(), abs=1e-4)


def test_every_linear_layer_and_norm_of_t5_is_trained(tiny_t5):
    network = started(tiny_t5, sampled_softmax=True).train()
    network(PAIRS).mean().backward()
    trained = {name for name, p in network.seq2seq().named_parameters() if p.grad is not None}
    for name, module in network.seq2seq().named_modules():
        if isinstance(module, torch.nn.Linear) and "lora" not in name and name != "lm_head":
            assert name.replace("base_layer", "lora_B.default.weight") in trained
    assert sum("layer_norm" in name for name in trained) == 7


@pytest.fixture(scope="module")
def codec():
    return T5Codec(T5.tokenizer(), {})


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
    original = started(tiny_bart)
    network = ReapNetwork(BaseModel(str(tiny_bart)), 4)
    network.load(Weights("reap", original.weights().tensors, {"rank": 4}))
    network.ready()
    network.changed()
    assert network.weights().checksum() == original.weights().checksum()


def test_tensors_are_made_on_the_networks_device(tiny_bart):
    """With another default device, a tensor that is made without naming one breaks the run."""
    network = started(tiny_bart, sampled_softmax=True).train()
    wanted = network(PAIRS)
    with torch.device("meta"):
        assert torch.equal(network(PAIRS), wanted)
