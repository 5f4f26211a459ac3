"""From PENMAN to anchored nodes, and from scores back to PENMAN."""

from pathlib import Path

import numpy as np
import penman
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_paraphrase.amr import read_graph, smatch
from spacy_paraphrase.amr.alignment import Problem, anchor, learn_associations
from spacy_paraphrase.amr.anchored import Node, from_tree
from spacy_paraphrase.amr.decoding import connect, make_nodes
from spacy_paraphrase.amr.documents import Amr
from spacy_paraphrase.amr.reading import read_tree
from spacy_paraphrase.amr.words import Words
from spacy_paraphrase.english.numbers import read_number, read_spaced_number
from spacy_paraphrase.training.corpora.files import read_entries

SAMPLE = list(read_entries(Path(__file__).parents[2] / "corpus/sample/sample.amr"))


@pytest.fixture(scope="module")
def anchored(parser):
    problems = [
        Problem(from_tree(read_tree(e.graph))[0], Words.of(parser(e.sentence)[:]), {})
        for e in SAMPLE
    ]
    return {
        entry.sentence: (problem.words, anchor(problem, {}))
        for entry, problem in zip(SAMPLE, problems, strict=True)
    }


def test_anchoring_loses_nothing(anchored):
    for entry in SAMPLE:
        assert smatch(Amr.of(anchored[entry.sentence][1]).text, entry.graph).f1 == 1


@pytest.mark.parametrize(
    ("sentence", "wanted"),
    [
        (
            "The teacher lives in New Zealand.",
            {"teach-01": "teacher", "person": "teacher", "country": "New Zealand"},
        ),
        ("The bridge opened in May 1998.", {"=5": "May", "=1998": "1998", "date-entity": "May"}),
        ("Who repaired the roof?", {"amr-unknown": "Who"}),
        ("We did not find the key.", {"=-": "not"}),
    ],
)
def test_nodes_find_their_words(anchored, sentence, wanted):
    words, graph = anchored[sentence]
    assert {node.label: words.text(node.tokens) for node in graph.nodes}.items() >= wanted.items()


def test_a_corpus_teaches_what_spelling_cannot(parser):
    def problem(text, verb):
        graph = from_tree(read_tree(f"(p / possible-01 :ARG1 (v / {verb}-01))"))[0]
        return Problem(graph, Words.of(parser(text)[:]), {})

    cases = {"It can rain.": "rain", "Can one swim?": "swim", "Some can sing": "sing"}
    problems = [problem(*case) for case in cases.items()]
    assert anchor(problems[0], {}).nodes[0].secondary
    assert anchor(problems[0], learn_associations(problems)).nodes[0] == Node("possible-01", (1,))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("4,694 people", ("4694", 1)),
        ("1.99 billion", ("1990000000", 2)),
        ("8.50", ("8.50", 1)),
        ("twenty - five years", ("25", 3)),
        ("two hundred and six", ("206", 4)),
        ("three million two hundred thousand", ("3200000", 5)),
        ("hundred and the rest", ("100", 1)),
        ("one two", ("1", 1)),
        ("21st", ("21", 1)),
        ("3.5.1", None),
        ("many", None),
    ],
)
def test_numbers_are_read(text, wanted):
    assert read_number(text.split(), 0) == wanted


@pytest.mark.parametrize(
    ("text", "start", "wanted"),
    [
        ("4|500|000|euros", 0, ("4500000", 3)),
        ("12|\u202f|750.5|\u202f|km", 0, ("12750.5", 3)),
        ("4|500|000", 1, None),
        ("in|2019|500|came", 1, None),
        ("may|5|200|came", 1, None),
        ("555|123|4567", 0, None),
        ("020|794|609", 0, None),
        ("4|\n|500", 0, None),
        ("4|50", 0, None),
    ],
)
def test_digits_grouped_by_spaces_are_one_number(text, start, wanted):
    assert read_spaced_number(text.split("|"), start) == wanted


def test_the_groups_of_a_number_make_one_amount(parser):
    words = Words.of(parser("4 500 000")[:])
    nodes = make_nodes(words, ["", "<number>", "<number>"], [["monetary-quantity"], [], []])
    assert nodes == [Node("=4500000", (0, 1, 2)), Node("monetary-quantity", (0, 1, 2), True)]


@given(
    st.lists(st.sampled_from(["go-02", "i", "名", "=-", '="a\\"b"', "@A (b)"]), max_size=9),
    st.integers(0, 99),
)
def test_any_scores_give_a_connected_valid_graph(labels, seed):
    rng, roles = np.random.default_rng(seed), [":ARG0", ":op", ":mod", ":name", ":consist-of"]
    nodes = [Node(label, (i,)) for i, label in enumerate([*labels, "thing"])]
    odds = rng.random((len(nodes), len(nodes), len(roles))) ** rng.choice([1, 10, 1000])
    amr = Amr.of(connect(nodes, odds, rng.random(len(nodes)), roles))
    graph = read_graph(amr.text)
    assert len(graph.instances()) == sum(node.label[0] != "=" for node in nodes)
    assert set(amr.alignments) == graph.variables()
    assert smatch(penman.encode(graph), amr.text).f1 == 1


@pytest.mark.parametrize("own", [["<number>", ""], ["", "<number>"], ["<number>", "=1000000"]])
def test_a_number_is_read_whole_wherever_it_is_found(parser, own):
    words = Words.of(parser("2.5 million")[:])
    assert make_nodes(words, own, [["thing"], []])[:-1] == [Node("=2500000", (0, 1))]


def test_a_cause_is_always_a_frame():
    nodes, odds = [Node("cry-02", (0,)), Node("lose-02", (2,))], np.zeros((2, 2, 1))
    odds[0, 1] = 1
    text = Amr.of(connect(nodes, odds, np.array([1, 0]), [":cause"])).text
    assert smatch(text, "(c / cry-02 :ARG1-of (x / cause-01 :ARG0 (l / lose-02)))").f1 == 1
