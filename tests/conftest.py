import re
import shutil
from pathlib import Path

import pytest
import spacy
import torch
from hypothesis import settings

from spacy_paraphrase.models.embedder import MINILM
from spacy_paraphrase.models.hub import quiet_loading
from spacy_paraphrase.models.pair import NLI
from spacy_paraphrase.models.reap import BART

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")
torch.set_num_threads(1)  # a process that has used torch's thread pool cannot fork workers


def pytest_collection_modifyitems(items):
    """The slow folders go first, so that the quick ones even out the workers at the end."""
    slow = {"training": 0, "cli": 1, "pipeline": 2, "tests": 3, "models": 4}
    items.sort(key=lambda item: slow.get(item.path.parent.name, len(slow)))


def pytest_make_parametrize_id(val, argname):
    """Keep bytes out of test names: archives hold the time, and workers must agree on names."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture
def released(tmp_path, monkeypatch):
    """A copy of what release 0.1.0 stored, as the working folder. See stored/README.md."""
    folder = shutil.copytree(Path(__file__).parent / "stored/0.1.0", tmp_path / "released")
    short = folder / "pipeline/amr_parser/model.short"
    whole = re.sub(rb"<(\d+) zeros>", lambda run: bytes(int(run[1])), short.read_bytes())
    short.with_suffix("").write_bytes(whole)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def no_kernels():
    """A check that a module's transformers models would fetch no kernels on a GPU.

    They do so at each change between training and inference, if `use_kernels` is set.
    """
    from transformers import PreTrainedModel

    def check(module):
        models = [part for part in module.modules() if isinstance(part, PreTrainedModel)]
        assert models and not any(m.train().eval().use_kernels for m in models)

    return check


@pytest.fixture(scope="session")
def parser():
    """en_core_web_sm alone. Tests must not add to it."""
    return spacy.load("en_core_web_sm")


@pytest.fixture(scope="session")
def nlp():
    """en_core_web_sm and both components, with the shipped weights."""
    pipeline = spacy.load("en_core_web_sm")
    pipeline.add_pipe("reorder_sow")
    pipeline.add_pipe("reap_paraphraser")
    return pipeline


@pytest.fixture(scope="session")
def paraphraser(nlp):
    return nlp.get_pipe("reap_paraphraser")


@pytest.fixture(scope="session")
def tiny_bart(tmp_path_factory):
    """A folder with a small random BART that has the real vocabulary."""
    from transformers import BartConfig, BartForConditionalGeneration

    folder = tmp_path_factory.mktemp("bart")
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    config = BartConfig(
        d_model=32,
        init_std=0.3,
        **{f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()},
    )
    with torch.random.fork_rng(), quiet_loading():
        torch.manual_seed(0)
        BartForConditionalGeneration(config).save_pretrained(folder)
    shutil.copy(BART.fetch(["tokenizer.json"]) / "tokenizer.json", folder)
    return folder


@pytest.fixture(scope="session")
def detector():
    """The default detector after en_core_web_sm. Tests must not change it."""
    return spacy.load("en_core_web_sm").add_pipe("amr_paraphrase_detector")


@pytest.fixture(scope="session")
def tiny_deberta(tmp_path_factory):
    """A folder with a small random entailment model that has the real vocabulary."""
    from transformers import AutoConfig, AutoModelForSequenceClassification

    folder, real = tmp_path_factory.mktemp("deberta"), NLI.fetch(["config.json", "tokenizer.json"])
    sizes = dict.fromkeys(["hidden_size", "pooler_hidden_size", "intermediate_size"], 32)
    config = AutoConfig.from_pretrained(
        real, num_hidden_layers=2, num_attention_heads=2, initializer_range=0.2, **sizes
    )
    with torch.random.fork_rng(), quiet_loading():
        torch.manual_seed(0)
        AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    shutil.copy(real / "tokenizer.json", folder)
    return folder


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """A folder with a small random BERT that has MiniLM's vocabulary."""
    from transformers import BertConfig, BertModel

    folder = tmp_path_factory.mktemp("bert")
    config = BertConfig(
        hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=32
    )
    with torch.random.fork_rng(), quiet_loading():
        torch.manual_seed(0)
        BertModel(config).save_pretrained(folder)
    shutil.copy(MINILM.fetch(["tokenizer.json"]) / "tokenizer.json", folder)
    return folder
