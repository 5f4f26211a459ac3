"""Corrections to aligned training graphs, so that the parser learns one way of saying each thing.

The corpora disagree with each other and with themselves: "nobody" is mostly a concept with no
negation, "unsure" is negated once, twice or not at all, and "uncle" is a person with a role only
some of the time.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...amr.anchored import AnchoredGraph, Node, is_concept
from ...amr.inventory import Inventory
from ...amr.negation import MINUS, NEGATIVE_CONCEPTS, positive_stem, settled
from ...amr.roles import forward, is_frame, is_personal
from ...amr.words import Words

Aligned = tuple[Words, AnchoredGraph]

# A noun always becomes a person if the corpora make it one so often, and in this share of its uses.
_MIN_EXPANSIONS, _MIN_EXPANDED_SHARE = 3, 0.3


def _negations(graph: AnchoredGraph, i: int) -> list[int]:
    """Return the nodes that negate node `i`."""
    return [
        target
        for source, role, target in graph.edges
        if (source, role, graph.nodes[target].label) == (i, ":polarity", MINUS)
    ]


def _add(graph: AnchoredGraph, node: Node) -> int:
    """Add a node, and return its index."""
    graph.nodes.append(node)
    return len(graph.nodes) - 1


def _parent(graph: AnchoredGraph, i: int) -> tuple[int, str] | None:
    """Return the first node that has this one in a role, and the role."""
    return next(((source, role) for source, role, target in graph.edges if target == i), None)


def _scope(graph: AnchoredGraph, pronoun: int) -> int:
    """Return the node that a negative pronoun negates: its predicate, or else itself."""
    parent = _parent(graph, pronoun)
    if parent and parent[1] in (":quant", ":mod") and not is_frame(graph.nodes[parent[0]].label):
        parent = _parent(graph, parent[0])  # In "none of the cells died", it is the noun's.
    if not parent:
        return pronoun
    predicate, role = parent
    if role != ":domain" and not is_frame(graph.nodes[predicate].label):
        return pronoun
    above = _parent(graph, predicate)
    if above and graph.nodes[above[0]].label in ("possible-01", "allow-01", "permit-01"):
        return above[0]  # "Nobody can go" denies the possibility.
    return predicate


def _negate_pronouns(words: Words, graph: AnchoredGraph) -> None:
    """Give "nobody came" the graph of "there was not anyone who came"."""
    for i, node in enumerate(list(graph.nodes)):
        if node.label not in NEGATIVE_CONCEPTS or node.secondary:
            continue
        graph.nodes[i] = node._replace(label=NEGATIVE_CONCEPTS[node.label])
        scope, token = _scope(graph, i), node.tokens[0]
        if _negations(graph, scope):
            continue
        taken = {other.tokens for other in graph.nodes if not other.secondary}
        before = range(max(token - 2, 0), token) if words.lowers[token] == "one" else ()
        no = next(((j,) for j in before if words.lowers[j] == "no" and (j,) not in taken), None)
        minus = Node(MINUS, no or node.tokens, secondary=no is None)
        graph.edges.append((scope, ":polarity", _add(graph, minus)))


def _negate_prefixes(words: Words, graph: AnchoredGraph, inventory: Inventory) -> None:
    """Negate a word whose concept lacks its prefix, and take the prefix off one that is negated."""
    for i, node in enumerate(list(graph.nodes)):
        token, negations = node.tokens[0], _negations(graph, i)
        if node.secondary or not is_concept(node.label) or not positive_stem(words.lowers[token]):
            continue
        if any(graph.nodes[minus].tokens != node.tokens for minus in negations):
            continue  # Another word negates it, as in "not unusual".
        bundle = [other.label for other in graph.nodes if other.secondary and token in other.tokens]
        label, wanted = settled(words, token, node.label, bundle, inventory)
        if MINUS in wanted:
            graph.nodes[i] = node._replace(label=label)
            if MINUS not in bundle:
                minus = Node(MINUS, node.tokens, secondary=True)
                graph.edges.append((i, ":polarity", _add(graph, minus)))


class _Expansion(NamedTuple):
    """The graph of a noun for a person: its labels, the main node's first, and their edges."""

    labels: tuple[str, ...]
    edges: tuple[tuple[str, str, str], ...]


