"""Treebank trees, projected from dependencies and reshaped for SOW. They are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from benchmarks.brackets import read_gold
from spacy_paraphrase.syntax.constituents import Bracket, from_brackets
from spacy_paraphrase.syntax.projection import project_dependencies, reshape
from spacy_paraphrase.syntax.treebank import project_treebank
from tests.syntax.test_trees import VOCAB, sentences

LABELS = "S SQ SBAR VP NP PP ADJP FRAG".split()


@st.composite
def brackets(draw, start, end):
    """Any phrases that do not cross, outermost first."""
    found = [Bracket(start, end, x) for x in draw(st.lists(st.sampled_from(LABELS), max_size=2))]
    if end - start > 1:
        cut = draw(st.integers(start + 1, end - 1))
        found += draw(brackets(start, cut)) + draw(brackets(cut, end))
    return found


def check_cover(tree, size, fewest_children):
    assert [node.start for node in tree.walk() if not node.children] == list(range(size))
    for node in tree.walk():
        if node.children:
            assert len(node.children) >= fewest_children
            assert sum(map(len, node.children)) == len(node)


@given(sentences())
def test_the_treebank_projection_covers_any_parse(sentence):
    check_cover(project_treebank(sentence), len(sentence), 1)


@given(sentences(), st.data())
def test_any_tree_is_reshaped_whatever_the_dependencies_say(sentence, data):
    found = data.draw(brackets(-data.draw(st.integers(0, 2)), len(sentence) + 1))
    check_cover(reshape(sentence, found), len(sentence), 2)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (
            "I have sent the letter to Paris.",
            "(S (NP I) (VP have (VP sent (NP the letter) (PP to (NP Paris)))) .)",
        ),
        (
            "We left because it rained.",
            "(S (NP We) (VP left (SBAR because (S (NP it) (VP rained)))) .)",
        ),
        ("They want to sell it.", "(S (NP They) (VP want (S (VP to (VP sell (NP it))))) .)"),
        (
            "She bought a hat, a coat and a scarf.",
            "(S (NP She) (VP bought (NP (NP a hat) , (NP a coat) and (NP a scarf))) .)",
        ),
        ("He sang and she danced.", "(S (S (NP He) (VP sang)) and (S (NP she) (VP danced)) .)"),
    ],
)
def test_treebank_trees_are_projected_and_reshape_into_sow_s(parser, text, wanted):
    sentence = parser(text)[:]
    tree = project_treebank(sentence)
    assert tree.bracketed(sentence) == wanted
    assert from_brackets(sentence, tree.brackets()).bracketed(sentence) == wanted
    assert (
        reshape(sentence, tree.brackets()).brackets() == project_dependencies(sentence).brackets()
    )


def test_reshaping_keeps_the_tree_s_attachment(parser):
    sentence = parser("I saw a man with a telescope")[:]
    man, tool = "(NP (DT a) (NN man))", "(PP (IN with) (NP (DT a) (NN telescope)))"
    trees = (f"(S (NP (PRP I)) (VP (VBD saw) {x}))" for x in (f"(NP {man} {tool})", man + tool))
    assert [reshape(sentence, read_gold(tree).brackets).bracketed(sentence) for tree in trees] == [
        "(S I (VP saw (NP (NP a man) (PP with (NP a telescope)))))",
        "(S (S I (VP saw (NP a man))) (PP with (NP a telescope)))",
    ]


def test_the_deepest_tree_that_sow_takes_is_reshaped():
    size = 300
    heads = [max(i - 1, 0) for i in range(size)]
    doc = Doc(VOCAB, ["go"] * size, tags=["VB"] * size, heads=heads, deps=["xcomp"] * size)
    found = [Bracket(i, size, label) for i in range(size) for label in ("SBAR", "S", "VP")]
    check_cover(reshape(doc[:], found), size, 2)


def test_there_is_no_treebank_tree_without_a_parse():
    assert project_treebank(Doc(VOCAB, words=["No", "parse"])[:]) is None
