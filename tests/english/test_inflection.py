import pytest

from spacy_paraphrase.english.inflection import article, inflect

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
NOUNS = """go goes, photo photos, hero heroes, city cities, day days, box boxes, bus buses,
lens lenses, branch branches, tech techs, child children, shelf shelves, earnings earnings"""


@pytest.mark.parametrize("forms", VERBS)
def test_a_verb_has_its_forms(forms):
    lemma = forms.split()[0]
    assert [inflect(lemma, tag) for tag in ("VB", "VBZ", "VBD", "VBN", "VBG")] == forms.split()


@pytest.mark.parametrize(("noun", "plural"), [pair.split() for pair in NOUNS.split(",")])
def test_a_noun_has_its_plural(noun, plural):
    assert (inflect(noun, "NN"), inflect(noun, "NNS")) == (noun, plural)


@pytest.mark.parametrize(
    "phrase",
    "an egg, a pear, an hour, an honest, a honey, a unit, an unusual, a European, a ewe".split(","),
)
def test_the_article_follows_the_sound(phrase):
    wanted, word = phrase.split()
    assert article(word) == wanted
