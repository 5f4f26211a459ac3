"""Reading groups of rewrites, preparing them, and what REAP is then taught."""

from collections import Counter

import pytest
import spacy
import srsly
from spacy.tokens import DocBin

from spacy_paraphrase import DataError
from spacy_paraphrase.components.targets import Target, get_targets, set_targets, training_pairs
from spacy_paraphrase.text.words import fingerprint
from spacy_paraphrase.training import runs
from spacy_paraphrase.training.corpora.mix import HeldOut, Mix
from spacy_paraphrase.training.corpora.rewrites import (
    RewriteGroup,
    is_for_development,
    read_rewrites,
    source_key,
)
from spacy_paraphrase.training.prepare.rewrites import prepare_rewrites
from tests.tiny import LESSONS, PORTER, RAIN, SHOES
from tests.training.builders import ROOT, examples

MIX = Mix([], [], [HeldOut("test.jsonl")], rewritten=["public.jsonl"])
FOR_DEVELOPMENT = next(filter(is_for_development, (f"We left at {i}." for i in range(10_000))))


def test_a_key_ignores_case_and_punctuation_and_never_changes():
    assert source_key("We left early.") == source_key("we left, early") == "8c1289ff7a188ac3"
    assert source_key("We left early.") != source_key("We left late.")


def test_useless_rewrites_and_groups_are_counted_and_left_out(tmp_path):
    rewrites = {
        "reorder": "pay $5 to {name}",
        "reword": "Give  {name} $5, it’s owed.",
        "recast": "{name} is owed $6.",
        "casual": "Give them $5.",
        "formal": "",
    }
    rows = [
        {"source": "Pay $5 to {name}.", "rewrites": rewrites},
        {"key": source_key(RAIN), "rewrites": LESSONS[RAIN]},
        {"key": source_key(PORTER), "rewrites": LESSONS[PORTER]},
        {"source": SHOES, "rewrites": LESSONS[SHOES]},
        {"source": "We left.", "rewrites": {"reword": "We left!"}},
    ]
    (tmp_path / "part").mkdir()
    srsly.write_jsonl(tmp_path / "part/a.jsonl", rows)
    skipped, tests = Counter(), {fingerprint(LESSONS[SHOES]["casual"])}
    assert list(read_rewrites(tmp_path, {source_key(RAIN): RAIN}, tests, skipped)) == [
        RewriteGroup("Pay $5 to {name}.", {"reword": "Give {name} $5, it's owed."}),
        RewriteGroup(RAIN, LESSONS[RAIN]),
    ]
    assert skipped == {"copy": 2, "numbers_differ": 2, "source_missing": 1, "test_sentence": 1}


@pytest.mark.parametrize(
    "row",
    [
        [],
        {"rewrites": {"reword": "b"}},
        {"source": " ", "rewrites": {"reword": "b"}},
        {"source": "a"},
        {"source": "a", "rewrites": ["b"]},
        {"source": "a", "rewrites": {"poetic": "b"}},
        {"source": "a", "rewrites": {"reword": 1}},
    ],
)
def test_a_bad_row_is_named(tmp_path, row):
    srsly.write_jsonl(tmp_path / "a.jsonl", [{"source": RAIN, "rewrites": LESSONS[RAIN]}, row])
    with pytest.raises(DataError, match="a.jsonl', line 2"):
        list(read_rewrites(tmp_path, {}, set(), Counter()))


def test_the_projects_own_rewrites_can_all_be_read():
    skipped = Counter()
    groups = list(read_rewrites(ROOT / "corpus/rewrites", {}, set(), skipped))
    assert len(groups) > 400 and skipped["copy"] + skipped["numbers_differ"] < len(groups) / 4


def test_a_folder_with_nothing_usable_names_the_remedy(parser, tmp_path):
    with pytest.raises(DataError, match="holds no .jsonl file"):
        prepare_rewrites([tmp_path], tmp_path, tmp_path, MIX, parser)
    srsly.write_jsonl(tmp_path / "a.jsonl", [{"key": source_key(RAIN), "rewrites": LESSONS[RAIN]}])
    with pytest.raises(DataError, match="source_missing.*spacy project assets"):
        prepare_rewrites([tmp_path], tmp_path, tmp_path, MIX, parser)


