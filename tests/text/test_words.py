import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_paraphrase.text.words import (
    STOP_WORDS,
    align_words,
    complete_order,
    fingerprint,
    is_stop,
    kind_of,
    overlap,
    realised_tau,
    word_change,
)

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
    ("target", "kind"),
    [
        ("A red car was bought by the young teacher.", "reorder"),
        ("The young teacher purchased a red car.", "reword"),
        ("The youthful tutor purchased a red vehicle.", "recast"),
    ],
)
def test_a_kind_is_guessed_from_the_changed_content_words(target, kind):
    assert kind_of("The young teacher bought a red car.", target) == kind


tokens = st.lists(st.sampled_from("the dog Dogs cat ran n't x-ray , . ( 🙂 3".split() + [" "]))


@given(tokens, tokens)
def test_a_completed_order_is_a_permutation(source, target):
    assert sorted(complete_order(source, " ".join(target))) == list(range(len(source)))


@given(st.permutations("ant bee cow dog elk".split()))
def test_a_completed_order_is_that_of_the_text(shuffled):
    source = [*sorted(shuffled), "."]
    assert [source[i] for i in complete_order(source, " ".join(shuffled))] == [*shuffled, "."]


def test_a_word_that_the_text_lacks_follows_the_one_before_it():
    source = "We left early because rain fell .".split()
    assert complete_order(source, "Because rain fell, we left soon.") == [3, 4, 5, 0, 1, 2, 6]


def test_overlap_is_the_share_of_known_word_pairs():
    assert overlap("We left early.", "we left, early") == 1
    assert overlap("We left early.", "We left at dawn.") == 0.5
    assert overlap("Early left we.", "We left early.") == 0


def test_stop_words_do_not_follow_a_programs_changes_to_spacys():
    nlp = spacy.blank("en")
    nlp.Defaults.stop_words.add("car")
    try:
        the, car = nlp("The car")
        the.vocab[the.orth].is_stop = False
        assert (the.is_stop, car.is_stop) == (False, True)
        assert (is_stop(the), is_stop(car), "car" in STOP_WORDS) == (True, False, False)
        assert word_change("the car", "the van") == 1
    finally:
        nlp.Defaults.stop_words.remove("car")
