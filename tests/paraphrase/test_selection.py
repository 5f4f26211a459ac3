"""Which candidates are chosen, and the two tests on content words."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_paraphrase import Paraphrase
from spacy_paraphrase.paraphrase.candidates import Candidate
from spacy_paraphrase.paraphrase.content_words import drops_content, is_near_copy
from spacy_paraphrase.paraphrase.selection import choose

SOURCE = "the dog chased a cat"
TEXTS = st.lists(st.sampled_from("the a dog cat chased ran".split()), min_size=1, max_size=4)
SCORES = st.dictionaries(TEXTS.map(" ".join), st.integers(0, 10).map(lambda x: x / 10), max_size=12)


def candidates(scores):
    return [Candidate(Paraphrase(text, score, [], 1.0)) for text, score in scores.items()]


@given(SCORES, st.integers(1, 6))
def test_the_chosen_are_distinct_and_ranked_and_only_near_copies_leave_a_place_open(scores, n):
    offered = candidates(scores)
    chosen = choose(SOURCE, offered, n)
    assert len(chosen) <= n and all(own in offered for own in chosen)
    for better, worse in combinations(chosen, 2):
        assert scores[better.text] >= scores[worse.text]
        assert not is_near_copy(worse.text, better.text)
    for text in scores if len(chosen) < n else ():
        assert any(is_near_copy(text, x.text) and scores[x.text] >= scores[text] for x in chosen)


@given(SCORES, st.integers(1, 5))
def test_one_more_place_takes_none_away(scores, n):
    fewer, more = (choose(SOURCE, candidates(scores), size) for size in (n, n + 1))
    assert all(own in more for own in fewer)


def test_of_equally_sound_texts_those_unlike_the_source_and_each_other_come_first():
    source = "We stayed at home because it rained."
    shallow, deep = "We remained at home because it rained.", "The rain kept us indoors."
    twin, other = "The rain kept us inside.", "Wet weather meant no going out."
    offered = candidates(dict.fromkeys([shallow, deep, twin, other], 0.9))
    assert [own.text for own in choose(source, offered, 2)] == [deep, other]


@pytest.mark.parametrize(
    ("text", "other", "is_near"),
    [
        ("I can't find the key.", "I cannot find the key.", True),
        ("I lost a key.", "I lost the key.", True),
        ("She said that it works.", "She said it works.", True),
        ("Send the file.", "Please send the file.", True),
        ("I lost the key.", "I mislaid the key.", False),
        ("We left at noon.", "At noon we left.", False),
        ("After that, we left.", "We left after that.", False),
    ],
)
def test_a_near_copy_differs_in_function_words_alone(text, other, is_near):
    assert is_near_copy(text, other) == is_near_copy(other, text) == is_near


@pytest.mark.parametrize(
    ("text", "drops"),
    [
        ("After dinner, it was there that we all met with each other.", True),
        ("We met after dinner.", True),
        (
            "Dinner over, we gathered by the ancient port's stone barrier and seafood stalls.",
            False,
        ),
        ("We met at the old stone harbour wall near the fish market after we had dined.", False),
    ],
)
def test_content_may_be_replaced_but_not_dropped(text, drops):
    assert (
        drops_content(
            "We met at the old stone harbour wall near the fish market after dinner.", text
        )
        == drops
    )