@pytest.fixture(scope="module")
def corpus(parser, tmp_path_factory):
    folder, data = tmp_path_factory.mktemp("rewrites"), tmp_path_factory.mktemp("data")
    rows = [
        {"key": source_key(RAIN), "rewrites": LESSONS[RAIN]},
        *({"source": source, "rewrites": LESSONS[source]} for source in (PORTER, SHOES)),
        {
            "source": FOR_DEVELOPMENT,
            "rewrites": {"reword": FOR_DEVELOPMENT.replace("left", "went")},
        },
    ]
    srsly.write_jsonl(folder / "a.jsonl", rows)
    srsly.write_jsonl(data / "public.jsonl", [{"text": RAIN}])
    srsly.write_jsonl(data / "test.jsonl", [{"text": SHOES.upper()}])
    prepare_rewrites([folder], data, data / "prepared", MIX, parser)
    return data / "prepared"


def test_a_source_is_one_doc_with_all_its_rewrites_and_tests_are_kept_out(corpus):
    targets = {eg.text: get_targets(eg.reference) for eg in examples(corpus, "train")}
    found = {source: {x.kind: x.text for x in own} for source, own in targets.items()}
    assert found == {source: LESSONS[source] for source in (RAIN, PORTER)}
    assert targets[RAIN][0].order == [4, 5, 6, 0, 1, 2, 3, 7] and targets[RAIN][0].rewrites
    assert [eg.text for eg in examples(corpus, "dev")] == [FOR_DEVELOPMENT]
    assert srsly.read_json(corpus / "meta.json")["skipped"] == {"test_sentence": 1}


def test_the_writers_config_trains_a_t5_on_it(corpus, taught, tmp_path):
    def loss(epochs):
        overrides = {
            **{f"paths.{name}": str(corpus / "train.spacy") for name in ("train", "dev")},
            "training.max_epochs": epochs,
            "training.optimizer.learn_rate.peak": 0.01,
        }
        output, base = tmp_path / str(epochs), taught["model"]["base"]
        runs.train(ROOT / "configs/writer.cfg", output, overrides, base=base)
        return srsly.read_json(output / "model-last/meta.json")["performance"]["paraphrase_loss"]

    assert loss(30) < 0.6 * loss(1)


def test_some_orders_are_held_back_and_a_far_rewrite_is_asked_for_as_distant():
    doc = spacy.blank("en")("We left early.")
    moved = [Target(f"Early we left {i}.", [2, 0, 1, 3], "reorder") for i in range(50)]
    free = [Target("We left early on.", None, "reword"), Target("Off at dawn.", None, "casual")]
    set_targets(doc, moved + free)
    prompts, texts = zip(*training_pairs(doc, knows_kinds=True), strict=True)
    assert list(texts) == [target.text for target in moved + free]
    assert {(x.ordered, x.view) for x in prompts[:50]} == {
        (True, "early We left"),
        (False, "We left early"),
    }
    found = [(x.kind, x.ordered, x.distant) for x in prompts[50:]]
    assert found == [("reword", False, False), ("casual", False, True)]
    assert [x.ordered for x, _ in training_pairs(doc, knows_kinds=False)] == [True] * 50


@pytest.mark.parametrize(
    ("novelty", "kind"), [("low", "reorder"), ("medium", "reword"), ("high", "recast")]
)
def test_a_corpus_of_format_1_opens_and_trains(taught, tmp_path, novelty, kind):
    doc, text, order = spacy.blank("en")("We left early."), "Early, we left.", [2, 0, 1, 3]
    rewrite = [[["S", 0, 4], ["VP", 0, 2], ["ADVP", 2, 3]], "flip", ["B", "A"]]
    stored = {"text": text, "order": order, "novelty": novelty, "rewrites": [rewrite]}
    doc.user_data["spacy_paraphrase.target"] = {"version": 1, **stored}
    DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / "train.spacy")
    nlp = spacy.blank("en")
    training = examples(tmp_path, "train", nlp)
    (target,) = get_targets(training[0].reference)
    assert (target.text, target.order, target.kind) == (text, order, kind)
    assert [(mined[0].second.label, *mined[1:]) for mined in target.rewrites] == [
        ("ADVP", "flip", ("B", "A"))
    ]
    assert nlp.add_pipe("reap_paraphraser", config=taught).update(training)["reap_paraphraser"] > 0


def test_a_corpus_of_a_later_format_is_refused():
    doc = spacy.blank("en")("We left early.")
    doc.user_data["spacy_paraphrase.target"] = {"version": 99}
    with pytest.raises(DataError, match="that this release can read"):
        get_targets(doc)
