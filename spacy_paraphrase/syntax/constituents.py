"""Constituent trees, and the interface through which SOW gets them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from spacy.tokens import Span


@dataclass(frozen=True, eq=False)
class Constituent:
    """Tokens `start` to `end` of a sentence. The children cover them, in order, without gaps.

    A leaf is one token, labelled with its Penn Treebank tag; a phrase has two children or more.
    """

    label: str
    start: int
    end: int
    children: tuple["Constituent", ...] = ()

    def __len__(self) -> int:
        return self.end - self.start

    def walk(self) -> Iterator["Constituent"]:
        """This node and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def bracketed(self, sentence: Span) -> str:
        if not self.children:
            return sentence[self.start].text
        return f"({self.label} {' '.join(c.bracketed(sentence) for c in self.children)})"


def phrase(label: str, children: list[Constituent]) -> Constituent:
    """Join adjacent nodes. A lone node is returned as it is, so no unary chains arise."""
    if len(children) == 1:
        return children[0]
    return Constituent(label, children[0].start, children[-1].end, tuple(children))


@runtime_checkable
class ConstituentParser(Protocol):
    """Gives a sentence's tree, or None when the Doc lacks the annotation that it needs."""

    def __call__(self, sentence: Span) -> Constituent | None: ...
