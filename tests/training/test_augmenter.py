import subprocess
import sys

import pytest
import spacy
from spacy.cli.init_config import init_config
from spacy.tokens import DocBin, Span
from spacy.training import Corpus
from spacy.training.initialize import init_nlp
from spacy.util import resolve_dot_names

from spacy_paraphrase import ModelUnavailableError, SettingError
from spacy_paraphrase.training.augmenter import create_augmenter
from tests.fakes import reciting

pytestmark = pytest.mark.usefixtures("fakes")

BLANK = spacy.blank("en")
ROWS = [("We flew to Oslo because the train was full.", 3), ("Is it raining in Lima today?", 4)]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    path, docs = tmp_path_factory.mktemp("gold") / "train.spacy", DocBin()
    for text, start in ROWS:
        doc = BLANK(text)
        doc.set_ents([Span(doc, start, start + 1, "CITY")])
        docs.add(doc)
    docs.to_disk(path)
    return path


def read(data, **settings):
    examples = Corpus(data, augmenter=create_augmenter(**settings))(BLANK)
    return [(e.x.text, [(ent.text, ent.label_) for ent in e.y.ents]) for e in examples]


def test_later_epochs_repeat_the_first_without_the_paraphraser(data, monkeypatch):
    first = read(data, n=2)
    assert len(first) > len(ROWS) and first[0][0] == ROWS[0][0]
    assert {tuple(ents) for _, ents in first} == {(("Oslo", "CITY"),), (("Lima", "CITY"),)}
    monkeypatch.setattr(create_augmenter(n=2), "paraphraser", None)
    assert read(data, n=2) == first


def test_level_zero_adds_nothing(data):
    assert [text for text, _ in read(data, level=0)] == [text for text, _ in ROWS]


def test_its_output_passes_debug_data(data, tmp_path, monkeypatch, taught):
    monkeypatch.undo()  # The command has a process of its own, which no fake can reach.
    settings = {"n": 2, "settings": taught | {"check": False}}
    config = init_config(lang="en", pipeline=["ner"])
    config["corpora"]["train"]["augmenter"] = {
        "@augmenters": "spacy_paraphrase.ParaphraseAugmenter.v1",
        **settings,
    }
    config["paths"].update(train=str(data), dev=str(data))
    config.to_disk(tmp_path / "config.cfg")
    command = [sys.executable, "-m", "spacy", "debug", "data", "-V", tmp_path / "config.cfg"]
    output = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    assert (count := len(read(data, **settings))) > len(ROWS) and f"{count} training docs" in output
    assert "misaligned" not in output.lower()
    assert "No entities consisting of or starting/ending with whitespace" in output
    assert "No entities crossing sentence boundaries" in output


def test_bad_settings_name_the_remedy(data):
    with pytest.raises(SettingError, match="from 0 to 1"):
        create_augmenter(level=2)
    with pytest.raises(ModelUnavailableError, match="spacy download"):
        read(data, pipeline="en_absent_sm")


def write_intents(path, *rows):
    docs = DocBin()
    for text, name in rows:
        doc = BLANK(text)
        doc.cats = {own: float(own == name) for own in ("order", "card")}
        docs.add(doc)
    docs.to_disk(path)
    return path


def test_in_training_it_sees_the_examples_that_are_still_to_come(fakes, tmp_path):
    fakes.writer.script = reciting("My parcel is late.", "My card is frozen.", "My order is slow.")
    rows = [("My order is delayed.", "order"), ("My parcel is late.", "order")]
    path = write_intents(tmp_path / "train.spacy", *rows, ("My card is blocked.", "card"))
    config = init_config(lang="en", pipeline=["textcat"])
    config["corpora"]["train"]["augmenter"] = {
        "@augmenters": "spacy_paraphrase.ParaphraseAugmenter.v1",
        "n": 4,
    }
    config["paths"].update(train=str(path), dev=str(path))
    nlp = init_nlp(config)
    calls = len(fakes.writer.calls)
    (corpus,) = resolve_dot_names(nlp.config.interpolate(), ["corpora.train"])
    assert [example.x.text for example in corpus(nlp)] == [
        *("My order is delayed.", "My order is slow."),
        "My parcel is late.",
        *("My card is blocked.", "My card is frozen."),
    ]
    assert len(fakes.writer.calls) == calls


def test_equal_examples_get_different_copies_in_every_epoch(tmp_path):
    path = write_intents(tmp_path / "train.spacy", *[("My order is delayed.", "order")] * 2)
    first = [text for text, _ in read(path, n=1, corpus=path)]
    assert len(first) == 4 and len(set(first)) == 3
    assert [text for text, _ in read(path, n=1, corpus=path)] == first


def test_balancing_needs_the_corpus(tmp_path):
    rows = [(f"My order of {n} chairs is late.", "order") for n in range(2, 5)]
    path = write_intents(tmp_path / "train.spacy", *rows, ("The bank blocked this card.", "card"))
    found = [text for text, _ in read(path, balance=True, corpus=path)]
    assert ["card" in text.lower() for text in found] == [False] * 3 + [True] * 3
    with pytest.raises(SettingError, match="as `corpus`"):
        read(path, balance=True)
    with pytest.raises(SettingError, match="only one"):
        create_augmenter(balance=True, level=0.5)
