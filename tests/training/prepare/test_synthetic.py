import random

import pytest

from spacy_paraphrase.text.literals import find_literals
from spacy_paraphrase.training.prepare.synthetic import add_noise, cleft, moved_adjunct, passive


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("She painted the doors.", "The doors were painted by her."),
        ("My uncle will paint them.", "They will be painted by my uncle."),
        ("Tom has painted the fence.", "The fence has been painted by Tom."),
        ("Tom has painted me.", "I have been painted by Tom."),
        ("Tom painted his fence.", None),
        ("Nobody painted the fence.", None),
    ],
)
def test_passives_agree_or_are_not_made(parser, text, wanted):
    assert passive(parser(text)[:].root, {"paint": "painted"}) == wanted


def test_a_cleft_fronts_the_object(parser):
    assert cleft(parser("We painted the fence.")[:].root) == "It was the fence that we painted."


def test_a_cause_stays_the_cause(parser):
    found = [text for _, text in moved_adjunct(parser("We left because it rained.")[:].root)]
    assert found == ["Because it rained, we left.", "It rained, so we left."]


def test_noise_changes_both_sides_alike():
    pair, rng = ("We met Anna in 1999.", "In 1999, we met Anna."), random.Random(0)
    literals = [[sorted(find_literals(t)) for t in add_noise(pair, rng)] for _ in range(300)]
    assert all(first == second for first, second in literals)
    assert any(first for first, _ in literals)
