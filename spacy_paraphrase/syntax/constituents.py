"""Constituent trees, and the interface through which SOW gets them."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol, runtime_checkable

from spacy.tokens import Span


class Bracket(NamedTuple):
    """A phrase over tokens `start` to `end`."""

    start: int
    end: int
    label: str


@dataclass(frozen=True, eq=False)
class Constituent:
    """Tokens `start` to `end` of a sentence. The children cover them, in order, without gaps.

    A leaf is one token, labelled with its Penn Treebank tag. In the trees that SOW takes, a phrase
    has two children or more.
    """

    label: str
    start: int
    end: int
    children: tuple["Constituent", ...] = ()

    def __len__(self) -> int:
        return self.end - self.start

    def walk(self) -> Iterator["Constituent"]:
        """Yield this node and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def brackets(self) -> list[Bracket]:
        """Return the tree's phrases, parents first."""
        return [Bracket(n.start, n.end, n.label) for n in self.walk() if n.children]

    def bracketed(self, sentence: Span) -> str:
        """Return the tree as text, such as "(S I (VP sent (NP the letter)))"."""
        if not self.children:
            return sentence[self.start].text
        return f"({self.label} {' '.join(c.bracketed(sentence) for c in self.children)})"


def leaf(sentence: Span, i: int) -> Constituent:
    """Return the node for one token of the sentence."""
    return Constituent(sentence[i].tag_ or "XX", i, i + 1)


def phrase(label: str, children: list[Constituent]) -> Constituent:
    """Join adjacent nodes. A lone node is returned as it is, so no unary chains arise."""
    if len(children) == 1:
        return children[0]
    return Constituent(label, children[0].start, children[-1].end, tuple(children))


def from_brackets(sentence: Span, brackets: Iterable[Bracket]) -> Constituent:
    """Return the treebank tree with these phrases, cut to the sentence's bounds.

    The phrases do not cross, and a unary chain is listed from the top. Several trees are joined
    under an S.
    """
    cut = dict.fromkeys((max(a, 0), min(b, len(sentence)), label) for a, b, label in brackets)
    nodes = [leaf(sentence, i) for i in range(len(sentence))]
    widest_first = sorted(cut, key=lambda bracket: bracket[0] - bracket[1])
    for start, end, label in reversed(widest_first):
        if start < end:
            first, stop = (bisect_left(nodes, i, key=lambda n: n.start) for i in (start, end))
            nodes[first:stop] = [Constituent(label, start, end, tuple(nodes[first:stop]))]
    return phrase("S", nodes)


@runtime_checkable
class ConstituentParser(Protocol):
    """Gives a sentence's tree, or None when the Doc lacks the annotation that it needs."""

    def __call__(self, sentence: Span) -> Constituent | None:
        """Return the sentence's tree, or None."""
