"""What the two paraphrasing components share: their extensions, and the search for orders.

benepar's trees as plain data on a Doc, and the choice between them and the projection.
"""

import warnings
from collections.abc import Iterable, Sequence
from copy import copy
from functools import partial

from spacy.language import Language
from spacy.tokens import Span

from ..errors import ParaphraseWarning
from ..results import Reordering
from ..sow.search import OrderSearch
from ..syntax.constituents import Bracket, Constituent, ConstituentParser
from ..syntax.dependencies import is_parsed
from ..syntax.projection import project_dependencies, reshape
from . import extensions
from .annotators import pipes_made_by
from .architectures import network_of
from .base import NetworkPipe
from .extensions import Entry, store, stored

BENEPAR, TREES = "benepar", "spacy_paraphrase.benepar"


def store_brackets(sentence: Span, brackets: Iterable[Bracket]) -> None:
    """They are kept by character, so that they outlast a merging of tokens."""
    offset = sentence.start_char
    spans = ((sentence[start:end], label) for start, end, label in brackets)
    rows = [[span.start_char - offset, span.end_char - offset, label] for span, label in spans]
    store(sentence, TREES, brackets=rows)


def read_brackets(sentence: Span, entry: Entry) -> list[Bracket]:
    """A stored sentence's brackets, in the Doc's token indices, outermost first."""
    starts = {token.idx - sentence.start_char: token.i for token in sentence}
    ends = {token.idx + len(token) - sentence.start_char: token.i + 1 for token in sentence}
    rows = entry["brackets"]
    return [Bracket(starts[a], ends[b], label) for a, b, label in rows if a in starts and b in ends]


def _stored_brackets(span: Span) -> list[Bracket] | None:
    """Those of the span's sentences, counted from its start.

    None if benepar has not seen all of it, and empty if it has failed on any of it.
    """
    around = span.doc[span[0].sent.start : span[-1].sent.end]
    parts = [(part, read_brackets(part, entry)) for part, entry in stored(around, TREES)]
    if sum(len(part) for part, _ in parts) < len(around):
        return None
    if not all(found or part.text.isspace() for part, found in parts):
        return []
    at = span.start
    return [Bracket(a - at, b - at, label) for _, found in parts for a, b, label in found]


def best_constituents(sentence: Span, nlp: Language | None = None) -> Constituent | None:
    """SOW's tree: benepar's, from the Doc or else from `nlp`, or failing those the projection.

    SOW reads dependency labels too, so a sentence with no dependency parse has no tree.
    """
    if not is_parsed(sentence):
        return None
    brackets = _stored_brackets(sentence)
    if brackets is None and nlp is not None:
        parsers = [pipe for pipe in pipes_made_by(nlp, {BENEPAR}) if hasattr(pipe, "brackets")]
        brackets = parsers[0].brackets(sentence) if parsers else None
    return reshape(sentence, brackets) if brackets else project_dependencies(sentence)


class OrderingPipe(NetworkPipe):
    nlp: Language
    _warned = False

    def register_extensions(self) -> None:
        extensions.register(force=True)

    def _constituents(self) -> ConstituentParser:
        return partial(best_constituents, nlp=self.nlp)

    def _search(self, search: OrderSearch, passages: Sequence[Span]) -> list[list[Reordering]]:
        """Each passage's orders. One without a parse has the source order alone."""
        search = copy(search)  # pipelines share the shipped one
        search.parser, search.device = self._constituents(), network_of(self.model).device
        found = search(passages)
        if None in found and not self._warned:
            self._warned = True
            warnings.warn(
                f"'{self.name}' got text with no dependency parse, so the word order is kept. For "
                "varied syntax, add it after a parser: spacy.load('en_core_web_sm').",
                ParaphraseWarning,
                stacklevel=2,
            )
        return [
            [Reordering(list(range(len(passage))), 0.0)] if orders is None else orders
            for passage, orders in zip(passages, found, strict=True)
        ]
