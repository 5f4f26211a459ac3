"""What the two paraphrasing components share: their extensions, and the search for orders."""

import warnings
from collections.abc import Sequence
from copy import copy
from functools import partial

from spacy.language import Language
from spacy.tokens import Span

from ..errors import ParaphraseWarning
from ..models.architectures import network_of
from ..results import Reordering
from ..sow.search import OrderSearch
from ..syntax.constituents import ConstituentParser
from . import extensions
from .base import NetworkPipe
from .trees import best_constituents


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
