import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
import spacy
import torch
from hypothesis import settings

from spacy_paraphrase.components import paraphraser as component
from spacy_paraphrase.detection.encoder import NLI
from spacy_paraphrase.paraphrase import augmenting, verification
from spacy_paraphrase.paraphrase.verifier import VerifierNetwork
from spacy_paraphrase.reap.bases import BART, FLAN
from spacy_paraphrase.reap.loading import load_t5
from spacy_paraphrase.runtime.embedder import MINILM
from spacy_paraphrase.runtime.hub import BaseModel, quiet_loading
from spacy_paraphrase.runtime.parameters import CACHE_VARIABLE
from spacy_paraphrase.training.packaging.promotion import write_networks
from tests import tiny
from tests.fakes import FakeChecker, FakeWriter, bag_of_words

# Only these files may run the large writer. All others use `fakes` or a tiny model.
END_TO_END = {"test_shipped.py", "test_docs.py", "test_documented.py", "test_devices.py"}

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")
torch.set_num_threads(1)  # a process that has used torch's thread pool cannot fork workers


def pytest_collection_modifyitems(items):
    """The slow files go first, so that the quick ones even out the workers at the end."""
    slow = {"training": 0, "cli": 1, "components": 2, "tests": 3, "runtime": 4}
    items.sort(key=lambda item: slow.get(item.path.parent.name, len(slow)))
    items.sort(key=lambda item: item.path.name not in END_TO_END)


def pytest_make_parametrize_id(val, argname):
    """Keep bytes out of test names: archives hold the time, and workers must agree on names."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session")
def _large_models():
    return set()


@pytest.fixture(scope="module", autouse=True)
def _ration_the_large_model(request, _large_models, tmp_path_factory):
    """Fail a test that runs the large writer by mistake, and load it once for those that may."""

    def load(network, int8):
        if network.base != FLAN:
            return load_t5(network, int8)
        assert request.path.name in END_TO_END, "Use the fixture `fakes`, or a tiny model."
        _large_models.add(model := load_t5(network, int8))
        return model

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("spacy_paraphrase.reap.loading.load_t5", load)
        if request.path.name not in END_TO_END:  # Tiny models stay out of the real cache.
            patch.setenv(CACHE_VARIABLE, str(tmp_path_factory.getbasetemp() / "prepared"))
        yield


@pytest.fixture
def fakes(monkeypatch):
    """Give every paraphraser this fake `writer`, `verifier` and `judge`, and a fake embedder."""
    models = SimpleNamespace(writer=FakeWriter(), verifier=FakeChecker(), judge=FakeChecker())
    monkeypatch.setattr(component.Paraphraser, "decoder", lambda self, seed: models.writer)
    monkeypatch.setattr(verification, "verifier_checker", lambda *arguments: models.verifier)
    monkeypatch.setattr(verification, "entailment_checker", lambda *arguments: models.judge)
    monkeypatch.setattr(augmenting, "text_embedder", lambda base: bag_of_words)
    return models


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


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    """A folder with a small random T5 that has the real vocabulary."""
    return tiny.write_t5(tmp_path_factory.mktemp("t5"), FLAN.tokenizer())


@pytest.fixture(scope="session")
def taught(tmp_path_factory):
    """The settings of a paraphraser whose tiny T5 has learnt `tiny.LESSONS` by heart."""
    folder = tmp_path_factory.mktemp("taught")
    base = tiny.write_t5(folder / "base", tiny.small_tokenizer(), width=64)
    (weights,) = write_networks([tiny.teach(tiny.started(base, 16), tiny.PAIRS)], folder)
    return {"model": {"base": str(base)}, "pretrained": str(weights)}


@pytest.fixture(scope="session")
def tiny_checks(tmp_path_factory, tiny_deberta):
    """The settings for a tiny random verifier and judge, which pass everything."""
    verifier = VerifierNetwork(BaseModel(str(tiny_deberta)))
    with torch.random.fork_rng():
        torch.manual_seed(0)
        verifier.start({"rank": 2, "base": {"name": str(tiny_deberta)}, "calibration": [1, 0]})
    (weights,) = write_networks([verifier], tmp_path_factory.mktemp("verifier"))
    floors = {"min_quality": 0.0, "min_meaning": 0.0}
    return {"critic": str(weights), "entailment_model": str(tiny_deberta), **floors}


@pytest.fixture(scope="session")
def tiny_nlp(taught, tiny_checks):
    """Like `nlp`, with the tiny writer, verifier and judge."""
    pipeline = spacy.load("en_core_web_sm")
    pipeline.add_pipe("reorder_sow")
    pipeline.add_pipe("reap_paraphraser", config=taught | tiny_checks)
    return pipeline
