"""A pipeline and a DocBin that release 0.1.0 stored open whole. See stored/README.md."""

import json
from dataclasses import asdict, is_dataclass
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_paraphrase import SettingError
from spacy_paraphrase.components.architectures import network_of
from spacy_paraphrase.reap import bases as reap_bases
from spacy_paraphrase.runtime.hub import BaseModel
from spacy_paraphrase.runtime.weights import Weights

TEXT, REORDERED = "The ferry left on Monday.", "On Monday, the ferry left."


def assert_holds(now, then):
    """Every value of `then` is still there. A later release may add fields."""
    now = asdict(now) if is_dataclass(now) else now
    if isinstance(then, dict):
        for name, value in then.items():
            assert_holds(now[name], value)
    elif isinstance(then, list):
        for own, value in zip(now, then, strict=True):
            assert_holds(own, value)
    else:
        assert now == (pytest.approx(then, abs=1e-3) if isinstance(then, float) else then)


def stored_docs(nlp):
    return list(DocBin(store_user_data=True).from_disk("docs.spacy").get_docs(nlp.vocab))


def test_a_docbin_gives_every_result_back(released):
    expected = json.loads(Path("docs.json").read_text())
    # A Doc's status is derived from its sentences', and 0.1.0 called five of five too few.
    assert expected[1]["paraphrase_status"]["returned"] == 5
    expected[1]["paraphrase_status"]["code"] = "ok"
    for doc, then in zip(stored_docs(spacy.blank("en")), expected, strict=True):
        assert_holds({name: doc._.get(name) for name in then}, then)


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_pipeline_keeps_its_weights_and_settings_and_its_results(released, saved_again):
    nlp, then = spacy.load("pipeline"), json.loads(Path("pipeline.json").read_text())
    if saved_again:
        nlp.to_disk("again")
        nlp = spacy.load("again")
    checksums = {name: pipe.network.weights().checksum() for name, pipe in nlp.pipeline}
    assert checksums == then["checksums"]
    assert_holds(
        nlp.config["components"], spacy.util.load_config("pipeline/config.cfg")["components"]
    )

    doc = stored_docs(nlp)[0]  # for its parse
    doc.user_data.clear()
    doc = nlp(doc)
    for name in ("reorderings", "amr", "amr_alignments"):
        assert_holds(doc._.get(name), then[name])
    # The base is random, so only the stored adapter can have written this.
    assert [found.text for found in doc._.paraphrases] == [REORDERED]
    detector = nlp.get_pipe("amr_paraphrase_detector")
    assert detector.threshold == 0.4
    del then["paraphrase_verdict"]["differences"]  # They are no part of what the weights decide.
    assert_holds(detector.compare(TEXT, REORDERED), then["paraphrase_verdict"])


def test_a_pipeline_with_the_defaults_keeps_the_base_models_of_its_weights(released):
    """Its config names them without a revision, so the package has to remember that."""
    nlp = spacy.util.load_model_from_config(spacy.util.load_config("defaults.cfg"))
    networks = [network_of(pipe.model) for _, pipe in nlp.pipeline[1:]]
    bases = [*(network.base for network in networks), networks[-1].embedder]
    assert [(base.name, base.revision[:8]) for base in bases] == [
        ("facebook/bart-base", "aadd2ab0"),
        ("sentence-transformers/all-MiniLM-L6-v2", "1110a243"),
        ("cross-encoder/nli-deberta-v3-xsmall", "a1508764"),
        ("sentence-transformers/all-MiniLM-L6-v2", "1110a243"),
    ]


@pytest.fixture
def files(released):
    """The released pipeline's REAP and critic as weight files, and its settings for the checks."""
    pipe = spacy.load("pipeline").get_pipe("reap_paraphraser")
    Path("reap.safetensors").write_bytes(pipe.network.weights().to_bytes())
    Path("critic.safetensors").write_bytes(pipe.model.attrs["spacy_paraphrase.critic"])
    checks = {"entailment_model": "./bases/deberta", "min_quality": 0.0, "min_meaning": 0.0}
    critic = str(released / "critic.safetensors")
    return {"pretrained": "reap.safetensors", "critic": critic, "precision": "float32", **checks}


def test_weight_files_of_format_1_need_no_base_to_be_named(files, parser, monkeypatch):
    """REAP's was bart-base, for which the stored one stands in, and the critic's the judge's."""
    monkeypatch.setattr(reap_bases, "BART", BaseModel("./bases/bart"))
    config = files | {"n": 1, "rules": False}
    paraphraser = spacy.blank("en").add_pipe("reap_paraphraser", config=config)
    assert paraphraser.nlp.get_pipe_config("reap_paraphraser")["model"]["base"] is None
    (found,) = paraphraser.paraphrase(parser(TEXT))
    assert (found.text, found.score) == (REORDERED, 0.471)  # as that release's critic rated it
    with pytest.raises(SettingError, match="trained without styles"):
        paraphraser.paraphrase(parser(TEXT), style="casual")


@pytest.mark.parametrize(
    ("settings", "base"),
    [
        ({}, reap_bases.BART),
        ({"base": {"name": "a-copy", "digest": "b5930356db92d6b3"}}, reap_bases.BART),
        (
            {"base": {"name": "a-copy", "digest": "b5930356db92d6b3"}, "kinds": True},
            reap_bases.BART,
        ),
        ({"base": {"name": "a-copy", "digest": "another"}, "kinds": True}, reap_bases.FLAN),
    ],
)
def test_with_no_base_named_the_weights_decide_even_after_saving(tmp_path, settings, base):
    (tmp_path / "w").write_bytes(Weights("reap", {}, {"rank": 16} | settings).to_bytes())
    nlp = spacy.blank("en")
    assert (
        nlp.add_pipe("reap_paraphraser", config={"pretrained": str(tmp_path / "w")}).network.base
        == base
    )
    nlp.to_disk(tmp_path / "saved")
    assert spacy.load(tmp_path / "saved").get_pipe("reap_paraphraser").network.base == base
