import shutil
from unittest.mock import Mock

import huggingface_hub.constants
import pytest
from huggingface_hub.errors import RemoteEntryNotFoundError

from spacy_paraphrase import ModelUnavailableError, WeightsError
from spacy_paraphrase.models.hub import BaseModel
from spacy_paraphrase.models.reap import BART, ReapNetwork
from spacy_paraphrase.models.weights import load_weights


@pytest.fixture
def offline(monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)


def test_a_failed_download_says_how_to_work_offline(offline):
    with pytest.raises(ModelUnavailableError, match="Could not download.*copy the model to a"):
        BaseModel(BART.name, "0" * 40).fetch(["config.json"])


def test_a_cached_model_needs_no_connection(tiny_bart, offline):
    assert (BART.fetch(["tokenizer.json"]) / "tokenizer.json").is_file()


def test_an_incomplete_folder_lists_what_it_lacks(tmp_path):
    with pytest.raises(ModelUnavailableError, match="lacks config.json, model.safetensors. Copy"):
        BaseModel(str(tmp_path)).fetch(["config.json", "model.safetensors"])


def test_a_damaged_base_model_is_named(tiny_bart, tmp_path):
    folder = shutil.copytree(tiny_bart, tmp_path / "bart")
    (folder / "model.safetensors").write_bytes(b"damaged")
    with pytest.raises(ModelUnavailableError, match="damaged.*fetch it again"):
        ReapNetwork(BaseModel(str(folder)), 2).start({"rank": 2})


def test_weights_for_another_base_are_refused(tiny_bart):
    network = ReapNetwork(BaseModel(str(tiny_bart)), 16)
    network.load(load_weights("default", "reap"))
    with pytest.raises(WeightsError, match="do not fit.*facebook/bart-base.*Use the base model"):
        network.ready()


def test_a_damaged_config_is_named(tmp_path):
    (tmp_path / "config.json").write_text("[1, 2")
    with pytest.raises(ModelUnavailableError, match="config.json' is damaged"):
        BaseModel(str(tmp_path)).config()


def test_a_model_without_safetensors_says_what_to_name_instead(monkeypatch):
    def refuse(*args, **kwargs):
        raise RemoteEntryNotFoundError("404", response=Mock(headers={}))

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    with pytest.raises(ModelUnavailableError, match="has no model.safetensors. Name a model"):
        BaseModel(BART.name, "0" * 40).fetch(["model.safetensors"])
