"""Giving a Penn Treebank tree the labels and the layers that SOW is trained on.

The tree says what the phrases are and where they attach. Dependency labels say which of them
are subjects, adjuncts and conjuncts.
"""

from collections.abc import Iterable, Sequence

from spacy.tokens import Span, Token

from .constituents import Bracket, Constituent, from_brackets, leaf
from .layering import LABELS, OBJECTS, Part, clause, closed, modified, wrap_right

_Spine = tuple[list[Part], Constituent, list[Part]]  # a verb between its dependents

_CLAUSES, _OPENED = {"S", "SQ", "SINV"}, {"SBAR", "SBARQ"}
_KINDS = {
    "NP": ("NP", "WHNP", "NML", "NX", "NAC", "QP"),
    "PP": ("PP", "WHPP"),
    "ADJP": ("ADJP", "WHADJP"),
    "ADVP": ("ADVP", "WHADVP", "PRT"),
    "VP": ("VP",),
    "S": (*_CLAUSES, "SBARQ"),
    "SBAR": ("SBAR",),
}
_OURS = {theirs: ours for ours, kinds in _KINDS.items() for theirs in kinds}
_BY_HEAD = LABELS | {"VERB": "VP", "AUX": "VP"}


def reshape(sentence: Span, brackets: Iterable[Bracket]) -> Constituent:
    """SOW's tree for a sentence with a dependency parse and these treebank phrases."""
    last = len(sentence) - 1
    if not last or not sentence[last].is_punct:
        return _Reshaping(sentence).root(from_brackets(sentence, brackets))
    body = _Reshaping(sentence).root(from_brackets(sentence[:last], brackets))
    return closed(body, leaf(sentence, last))


def _predicate(node: Constituent) -> int | None:
    """Which child of a clause or a verb phrase leads down to the main verb."""
    labels = [child.label for child in node.children]
    if node.label in _OPENED:
        found = [i for i, label in enumerate(labels) if label in _CLAUSES]
    elif node.label in _CLAUSES or node.label == "VP":
        found = [i for i, label in enumerate(labels) if label == "VP"]
        found += [i for i, label in enumerate(labels) if label.startswith(("VB", "MD"))]
    else:
        return None
    return found[0] if found else None


def _nest_list(label: str, parts: list[Part]) -> list[Part]:
    """A flat list nests to the right, as in a dependency parse: (a , (b and c))."""
    conjuncts = [i for i, (dep, _) in enumerate(parts) if dep == "conj"]
    for i in reversed(conjuncts[:-1]):
        end = next(j for j in range(i + 1, len(parts)) if parts[j][0] == "conj") + 1
        first = parts[i][1]
        rest = wrap_right("S" if first.label == "S" else label, first, parts[i + 1 : end])
        parts = [*parts[:i], ("conj", rest), *parts[end:]]
    return parts


class _Reshaping:
    def __init__(self, sentence: Span) -> None:
        self.sentence = sentence
        self.built: dict[Constituent, Constituent] = {}
        self.spines: dict[Constituent, _Spine] = {}

    def root(self, tree: Constituent) -> Constituent:
        nodes = [tree]
        for node in nodes:  # a treebank tree can be too deep for recursion
            nodes += node.children
        for node in reversed(nodes):
            self.built[node] = self.build(node)
        return self.built[tree]

    def head(self, node: Constituent) -> Token:
        return self.sentence[node.start : node.end].root

    def parts(self, nodes: Sequence[Constituent]) -> list[Part]:
        deps = ("punct" if head.is_space else head.dep_ for head in map(self.head, nodes))
        return [(dep, self.built[node]) for dep, node in zip(deps, nodes, strict=True)]

    def build(self, node: Constituent) -> Constituent:
        children = node.children
        if len(node) == 1:
            self.spines[node] = [], leaf(self.sentence, node.start), []
            return self.spines[node][1]
        at = _predicate(node)
        if at is not None and children[at] in self.spines:
            left, verb, right = self.spines[children[at]]
            left, right = self.parts(children[:at]) + left, right + self.parts(children[at + 1 :])
            self.spines[node] = left, verb, right
            return clause(self.sentence, left, verb, _nest_list("VP", right))
        if len(children) == 1:
            return self.built[children[0]]
        token, parts = self.head(node), self.parts(children)
        label = _OURS.get(node.label) or _BY_HEAD.get(token.pos_, "NP")
        at = next(i for i, c in enumerate(children) if token.i - self.sentence.start < c.end)
        own = OBJECTS if label == "PP" else set()
        return modified(label, parts[:at], parts[at][1], _nest_list(label, parts[at + 1 :]), own)
