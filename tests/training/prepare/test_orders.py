"""SOW's corpus of natural and labelled reorderings."""

import pytest
import srsly

from spacy_paraphrase.components.targets import get_target
from spacy_paraphrase.sow.abstraction import KEEP
from spacy_paraphrase.training.corpora.mix import HeldOut, Mix
from spacy_paraphrase.training.prepare.orders import prepare_orders
from tests.training.builders import examples

NATURAL = "If it rains, we will stay at home."
SOUND = "We closed the shop on Monday."
FAULTY = "She put the keys on the table."
REWORDED = "The boy opened the door in the morning."
TEST = "They sold the car in March."


@pytest.fixture(scope="module")
def targets(parser, tmp_path_factory):
    folder, rewrites, judged = map(tmp_path_factory.mktemp, ("data", "rewrites", "judged"))
    groups = [
        {"source": NATURAL, "rewrites": {"reorder": "We will stay at home if it rains."}},
        {"source": TEST, "rewrites": {"reorder": "In March, they sold the car."}},
    ]
    outputs = [
        {"source": SOUND, "good": ["On Monday, we closed the shop."]},
        {"source": FAULTY, "bad": ["On the table, she put the keys."]},
        {"source": REWORDED, "bad": ["At dawn, the lad unlocked the gate."]},
    ]
    srsly.write_jsonl(rewrites / "a.jsonl", groups)
    srsly.write_jsonl(judged / "a.jsonl", outputs)
    srsly.write_jsonl(folder / "test.jsonl", [{"text": TEST}])
    mix = Mix([], [], [HeldOut("test.jsonl")])
    prepare_orders(rewrites, [judged], folder, folder / "prepared", mix, parser)
    return {eg.text: get_target(eg.reference) for eg in examples(folder / "prepared", "train")}


def test_test_sentences_and_outputs_with_new_words_are_left_out(targets):
    assert targets.keys() == {NATURAL, SOUND, FAULTY}


def test_a_sound_move_is_learnt(targets):
    assert all(any(x.move != KEEP for x in targets[text].rewrites) for text in (NATURAL, SOUND))


def test_a_faulty_move_teaches_to_stay_and_its_text_is_never_a_target(targets):
    assert {x.move for x in targets[FAULTY].rewrites} == {KEEP}
    assert targets[FAULTY].text == FAULTY
