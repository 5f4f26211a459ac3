"""The dependency tree of a sentence, and the word order that an alignment implies on it."""

from collections.abc import Mapping
from statistics import median

from spacy.tokens import Span

from .literals import glued_tokens
from .orders import keep_together


class DependencyTree:
    """A sentence's parse with one root and no crossing arcs, indexed from the sentence's start."""

    def __init__(self, sentence: Span) -> None:
        size = len(sentence)
        heads = [token.head.i - sentence.start for token in sentence]
        self.root = sentence.root.i - sentence.start
        heads = [h if 0 <= h < size and h != i else self.root for i, h in enumerate(heads)]
        heads[self.root] = self.root

        def governs(head: int, i: int) -> bool:
            while i not in (head, self.root):
                i = heads[i]
            return i == head

        lifted = True
        while lifted:
            lifted = False
            for i, head in enumerate(heads):
                if not all(governs(head, j) for j in range(min(i, head) + 1, max(i, head))):
                    heads[i], lifted = heads[head], True
        self.children: list[list[int]] = [[] for _ in heads]
        for i, head in enumerate(heads):
            if i != self.root:
                self.children[head].append(i)


def order_from_alignment(sentence: Span, links: Mapping[int, int]) -> list[int]:
    """Sort each head and its subtrees by their aligned target positions, moving subtrees whole.

    Unaligned words travel with the next aligned sibling, and punctuation with the one before.
    """
    tree = DependencyTree(sentence)

    def arrange(head: int) -> list[int]:
        units = [[i] if i == head else arrange(i) for i in sorted([head, *tree.children[head]])]
        groups: list[tuple[float, list[int]]] = []
        waiting: list[int] = []
        for unit in units:
            places = [links[i] for i in unit if i in links]
            token = sentence[unit[0]]
            if places:
                groups.append((median(places), waiting + unit))
                waiting = []
            elif groups and not waiting and (token.is_punct or token.dep_ in ("case", "prt")):
                groups[-1][1].extend(unit)
            else:
                waiting += unit
        if groups:
            groups[-1][1].extend(waiting)
        return [i for _, group in sorted(groups) for i in group] or waiting

    order = arrange(tree.root)
    if sentence[-1].is_punct:
        order.sort(key=lambda i: i == len(sentence) - 1)
    return keep_together(order, glued_tokens(sentence))
