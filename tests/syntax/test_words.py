import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy_paraphrase.syntax.novelty import novelty_of

from spacy_paraphrase.syntax.words import align_words, fingerprint, realised_tau

words = st.lists(st.sampled_from("the a dog dogs cat ran , of".split()), max_size=10)


@given(words, words)
def test_alignment_is_one_to_one_and_skips_punctuation(source, target):
    links = align_words(source, target)
    assert len(set(links.values())) == len(links)
    assert all(source[i] != "," != target[j] for i, j in links.items())


def test_neighbours_decide_between_repeated_words():
    links = align_words("the dog chased the cat".split(), "the cat was chased by the dog".split())
    assert links == {0: 5, 1: 6, 2: 3, 3: 0, 4: 1}


def test_compliance_tells_a_followed_order_from_an_ignored_one():
    tokens, flipped = "The dog chased the cat .".split(), [3, 4, 2, 0, 1, 5]
    assert realised_tau(tokens, "The cat was chased by the dog.", flipped) == [1]
    assert realised_tau(tokens, "The dog chased the cat!", flipped) == [pytest.approx(-0.6)]


def test_fingerprints_ignore_case_spacing_and_punctuation():
    assert fingerprint("Don’t  STOP, Zoë!") == fingerprint("dont stop zoë")
    assert fingerprint("stop 1") != fingerprint("stop 2")


@pytest.mark.parametrize(
    ("target", "level"),
    [
        ("A red car was bought by the young teacher.", "low"),
        ("The young teacher purchased a red car.", "medium"),
        ("The youthful tutor purchased a red vehicle.", "high"),
    ],
)
def test_novelty_counts_changed_content_words(target, level):
    assert novelty_of("The young teacher bought a red car.", target) == level
