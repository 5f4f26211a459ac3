"""The paper's REAP as the component's model: train, save, load, paraphrase and promote."""

import pickle
from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin

from spacy_paraphrase import SettingError, WeightsError
from spacy_paraphrase.components.targets import Target, set_targets
from spacy_paraphrase.runtime.hub import BaseModel
from spacy_paraphrase.training.packaging.promotion import write_weights

CONFIG = Path(__file__).parents[2] / "configs/reap-paper.cfg"
PAPER = {"@architectures": "spacy_paraphrase.PaperReap.v1"}
SOURCE = "We left because it rained."
TARGETS = {
    "Because it rained, we left.": [2, 3, 4, 0, 1, 5],
    "It rained, so we left.": [3, 4, 2, 0, 1, 5],
}


@pytest.fixture(scope="module", autouse=True)
def no_base_model():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BaseModel, "fetch", lambda base, files: pytest.fail(f"{base} was needed"))
        yield


@pytest.fixture(scope="module")
def trained(parser, tmp_path_factory):
    folder, docs = tmp_path_factory.mktemp("paper"), DocBin(store_user_data=True)
    for text, order in TARGETS.items():
        doc = parser(SOURCE)
        set_targets(doc, [Target(text, order, "reorder")])
        docs.add(doc)
    docs.to_disk(folder / "corpus.spacy")
    model = {"width": 32, "heads": 2, "dropout": 0, "coverage": 0.1}
    overrides = {
        **{f"paths.{name}": str(folder / "corpus.spacy") for name in ("train", "dev")},
        **{f"components.reap_paraphraser.model.{key}": value for key, value in model.items()},
        "components.reap_paraphraser.check": False,
        "training.max_epochs": 120,
        "training.optimizer.learn_rate.peak": 0.007,
    }
    train(CONFIG, folder, overrides=overrides)
    return folder / "model-last"


def component(model=PAPER, **config):
    config = {"model": model, "check": False, **config}
    return spacy.blank("en").add_pipe("reap_paraphraser", config=config)


def best(paraphraser):
    doc = paraphraser.nlp.make_doc(SOURCE)
    return [paraphraser.paraphrase(doc, order=order, n=1)[0].text for order in TARGETS.values()]


def test_a_saved_pipeline_follows_orders_and_can_go_to_workers(trained, parser):
    paraphraser = spacy.load(trained).get_pipe("reap_paraphraser")
    assert best(paraphraser) == list(TARGETS)
    assert best(pickle.loads(pickle.dumps(paraphraser))) == list(TARGETS)
    assert set(TARGETS) & {p.text for p in paraphraser(parser(SOURCE))._.paraphrases}


def test_promoted_weights_bring_their_shape_and_vocabulary(trained, tmp_path):
    (path,) = write_weights(spacy.load(trained), tmp_path)
    assert path.name == "reap-paper.safetensors"  # it never replaces the adapter's file
    assert best(component(PAPER | {"top_k": 0}, pretrained=str(path))) == list(TARGETS)
    with pytest.raises(WeightsError, match='for spacy_paraphrase.PaperReap.v1.*"@architectures"'):
        best(component({}, pretrained=str(path)))


def test_there_are_no_shipped_weights():
    with pytest.raises(WeightsError, match="No weights are shipped.*configs/reap-paper.cfg"):
        best(component())


@pytest.mark.parametrize(
    ("model", "config", "message"),
    [
        ({"width": 100}, {}, "multiple of `heads`"),
        ({"vocabulary": 100}, {}, "`vocabulary` is 100. Give 259"),
        ({"coverage": -1}, {}, "`coverage` is -1"),
        ({"top_k": -1}, {}, "`top_k` is -1"),
        ({"dropout": 1}, {}, "`dropout` is 1"),
        ({}, {"novelty": "high"}, "no `novelty` levels"),
        ({}, {"style": "formal"}, "levels or `style`"),
    ],
)
def test_unfit_settings_are_refused(model, config, message):
    with pytest.raises(SettingError, match=message):
        component(PAPER | model, **config)


def test_a_call_cannot_ask_for_novelty(parser):
    with pytest.raises(SettingError, match="no `novelty` levels"):
        component().paraphrase(parser(SOURCE), novelty="low")
