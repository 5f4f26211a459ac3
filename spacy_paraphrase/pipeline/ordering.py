"""What the two paraphrasing components share: their extensions, and the search for orders."""

import warnings
from collections.abc import Sequence

from spacy.tokens import Span

from ..errors import ParaphraseWarning
from ..generation.search import OrderSearch
from ..results import Reordering
from . import extensions
from .base import NetworkPipe


class OrderingPipe(NetworkPipe):
    _warned = False

    def register_extensions(self) -> None:
        extensions.register(force=True)

    def _search(self, search: OrderSearch, passages: Sequence[Span]) -> list[list[Reordering]]:
        """Each passage's orders. One without a parse has the source order alone."""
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
