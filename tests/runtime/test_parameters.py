"""The cache of prepared int8 models."""

import pytest
import torch

from spacy_paraphrase import WeightsError
from spacy_paraphrase.reap.t5 import T5
from spacy_paraphrase.runtime import parameters
from spacy_paraphrase.runtime.parameters import CACHE_VARIABLE, Parameters, build_model
from spacy_paraphrase.runtime.weights import Weights
from tests.tiny import disturbed, edit_tensors, small_tokenizer, started, write_t5


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def network(tmp_path, cache):
    return disturbed(started(write_t5(tmp_path / "base", small_tokenizer())))


def logits(network, weights=None, **settings):
    weights = weights or network.weights()
    model = build_model(T5, network.base, weights, True, network.device, **settings)
    state = model.start(model.encode([[[5, 9, 1]]])[0], [3], [0], steps=1)
    return model.advance([state], [[0]])[0]


def test_the_second_load_reads_the_cache_alone_and_gives_the_same(network, monkeypatch):
    first = logits(network)
    monkeypatch.delattr(Parameters, "merged")
    assert torch.equal(logits(network), first)


def test_other_weights_and_a_changed_base_are_prepared_anew(network, cache, tmp_path):
    first, second = logits(network), logits(disturbed(network))
    edit_tensors(tmp_path / "base", lambda tensors: {name: 2 * x for name, x in tensors.items()})
    assert not torch.equal(first, second) and not torch.equal(second, logits(network))
    assert len(list(cache.iterdir())) == 3


def test_a_cut_off_file_is_made_again(network, cache):
    first, (file,) = logits(network), cache.iterdir()
    whole = file.read_bytes()
    file.write_bytes(whole[:-100])
    assert torch.equal(logits(network), first) and file.read_bytes() == whole


def test_a_cache_that_cannot_be_written_changes_no_result(network, cache):
    wanted = logits(network, cached=False)
    cache.write_text("a file")
    assert torch.equal(logits(network), wanted)


def test_only_the_oldest_prepared_files_make_way(network, cache, monkeypatch):
    monkeypatch.setattr(parameters, "_FILES_KEPT", 1)
    logits(network)
    (old,) = cache.iterdir()
    (cache / "notes.txt").write_text("a user's file")
    logits(disturbed(network))
    assert not old.exists() and (cache / "notes.txt").exists() and len([*cache.iterdir()]) == 2


def test_an_adapter_for_a_deeper_model_is_refused(network, cache):
    tensors = {k.replace("block.0", "block.7"): x for k, x in network.weights().tensors.items()}
    with pytest.raises(WeightsError, match="do not fit .*has no decoder.block.7"):
        logits(network, Weights("reap", tensors))
    assert not cache.exists()
