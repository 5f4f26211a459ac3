"""The dependency tree of a sentence, and the word order that an alignment implies on it."""

from collections.abc import Mapping
from itertools import pairwise
from statistics import median

from spacy.tokens import Span

from ..text.literals import glued_tokens
from ..text.orders import keep_together
from ..text.words import is_stop

_INSIDE_NOUN_PHRASE = {"det", "amod", "compound", "nummod", "nmod", "quantmod"}


def is_parsed(sentence: Span) -> bool:
    """Say whether every token of the sentence has a dependency label."""
    return len(sentence) > 0 and all(token.dep for token in sentence)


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
    """Return the order that sorts each head and its subtrees by their aligned target positions.

    A subtree moves whole, unless the target puts other content inside it: parsers often attach a
    phrase too low. Unaligned words travel with a sibling.
    """
    tree = DependencyTree(sentence)
    tokens = list(sentence)
    links = {i: place for i, place in links.items() if tokens[i].dep_ != "case"}
    content = {i: place for i, place in links.items() if not is_stop(tokens[i])}

    def place(unit: list[int]) -> float | None:
        places = [content[i] for i in unit if i in content]
        places = places or [links[i] for i in unit if i in links]
        return median(places) if places else None

    def stands_alone(unit: list[int]) -> bool:
        return sum(i in links for i in unit) > 1 and any(i in content for i in unit)

    def arrange(head: int) -> list[list[int]]:
        """Return the tokens of a subtree in order, cut where other content comes between them."""
        core, units = [head], []
        for child in reversed(tree.children[head]):
            parts = arrange(child)
            inside = [i for part in parts for i in part]
            if tokens[child].dep_ in _INSIDE_NOUN_PHRASE and max(inside) + 1 == core[0]:
                core = sorted(inside) + core
            else:
                units += parts
        units = sorted([*units, core], key=min)
        places = [place(unit) for unit in units]
        at = units.index(core)
        before, after = ([p for p in side if p is not None] for side in (places[:at], places[at:]))
        if places[at] is None and before and after:
            places[at] = (before[-1] + after[0]) / 2  # A reworded verb stays between its arguments.

        groups: list[tuple[float, list[int]]] = []
        waiting: list[int] = []
        for unit, where in zip(units, places, strict=True):
            trails = tokens[unit[0]].is_punct or tokens[unit[0]].dep_ in ("case", "prt")
            if where is not None:
                groups.append((where, waiting + unit))
                waiting = []
            elif groups and not waiting and trails:
                groups[-1][1].extend(unit)
            else:
                waiting += unit
        if not groups:
            return [waiting]
        groups[-1][1].extend(waiting)
        groups.sort()

        subtree = {i for unit in units for i in unit}
        outside = [where for i, where in content.items() if i not in subtree]
        parts = [groups[0][1]]
        for at, ((left, _), (right, group)) in enumerate(pairwise(groups), 1):
            rest = [i for _, later in groups[at:] for i in later]
            parted = any(left < where < right for where in outside)
            if parted and stands_alone(parts[-1]) and stands_alone(rest):
                parts.append([])
            parts[-1] += group
        return parts

    order = arrange(tree.root)[0]
    if tokens[-1].is_punct:
        order.sort(key=lambda i: i == len(tokens) - 1)
    return keep_together(order, glued_tokens(sentence))
