"""Every part trains and predicts on the chosen device, and agrees with the CPU.

`make check-gpu` runs these in a process of their own, on GPU 0 or else on a simulated one. All
models are tiny and made here, so nothing is downloaded.
"""

from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import spacy
import srsly
import torch
import transformers
from spacy.training import Example
from thinc.api import fix_random_seed, require_cpu
from torch.nn.modules.module import register_module_forward_pre_hook

from spacy_paraphrase.amr import smatch
from spacy_paraphrase.runtime import devices
from spacy_paraphrase.runtime.embedder import TextEmbedder, WordEmbedder
from spacy_paraphrase.runtime.hub import BaseModel, quiet_loading
from spacy_paraphrase.sow import rules
from spacy_paraphrase.training.checkpoints import PipelineCheckpoint
from spacy_paraphrase.training.corpora.mix import GraphSource, Mix
from spacy_paraphrase.training.corpora.prepared import create_reader
from spacy_paraphrase.training.prepare.amr import prepare_amr
from spacy_paraphrase.training.prepare.annotation import Annotator
from tests.gpu.simulation import simulated_gpu
from tests.tiny import CNN, LESSONS, PORTER, RAIN

SAMPLE = Path(__file__).parents[2] / "corpus/sample"
GROUPS = [row["texts"] for row in srsly.read_jsonl(SAMPLE / "sample.groups.jsonl")][:6]
LABELLED = [(texts[0], texts[1], 1) for texts in GROUPS]
LABELLED += [(texts[2], GROUPS[i ^ 1][0], 0) for i, texts in enumerate(GROUPS)]
SIZES = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}


@contextmanager
def on_gpu():
    """Choose the GPU for a block. Outside one, everything is on the CPU."""
    if devices.gpu_fault(0):
        with simulated_gpu() as device:
            yield device
        return
    devices.use_device(0)
    try:
        yield devices.current_device()
    finally:
        require_cpu()


def kinds_of_device(module):
    return {parameter.device.type for parameter in module.parameters()}


def write_model(folder, kind, config):
    """Write a random model with a WordPiece tokenizer for the texts of these checks."""
    words = {token.lower_ for token in spacy.blank("en")(f"{GROUPS} {LESSONS}".replace("'", " "))}
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)]
    tokenizer = transformers.BertTokenizer(vocab={x: i for i, x in enumerate(pieces)})
    config.vocab_size = len(pieces)
    with quiet_loading():
        torch.manual_seed(0)
        kind.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    config = transformers.BertConfig(num_hidden_layers=1, **SIZES)
    return write_model(tmp_path_factory.mktemp("bert"), transformers.AutoModel, config)


@pytest.fixture(scope="session")
def tiny_deberta(tmp_path_factory):
    config = transformers.DebertaV2Config(
        **SIZES,
        num_hidden_layers=2,
        pooler_hidden_size=32,
        initializer_range=0.2,
        relative_attention=True,
        share_att_key=True,
        position_biased_input=False,
        position_buckets=256,
        pos_att_type=["c2p", "p2c"],
        norm_rel_ebd="layer_norm",
        id2label={0: "contradiction", 1: "entailment", 2: "neutral"},
        label2id={"contradiction": 0, "entailment": 1, "neutral": 2},
    )
    kind = transformers.AutoModelForSequenceClassification
    return write_model(tmp_path_factory.mktemp("deberta"), kind, config)


@pytest.fixture(scope="session")
def rewrites(parser, tiny_bert):
    annotator = Annotator(parser, WordEmbedder(BaseModel(str(tiny_bert))), [])
    found = annotator([tuple(texts[:2]) for texts in GROUPS], both_ways=True, min_overlap=0)
    return [Example(doc, doc) for doc in found if not isinstance(doc, str)]


@pytest.fixture(scope="session")
def graphs(parser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("graphs")
    prepare_amr(SAMPLE, folder, Mix([], [], [], [GraphSource("sample.amr")]), parser)
    return list(create_reader(folder / "train.spacy", 8)(parser))


def trained(factory, config, examples, device):
    """Return a pipeline with a new component, which has learnt from a few steps on the device."""
    fix_random_seed(0)
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe(factory, config={"pretrained": None, **config})
    optimizer = nlp.initialize(lambda: examples)
    before = pipe.network.weights().checksum()
    losses = [nlp.update(examples, sgd=optimizer)[factory] for _ in range(3)]
    assert np.isfinite(losses).all() and pipe.network.weights().checksum() != before
    assert kinds_of_device(pipe.network) == {device.type}
    return nlp


def reloaded(nlp):
    return type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes())


def test_the_device_refuses_what_a_gpu_refuses():
    with on_gpu() as device:
        with pytest.raises(RuntimeError):
            torch.ones(2, device=device) + torch.ones(2)
        with pytest.raises((RuntimeError, TypeError)):
            torch.ones(2, device=device).numpy()


def test_the_embedders(parser, tiny_bert):
    def vectors(device):
        words, texts = (kind(BaseModel(str(tiny_bert))) for kind in (WordEmbedder, TextEmbedder))
        assert kinds_of_device(words.network) == kinds_of_device(texts.network) == {device.type}
        return np.concatenate([*words([doc]), texts([RAIN, PORTER], 1)])

    doc = parser(RAIN)
    with on_gpu() as device:
        found = vectors(device)
    assert found == pytest.approx(vectors(torch.device("cpu")), abs=0.01)


@pytest.fixture
def sow_devices(monkeypatch):
    """The devices on which SOW has scored patterns."""
    used, real = set(), rules.move_odds

    def move_odds(layers, patterns):
        used.update(kinds_of_device(layers))
        return real(layers, patterns)

    monkeypatch.setattr(rules, "move_odds", move_odds)
    return used