def _nouns(words: Words, graph: AnchoredGraph) -> Iterator[tuple[str, int, list[int]]]:
    """Yield each common noun's lemma, its main node and its secondary nodes."""
    for i, node in enumerate(list(graph.nodes)):
        token = node.tokens[0]
        is_noun = words.features[token][1] in ("NN", "NNS") and is_concept(node.label)
        if is_noun and not node.secondary:
            others = [j for j, x in enumerate(graph.nodes) if x.secondary and token in x.tokens]
            yield words.lemmas[token], i, others


def _usual_expansions(examples: Sequence[Aligned]) -> dict[str, _Expansion]:
    """Return, by lemma, the commonest graph of each noun that is often made a person."""
    uses: Counter[str] = Counter()
    expansions: dict[str, Counter[_Expansion]] = defaultdict(Counter)
    for words, graph in examples:
        for lemma, main, secondary in _nouns(words, graph):
            uses[lemma] += 1
            labels = {i: graph.nodes[i].label for i in (main, *secondary)}
            bundle = sorted(labels[i] for i in secondary)
            if is_personal(bundle) and len(set(labels.values())) == len(labels):
                inner = [forward(*e) for e in graph.edges if {e[0], e[2]} <= labels.keys()]
                edges = sorted((labels[a], role, labels[b]) for a, role, b in inner)
                if len(edges) == len(secondary):
                    expansions[lemma][_Expansion((labels[main], *bundle), tuple(edges))] += 1
    return {
        lemma: counts.most_common(1)[0][0]
        for lemma, counts in expansions.items()
        if counts.total() >= max(_MIN_EXPANSIONS, _MIN_EXPANDED_SHARE * uses[lemma])
    }


def _expand_people(words: Words, graph: AnchoredGraph, usual: dict[str, _Expansion]) -> None:
    """Expand a bare noun. The person takes over its edges, but "my uncle" is an uncle to me."""
    for lemma, main, secondary in _nouns(words, graph):
        node = graph.nodes[main]
        if secondary or node.label != lemma or lemma not in usual:
            continue
        (label, *bundle), inner = usual[lemma]
        above = [graph.nodes[source].label for source, _, target in graph.edges if target == main]
        if set(above) & set(bundle):
            continue  # It is expanded already, around a name or a pronoun.
        graph.nodes[main] = node._replace(label=label)
        index_of = {label: main} | {
            x: _add(graph, Node(x, node.tokens, secondary=True)) for x in bundle
        }
        person, frame = (
            index_of["person"],
            next((index_of[x] for x in bundle if x != "person"), None),
        )
        for k, (source, role, target) in enumerate(graph.edges):
            if source == main and role == ":poss" and frame is not None:
                graph.edges[k] = frame, ":ARG1", target
            elif main in (source, target):
                graph.edges[k] = (
                    (person, role, target) if source == main else (source, role, person)
                )
        graph.edges += [
            (index_of[source], role, index_of[target]) for source, role, target in inner
        ]
        graph.top = person if graph.top == main else graph.top


def corrected(examples: Sequence[Aligned]) -> list[AnchoredGraph]:
    """Return a corrected copy of each graph. What is usual is learnt from the examples."""
    inventory, usual = Inventory(Inventory.learn(examples)), _usual_expansions(examples)
    graphs = []
    for words, given in examples:
        graph = AnchoredGraph(list(given.nodes), list(given.edges), given.top)
        _negate_pronouns(words, graph)
        _negate_prefixes(words, graph, inventory)
        _expand_people(words, graph, usual)
        graphs.append(graph)
    return graphs
