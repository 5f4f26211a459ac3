import numpy as np
import pytest
import spacy
import srsly
from spacy.cli.evaluate import evaluate
from spacy.training import Example

from spacy_paraphrase import DataError, SettingError, WeightsError
from spacy_paraphrase.detection.encoder import PairNetwork
from spacy_paraphrase.detection.labelled import labelled_pair
from spacy_paraphrase.detection.pair_docs import labelled_doc, read_labelled
from spacy_paraphrase.runtime.embedder import MINILM
from spacy_paraphrase.runtime.hub import BaseModel
from spacy_paraphrase.runtime.weights import Weights
from spacy_paraphrase.training.blending import blend_encoder
from spacy_paraphrase.training.corpora.mix import HeldOut, LabelledSource, Mix
from spacy_paraphrase.training.packaging.promotion import write_networks, write_weights
from spacy_paraphrase.training.prepare.pairs import prepare_pairs
from tests.training.builders import ROOT, examples, spacy_train

NAME = "amr_paraphrase_detector"
GROUPS = [row["texts"] for row in srsly.read_jsonl(ROOT / "corpus/sample/sample.groups.jsonl")]
# Two groups share no text, so that the pairs can be split.
ROWS = [(texts[0], texts[1], 1) for texts in GROUPS]
ROWS += [(GROUPS[i][2], GROUPS[i ^ 1][0], 0) for i in range(len(GROUPS))]
MIX = Mix([], [], [HeldOut("test.jsonl")], labelled=[LabelledSource("train.jsonl", repeat=1)])


def write(path, rows):
    srsly.write_jsonl(path, [dict(zip(("text1", "text2", "label"), r, strict=False)) for r in rows])


