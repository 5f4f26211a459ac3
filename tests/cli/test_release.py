"""`assemble`, `evaluate` and `package`, on tiny components with random weights."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
import spacy
import srsly
from huggingface_hub import constants
from spacy.training import Example
from thinc.api import fix_random_seed
from typer.testing import CliRunner

from spacy_paraphrase import ModelUnavailableError, SettingError, WeightsError
from spacy_paraphrase.amr.anchored import AnchoredGraph, Node
from spacy_paraphrase.cli import app
from spacy_paraphrase.components.packaged import packaged_folder
from spacy_paraphrase.components.targets import Target, set_target_graph, set_targets
from spacy_paraphrase.detection.pair_docs import make_pair
from spacy_paraphrase.paraphrase import verification
from spacy_paraphrase.paraphrase.verifier import VerifierNetwork
from spacy_paraphrase.runtime import hub, weights
from spacy_paraphrase.runtime.hub import BaseModel
from spacy_paraphrase.training.corpora.prepared import write_absence, write_corpus
from spacy_paraphrase.training.packaging import assembly
from spacy_paraphrase.training.packaging.base_models import base_model_uses
from spacy_paraphrase.training.packaging.promotion import write_networks
from spacy_paraphrase.training.packaging.wheels import build_wheel

TEXT, OTHER = "Dogs bark.", "The dogs are barking."
PAIRS = [(TEXT, OTHER, 1), ("We left.", "We went away.", 1), ("It rains.", "Rain falls.", 1)]
PAIRS += [(TEXT, "Cats sleep.", 0), ("We left.", "We stayed.", 0), ("It rains.", "It is dry.", 0)]
T5 = "tests/tiny-t5"  # a name, as on huggingface.co, that only this module's cache knows


def run(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False).output


@pytest.fixture(scope="module")
def corpora(parser, tmp_path_factory):
    folder, doc = tmp_path_factory.mktemp("corpora"), parser(TEXT)
    set_targets(doc, [Target(OTHER, [1, 0, 2], "reorder")])
    graph = AnchoredGraph([Node("bark-01", (1,)), Node("dog", (0,))], [(0, ":ARG0", 1)], 0)
    set_target_graph(doc, "(b / bark-01 :ARG0 (d / dog))", graph)
    write_corpus(folder, [], [doc], {}, held=[make_pair(parser, *pair) for pair in PAIRS])
    return folder, doc


@pytest.fixture(scope="module")
def hub_cache(tmp_path_factory, tiny_t5):
    """The real cache's models, and the tiny T5 among them."""
    cache = tmp_path_factory.mktemp("hub")
    for model in Path(constants.HF_HUB_CACHE).glob("models--*"):
        (cache / model.name).symlink_to(model)
    home = cache / f"models--{T5.replace('/', '--')}"
    shutil.copytree(tiny_t5, home / "snapshots" / ("0" * 40))
    (home / "refs").mkdir()
    (home / "refs/main").write_text("0" * 40)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(constants, "HF_HUB_CACHE", str(cache))
        yield


@pytest.fixture(scope="module")
def assembled(tmp_path_factory, corpora, hub_cache, tiny_bert, tiny_deberta):
    """The pipeline's folder, what was printed, and REAP's checksum. The parts are then deleted."""
    fix_random_seed(0)
    training, nlp = tmp_path_factory.mktemp("training"), spacy.blank("en")
    models = {
        "reap_paraphraser": {"base": T5},
        "amr_parser": {"base": str(tiny_bert)},
        "amr_paraphrase_detector": {"base": str(tiny_deberta), "embedder": str(tiny_bert)},
    }
    examples = [Example(corpora[1], corpora[1])]
    pairs = [Example(doc, doc) for doc in (make_pair(nlp, *pair) for pair in PAIRS)]
    for (factory, model), own in zip(models.items(), [examples, examples, pairs], strict=True):
        config = {"pretrained": None, "model": model}
        config |= {"n": 1} if factory == "reap_paraphraser" else {}
        nlp.add_pipe(factory, config=config).initialize(own.copy)
        (training / assembly.PLACES[factory]).parent.mkdir()
        nlp.to_disk(training / assembly.PLACES[factory])
    critic = VerifierNetwork(BaseModel(str(tiny_deberta)))
    critic.start({"rank": 2, "base": {"name": str(tiny_deberta)}})
    write_networks([critic], training / "critic")
    output = tmp_path_factory.mktemp("assembled")
    options = ["--entailment-model", tiny_deberta, "--refit", corpora[0] / "held.spacy"]
    printed = run("assemble", training, output, *options)
    shutil.rmtree(training)
    return output, printed, nlp.get_pipe("reap_paraphraser").network.weights().checksum()


