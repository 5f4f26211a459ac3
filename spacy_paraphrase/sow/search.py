"""SOW's search: apply rules down the tree, rank the orders by their rules' mean score."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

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

_MIN_COMBINED = -1.5


class _Partial(NamedTuple):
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
        self.parser, self.finder = parser, RuleFinder(network)
        self.device = network.device

    def __call__(self, sentences: Sequence[Span]) -> list[list[Reordering] | None]:
        """None for a sentence that has no tree, and an empty list for one that is too long."""
        results: list[list[Reordering] | None] = []
        parsed = {}
        for i, sentence in enumerate(sentences):
            too_long = is_too_long(sentence, self.max_tokens)
            results.append([] if too_long else None)
            if not too_long and (tree := self.parser(sentence)) is not None:
                parsed[i] = sentence, tree
        proposals = self.finder(list(parsed.values()), self.device)
        for i, proposal in zip(parsed, proposals, strict=True):
            results[i] = self._rank(*parsed[i], proposal)
        return results

    def _may_combine(self, rules: tuple[Rule, ...]) -> bool:
        """An unlikely rule stands alone, or a likely partner would lift it by their mean score."""
        likely = len(rules) < 2 or all(rule.score >= _MIN_COMBINED for rule in rules)
        return likely and len(rules) <= self.max_rules

    def _rank(self, sentence: Span, tree: Constituent, proposal: Proposal) -> list[Reordering]:
        words = {i for i, token in enumerate(sentence) if fingerprint(token.text)}
        glued = glued_tokens(sentence)
        rules_at = defaultdict(list)
        for rule in proposal.rules:
            rules_at[rule.pair.ancestor].append(rule)

        def best(found: Iterable[_Partial]) -> list[_Partial]:
            """The source order, then the best others. Punctuation makes no order distinct."""
            distinct: dict[tuple[int, ...], _Partial] = {}
            for partial in sorted(found, key=lambda p: (-p.score, len(p.rules))):
                distinct.setdefault(tuple(i for i in partial.order if i in words), partial)
            return list(distinct.values())[: self.k + 1]

        def join(units: Iterable[Constituent | int], rules: tuple[Rule, ...]) -> list[_Partial]:
            found = [_Partial((), rules)]
            for unit in units:
                tails = [_Partial((unit,), ())] if isinstance(unit, int) else options(unit)
                found = [
                    _Partial(head.order + tail.order, head.rules + tail.rules)
                    for head in found
                    for tail in tails
                    if self._may_combine(head.rules + tail.rules)
                ]
                found = best(found) if len(tails) > 1 else found
            return found

        @cache
        def options(node: Constituent) -> list[_Partial]:
            found = join(node.children or [node.start], ())
            for rule in rules_at.get(node, ()):
                found += join(rule.units, (rule,))
            return best(found)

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
    """SOW's shipped weights, for a pipeline without `reorder_sow`."""
    network = SowNetwork()
    network.load(load_weights(SHIPPED, "sow"))
    return network


@load_once()
def shipped_search(max_tokens: int) -> OrderSearch:
    return OrderSearch(shipped_network(), max_tokens=max_tokens)
