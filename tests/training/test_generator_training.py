"""Prepare, `spacy train` with the project's configs, and promote, on a tiny scale."""

import pytest
import spacy
import srsly

from spacy_paraphrase import DataError
from spacy_paraphrase.components.targets import get_target
from spacy_paraphrase.training.corpora.mix import HeldOut, Mix, Source
from spacy_paraphrase.training.packaging.promotion import write_weights
from spacy_paraphrase.training.prepare.paraphrases import prepare
from tests.training.builders import ROOT, examples, spacy_train

GROUPS = list(srsly.read_jsonl(ROOT / "corpus/sample/sample.groups.jsonl"))[:12]
MIX = Mix([Source("train.jsonl", both_ways=True)], [], [HeldOut("test.jsonl")])


@pytest.fixture(scope="module")
def corpus(parser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    srsly.write_jsonl(folder / "train.jsonl", GROUPS)
    srsly.write_jsonl(folder / "test.jsonl", [{"text": GROUPS[0]["texts"][1].upper()}])
    prepare(folder, folder, MIX, parser)
    return folder


def test_training_shares_no_sentence_with_tests_or_development(corpus):
    train_texts, dev_texts = (
        {text for e in examples(corpus, name) for text in (e.x.text, get_target(e.y).text)}
        for name in ("train", "dev")
    )
    assert len(train_texts) > 20 and dev_texts
    assert train_texts.isdisjoint(dev_texts)
    assert not any("ferry" in text for text in train_texts | dev_texts)
    report = srsly.read_json(corpus / "meta.json")["sources"]["train.jsonl"]
    assert report["skipped"]["test_sentence"] == 1


def test_sow_learns_its_corpus_and_can_be_promoted(corpus, parser, tmp_path):
    def recall(epochs):
        overrides = {"training.max_epochs": epochs, "training.batcher.size": 8}
        nlp = spacy_train("sow.cfg", corpus / "train.spacy", tmp_path / str(epochs), overrides)
        return nlp, nlp.evaluate(examples(corpus, "train"))["order_recall"]

    (_, before), (nlp, after) = recall(1), recall(25)
    assert after > max(before, 0.6)
    (path,) = write_weights(nlp, tmp_path)
    promoted = spacy.blank("en")
    promoted.add_pipe("reorder_sow", config={"pretrained": str(path)})
    assert promoted.evaluate(examples(corpus, "train"))["order_recall"] == pytest.approx(after, 0.1)


def test_reap_learns_and_saves_only_its_adapter(corpus, tiny_bart, tmp_path):
    def loss(epochs):
        overrides = {
            "components.reap_paraphraser.model.base": str(tiny_bart),
            "corpora.dev.limit": 2,
            "training.max_epochs": epochs,
            "training.optimizer.learn_rate.peak": 0.01,
        }
        nlp = spacy_train("reap.cfg", corpus / "train.spacy", tmp_path / str(epochs), overrides)
        return nlp.update(examples(corpus, "train"), sgd=False)["reap_paraphraser"]

    assert loss(12) < 0.8 * loss(1)
    model = tmp_path / "12/model-last/reap_paraphraser/model"
    assert model.stat().st_size < (tiny_bart / "model.safetensors").stat().st_size / 10


def test_a_folder_without_data_says_what_to_put_in_it(parser, tmp_path):
    with pytest.raises(DataError, match="Put .jsonl files"):
        prepare(tmp_path, tmp_path, MIX, parser)
