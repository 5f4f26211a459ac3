import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_paraphrase import ParaphraseWarning, WeightsError

TEXTS = [
    "The porter carried our bags upstairs because the lift was broken.",
    "",
    "Call me when you land. I will wait at the gate.",
    "Can I return the shoes if they do not fit?",
]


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


@pytest.mark.parametrize("settings", [{}, {"batch_size": 3}, {"batch_size": 1, "n_process": 2}])
def test_pipe_matches_single_calls(nlp, wanted, settings):
    assert results(nlp.pipe(TEXTS, **settings)) == wanted


def test_a_saved_pipeline_brings_its_own_weights(saved, wanted):
    gone = {"pretrained": "no/such/file"}
    config = {"components": {"reorder_sow": gone, "reap_paraphraser": gone}}
    assert results(spacy.load(saved, config=config).pipe(TEXTS)) == wanted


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


def test_a_docbin_with_entities_and_no_parse_works(parser):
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
        "transformers ctranslate2 peft tokenizers huggingface_hub scipy sacrebleu sklearn amrlib"
    )
    assert set(heavy.split()).isdisjoint(output)
