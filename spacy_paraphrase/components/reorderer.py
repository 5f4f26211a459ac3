"""The `reorder_sow` component, which proposes word orders."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import registry
from thinc.api import Model

from ..results import Reordering
from ..runtime.weights import SHIPPED
from ..sow.network import Symbols
from ..sow.search import OrderSearch
from ..syntax.constituents import ConstituentParser
from ..syntax.projection import project_dependencies
from ..text.limits import MAX_TOKENS
from ..text.passages import passages
from . import extensions
from .architectures import network_of
from .ordering import OrderingPipe
from .owners import awaits_verdict
from .storage import remove
from .targets import get_targets, has_target
from .trees import best_constituents

_Orders = list[tuple[Span, list[Reordering]]]


@registry.misc("spacy_paraphrase.Constituents.v1")
def create_best_parser() -> ConstituentParser:
    """Return the source of trees that takes benepar's if the pipeline has it."""
    return best_constituents


@registry.misc("spacy_paraphrase.DependencyConstituents.v1")
def create_constituent_parser() -> ConstituentParser:
    """Return the source of trees that always projects the dependency parse."""
    return project_dependencies


@Language.factory(
    "reorder_sow",
    assigns=["span._.reorderings", "doc._.reorderings"],
    requires=["token.dep", "token.head", "token.tag"],
    default_config={
        "model": {"@architectures": "spacy_paraphrase.Sow.v1"},
        "pretrained": SHIPPED,
        "k": 10,
        "max_rules": 3,
        "max_tokens": MAX_TOKENS,
        "constituents": {"@misc": "spacy_paraphrase.Constituents.v1"},
        "scorer": {"@scorers": "spacy_paraphrase.OrderScorer.v1"},
    },
    default_score_weights={"order_tau": 0.5, "order_recall": 0.5},
)
def make_reorderer(
    nlp: Language,
    name: str,
    model: Model,
    pretrained: str | None,
    k: int,
    max_rules: int,
    max_tokens: int,
    constituents: Callable,
    scorer: Callable | None,
) -> "Reorderer":
    """Build the component from its config."""
    search = OrderSearch(
        network_of(model), k=k, max_rules=max_rules, max_tokens=max_tokens, parser=constituents
    )
    return Reorderer(nlp, model, name, search=search, pretrained=pretrained, scorer=scorer)


class Reorderer(OrderingPipe):
    """Sets `._.reorderings` to the word orders that SOW proposes for each sentence."""

    def __init__(
        self,
        nlp: Language,
        model: Model,
        name: str,
        *,
        search: OrderSearch,
        pretrained: str | None,
        scorer: Callable | None,
    ) -> None:
        super().__init__(nlp, model, name, pretrained, scorer)
        self.search = search

    def _constituents(self) -> ConstituentParser:
        chosen = self.search.parser
        return super()._constituents() if chosen is best_constituents else chosen

    def predict(self, docs: Iterable[Doc]) -> _Orders:
        """Return each passage with its orders. A development Doc is one passage."""
        _ = self.network  # This loads the weights, which the search shares.
        docs = [doc for doc in docs if not awaits_verdict(doc)]
        parts = [p for doc in docs for p in ([doc[:]] if has_target(doc) else passages(doc[:]))]
        return list(zip(parts, self._search(self.search, parts), strict=True))

    def set_annotations(self, docs: Iterable[Doc], scores: _Orders) -> None:
        """Store the orders on their Docs, in place of any earlier ones."""
        for doc in docs:
            remove(doc, extensions.ORDERS)
        for passage, reorderings in scores:
            extensions.store_reorderings(passage, reorderings)

    def training_items(self, doc: Doc) -> list[Any]:
        """Return each pattern of a training Doc, with its move and its output."""
        rewrites = [rewrite for target in get_targets(doc) for rewrite in target.rewrites]
        return [(pair.pattern(doc[:]), move, output) for pair, move, output in rewrites]

    def fresh_settings(self, get_examples: Callable[[], Iterable[Example]]) -> dict[str, Any]:
        """Return the settings of an untrained network, with the corpus's vocabulary."""
        network = network_of(self.model)
        patterns = (item[0] for eg in get_examples() for item in self.training_items(eg.reference))
        return {"symbols": Symbols.learn(patterns, network.vocabulary_size), "shape": network.shape}