@pytest.fixture(scope="module")
def corpus(parser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    write(folder / "train.jsonl", [*ROWS, ("They were at the zoo.", "They visited it.", 1)])
    srsly.write_jsonl(folder / "test.jsonl", [{"text": GROUPS[0][1].upper()}])
    srsly.write_jsonl(folder / "hard.jsonl", [{"text": "they were at the zoo"}])
    prepare_pairs(folder, folder, MIX, parser, unseen=[folder / "hard.jsonl"])
    return folder


def trained(corpus, output, config, data, **settings):
    overrides = {f"components.{NAME}.{key}": value for key, value in settings.items()}
    if config == "encoder.cfg":
        overrides |= {"training.max_epochs": 25, "training.optimizer.learn_rate.peak": 0.01}
        overrides |= {"corpora.dev.limit": 2}
    return spacy_train(config, corpus / f"{data}.spacy", output, overrides)


def test_the_parts_share_no_text_and_skipped_rows_are_counted(corpus):
    train_texts, held, dev = (
        {side.text for e in examples(corpus, name) for side in e.y.spans["pair"]}
        for name in ("train", "held", "dev")
    )
    assert train_texts and held and dev and not (train_texts & held or dev & (train_texts | held))
    report = srsly.read_json(corpus / "meta.json")["sources"]["train.jsonl"]
    assert report["skipped"] == {"test_sentence": 2}


def test_an_earlier_corpus_keeps_its_split(corpus, tmp_path):
    def texts(folder, name):
        return {side.text for e in examples(folder, name) for side in e.y.spans["pair"]}

    write(tmp_path / "train.jsonl", ROWS)
    prepare_pairs(tmp_path, tmp_path, MIX, spacy.blank("en"), earlier=corpus, seed=1)
    assert all(texts(corpus, name) <= texts(tmp_path, name) for name in ("train", "held", "dev"))


def test_only_loosely_labelled_sources_fit_the_loose_standard(tmp_path):
    def standards(name, source):
        docs = [e.y for e in examples(tmp_path, name) if e.y.user_data["source"] == source]
        return {read_labelled(doc, "A Doc").loose is not None for doc in docs}

    for name in ("news", "swaps"):
        rows = [(f"{name} {i} a", f"{name} {i} b", i % 2) for i in range(80)]
        write(tmp_path / f"{name}.jsonl", rows)
    sources = [LabelledSource("news.jsonl", loose=True), LabelledSource("swaps.jsonl")]
    prepare_pairs(tmp_path, tmp_path, Mix([], [], [], labelled=sources), spacy.blank("en"))
    assert standards("held", "news.jsonl") == standards("train", "swaps.jsonl") == {True}
    assert standards("held", "swaps.jsonl") == {False}


def test_an_encoder_is_blended_with_its_start_as_far_as_that_helps(
    corpus, tiny_deberta, tmp_path, monkeypatch
):
    """The start has one head, as in format 1. A stand-in ranks best at a share of 0.8."""
    start = PairNetwork(BaseModel(str(tiny_deberta)), 4, MINILM)
    start.start({"rank": 4})
    (path,) = write_networks([start], tmp_path)
    nlp = spacy.blank("en")
    network = nlp.add_pipe(NAME, config={"pretrained": str(path)}).network
    network.copy_head(2)
    before = network.weights()
    moved = {name: tensor.astype("f") + 1 for name, tensor in before.tensors.items()}
    network.load(Weights(before.kind, moved, before.settings))
    name, labels = next(iter(moved)), {frozenset(row[:2]): row[2] for row in ROWS}

    def share():
        return (network.weights().tensors[name] - before.tensors[name]).mean()

    def log_odds(self, pairs, threads):
        right = np.array([[labels.get(frozenset(pair), 0.5)] * 2 for pair in pairs])
        return right if share() == pytest.approx(0.8) else -right

    monkeypatch.setattr(PairNetwork, "log_odds", log_odds)
    assert blend_encoder(nlp, corpus / "held.spacy") is network and share() == pytest.approx(0.8)
    saved = nlp.remove_pipe(NAME)[1].to_bytes()
    nlp.add_pipe(NAME, config={"pretrained": None}).from_bytes(saved)
    with pytest.raises(WeightsError, match="continue-encoder"):
        blend_encoder(nlp, corpus / "held.spacy")


@pytest.mark.parametrize(
    "labels", [{"label": 1}, {"strict": 0, "loose": 1}, {"loose": 1}, {"label": 1, "strict": 0}]
)
def test_a_doc_keeps_each_standards_label(labels):
    pair = labelled_pair({"text1": "We left.", "text2": "We left at six.", **labels}, "A row")
    doc = labelled_doc(spacy.blank("en"), pair)
    assert read_labelled(doc, "A Doc")[2:4] == (labels.get("strict", labels.get("label")), 1)


def test_the_encoder_learns_and_the_svm_is_fitted_over_it(corpus, tiny_deberta, tmp_path, capsys):
    base = {"model.base": str(tiny_deberta)}
    nlp = trained(corpus, tmp_path / "encoder", "encoder.cfg", "train", **base)
    assert nlp.evaluate(examples(corpus, "train"))["detection_accuracy"] > 0.9
    (encoder,) = write_weights(nlp, tmp_path)
    tuned = spacy.blank("en").add_pipe(NAME, config={"pretrained": str(encoder)}).network.weights()

    output = tmp_path / "hybrid"
    nlp = trained(corpus, output, "detector.cfg", "held", pretrained=str(encoder), **base)
    fitted = nlp.get_pipe(NAME).network.weights().tensors
    assert all((fitted[name] == tensor).all() for name, tensor in tuned.tensors.items())
    assert not [path for path in output.rglob("*") if path.suffix in (".pkl", ".pickle")]
    capsys.readouterr()
    scores = evaluate(str(output / "model-last"), corpus / "dev.spacy", silent=False)
    assert min(scores[f"detection_{name}"] for name in ("accuracy", "f1", "auc")) > 0.8
    printed = capsys.readouterr().out
    assert all(name in printed for name in ("(accuracy)", "Textcat F", "ROC AUC"))


def test_a_preset_without_an_encoder_trains_and_is_promoted(corpus, tmp_path):
    nlp = trained(corpus, tmp_path, "detector.cfg", "svm", method="amr")
    assert nlp.evaluate(examples(corpus, "dev", nlp))["detection_accuracy"] > 0.8
    (path,) = write_weights(nlp, tmp_path)
    wanted = nlp.get_pipe(NAME).compare(*ROWS[0][:2]).score
    promoted = nlp.add_pipe(NAME, "promoted", config={"method": "amr", "pretrained": str(path)})
    assert path.name == "detector-amr.safetensors"
    assert promoted.compare(*ROWS[0][:2]).score == pytest.approx(wanted, abs=0.01)


@pytest.mark.parametrize(
    "config",
    [
        {"features": ["word_overlap"], "kernel": "poly"},
        {"features": ["smatch", "concept_overlap"], "kernel": "rbf"},
        {"lsa_terms": "words", "lsa_weighting": "tfidf"},
        {"graphs": "dependency"},
    ],
)
def test_the_papers_variants_can_be_fitted_and_saved(config):
    nlp = spacy.blank("en")
    if "graphs" in config:
        nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    detector = nlp.add_pipe(NAME, config={"method": "pagerank_lsa", **config})
    rows = ROWS[:12] + ROWS[-12:]
    detector.fit(rows)
    verdicts = detector.compare_pairs(row[:2] for row in rows)
    assert sum(v.is_paraphrase == row[2] for v, row in zip(verdicts, rows, strict=True)) >= 20
    copy = nlp.add_pipe(NAME, "copy", config={"method": "pagerank_lsa", **config})
    assert copy.from_bytes(detector.to_bytes()).compare_pairs(row[:2] for row in rows) == verdicts


def test_the_dependency_control_needs_a_parser():
    detector = spacy.blank("en").add_pipe(NAME, config={"method": "amr", "graphs": "dependency"})
    with pytest.raises(SettingError, match="en_core_web_sm"):
        detector.fit(ROWS)


def test_a_transductive_fit_leaves_the_detector_as_it_was():
    detector = spacy.blank("en").add_pipe(NAME, config={"method": "pagerank_lsa"})
    before, pairs = detector.digest, [ROWS[20][:2], ("", "Text.")]
    verdicts = detector.compare_transductive(ROWS[:8] + ROWS[-8:], pairs)
    assert [verdict.status for verdict in verdicts] == ["ok", "empty"]
    assert detector.digest == before
    assert verdicts[0].score != detector.compare(*pairs[0]).score


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("a", "b", 1), ("c", "d", 1)], "line 1 to .*line 2 have the label 0"),
        ([("a", "b", 1), ("c", "d", "NEUTRAL")], "line 2 has the label 'NEUTRAL'"),
        ([("a", "b", 1), ("c", "d")], "line 2 has the label None"),
        ([("a", " ", 1)], "line 1 lacks a text"),
        ([("a", "b", 1), ("c", "d", 0)], "too few usable pairs"),
        ([], "holds no pairs"),
    ],
)
def test_bad_files_are_refused(parser, tmp_path, rows, message):
    write(tmp_path / "train.jsonl", rows)
    with pytest.raises(DataError, match=message):
        prepare_pairs(tmp_path, tmp_path, MIX, parser)


def test_bad_training_docs_are_refused():
    nlp = spacy.blank("en")
    detector = nlp.add_pipe(NAME, config={"pretrained": None})
    docs = [detector.make_pair("a", "b", 1), detector.make_pair("c", "d", 1)]
    with pytest.raises(DataError, match="Doc 0 .* have the label 0"):
        nlp.initialize(lambda: [Example(doc, doc) for doc in docs])
    docs[1].cats["PARAPHRASE"] = 0.5
    with pytest.raises(DataError, match="Doc 1 .* has the label 0.5"):
        nlp.initialize(lambda: [Example(doc, doc) for doc in docs])
