"""SOW's constituents, projected from spaCy's English dependency parse."""

from spacy.tokens import Span

from .constituents import Constituent, leaf
from .dependencies import DependencyTree, is_parsed
from .layering import LABELS, OBJECTS, clause, closed, modified


def project_dependencies(sentence: Span) -> Constituent | None:
    """The sentence's constituent tree, or None if it has no dependency parse."""
    return _Projection(sentence).root() if is_parsed(sentence) else None


class _Projection:
    def __init__(self, sentence: Span) -> None:
        self.sentence, self.tokens = sentence, list(sentence)
        self.tree = DependencyTree(sentence)

    def root(self) -> Constituent:
        last = len(self.tokens) - 1
        if not self.tokens[last].is_punct or self.tree.children[last] or last == self.tree.root:
            return self.build(self.tree.root)
        self.tree.children = [[i for i in found if i != last] for found in self.tree.children]
        return closed(self.build(self.tree.root), self.build(last))

    def build(self, head: int) -> Constituent:
        token, word = self.tokens[head], leaf(self.sentence, head)
        parts = [(self.tokens[i].dep_, self.build(i)) for i in self.tree.children[head]]
        left = [part for part in parts if part[1].start < head]
        right = parts[len(left) :]
        if token.dep_ in ("prep", "agent") or token.pos_ == "ADP":
            return modified("PP", left, word, right, own=OBJECTS)
        if token.pos_ in ("VERB", "AUX") and token.dep_ != "amod":
            return clause(self.sentence, left, word, right)
        return modified(LABELS.get(token.pos_, "NP"), left, word, right, own=set())
