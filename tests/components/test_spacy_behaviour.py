"""The components as spaCy pipes, with a tiny writer, verifier and judge."""

import random
import shutil
import subprocess
import sys

import numpy as np
import pytest
import spacy
import torch
from spacy.tokens import Doc, DocBin

from spacy_paraphrase import ParaphraseWarning, WeightsError
from tests.tiny import LESSONS, PORTER, RAIN, SHOES

TEXTS = [PORTER, "", f"{RAIN} {PORTER}", SHOES]


@pytest.fixture(scope="module")
def nlp(tiny_nlp):
    return tiny_nlp


def results(docs):
    return [(doc._.reorderings, doc._.paraphrases, doc._.paraphrase_status) for doc in docs]


@pytest.fixture(scope="module")
def wanted(nlp):
    found = results(map(nlp, TEXTS))
    assert [bool(paraphrases) for _, paraphrases, _ in found] == [True, False, True, True]
    return found


@pytest.fixture(scope="module")
def saved(nlp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    nlp.to_disk(folder)
    return folder


@pytest.fixture(scope="module")
def reloaded(saved):
    config = {"components": {"reap_paraphraser": {"rules": False, "pretrained": None}}}
    return spacy.load(saved, config=config).get_pipe("reap_paraphraser")


@pytest.mark.parametrize("settings", [{}, {"batch_size": 3}, {"batch_size": 1, "n_process": 2}])
def test_pipe_matches_single_calls(nlp, wanted, settings):
    assert results(nlp.pipe(TEXTS, **settings)) == wanted


def test_a_saved_pipeline_brings_its_own_weights(saved, wanted):
    gone = {"pretrained": "no/such/file"}
    config = {"components": {"reorder_sow": gone, "reap_paraphraser": gone}}
    assert results(spacy.load(saved, config=config).pipe(TEXTS)) == wanted


@pytest.mark.parametrize(
    ("setting", "kind"),
    [
        ({"novelty": "low"}, "reorder"),
        ({"novelty": "medium"}, "reword"),
        ({"novelty": "high"}, "recast"),
        ({"style": "casual"}, "casual"),
        ({"style": "formal"}, "formal"),
    ],
)
def test_a_reloaded_writer_writes_each_kind_that_it_has_learnt(reloaded, parser, setting, kind):
    for source, rewrites in LESSONS.items():
        found = reloaded.paraphrase(parser(source), **setting)
        assert (rewrites[kind], kind) in [(p.text, p.kind) for p in found]


@pytest.mark.parametrize("precision", ["int8", "float32"])
def test_global_random_state_is_untouched(taught, tiny_checks, parser, tmp_path, precision):
    def states():
        return random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()

    base = shutil.copytree(taught["model"]["base"], tmp_path / "base")  # It has to load anew.
    config = (
        taught | tiny_checks | {"model": {"base": str(base)}, "precision": precision, "seed": 7}
    )
    before = states()
    fresh = spacy.blank("en").add_pipe("reap_paraphraser", config=config)
    assert fresh.paraphrase(parser(RAIN)) == fresh.paraphrase(parser(RAIN)) != []
    assert states() == before


def test_bytes_round_trip(nlp, wanted):
    copy = type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert results(copy.pipe(TEXTS)) == wanted


def test_components_can_be_sourced(saved, wanted):
    other, source = spacy.load("en_core_web_sm"), spacy.load(saved)
    for name in ("reorder_sow", "reap_paraphraser"):
        other.add_pipe(name, source=source)
    assert results(other.pipe(TEXTS)) == wanted


@pytest.mark.parametrize("file", ["model", "cfg"])
def test_a_damaged_saved_pipeline_names_the_remedy(saved, tmp_path, file):
    path = shutil.copytree(saved, tmp_path / "copy") / "reap_paraphraser" / file
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(WeightsError, match="damaged.*Restore"):
        spacy.load(tmp_path / "copy")


def test_results_survive_a_docbin(nlp, wanted):
    data = DocBin(docs=nlp.pipe(TEXTS), store_user_data=True).to_bytes()
    assert results(DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab)) == wanted


def test_results_survive_merging_and_splitting_docs(nlp, wanted):
    merged = Doc.from_docs([nlp(TEXTS[0]), nlp(TEXTS[3])])
    second = list(merged.sents)[1]
    assert second._.paraphrases == second.as_doc(copy_user_data=True)._.paraphrases == wanted[3][1]


def test_a_docbin_with_entities_and_no_parse_works(fakes, parser):
    data = DocBin(attrs=["ENT_IOB", "ENT_TYPE"], docs=[parser("Ana bought a large house in Rome.")])
    blank = spacy.blank("en")
    blank.add_pipe("reap_paraphraser", config={"n": 2})
    with pytest.warns(ParaphraseWarning):
        (doc,) = blank.pipe(data.get_docs(blank.vocab))
    assert doc._.paraphrases
    assert "Rome" in [entity.text for entity in doc.ents]


def test_the_plugin_needs_no_import_and_adds_no_heavy_one():
    program = """
import sys, spacy
before = set(sys.modules)
nlp = spacy.blank("en")
for name in ("reorder_sow", "reap_paraphraser", "amr_parser", "amr_paraphrase_detector"):
    nlp.add_pipe(name)
print(*{name.partition(".")[0] for name in set(sys.modules) - before})
"""
    output = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "spacy_paraphrase" in output
    heavy = (
        "transformers onnxruntime peft tokenizers huggingface_hub scipy sacrebleu sklearn amrlib"
    )
    assert set(heavy.split()).isdisjoint(output)
