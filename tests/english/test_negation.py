import pytest

from spacy_paraphrase.english import negation


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        (negation.NEGATIONS, "cannot neither never no nobody none nor not nothing nowhere"),
        (
            negation.SCOPING_NEGATIONS,
            "cannot few hardly neither never no nobody none nor not nothing rarely seldom",
        ),
        (negation.NEGATIVE_QUANTIFIERS, "no nobody nothing"),
        (
            negation.EXPLICIT_NEGATIONS,
            "cannot n't neither never no nobody none nor not nothing nowhere unable",
        ),
        (negation.NEGATIVE_PARTICLES, "cannot n't never no not n’t"),
    ],
)
def test_each_list_has_the_words_that_its_task_was_measured_with(words, wanted):
    assert sorted(words) == wanted.split()


def test_the_detector_knows_every_negation_and_its_informal_spellings():
    words = [*negation.NEGATIONS, "don't", "dont", "couldnt", "nope", "without"]
    assert all(map(negation.ANY_NEGATION.fullmatch, words))
    assert not any(map(negation.ANY_NEGATION.fullmatch, ["note", "want", "north"]))
