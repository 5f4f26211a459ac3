"""Projection, abstraction and derived orders, on real parses and on arbitrary trees."""

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_paraphrase.sow.abstraction import FIRST, MAX_ITEMS, SECOND, permutation, select_pairs
from spacy_paraphrase.syntax.dependencies import order_from_alignment
from spacy_paraphrase.syntax.projection import project_dependencies
from spacy_paraphrase.text.words import align_words

VOCAB = spacy.blank("en").vocab
WORDS = [("dog", "NN", "NOUN"), ("ran", "VBD", "VERB"), ("in", "IN", "ADP"), (",", ",", "PUNCT")]
LABELS = "nsubj dobj prep pobj advcl mark cc conj det poss punct advmod".split()


@st.composite
def sentences(draw):
    """Any tree, crossing arcs included."""
    size = draw(st.integers(1, 12))
    sequence = draw(st.permutations(range(size)))
    heads, deps = [sequence[0]] * size, ["ROOT"] * size
    for count, i in enumerate(sequence[1:], 1):
        heads[i], deps[i] = draw(st.sampled_from(sequence[:count])), draw(st.sampled_from(LABELS))
    words, tags, pos = map(list, zip(*(draw(st.sampled_from(WORDS)) for _ in heads), strict=True))
    return Doc(VOCAB, words=words, tags=tags, pos=pos, heads=heads, deps=deps)[:]


@given(sentences())
def test_children_cover_their_parent(sentence):
    tree = project_dependencies(sentence)
    assert [node.start for node in tree.walk() if not node.children] == list(range(len(sentence)))
    for node in tree.walk():
        if node.children:
            assert len(node.children) > 1
            assert sum(map(len, node.children)) == len(node)


@given(sentences())
def test_pairs_are_disjoint_and_fit_the_network(sentence):
    for pair in select_pairs(sentence, project_dependencies(sentence)):
        assert pair.ancestor.start <= pair.first.start < pair.first.end <= pair.second.start
        assert pair.second.end <= pair.ancestor.end
        assert len(pair.pattern(sentence)) <= MAX_ITEMS


@given(sentences(), st.dictionaries(st.integers(0, 11), st.integers(0, 20)))
def test_any_alignment_gives_a_permutation(sentence, links):
    links = {i: place for i, place in links.items() if i < len(sentence)}
    assert sorted(order_from_alignment(sentence, links)) == list(range(len(sentence)))


def test_projection_finds_the_usual_phrases(parser):
    sentence = parser("If it keeps raining, I will stay at home.")[:]
    found = {
        (n.label, sentence[n.start : n.end].text) for n in project_dependencies(sentence).walk()
    }
    assert found >= {
        ("SBAR", "If it keeps raining"),
        ("S", "it keeps raining"),
        ("VP", "stay at home"),
        ("PP", "at home"),
    }


def test_there_is_no_tree_without_a_parse():
    assert project_dependencies(Doc(VOCAB, words=["No", "parse"])[:]) is None


def test_clauses_and_arguments_are_abstracted(parser):
    sentence = parser("If it keeps raining, I will sell the tent")[:]
    pairs = select_pairs(sentence, project_dependencies(sentence))
    patterns = [[item.word for item in pair.pattern(sentence)] for pair in pairs]
    assert [FIRST, ",", SECOND] in patterns
    assert [FIRST, "will", "sell", SECOND] in patterns


def test_a_rewritten_pattern_orders_its_source():
    source, output = ["if", FIRST, "i", "will", SECOND], ["i", "will", SECOND, "if", FIRST]
    assert permutation(source, output) == [2, 3, 4, 0, 1]


@pytest.mark.parametrize(
    ("source", "target", "wanted"),
    [
        ("The dog chased a cat.", "A cat was chased by the dog.", "a cat chased The dog ."),
        (
            "We left because it rained.",
            "Because it rained, we left.",
            "because it rained We left .",
        ),
        ("The old man bought a car.", "The old man purchased a car.", "The old man bought a car ."),
    ],
)
def test_an_alignment_moves_whole_subtrees(parser, source, target, wanted):
    doc = parser(source)
    links = align_words([t.text for t in doc], [t.text for t in parser(target)])
    assert " ".join(doc[i].text for i in order_from_alignment(doc[:], links)) == wanted