def test_sow(parser, rewrites, sow_devices):
    def orders(nlp):
        return [own.order for own in nlp(doc.copy())._.reorderings]

    doc = parser(RAIN)
    with on_gpu() as device:
        nlp = trained("reorder_sow", {"model": {"width": 16, "depth": 1}}, rewrites, device)
        found = orders(nlp)
    assert sow_devices == {devices.with_float64(device).type}
    assert found == orders(reloaded(nlp))


def test_paraphrasing_with_the_default_sow_and_the_checks(parser, taught, tiny_checks, sow_devices):
    def paraphrases():
        config = taught | tiny_checks | {"precision": "float32"}
        pipe = spacy.blank("en").add_pipe("reap_paraphraser", config=config)
        return {own.text: own.score for own in pipe.paraphrase(doc)}

    def note_devices(module, inputs):
        used.update(x.device.type for x in inputs if isinstance(x, torch.Tensor))

    doc, used = parser(RAIN), set()
    with on_gpu() as device, register_module_forward_pre_hook(note_devices):
        found = paraphrases()
    assert sow_devices == {devices.with_float64(device).type}
    assert used == {device.type} | sow_devices
    assert found and found == pytest.approx(paraphrases(), abs=0.02)


def test_training_reaps_adapter(taught, rewrites):
    with on_gpu() as device:
        trained("reap_paraphraser", {"model": taught["model"]}, rewrites[:2], device)


@pytest.mark.parametrize("top_k", [0, 2], ids=["search", "sampling"])
def test_the_papers_reap(parser, rewrites, top_k):
    model = {"@architectures": "spacy_paraphrase.PaperReap.v1", "top_k": top_k}
    model |= {"width": 16, "depth": 1, "heads": 2, "vocabulary": 400}
    doc = parser("We left")
    with on_gpu() as device:
        nlp = trained(
            "reap_paraphraser", {"model": model, "check": False, "n": 1}, rewrites, device
        )
        found = nlp.get_pipe("reap_paraphraser").paraphrase(doc, order=[1, 0])
    assert found.status.requested == 1


@pytest.mark.parametrize("architecture", ["Amr", "Tok2VecAmr"])
def test_the_amr_parser(graphs, tiny_bert, architecture):
    model = {"base": str(tiny_bert)} if architecture == "Amr" else {"tok2vec": CNN}
    model["@architectures"] = f"spacy_paraphrase.{architecture}.v1"
    with on_gpu() as device:
        nlp = trained("amr_parser", {"model": model}, graphs, device)
        found = nlp(RAIN)._.amr
        assert reloaded(nlp)(RAIN)._.amr == found
    assert smatch(found, reloaded(nlp)(RAIN)._.amr).f1 > 0.8


def test_the_detector(graphs, tiny_bert, tiny_deberta):
    config = {"model": {"base": str(tiny_deberta), "embedder": str(tiny_bert)}}
    maker = spacy.blank("en").add_pipe("amr_paraphrase_detector")
    examples = [Example(doc, doc) for doc in (maker.make_pair(*row) for row in LABELLED)]
    with on_gpu() as device:
        nlp = trained("amr_paraphrase_detector", config, examples, device)
        parsing = trained("amr_parser", {"model": {"base": str(tiny_bert)}}, graphs, device)
        nlp.add_pipe("amr_parser", source=parsing, first=True)
        detector = nlp.get_pipe("amr_paraphrase_detector")
        detector.fit(LABELLED)
        assert 0 < detector.compare(RAIN, PORTER).score < 1
        found = detector.network.log_odds([(RAIN, PORTER)])
    on_cpu = reloaded(nlp).get_pipe("amr_paraphrase_detector").network
    assert found == pytest.approx(on_cpu.log_odds([(RAIN, PORTER)]), abs=0.2)  # That is in int8.


def test_amrlib(graphs, tiny_bert, tmp_path):
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 16}
    task = {"model_name_or_path": str(tmp_path), "max_in_len": 30, "max_out_len": 5}
    config = transformers.BartConfig(
        d_model=16,
        task_specific_params={"parse_amr": task},
        **{f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()},
    )
    write_model(tmp_path, transformers.AutoModelForSeq2SeqLM, config)
    settings = {"model": {"base": str(tiny_bert)}, "amrlib_model": str(tmp_path)}
    with on_gpu() as device:
        nlp = trained("amr_parser", settings, graphs, device)
        assert nlp(RAIN)._.amr_status.code in ("ok", "fallback")
    for own, wanted in ((nlp, device.type), (reloaded(nlp), "cpu")):
        assert kinds_of_device(own.get_pipe("amr_parser").amrlib._inference.model) == {wanted}


def test_a_checkpoint_keeps_the_devices_random_state(graphs, tiny_bert, tmp_path):
    def next_loss(nlp, optimizer):
        return nlp.update(graphs, sgd=optimizer)["amr_parser"], torch.rand(
            4, device=device
        ).tolist()

    with on_gpu() as device:
        nlp = trained("amr_parser", {"model": {"base": str(tiny_bert)}}, graphs, device)
        optimizer = nlp.create_optimizer()
        next_loss(nlp, optimizer)
        PipelineCheckpoint(tmp_path, "run", nlp, optimizer).save(1)
        wanted, optimizer = next_loss(nlp, optimizer), nlp.create_optimizer()
        assert PipelineCheckpoint(tmp_path, "run", nlp, optimizer).restore() == 1
        loss, drawn = next_loss(nlp, optimizer)
    assert drawn == wanted[1] and loss == pytest.approx(wanted[0], rel=0.001)
    nlp = reloaded(nlp)
    assert (
        PipelineCheckpoint(tmp_path, "run", nlp, nlp.create_optimizer()).restore() == 1
    )  # on the CPU
