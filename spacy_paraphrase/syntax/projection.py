"""Constituents projected from spaCy's English dependency parse.

Adjuncts and conjuncts wrap the core of a phrase one layer at a time, so that the core is a
constituent wherever its adjuncts stand:

    (S (S (S I (VP sent (NP the letter))) (PP on Monday)) .)
"""

from spacy.tokens import Span

from .constituents import Constituent, phrase
from .dependencies import DependencyTree

_Part = tuple[str, Constituent]  # a dependency label and the subtree that bears it

_SUBJECTS = {"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"}
_ADJUNCTS = {"advcl", "prep", "npadvmod", "advmod", "parataxis", "intj", "dep"}
_LEADING = _ADJUNCTS | {"ccomp", "cc", "mark"}
_LABELS = {"ADP": "PP", "SCONJ": "PP", "ADJ": "ADJP", "ADV": "ADVP"}


def project_dependencies(sentence: Span) -> Constituent | None:
    """The sentence's constituent tree, or None if it has no dependency parse."""
    if not len(sentence) or not all(token.dep for token in sentence):
        return None
    return _Projection(sentence).root()


def _nodes(parts: list[_Part]) -> list[Constituent]:
    return [node for _, node in parts]


def _wrap_right(label: str, core: Constituent, parts: list[_Part]) -> Constituent:
    """Add one layer for each dependent, together with the commas and conjunctions before it."""
    layer = [core]
    for dep, node in parts:
        layer.append(node)
        if dep not in ("punct", "cc"):
            layer = [phrase(label, layer)]
    return phrase(label, layer)


class _Projection:
    def __init__(self, sentence: Span) -> None:
        self.tokens = list(sentence)
        self.tree = DependencyTree(sentence)

    def root(self) -> Constituent:
        last = len(self.tokens) - 1
        if not self.tokens[last].is_punct or self.tree.children[last] or last == self.tree.root:
            return self.build(self.tree.root)
        self.tree.children = [[i for i in found if i != last] for found in self.tree.children]
        body = self.build(self.tree.root)
        return phrase(body.label if body.children else "S", [body, self.build(last)])

    def build(self, head: int) -> Constituent:
        token = self.tokens[head]
        leaf = Constituent(token.tag_ or "XX", head, head + 1)
        parts = [(self.tokens[i].dep_, self.build(i)) for i in self.tree.children[head]]
        left = [part for part in parts if part[1].start < head]
        right = parts[len(left) :]
        if token.dep_ in ("prep", "agent") or token.pos_ == "ADP":
            return self.modified("PP", left, leaf, right, own={"pobj", "pcomp", "prep"})
        if token.pos_ in ("VERB", "AUX") and token.dep_ != "amod":
            return self.clause(left, leaf, right)
        return self.modified(_LABELS.get(token.pos_, "NP"), left, leaf, right, own=set())

    def modified(
        self, label: str, left: list[_Part], head: Constituent, right: list[_Part], own: set[str]
    ) -> Constituent:
        taken = 1 if right and right[0][0] in own else 0
        owner = max((i + 1 for i, (dep, _) in enumerate(left) if dep == "poss"), default=0)
        core = phrase(label, [*_nodes(left[owner:]), head, *_nodes(right[:taken])])
        return _wrap_right(label, phrase(label, [*_nodes(left[:owner]), core]), right[taken:])

    def clause(self, left: list[_Part], verb: Constituent, right: list[_Part]) -> Constituent:
        label = "S" if any(dep in _SUBJECTS for dep, _ in left + right) else "VP"
        lead = 0
        while lead < len(left) and self.leads(left[lead]):
            lead += 1
        joined = next((i for i, (dep, _) in enumerate(right) if dep in ("cc", "conj")), len(right))
        end = joined
        while end and right[end - 1][0] in _ADJUNCTS | {"punct"}:
            end -= 1
        if end == 0 and right and right[0][0] in ("prep", "advmod"):
            end = 1  # "stay at home": a bare verb usually needs the phrase after it

        node = phrase("VP", [verb, *_nodes(right[:end])])
        conjuncts = right[joined:]
        shares_subject = not any(dep == "conj" and n.label == "S" for dep, n in conjuncts)
        if conjuncts and shares_subject:
            node = _wrap_right("VP", node, right[end:])
            end, joined, conjuncts = 0, 0, []
        node = _wrap_right(label, phrase(label, [*_nodes(left[lead:]), node]), right[end:joined])
        layer = [node]
        for dep, part in reversed(left[:lead]):
            layer.insert(0, part)
            if dep != "punct":
                opens = dep == "mark" or part.label == "WRB"
                layer = [phrase("SBAR" if opens else label, layer)]
        return _wrap_right(label, phrase(label, layer), conjuncts)

    def leads(self, part: _Part) -> bool:
        """Whether a dependent before the verb stands outside the clause's core."""
        dep, node = part
        asks = node.label == "WRB" and self.tokens[node.start].head.dep_ == "ROOT"
        return (dep in _LEADING or dep == "punct") and not asks
