"""Orders to compare SOW's with. REAP treats them exactly as it treats SOW's."""

import random

from spacy.tokens import Span

from ..results import Reordering
from ..syntax.constituents import Constituent
from ..syntax.literals import glued_tokens
from ..syntax.orders import keep_together
from ..syntax.projection import project_dependencies


def source_order(sentence: Span) -> list[Reordering]:
    return [Reordering(list(range(len(sentence))), 0.0)]


def random_orders(sentence: Span, k: int = 10, max_rules: int = 3) -> list[Reordering]:
    """Like SOW's list: the source order first, then orders that change up to three phrases."""
    rng, tree = random.Random(sentence.text), project_dependencies(sentence)
    if tree is None:
        return source_order(sentence)
    phrases = [node for node in tree.walk() if node.children]
    words = [i for i, token in enumerate(sentence) if not token.is_punct]

    def flatten(node: Constituent, shuffled: list[Constituent]) -> list[int]:
        children = list(node.children)
        if node in shuffled:
            rng.shuffle(children)
        return [i for child in children for i in flatten(child, shuffled)] or [node.start]

    orders = {tuple(words): list(range(len(sentence)))}
    for _ in range(10 * k):
        shuffled = rng.sample(phrases, min(len(phrases), rng.randint(1, max_rules)))
        order = keep_together(flatten(tree, shuffled), glued_tokens(sentence))
        orders.setdefault(tuple(i for i in order if i in words), order)
    return [Reordering(order, 0.0) for order in list(orders.values())[:k]]
