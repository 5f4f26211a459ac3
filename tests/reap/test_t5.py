"""Our own T5, the merged adapter and packed training, each against transformers and peft."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest
import torch

from spacy_paraphrase import ModelUnavailableError, WeightsError
from spacy_paraphrase.reap import loading, packing
from spacy_paraphrase.reap import network as reap
from spacy_paraphrase.reap.loading import load_t5
from spacy_paraphrase.reap.network import ReapNetwork
from spacy_paraphrase.runtime.adapters import merged_tensor
from spacy_paraphrase.runtime.hub import BaseModel
from tests.tiny import PAIRS, disturbed, edit_tensors, small_tokenizer, started, write_t5

SHAPES = {f"{a}-{b}": (a, b) for a, b in product(["gated", "ungated"], ["tied", "untied"])}


@pytest.fixture(scope="module", params=SHAPES)
def network(request, tmp_path_factory):
    gates, ties = SHAPES[request.param]
    folder, shape = (
        tmp_path_factory.mktemp("t5"),
        {"gated": gates == "gated", "tied": ties == "tied"},
    )
    return disturbed(started(write_t5(folder, small_tokenizer(), layers=2, **shape)))


@pytest.fixture(autouse=True)
def float32(monkeypatch):
    monkeypatch.setattr(reap, "prefers_bfloat16", lambda device: False)


def reference(network, source, target):
    inputs = {"input_ids": torch.tensor([source]), "decoder_input_ids": torch.tensor([target])}
    return network.ready()(**inputs).logits[0]


@torch.no_grad()
def test_logits_equal_those_of_transformers(network):
    """Rows read different inputs, one is dropped, and a second sentence joins late."""
    model = load_t5(network, int8=False)
    inputs = [[5, 9, 30, 1], [*range(40, 65), 1], [7, 8, 1]]
    targets = [[0, *range(start, start + 23)] for start in (10, 20, 30, 40)]
    reads = [0, 1, 0, 2]
    wanted = [reference(network, inputs[i], own) for i, own in zip(reads, targets, strict=True)]
    memories = model.encode([inputs[:2], inputs[2:]])
    first = model.start(memories[0], [4, 26], reads[:3], steps=24)
    second = model.start(memories[1], [3], [0], steps=24)
    sentences = [(first, [0, 1, 2])]
    for step in range(24):
        if step == 5:
            first.drop(0)
            sentences = [(first, [2, 1]), (second, [3])]
        places = [[(row, state.step) for row in rows] for state, rows in sentences]
        tokens = [[targets[row][at] for row, at in own] for own in places]
        found = torch.cat(model.advance([state for state, _ in sentences], tokens))
        expected = torch.stack([wanted[row][at] for own in places for row, at in own])
        torch.testing.assert_close(found, expected, atol=2e-4, rtol=1e-4)


@torch.no_grad()
def test_int8_logits_are_close_to_float32(network):
    source, model = [5, 9, 30, 1], load_t5(network, int8=True)
    state = model.start(model.encode([[source]])[0], [len(source)], [0], steps=1)
    (found,), wanted = model.advance([state], [[0]]), reference(network, source, [0])
    assert (found - wanted).std() < 0.15 * wanted.std()


@torch.no_grad()
def test_merged_tensors_equal_those_of_peft(network):
    base = network.base.load("T5ForConditionalGeneration").state_dict()
    wanted, trained = network.restore().merge_and_unload().state_dict(), network.weights().tensors
    assert sum(not torch.equal(base[name], wanted[name]) for name in base) > len(base) / 2
    for name, tensor in base.items():
        torch.testing.assert_close(merged_tensor(name, tensor.clone(), trained), wanted[name])


@pytest.mark.parametrize("row_tokens", [20, 1000])
def test_the_packed_loss_and_its_gradient_equal_the_unpacked(network, monkeypatch, row_tokens):
    monkeypatch.setitem(packing._ROW_TOKENS, "cpu", row_tokens)
    pairs, codec, sums, size = PAIRS[6:14] + PAIRS[-2:], network.codec, [], 0
    for prompt, text in pairs:
        target = codec.target(prompt, text)
        logits = reference(network, codec.encode(prompt), target[:-1])
        given = len(codec.opening(prompt))  # The kind is given, and is not learnt.
        labels = torch.tensor(target[1 + given :])
        sums.append(torch.nn.functional.cross_entropy(logits[given:], labels, reduction="sum"))
        size += len(labels)
    found, wanted = network(pairs), torch.stack(sums) * len(pairs) / size
    torch.testing.assert_close(found, wanted, atol=1e-4, rtol=1e-4)
    trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
    gradients = (torch.autograd.grad(losses.mean(), trained) for losses in (found, wanted))
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-3)


@pytest.fixture
def base(tmp_path):
    return write_t5(tmp_path / "base", small_tokenizer())


def test_only_equal_weights_share_a_model(base):
    first, other, same = started(base), disturbed(started(base)), started(base)
    same.load(first.weights())
    models = [load_t5(network, int8=True) for network in (first, same, other)]
    assert models[0] is models[1] is not models[2]
    same.load(other.weights())
    assert load_t5(same, int8=True) is models[2] is not load_t5(same, int8=False)


def test_threads_that_ask_at_once_get_one_model(base, monkeypatch):
    network, built, build, start = started(base), [], loading._build_t5, threading.Barrier(4)
    monkeypatch.setattr(loading, "_build_t5", lambda *own: built.append(build(*own)) or built[-1])

    def load(_):
        start.wait()
        return load_t5(network, int8=True)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(load, range(4))) == built * 4


def test_another_base_and_a_damaged_one_are_refused(base, tmp_path):
    folder = shutil.copytree(base, tmp_path / "other")
    network = ReapNetwork(BaseModel(str(folder)), 4)
    network.load(started(base).weights())
    edit_tensors(folder, lambda own: {name: tensor * 1.01 for name, tensor in own.items()})
    with pytest.raises(WeightsError, match="do not fit.*named 'base'"):
        load_t5(network, int8=True)
    (folder / "model.safetensors").write_bytes(b"damaged")
    with pytest.raises(ModelUnavailableError, match="is damaged.*Replace it"):
        load_t5(network, int8=True)


@pytest.mark.parametrize("name", ["encoder.final_layer_norm.weight", "lm_head.weight"])
def test_a_base_that_lacks_a_tensor_is_refused(base, name):
    network = started(base)
    edit_tensors(base, lambda own: {key: tensor for key, tensor in own.items() if key != name})
    with pytest.raises(
        ModelUnavailableError, match=f"lacks .*{name}.*checkpoint of the whole model"
    ):
        load_t5(network, int8=True)
