"""The edits that make the detector's hard pairs."""

import random

import pytest

from spacy_paraphrase.training.prepare.hard_pairs import corruptions, without_detail


@pytest.mark.parametrize(
    ("text", "kind", "wanted"),
    [
        ("The dog chased the cat.", "swap_roles", "The cat chased the dog."),
        ("We left because it rained.", "reverse_cause", "It rained because we left."),
        ("She flew from Oslo to Rome.", "reverse_direction", "She flew from Rome to Oslo."),
        ("I can't swim.", "negate", "I can swim."),
        ("Tom met Ann.", "swap_roles", None),
        ("Is it true?", "negate", None),
        ("She lives in Oslo.", "change_name", "She lives in Lima."),
    ],
)
def test_edits_change_the_meaning(parser, text, kind, wanted):
    found = corruptions(parser(text), random.Random(0), {"GPE": ["Lima"]})
    assert found.get(kind) == wanted


def test_only_a_long_sentence_loses_a_detail(parser):
    text = "After a long debate, the council voted to close the old swimming pool."
    shorter = without_detail(parser(text), random.Random(0))
    assert shorter == "The council voted to close the old swimming pool."
    assert without_detail(parser("We met in the old park."), random.Random(0)) is None
