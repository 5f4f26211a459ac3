"""Literals, passages and typography."""

from itertools import pairwise

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_paraphrase.text.literals import find_literals, glued_tokens
from spacy_paraphrase.text.passages import passages
from spacy_paraphrase.text.typography import plain, restore_typography
from spacy_paraphrase.text.words import fingerprint

BLANK = spacy.blank("en")
LITERALS = "{city} {{name}} [NAME] <user> %s %(n)d $40 v2.1.0 @ana a_b `x` 🎉".split()


@pytest.mark.parametrize("literal", [*LITERALS, "https://a.example/b?c=1", "jo.b@example.org"])
def test_a_literal_is_found_whole_and_its_tokens_are_glued(literal):
    doc = BLANK(f"Send it to {literal}, please.")
    assert find_literals(doc.text) == [literal]
    assert glued_tokens(doc[:]) == set(range(4, len(doc) - 3))


def test_prose_has_no_literals():
    assert find_literals("It rose by 5% (see [1]), e.g. in May: 3 < 4.") == []


def test_layout_lies_between_passages():
    doc = BLANK("# A title\nIt rains. We stay\nat home.\n\n- One thing\n2. Another\n\n***\n")
    assert [passage.text for passage in passages(doc[:])] == [
        "A title",
        "It rains.",
        "We stay\nat home.",
        "One thing",
        "Another",
    ]


@given(
    st.lists(st.sampled_from(["We go", "it", ".", " ", "\n", "- ", "# ", "\u00a0", "?", "\r\n"]))
)
def test_passages_hold_every_word_once(parts):
    doc = BLANK("".join(parts))
    spans = passages(doc[:])
    assert all(first.end <= second.start for first, second in pairwise(spans))
    assert "".join(fingerprint(passage.text) for passage in spans) == fingerprint(doc.text)


@pytest.mark.parametrize(
    ("source", "rewrite", "wanted"),
    [
        ("I don’t go today.", "Today I don't go.", "Today I don’t go."),
        ("She said “no” twice.", 'Twice she said "no".', "Twice she said “no”."),
        ("It is 5\u00a0km away.", "5 km away it is.", "5\u00a0km away it is."),
        ("We  met at noon.", "At noon we met.", "At noon we  met."),
        ("It's Jo’s turn.", "Jo's turn it's.", "Jo’s turn it's."),
    ],
)
def test_a_rewrite_gets_the_sources_typography(source, rewrite, wanted):
    assert restore_typography(source, rewrite) == wanted
    assert restore_typography(source, plain(source)) == source
