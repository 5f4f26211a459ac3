import json
import re
import shutil
from pathlib import Path

import huggingface_hub.constants
import pytest

import spacy_paraphrase
from spacy_paraphrase import ModelUnavailableError, WeightsError
from spacy_paraphrase.reap.bases import BART
from spacy_paraphrase.reap.network import ReapNetwork
from spacy_paraphrase.runtime.hub import BaseModel
from spacy_paraphrase.runtime.weights import load_weights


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
    with pytest.raises(WeightsError, match="do not fit.*google/flan-t5-large.*Use the base model"):
        network.ready()


def test_a_damaged_config_is_named(tmp_path):
    (tmp_path / "config.json").write_text("[1, 2")
    with pytest.raises(ModelUnavailableError, match="config.json' is damaged"):
        BaseModel(str(tmp_path)).config()


def test_a_model_of_another_kind_is_not_called_damaged(tiny_bert):
    with pytest.raises(ModelUnavailableError, match="wrong kind.*Name a model"):
        BaseModel(str(tiny_bert)).load("AutoModelForSeq2SeqLM")


def test_no_kernel_is_fetched_even_if_the_config_names_one(tiny_bert, tmp_path, no_kernels):
    folder = shutil.copytree(tiny_bert, tmp_path / "bert")
    config = json.loads((folder / "config.json").read_text())
    config["attn_implementation"] = config["_attn_implementation"] = "someone/attention"
    (folder / "config.json").write_text(json.dumps(config))
    model = BaseModel(str(folder)).load("AutoModel")
    assert model.config._attn_implementation == "sdpa"
    no_kernels(model)


def test_no_module_loads_a_model_with_transformers_defaults():
    """A call that loads a model, unlike one for a tokenizer or config, needs the safe settings."""
    package = Path(spacy_paraphrase.__file__).parent
    loads = re.compile(r"(?<!\.)(\bAutoModel\w*|For[A-Z]\w+|Model|\))\.from_pretrained")
    sources = {path.name: path.read_text() for path in package.rglob("*.py")}
    loaders = {name for name, source in sources.items() if loads.search(source)}
    assert "hub.py" in loaders
    assert [name for name in loaders if "**NO_REMOTE_CODE" not in sources[name]] == []
