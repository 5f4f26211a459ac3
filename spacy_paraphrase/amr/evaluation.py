"""Corpus scores for a parser: Smatch, and F-scores for parts of the task.

The parts follow Damonte, Cohen and Satta (2017), but compare labelled items as multisets.
"""

from collections import Counter
from collections.abc import Callable, Iterable

from .scoring import match
from .triples import GraphLike, Triples, triples_of


def _concepts(graph: Triples) -> Iterable[object]:
    return graph.concepts.values()


def _names(graph: Triples) -> Iterable[object]:
    """Yield each entity's type together with its name."""
    for source, role, target in graph.edges:
        if role == ":name":
            parts = [x for node, r, x in graph.attributes if node == target and r.startswith(":op")]
            yield graph.concepts[source], " ".join(parts)


def _negations(graph: Triples) -> Iterable[object]:
    """Return the concepts that are negated."""
    return [graph.concepts[i] for i, *said in graph.attributes if said == [":polarity", "-"]]


def _roles(graph: Triples) -> Iterable[object]:
    """Return each numbered argument with its frame, both as concepts."""
    concepts = graph.concepts
    return [(concepts[a], role, concepts[b]) for a, role, b in graph.edges if role[:4] == ":arg"]


PARTS: dict[str, Callable[[Triples], Iterable[object]]] = {
    "concepts": _concepts,
    "names": _names,
    "negation": _negations,
    "roles": _roles,
}


def _unlinked(graph: Triples) -> Triples:
    return graph._replace(
        attributes=[triple for triple in graph.attributes if triple[1] != ":wiki"]
    )


def evaluate(pairs: Iterable[tuple[GraphLike, GraphLike]]) -> dict[str, float | None]:
    """Return F-scores over (predicted, reference) pairs. `:wiki` links are left out of both."""
    matched, totals = Counter[str](), Counter[str]()
    for pair in pairs:
        predicted, reference = (_unlinked(triples_of(graph)) for graph in pair)
        whole = match(predicted, reference)
        matched["smatch"] += whole.matched
        totals["smatch"] += sum(whole.sizes)
        for name, items in PARTS.items():
            predicted_items, reference_items = Counter(items(predicted)), Counter(items(reference))
            matched[name] += (predicted_items & reference_items).total()
            totals[name] += predicted_items.total() + reference_items.total()
    return {n: 2 * matched[n] / totals[n] if totals[n] else None for n in ("smatch", *PARTS)}
