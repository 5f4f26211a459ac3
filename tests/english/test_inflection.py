import pytest

from spacy_paraphrase.english.inflection import finite_form, inflect

VERBS = """\
walk walks walked walked walking
bake bakes baked baked baking
carry carries carried carried carrying
play plays played played playing
stop stops stopped stopped stopping
visit visits visited visited visiting
admit admits admitted admitted admitting
fix fixes fixed fixed fixing
quiz quizzes quizzed quizzed quizzing
panic panics panicked panicked panicking
tie ties tied tied tying
agree agrees agreed agreed agreeing
go goes went gone going
undo undoes undid undone undoing
forget forgets forgot forgotten forgetting
have has had had having
be is was been being""".splitlines()


@pytest.mark.parametrize("forms", VERBS)
def test_a_verb_has_its_forms(forms):
    lemma = forms.split()[0]
    assert [inflect(lemma, tag) for tag in ("VB", "VBZ", "VBD", "VBN", "VBG")] == forms.split()


@pytest.mark.parametrize(
    ("agreement", "forms"),
    [
        ("first singular", "am was have had"),
        ("third singular", "is was has had"),
        ("plural", "are were have had"),
    ],
)
def test_a_finite_verb_agrees_with_its_subject(agreement, forms):
    cases = [(lemma, is_past) for lemma in ("be", "have") for is_past in (False, True)]
    assert [finite_form(lemma, is_past, agreement) for lemma, is_past in cases] == forms.split()


@pytest.mark.parametrize("verb", ["install", "enroll", "fulfill", "distill", "appall"])
def test_a_lemma_that_spacy_shortens_keeps_both_its_ls(parser, verb):
    lemma = parser(f"They have {verb}ed it.")[2].lemma_
    assert [inflect(lemma, tag) for tag in ("VBN", "VBZ")] == [f"{verb}ed", f"{verb}s"]
