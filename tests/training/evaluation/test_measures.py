import pytest

from spacy_paraphrase.training.evaluation.cases import Case
from spacy_paraphrase.training.evaluation.measures import (
    oracle_bleu,
    oracle_rouge,
    self_bleu,
    self_wer,
)
from spacy_paraphrase.training.evaluation.scoring import measure
from spacy_paraphrase.training.evaluation.trials import Output, random_orders


def test_the_oracle_takes_the_best_output_against_any_reference():
    references = [["the cat sat on the mat"], ["no", "we went home at noon"]]
    outputs = [["a dog", "the cat sat on the mat"], ["we went home at noon"]]
    assert oracle_bleu(references, outputs) == pytest.approx(100)
    assert oracle_bleu(references, [outputs[0], []]) < 100
    assert oracle_rouge("2", references, outputs) == 100
    assert oracle_rouge("2", references, [outputs[0], []]) == 50


@pytest.mark.parametrize(("kind", "f1"), [("1", 8 / 10), ("2", 4 / 8), ("l", 4 / 10)])
def test_rouge_is_an_f1_of_words_in_any_case(kind, f1):
    found = oracle_rouge(kind, [["we left early at noon today"]], [["At noon, we left."]])
    assert found == pytest.approx(100 * f1)


def test_variety_is_measured_inside_each_sentence_only():
    same = [["we left at noon"] * 2, ["the dog ran off"] * 3, ["alone"]]
    assert (self_bleu(same), self_wer(same)) == pytest.approx((100, 0))
    assert self_wer([["we left at noon", "we left"]]) == pytest.approx((50 + 100) / 2)
    assert self_bleu([["we left at noon", "the dog ran off"]]) == 0
    assert self_bleu([["alone"]]) is self_wer([[]]) is None


def test_rejected_outputs_count_for_the_oracle_and_not_for_variety(parser):
    case = Case(parser("We left at noon."), ["At noon we went away."])
    outputs = [
        Output("We left at noon.", [], 1.0, rejected=False),
        Output("we left at noon", [], 1.0, rejected=False),
        Output("At noon we went away.", [], 0.0, rejected=True),
        Output("Noon left.", [], None, rejected=True),
    ]
    found = measure([case], [outputs])
    wanted = {"oracle_bleu": 100, "rejected": 50, "copies": 50, "self_wer": 0, "compliance": 2 / 3}
    assert {name: found[name] for name in wanted} == pytest.approx(wanted)


def test_random_orders_are_distinct_permutations(parser):
    doc = parser("The old man sold his boat to a stranger after the storm.")
    orders = [tuple(reordering.order) for reordering in random_orders(doc[:])]
    assert len(set(orders)) == 10
    assert {tuple(sorted(order)) for order in orders} == {orders[0]}
