"""What the two paraphrasing components share: their extensions, and running SOW's search."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial

from spacy.language import Language
from spacy.tokens import Span
from thinc.api import Model

from ..errors import ParaphraseWarning
from ..results import Reordering
from ..sow.search import OrderSearch
from ..syntax.constituents import ConstituentParser
from . import extensions
from .architectures import network_of
from .base import NetworkPipe
from .trees import best_constituents


class OrderingPipe(NetworkPipe):
    """The base of the components that search for word orders with their pipeline's trees."""

    def __init__(
        self,
        nlp: Language,
        model: Model,
        name: str,
        pretrained: str | None,
        scorer: Callable | None,
    ) -> None:
        super().__init__(nlp.vocab, model, name, pretrained, scorer)
        self.nlp, self._warned = nlp, False

    def register_extensions(self) -> None:
        """Add the attributes for orders and paraphrases to Doc and Span."""
        extensions.register(force=True)

    def _constituents(self) -> ConstituentParser:
        return partial(best_constituents, nlp=self.nlp)

    def _search(self, search: OrderSearch, passages: Sequence[Span]) -> list[list[Reordering]]:
        """Return each passage's orders. One without a parse has the source order alone."""
        results = search(
            passages, parser=self._constituents(), device=network_of(self.model).device
        )
        if None in results and not self._warned:
            self._warned = True
            warnings.warn(
                f"'{self.name}' got text with no dependency parse, so the word order is kept. For "
                "varied syntax, add it after a parser: spacy.load('en_core_web_sm').",
                ParaphraseWarning,
                stacklevel=2,
            )
        return [
            [Reordering(list(range(len(passage))), 0.0)] if orders is None else orders
            for passage, orders in zip(passages, results, strict=True)
        ]
