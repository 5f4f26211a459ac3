"""Parsing spaCy's sentences with the default network, which reads plain passives as active.

A sentence and its passive so get one graph. The alignments still point at the original tokens.
"""

from collections.abc import Iterable, Sequence

from spacy.tokens import Span

from ..english.grammar.voice.aligned import in_active_voice
from .anchored import AnchoredGraph
from .documents import Amr
from .network import GraphNetwork
from .words import Words


def _locative_bys(sentence: Span, graph: AnchoredGraph) -> set[int]:
    """Return the index in the Doc of each "by" whose phrase is a place in the sentence's graph."""
    places = [graph.nodes[target] for _, role, target in graph.edges if role == ":location"]
    tokens = [sentence[i] for node in places for i in node.tokens]
    return {by.i for token in tokens for by in (token, token.head) if by.lower_ == "by"}


def parse_sentences(
    network: GraphNetwork, sentences: Sequence[Span], threads: int, int8: bool
) -> list[Amr]:
    """Return each sentence's graph.

    A passive is first parsed as it is written, and stays so if its "by" turns out to give a place.
    """

    def parse(spans: Iterable[Span]) -> list[AnchoredGraph]:
        return network.parse(list(map(Words.of, spans)), threads, int8)

    actives = [in_active_voice(sentence) for sentence in sentences]
    passives = [i for i, (active, _) in enumerate(actives) if active.doc is not sentences[i].doc]
    if passives and network.corrected:
        for i, graph in zip(passives, parse(sentences[i] for i in passives), strict=True):
            actives[i] = in_active_voice(sentences[i], _locative_bys(sentences[i], graph))
    graphs = parse(active for active, _ in actives)
    return [Amr.of(graph).moved(places) for graph, (_, places) in zip(graphs, actives, strict=True)]
