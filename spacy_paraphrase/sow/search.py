"""SOW's search: apply rules down the tree, rank the orders by their rules' mean score."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import torch
from spacy.tokens import Span

from ..errors import SettingError
from ..results import Reordering
from ..runtime.loading import load_once
from ..runtime.weights import SHIPPED, load_weights
from ..syntax.constituents import Constituent, ConstituentParser
from ..syntax.projection import project_dependencies
from ..text.limits import MAX_TOKENS, check_range, is_too_long
from ..text.literals import glued_tokens
from ..text.orders import keep_together
from ..text.words import fingerprint
from .network import SowNetwork
from .rules import Proposal, Rule, RuleFinder

_MIN_COMBINED = -1.5  # the log-probability from which a rule may be combined with others


class _Partial(NamedTuple):
    """An order of some of the sentence's tokens, and the rules that gave it."""

    order: tuple[int, ...]
    rules: tuple[Rule, ...]

    @property
    def score(self) -> float:
        return sum(rule.score for rule in self.rules) / len(self.rules) if self.rules else 0.0


class OrderSearch:
    """Gives each sentence up to `k` orders, best first. The source order is always among them."""

    def __init__(
        self,
        network: SowNetwork,
        *,
        k: int = 10,
        max_rules: int = 3,
        max_tokens: int = MAX_TOKENS,
        parser: ConstituentParser = project_dependencies,
    ) -> None:
        if not callable(parser):
            raise SettingError("`parser` must be a function from a Span to its Constituent tree.")
        self.k = check_range("k", k, 1, 100)
        self.max_rules = check_range("max_rules", max_rules, 1, 10)
        self.max_tokens = check_range("max_tokens", max_tokens, 1, 300)
        self.parser, self._finder = parser, RuleFinder(network)

    def __call__(
        self,
        sentences: Sequence[Span],
        *,
        parser: ConstituentParser | None = None,
        device: torch.device | None = None,
    ) -> list[list[Reordering] | None]:
        """Return each sentence's orders: None if it has no tree, and none if it is too long.

        Pipelines that share a search each pass their `parser` and `device`.
        """
        results: list[list[Reordering] | None] = []
        parser, parsed = parser or self.parser, {}
        for i, sentence in enumerate(sentences):
            too_long = is_too_long(sentence, self.max_tokens)
            results.append([] if too_long else None)
            if not too_long and (tree := parser(sentence)) is not None:
                parsed[i] = sentence, tree
        proposals = self._finder(list(parsed.values()), device or self._finder.network.device)
        for i, proposal in zip(parsed, proposals, strict=True):
            results[i] = self._rank(*parsed[i], proposal)
        return results

    def _may_combine(self, rules: tuple[Rule, ...]) -> bool:
        """Say whether rules may apply together.

        An unlikely rule stands alone, or a likely partner would lift it by their mean score.
        """
        likely = len(rules) < 2 or all(rule.score >= _MIN_COMBINED for rule in rules)
        return likely and len(rules) <= self.max_rules

    def _rank(self, sentence: Span, tree: Constituent, proposal: Proposal) -> list[Reordering]:
        """Return the `k` best orders that the rules give, combining them from the leaves up."""
        words = {i for i, token in enumerate(sentence) if fingerprint(token.text)}
        glued = glued_tokens(sentence)
        rules_at = defaultdict(list)
        for rule in proposal.rules:
            rules_at[rule.pair.ancestor].append(rule)

        def best(partials: Iterable[_Partial]) -> list[_Partial]:
            """Return the source order, then the best others. Punctuation makes none distinct."""
            distinct: dict[tuple[int, ...], _Partial] = {}
            for partial in sorted(partials, key=lambda p: (-p.score, len(p.rules))):
                distinct.setdefault(tuple(i for i in partial.order if i in words), partial)
            return list(distinct.values())[: self.k + 1]

        def join(units: Iterable[Constituent | int], rules: tuple[Rule, ...]) -> list[_Partial]:
            partials = [_Partial((), rules)]
            for unit in units:
                tails = [_Partial((unit,), ())] if isinstance(unit, int) else options(unit)
                partials = [
                    _Partial(head.order + tail.order, head.rules + tail.rules)
                    for head in partials
                    for tail in tails
                    if self._may_combine(head.rules + tail.rules)
                ]
                partials = best(partials) if len(tails) > 1 else partials
            return partials

        @cache
        def options(node: Constituent) -> list[_Partial]:
            partials = join(node.children or [node.start], ())
            for rule in rules_at.get(node, ()):
                partials += join(rule.units, (rule,))
            return best(partials)

        whole = [_Partial(tuple(keep_together(p.order, glued)), p.rules) for p in options(tree)]
        orders = [
            Reordering(
                list(partial.order),
                round(partial.score, 4) if partial.rules else proposal.keep_score,
                [rule.text for rule in partial.rules],
            )
            for partial in best(whole)[: self.k]
        ]
        return sorted(orders, key=lambda reordering: -reordering.score)


@load_once()
def shipped_network() -> SowNetwork:
    """Return SOW with the shipped weights, for a pipeline without `reorder_sow`."""
    network = SowNetwork()
    network.load(load_weights(SHIPPED, "sow"))
    return network


@load_once()
def shipped_search(max_tokens: int) -> OrderSearch:
    """Return the search over the shipped network, which all pipelines share."""
    return OrderSearch(shipped_network(), max_tokens=max_tokens)