def test_assemble_says_where_each_part_came_from(assembled):
    folder, printed, _ = assembled
    assert "reorder_sow: the shipped weights, because there is no" in printed
    assert "reap/model-last\n" in printed and "parses of 6 pairs" in printed
    assert srsly.read_json(folder / "assembled.json")["parts"]["reorder_sow"] == "default"


def test_evaluate_scores_all_three_even_if_every_output_is_rejected(assembled, corpora, tmp_path):
    dev, held = corpora[0] / "dev.spacy", corpora[0] / "held.spacy"
    options = ["-n", 2, "--size", 1, "--amr", dev, "--pairs", held]
    printed = run("evaluate", assembled[0], dev, tmp_path / "new/report.json", *options)
    report = srsly.read_json(tmp_path / "new/report.json")
    scores = report["generation"]["orders"]["sow"]
    assert (scores["rejected"], scores["self_bleu"], scores["compliance"]) == (100, None, None)
    assert 0 <= report["parser"]["smatch"] <= 100 and report["detector"]["auc"] is None
    assert "Detector, on 1 of 6 pairs" in printed and "| SOW's orders |" in printed


def test_a_bundle_loads_elsewhere_and_downloads_nothing(assembled, tmp_path, monkeypatch):
    run("package", assembled[0], tmp_path, "--name", "whole", "--version", "1.2", "--bundle", True)
    (wheel,), site = tmp_path.iterdir(), tmp_path / "site"
    install = ["install", "--no-deps", "--no-index", "--no-compile", "--target", site, wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    monkeypatch.syspath_prepend(site)
    monkeypatch.setattr(hub, "cached_or_downloaded", lambda *what: pytest.fail(f"fetched {what}"))
    nlp = spacy.load("en_whole")
    folders = {use.folder for use in base_model_uses(nlp)}
    assert len(folders) == 3 and all(folder.is_relative_to(site.resolve()) for folder in folders)
    assert nlp.get_pipe("reap_paraphraser").network.weights().checksum() == assembled[2]
    doc = nlp(TEXT)
    assert doc._.paraphrase_status.requested == 1 and doc._.amr
    assert 0 < doc._.paraphrase_score(OTHER) < 1
    assert nlp.get_pipe("amr_paraphrase_detector").find_duplicates([TEXT, TEXT]) == [[0, 1]]


def test_a_plain_wheel_holds_only_the_base_models_that_are_folders(hub_cache, tiny_bert, tmp_path):
    nlp, lines = spacy.blank("en"), []
    config = {"pretrained": None, "critic": None, "model": {"base": T5}}
    nlp.add_pipe("reap_paraphraser", config=config | {"entailment_model": str(tiny_bert)})
    nlp.initialize()
    wheel = build_wheel(nlp, tmp_path, "en_plain", "1", log=lines.append)
    assert lines == [f"Inside: {tiny_bert}", f"Downloaded on first use: {T5}"]
    with ZipFile(wheel) as files:
        assert sum(name.endswith("model.safetensors") for name in files.namelist()) == 1
        assert b"Requires-Dist: spacy-paraphrase>=" in files.read("en_plain-1.dist-info/METADATA")
        assert str(tiny_bert).encode() not in files.read("en_plain/en_plain-1/config.cfg")


def test_with_nothing_trained_the_weights_are_the_shipped_ones(tmp_path, detector):
    write_absence(tmp_path / "pairs", "The data holds no pairs.")
    output = tmp_path / "assembled"
    output.mkdir()
    for name in ("assembled.json", "stale"):
        (output / name).touch()
    printed = run("assemble", tmp_path / "none", output, "--refit", tmp_path / "pairs/held.spacy")
    assert printed.count("the shipped weights, because") == 5 and "Note" not in printed
    assert "Passing over --refit: The data holds no pairs." in printed
    assert not (output / "stale").exists() and (output / "LICENSE").exists()
    assert spacy.load(output).get_pipe("amr_paraphrase_detector").digest == detector.digest


def test_an_untrained_paraphraser_has_the_size_that_is_asked_for(taught, tiny_checks, monkeypatch):
    files = {"reap-small": taught["pretrained"], "critic-small": tiny_checks["critic"]}
    for module in (weights, verification):
        monkeypatch.setattr(
            module, "shipped_path", lambda x, real=module.shipped_path: Path(files.get(x, real(x)))
        )
    assembly.assemble(nlp := spacy.blank("en"), {}, spacy.load, size="small")
    pipe = nlp.get_pipe("reap_paraphraser")
    assert pipe.network.weights().to_bytes() == Path(files["reap-small"]).read_bytes()
    assert pipe.judges.critic_weights("saved") == Path(files["critic-small"]).read_bytes()


def test_assemble_replaces_no_other_folder_and_finds_what_is_named(tmp_path):
    (tmp_path / "meta.json").touch()
    with pytest.raises(SettingError, match="not a pipeline that `assemble` wrote"):
        run("assemble", tmp_path, tmp_path)
    with pytest.raises(SettingError, match="named for reap_paraphraser, does not exist"):
        run("assemble", tmp_path, tmp_path / "new", "--reap", tmp_path / "typo")
    with pytest.raises(WeightsError, match="holds no reorder_sow"):
        assembly.assemble(spacy.blank("en"), {"reorder_sow": "en"}, spacy.blank)


def test_a_critic_must_fit_its_base_model(tiny_deberta):
    with pytest.raises(WeightsError, match="The critic 'default' does not fit.*--verifier-model"):
        assembly.assemble(spacy.blank("en"), {}, spacy.load, verifier_model=str(tiny_deberta))


def test_the_second_stage_of_0_1_0_is_used_until_reap_is_trained_anew(tmp_path):
    first, second = (tmp_path / name / "model-last" for name in ("reap", "reap-finished"))
    for seconds, folder in enumerate([first, second, first]):
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder, (seconds, seconds))
        assert assembly.find_parts(tmp_path, {}) == {"reap_paraphraser": folder}


