"""The components beside the real spacy-transformers, with a tiny BERT as the shared transformer."""

import importlib
import sys
from importlib import metadata
from pathlib import Path

import pytest
import spacy
import torch
from packaging.requirements import Requirement
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.util import load_config, load_model_from_config

from spacy_paraphrase import DataError, SettingError, WeightsError
from spacy_paraphrase.components.listening import create_span_getter
from spacy_paraphrase.formats.docbin import _doc_level_data
from spacy_paraphrase.runtime.weights import SHIPPED_FOLDER
from spacy_paraphrase.training import checkpoints, runs
from spacy_paraphrase.training.corpora.mix import Mix
from spacy_paraphrase.training.corpora.prepared import create_reader
from spacy_paraphrase.training.prepare.amr import prepare_amr
from spacy_paraphrase.training.prepare.paraphrases import prepare
from tests.tiny import CNN, LESSONS, PORTER, RAIN, SHOES

ROOT = Path(__file__).parents[2]
CONFIG, MIX = ROOT / "configs/amr-transformer.cfg", Mix.read(ROOT / "configs/mix.yml")
EXTRAS = str(Path(sys.prefix) / "extras")  # See requirements-extras.txt.
TEXTS = [PORTER, "", f"{RAIN}\n\n{PORTER}", SHOES, " "]
FERRY = "The ferry leaves at noon."


@pytest.fixture(scope="module", autouse=True)
def _spacy_transformers():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(EXTRAS)
        importlib.import_module("spacy_transformers")


@pytest.fixture(scope="module")
def bert(tiny_bert, tmp_path_factory):
    """The tiny BERT with a tokenizer as transformers saves one, and a vocabulary to match."""
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("shared")
    text = (ROOT / "corpus/sample/sample.amr").read_text().lower()
    words = sorted({token.text for token in spacy.blank("en")(text) if not token.is_space})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    vocabulary = {piece: i for i, piece in enumerate(pieces)}
    BertTokenizer(vocab=vocabulary, model_max_length=512).save_pretrained(folder)
    with torch.random.fork_rng():
        torch.manual_seed(0)
        config = BertConfig.from_pretrained(tiny_bert, vocab_size=len(pieces))
        BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def annotating(bert):
    """en_core_web_sm with a transformer, which leaves `trf_data` on every Doc."""
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("transformer", config={"model": {"name": str(bert)}}).initialize(list)
    return nlp


