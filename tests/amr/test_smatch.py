import random
from itertools import permutations

import networkx as nx
import penman
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_paraphrase import GraphError
from spacy_paraphrase.amr import merge, pagerank, smatch
from spacy_paraphrase.amr.evaluation import evaluate

WANT = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b :polarity -))"


def random_graph(rng, most=5):
    """Few labels, so that many mappings look alike. Cycles and loops occur."""
    nodes = [f"v{i}" for i in range(rng.randint(1, most))]
    triples = [(node, ":instance", rng.choice("abc")) for node in nodes]
    links = [(rng.choice(nodes[:i]), nodes[i]) for i in range(1, len(nodes))]
    links += [(rng.choice(nodes), rng.choice([*nodes, "-"])) for _ in range(rng.randint(0, 3))]
    return penman.Graph(triples + [(a, rng.choice([":ARG0", ":ARG1"]), b) for a, b in links])


def matches(first, second, mapping, root=True):
    def renamed(item):
        return mapping.get(item) if item in first.variables() else item

    triples = {(renamed(a), role, renamed(b)) for a, role, b in first.triples}
    return len(triples & set(second.triples)) + (root and mapping.get(first.top) == second.top)


def brute_force(first, second, root=True):
    own = sorted(first.variables())
    others = sorted(second.variables()) + [None] * (len(own) - len(second.variables()))
    mappings = (dict(zip(own, p, strict=True)) for p in permutations(others, len(own)))
    return max(matches(first, second, mapping, root) for mapping in mappings)


graphs = st.randoms(use_true_random=False).map(random_graph)


@given(graphs, graphs, st.booleans())
def test_exact_equals_brute_force(first, second, root):
    found = smatch(first, second, root=root, exact=True)
    assert found.matched == brute_force(first, second, root)
    assert found.matched == matches(first, second, found.mapping, root)


def test_the_default_never_exceeds_brute_force_and_nearly_always_equals_it():
    rng, gaps = random.Random(0), []
    for _ in range(400):
        first, second = random_graph(rng), random_graph(rng)
        found = smatch(first, second)
        assert found.matched == matches(first, second, found.mapping)
        gaps.append(brute_force(first, second) - found.matched)
    assert min(gaps) == 0
    assert gaps.count(0) >= 0.99 * len(gaps)


@given(st.randoms(use_true_random=False))
def test_scores_are_symmetric_bounded_and_blind_to_layout(rng):
    first, second = random_graph(rng, 14), random_graph(rng, 14)
    shuffled = penman.Graph(rng.sample(first.triples, len(first.triples)), top=first.top)
    there, back = smatch(first, second), smatch(second, first)
    assert 0 <= there.f1 == back.f1 == smatch(shuffled, second).f1 <= 1
    assert there.precision == back.recall
    assert smatch(first, shuffled).f1 == 1


def test_a_worked_example():
    found = smatch(WANT, "(x / want-01 :ARG0 (y / boy) :ARG1 (z / football))")
    assert (found.matched, found.precision, found.recall) == (5, 5 / 8, 5 / 6)
    assert found.mapping == {"w": "x", "b": "y", "g": "z"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("(s / see-01 :ARG0 (b / boy))", "(b / boy :ARG0-of (s / see-01))"),
        ("(m / marble :mod (s / small))", "(s / small :domain (m / marble))"),
        ("(t / team :consist-of (m / man))", "(m / man :consist-of-of (t / team))"),
        ("(s / see-01 :ARG0 (b / boy) :ARG0 b)", "(b / boy :ARG0-of (s / see-01 :ARG0 b))"),
        ('(n / Name~e.1 :op1 "Ann"~e.2)', "(x / name :op1 ann)"),
    ],
)
def test_equivalent_spellings_match(first, second):
    assert smatch(first, second, root=False).f1 == 1
    assert smatch(penman.decode(second), first, root=False).f1 == 1


def test_the_root_triple_is_optional():
    assert smatch("(s / see-01 :ARG0 (b / boy))", "(b / boy :ARG0-of (s / see-01))").f1 == 0.75


def test_global_random_state_is_untouched():
    state = random.getstate()
    smatch(WANT, "(g / go-02 :ARG0 (b / boy))")
    assert random.getstate() == state


def test_searches_past_their_limits_are_refused():
    def star(size):
        return "(a / b" + "".join(f" :mod (v{i} / c)" for i in range(size)) + ")"

    with pytest.raises(GraphError, match="up to 100 nodes.*default mode"):
        smatch(star(100), star(3), exact=True)
    with pytest.raises(GraphError, match="pairs of edges.*sentence by sentence"):
        smatch(star(900), star(901))


def test_merging_collapses_labels_and_constants():
    merged = merge(WANT, "(g / go-02 :ARG0 (b / boy :quant 2))")
    assert merged.labels == ["-", "2", "boy", "go-02", "want-01"]
    assert merged.edges.count(("go-02", ":arg0", "boy")) == 1
    assert {("boy", ":quant", "2"), ("go-02", ":polarity", "-")} < set(merged.edges)


@given(graphs, graphs, st.sampled_from([0, 0.5, 0.85]))
def test_pagerank_agrees_with_networkx(first, second, damping):
    merged = merge(first, second)
    reference = nx.MultiDiGraph([(source, target) for source, _, target in merged.edges])
    reference.add_nodes_from(merged.labels)
    wanted = nx.pagerank(reference, alpha=damping, tol=1e-11, max_iter=1000)
    assert pagerank(merged, damping) == pytest.approx(wanted, abs=1e-8)


def test_corpus_scores_count_their_own_parts():
    gold = '(g / go-02 :polarity - :ARG0 (p / person :wiki - :name (n / name :op1 "Al")))'
    found = '(g / go-02 :ARG0 (p / person :polarity - :name (n / name :op1 "al")))'
    assert evaluate([(found, gold)]) == {
        "smatch": 7 / 8,
        "concepts": 1,
        "names": 1,
        "negation": 0,
        "roles": 1,
    }