def test_the_default_paraphraser_has_a_setting_for_each_of_its_base_models():
    (nlp := spacy.blank("en")).add_pipe("reap_paraphraser")
    assert {use.setting: use.base.name for use in base_model_uses(nlp)} == {
        ("model", "base"): "google/flan-t5-large",
        ("entailment_model",): "cross-encoder/nli-deberta-v3-xsmall",
        ("verifier_model",): "cross-encoder/nli-deberta-v3-large",
    }


def test_a_detector_that_is_not_refitted_to_other_parses_gets_a_note():
    lines = []
    assembly.assemble(spacy.blank("en"), {}, spacy.load, log=lines.append)
    assert "scores will shift" in lines[0]


def test_a_saved_critic_that_is_not_there_says_so(fakes, parser):
    paraphraser = spacy.blank("en").add_pipe("reap_paraphraser", config={"critic": "saved"})
    with pytest.raises(WeightsError, match="holds none"):
        paraphraser(parser("The ferry left at noon."))


@pytest.mark.parametrize(
    ("factory", "config", "name", "version", "message"),
    [
        ("reorder_sow", {}, "My-Name", "1", "cannot be a package's"),
        ("reorder_sow", {}, "name", "first", "no version number"),
        ("amr_paraphrase_detector", {}, "name", "1", "an amr_parser that is not in"),
        ("reap_paraphraser", {"judge": assembly.DETECTOR}, "name", "1", "detector that is not in"),
    ],
)
def test_what_cannot_be_bundled_is_refused(tmp_path, factory, config, name, version, message):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory, config=config)
    with pytest.raises(SettingError, match=message):
        build_wheel(nlp, tmp_path, name, version, bundle=True)
    assert not any(tmp_path.iterdir())


def test_a_packaged_config_without_its_package_says_what_to_install():
    with pytest.raises(ModelUnavailableError, match="Install its wheel"):
        packaged_folder("en_absent", "en_absent-1/base_models/0-bart")
