"""SOW's constituents, projected from spaCy's English dependency parse.

The shape of SOW's trees: how a head and its dependents make phrases.

Adjuncts and conjuncts wrap the core of a phrase one layer at a time, so that the core is a
constituent wherever its adjuncts stand:

    (S (S (S I (VP sent (NP the letter))) (PP on Monday)) .)

Giving a Penn Treebank tree the labels and the layers that SOW is trained on.

The tree says what the phrases are and where they attach. Dependency labels say which of them
are subjects, adjuncts and conjuncts.
"""

from collections.abc import Iterable, Sequence

from spacy.tokens import Span, Token

from .constituents import Bracket, Constituent, from_brackets, leaf, phrase
from .dependencies import DependencyTree, is_parsed

Part = tuple[str, Constituent]  # a dependency label and the subtree that bears it

SUBJECTS = {"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"}
LABELS = {"ADP": "PP", "SCONJ": "PP", "ADJ": "ADJP", "ADV": "ADVP"}  # by the head's part of speech
OBJECTS = {"pobj", "pcomp", "prep"}  # of a preposition

_ADJUNCTS = {"advcl", "prep", "npadvmod", "advmod", "parataxis", "intj", "dep"}
_LEADING = _ADJUNCTS | {"ccomp", "cc", "mark"}


def _nodes(parts: list[Part]) -> list[Constituent]:
    return [node for _, node in parts]


def wrap_right(label: str, core: Constituent, parts: list[Part]) -> Constituent:
    """Add one layer for each dependent, together with the commas and conjunctions before it."""
    layer = [core]
    for dep, node in parts:
        layer.append(node)
        if dep not in ("punct", "cc"):
            layer = [phrase(label, layer)]
    return phrase(label, layer)


def closed(body: Constituent, stop: Constituent) -> Constituent:
    """A sentence's last punctuation mark is a layer of its own."""
    return phrase(body.label if body.children else "S", [body, stop])


def modified(
    label: str, left: list[Part], head: Constituent, right: list[Part], own: set[str]
) -> Constituent:
    """A phrase that is no clause. The next dependent joins its core if its label is in `own`."""
    taken = 1 if right and right[0][0] in own else 0
    owner = max((i + 1 for i, (dep, _) in enumerate(left) if dep == "poss"), default=0)
    core = phrase(label, [*_nodes(left[owner:]), head, *_nodes(right[:taken])])
    return wrap_right(label, phrase(label, [*_nodes(left[:owner]), core]), right[taken:])


def clause(sentence: Span, left: list[Part], verb: Constituent, right: list[Part]) -> Constituent:
    label = "S" if any(dep in SUBJECTS for dep, _ in left + right) else "VP"
    lead = 0
    while lead < len(left) and _leads(sentence, left[lead]):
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
        node = wrap_right("VP", node, right[end:])
        end, joined, conjuncts = 0, 0, []
    node = wrap_right(label, phrase(label, [*_nodes(left[lead:]), node]), right[end:joined])
    layer = [node]
    for dep, part in reversed(left[:lead]):
        layer.insert(0, part)
        if dep != "punct":
            opens = dep == "mark" or part.label == "WRB"
            layer = [phrase("SBAR" if opens else label, layer)]
    return wrap_right(label, phrase(label, layer), conjuncts)


def _leads(sentence: Span, part: Part) -> bool:
    """Whether a dependent before the verb stands outside the clause's core."""
    dep, node = part
    asks = node.label == "WRB" and sentence[node.start].head.dep_ == "ROOT"
    return (dep in _LEADING or dep == "punct") and not asks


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