@pytest.fixture(scope="module")
def corpus(annotating, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    prepare_amr(ROOT / "corpus/sample/sample.amr", folder, MIX, annotating, cache=folder / "cache")
    return folder


@pytest.fixture(scope="module")
def overrides(corpus, bert):
    paths = {f"paths.{name}": str(corpus / "train.spacy") for name in ("train", "dev")}
    return paths | {"components.transformer.model.name": str(bert), "training.batcher.size": 8}


@pytest.fixture(scope="module")
def output(overrides, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    few = {
        f"{x}.limit": 8 for x in ("corpora.train", "corpora.dev", "training.optimizer.learn_rate")
    }
    longer = {"training.max_epochs": 160, "training.optimizer.learn_rate.peak": 0.001}
    runs.train(CONFIG, folder, overrides | few | longer)
    return folder


@pytest.fixture(scope="module")
def trained(output):
    return spacy.load(output / "model-last")


@pytest.fixture(scope="module")
def examples(corpus, trained):
    return list(create_reader(corpus / "train.spacy", 8)(trained))


def tensors(nlp):
    return nlp.get_pipe("transformer").model.transformer.state_dict()


def parser_on(tok2vec, **settings):
    model = {"@architectures": "spacy_paraphrase.Tok2VecAmr.v1", "tok2vec": tok2vec}
    return {"model": model, "pretrained": None, **settings}


def listener():
    return dict(load_config(CONFIG)["components"]["amr_parser"]["model"]["tok2vec"])


def test_the_extra_fits_the_installed_packages():
    path = [EXTRAS, *sys.path]
    wanted = next(iter(metadata.distributions(name="spacy-transformers", path=path))).requires
    for requirement in (x for x in map(Requirement, wanted) if not x.marker):
        installed = next(iter(metadata.distributions(name=requirement.name, path=path)))
        assert installed.version in requirement.specifier


def test_the_parser_and_the_transformer_learn_a_corpus_together(trained, examples, annotating):
    """The inventory has no place for rare labels, so Smatch stays below 1 with no loss left."""
    assert trained.evaluate(examples)["amr_smatch"] > 0.6
    pipe = trained.get_pipe("amr_parser")
    read = [Example(trained(example.reference.copy()), example.reference) for example in examples]
    losses = pipe.model.predict([item for example in read for item in pipe.example_items(example)])
    assert losses.max() < 0.02
    before, after = tensors(annotating), tensors(trained)
    for name in ("embeddings.word_embeddings.weight", "encoder.layer.0.output.dense.weight"):
        assert (after[name] - before[name]).abs().max() > 0.01  # Weight decay moves them far less.


def test_every_component_runs_beside_a_transformer(trained, taught, tiny_checks, tmp_path):
    nlp = spacy.load("en_core_web_sm")
    for name in trained.pipe_names:
        nlp.add_pipe(name, source=trained)
    nlp.add_pipe("amr_parser", "default_parser")
    nlp.add_pipe("reorder_sow")
    nlp.add_pipe("reap_paraphraser", config=taught | tiny_checks)
    detector = nlp.add_pipe("amr_paraphrase_detector")

    def results(docs):
        return [(doc._.amr, doc._.reorderings, doc._.paraphrases) for doc in docs]

    assert "carry-01" in nlp(PORTER)._.amr
    nlp.remove_pipe("default_parser")
    wanted = results(map(nlp, TEXTS))
    assert all(wanted[0]) and "multi-sentence" in wanted[2][0]
    docs = list(nlp.pipe(TEXTS, n_process=2, batch_size=2))
    assert results(docs) == wanted and docs[0]._.trf_data.width == 32
    assert docs[0]._.paraphrase_score(LESSONS[PORTER]["reorder"]) > docs[0]._.paraphrase_score(RAIN)
    assert detector.compare(PORTER, LESSONS[PORTER]["reword"]).smatch > 0
    nlp.to_disk(tmp_path)
    assert results(spacy.load(tmp_path).pipe(TEXTS)) == wanted


def test_each_sentence_of_a_doc_gets_its_own_vectors(trained, monkeypatch):
    network, seen = trained.get_pipe("amr_parser").network, []
    parse = network.parse
    monkeypatch.setattr(network, "parse", lambda rows, threads: seen.extend(rows) or parse(rows))
    list(trained.pipe([f"{FERRY} {RAIN}", FERRY, RAIN]))
    assert [len(words) for words in seen] == [6, 8, 6, 8]
    for together, alone in zip(seen[:2], seen[2:], strict=True):
        assert torch.allclose(together.vectors, alone.vectors, atol=1e-4)


@pytest.mark.parametrize(
    ("text", "sizes"),
    [("", []), ("...", [1]), ("- We left.\n\nIt rained. ", [5, 3]), ("no " * 160, [150, 10])],
    ids=["empty", "no words", "layout", "long"],
)
def test_the_transformers_spans_cover_the_doc(trained, text, sizes):
    (spans,) = create_span_getter()([trained.make_doc(text)])
    assert [len(span) for span in spans] == sizes
    assert trained(text)._.amr


def test_a_doc_that_missed_the_transformer_gets_the_same_graph(trained, examples):
    docs = [example.reference for example in examples[:8]]
    wanted = [doc._.amr for doc in trained.pipe(doc.copy() for doc in docs)]
    with trained.select_pipes(disable="transformer"):
        found = list(trained.pipe(doc.copy() for doc in docs))
    assert [doc._.amr for doc in found] == wanted and found[0]._.trf_data is None


def test_a_parser_without_its_transformer_names_the_remedy(output, examples):
    with pytest.raises(SettingError, match="nothing before it feeds it"):
        spacy.load(output / "model-last", exclude=["transformer"])(FERRY)
    nlp = spacy.blank("en")
    nlp.add_pipe("amr_parser", config=parser_on(listener()))
    with pytest.raises(SettingError, match="nothing before it feeds it"):
        nlp.initialize(lambda: examples)


def test_a_weight_file_serves_beside_its_transformer(output, trained):
    nlp = spacy.load(output / "model-last", exclude=["amr_parser"])
    weights = str(output / "amr-tok2vec.safetensors")
    nlp.add_pipe("amr_parser", "again", config=parser_on(listener(), pretrained=weights))
    assert nlp(FERRY)._.amr == trained(FERRY)._.amr
    default = parser_on(listener(), pretrained=str(SHIPPED_FOLDER / "amr.safetensors"))
    with pytest.raises(WeightsError, match="belong to the architecture"):
        nlp.add_pipe("amr_parser", "unfit", config=default)(nlp.make_doc(FERRY))


@pytest.mark.parametrize(
    ("pretrained", "message"), [("default", "no weights are shipped"), ("a.file", "cannot hold")]
)
def test_weights_that_cannot_fit_are_refused(pretrained, message):
    with pytest.raises(SettingError, match=message):
        spacy.blank("en").add_pipe("amr_parser", config=parser_on(CNN, pretrained=pretrained))


def test_a_frozen_transformer_that_annotates_stays_as_it_is(overrides, examples, annotating):
    nlp = load_model_from_config(load_config(CONFIG, overrides, interpolate=True), auto_fill=True)
    optimizer, frozen = nlp.initialize(lambda: examples), ["transformer"]
    optimizer.learn_rate = 0.001
    steps = [nlp.update(examples[:4], exclude=frozen, annotates=frozen) for _ in range(8)]
    assert steps[-1]["amr_parser"] < 0.8 * steps[0]["amr_parser"]
    assert all(torch.equal(x, tensors(annotating)[name]) for name, x in tensors(nlp).items())


def test_a_tok2vec_of_its_own_learns_and_is_saved_with_it(examples):
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("amr_parser", config=parser_on(CNN))
    optimizer = nlp.initialize(lambda: examples)
    before = pipe.tok2vec.to_bytes()
    nlp.update(examples[:4], sgd=optimizer)
    copy = type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert copy.get_pipe("amr_parser").tok2vec.to_bytes() == pipe.tok2vec.to_bytes() != before
    assert copy(FERRY)._.amr == nlp(FERRY)._.amr
    with pytest.raises(DataError, match="other tokens"):
        nlp.update([Example(nlp.make_doc("Other words."), examples[0].reference)])


@pytest.mark.parametrize("shared", [True, False], ids=["transformer", "own CNN"])
def test_a_stopped_run_ends_with_the_same_weights(overrides, tmp_path, monkeypatch, shared):
    config = load_config(CONFIG, overrides | {"training.max_steps": 4}, interpolate=False)
    config["corpora"]["dev"]["limit"] = 1
    if not shared:
        config["components"]["amr_parser"]["model"]["tok2vec"] = CNN
        config["nlp"]["pipeline"] = ["amr_parser"]
        del config["components"]["transformer"]
    config.to_disk(tmp_path / "config.cfg")

    def train(name):
        runs.train(tmp_path / "config.cfg", tmp_path / name, {}, save_every=0)
        nlp = spacy.load(tmp_path / name / "model-last")
        return nlp.get_pipe("amr_parser").network.weights().checksum()

    def save_and_stop(checkpoint, steps, save=checkpoints.Checkpoint.save):
        if steps == 2:
            save(checkpoint, steps)
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkpoints.Checkpoint, "save", save_and_stop)
        train("parts")
    assert train("parts") == train("whole")


def test_prepared_corpora_and_their_cache_hold_no_transformer_output(annotating, corpus, tmp_path):
    lines = [f"{source}\t{text}" for source, own in LESSONS.items() for text in own.values()]
    (tmp_path / "own.tsv").write_text("\n".join(["text1\ttext2", *lines]))
    prepare(tmp_path / "own.tsv", tmp_path, MIX, annotating, cache=tmp_path / "cache")
    for folder in (corpus, tmp_path):
        paths = list(folder.rglob("*.spacy"))
        docs = [
            doc for path in paths for doc in DocBin().from_disk(path).get_docs(annotating.vocab)
        ]
        assert any(path.parent.name == "cache" for path in paths) and docs
        assert all(doc.user_data and "trf_data" not in str(list(doc.user_data)) for doc in docs)


def test_an_augmented_copy_does_not_inherit_the_transformers_output(annotating):
    doc = annotating(FERRY)
    doc.user_data["id"] = 7
    assert _doc_level_data(doc) == {"id": 7}
