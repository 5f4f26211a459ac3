import penman
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_paraphrase import GraphError
from spacy_paraphrase.amr import merge, read_graph, smatch
from spacy_paraphrase.amr.reading import MAX_DEPTH, read_tree


def chain(depth):
    return "".join(f"(v{i} / c :mod " for i in range(depth - 1)) + "(z / c" + ")" * depth


def test_comments_strings_and_alignments_are_read():
    graph = read_graph('\ufeff# ::snt a (b "\r\n(a / b~e.1 :op1 "x ) \\" :y"\r\n :ARG0-of (c / d))')
    assert graph.triples == [
        ("a", ":instance", "b"),
        ("a", ":op1", '"x ) \\" :y"'),
        ("c", ":ARG0", "a"),
        ("c", ":instance", "d"),
    ]


@pytest.mark.parametrize(
    ("text", "problem", "line", "column"),
    [
        ('(n / name\n  :op1 "Ann)', "quote is not closed", 2, 8),
        ("(a / b\n :mod (c / d", "bracket is never closed", 2, 7),
        ("(a / b))", "expected the end", 1, 8),
        ("(a / b) (c / d)", "expected the end", 1, 9),
        ("(a / b :mod (a / d))", "'a' is defined twice", 1, 14),
        ("(a / b :mod)", "expected the role's value", 1, 12),
        ("(a :mod b)", "expected '/'", 1, 4),
        ("(a / b c)", "expected a role", 1, 8),
        ("It rains.", r"expected '\('", 1, 1),
        ("", "expected a graph", 1, 1),
    ],
)
def test_a_fault_is_reported_with_its_position(text, problem, line, column):
    with pytest.raises(GraphError, match=f"line {line}, column {column}.*{problem}") as caught:
        read_graph(text)
    assert (caught.value.line, caught.value.column) == (line, column)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (chain(5000), "200 levels"),
        ("(a / b" + "".join(f" :mod (v{i} / c)" for i in range(1000)) + ")", "1,000 nodes"),
        ("(a / b" + " :mod 1" * 5000 + ")", "5,000 triples"),
        ("(" * 2_000_000, "1,000,000 characters"),
    ],
    ids=range(4),
)
@pytest.mark.parametrize("use", [read_graph, merge, lambda text: smatch(text, "(a / b)")])
def test_a_graph_past_a_limit_is_refused(text, limit, use):
    with pytest.raises(GraphError, match=f"more than {limit}.*Split it"):
        use(text)


def test_the_tree_is_penmans_own():
    text = '(a / b~e.1 :op1 "x y"~2 :mod~3 (c / d :ARG0-of a) :quant 5)'
    assert read_tree(text) == penman.parse(text)


def test_the_deepest_graph_allowed_can_be_used():
    text = chain(MAX_DEPTH)
    assert smatch(text, penman.encode(read_graph(text))).f1 == 1


@given(
    st.lists(
        st.sampled_from(
            ["(a / b", '(c / "d"', ")", ":x ", "a ", '"', "~", "~1", "#", "\n", "\x0c", "/", " "]
        )
    )
)
def test_any_text_is_read_or_refused_cleanly(parts):
    text = "".join(parts)
    try:
        graph = read_graph(text)
    except GraphError as error:
        assert error.line >= 1
    else:
        assert smatch(graph, text).f1 == 1


@pytest.mark.parametrize("graph", [None, 3, penman.Graph(), penman.Graph([("a", ":mod", "b")])])
def test_what_is_no_graph_is_refused(graph):
    with pytest.raises(GraphError, match="Expected PENMAN|lacks a concept"):
        smatch(graph, "(a / b)")
