"""The constituent trees that SOW reads, made from a dependency parse or from a treebank tree.

Adjuncts and conjuncts wrap the core of a phrase one layer at a time, so that the core is a
constituent wherever its adjuncts stand:

    (S (S (S I (VP sent (NP the letter))) (PP on Monday)) .)

`project_dependencies` builds such a tree from spaCy's English dependency parse alone. `reshape`
gives the same labels and layers to a Penn Treebank tree, such as benepar's. That tree says what the
phrases are and where they attach, and the dependency labels say which of them are subjects,
adjuncts and conjuncts.
"""

from collections.abc import Iterable, Sequence

from spacy.tokens import Span, Token

from .constituents import Bracket, Constituent, from_brackets, leaf, phrase
from .dependencies import DependencyTree, is_parsed

_Part = tuple[str, Constituent]  # This is a dependency label and the subtree that bears it.

SUBJECTS = {"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"}
# A phrase gets its label from its head's part of speech.
_LABELS = {"ADP": "PP", "SCONJ": "PP", "ADJ": "ADJP", "ADV": "ADVP"}
_OBJECTS = {"pobj", "pcomp", "prep"}  # These are a preposition's.

_ADJUNCTS = {"advcl", "prep", "npadvmod", "advmod", "parataxis", "intj", "dep"}
_LEADING = _ADJUNCTS | {"ccomp", "cc", "mark"}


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


def _with_final_mark(body: Constituent, stop: Constituent) -> Constituent:
    """Add a sentence's last punctuation mark as a layer of its own."""
    return phrase(body.label if body.children else "S", [body, stop])


def _modified_phrase(
    label: str, left: list[_Part], head: Constituent, right: list[_Part], core_deps: set[str]
) -> Constituent:
    """Build a phrase that is no clause. The next dependent joins its core if in `core_deps`."""
    taken = 1 if right and right[0][0] in core_deps else 0
    owner = max((i + 1 for i, (dep, _) in enumerate(left) if dep == "poss"), default=0)
    core = phrase(label, [*_nodes(left[owner:]), head, *_nodes(right[:taken])])
    return _wrap_right(label, phrase(label, [*_nodes(left[:owner]), core]), right[taken:])


def _clause(
    sentence: Span, left: list[_Part], verb: Constituent, right: list[_Part]
) -> Constituent:
    """Build a clause from its verb and the dependents on each side."""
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


def _leads(sentence: Span, part: _Part) -> bool:
    """Say whether a dependent before the verb stands outside the clause's core."""
    dep, node = part
    is_question_word = node.label == "WRB" and sentence[node.start].head.dep_ == "ROOT"
    return (dep in _LEADING or dep == "punct") and not is_question_word


def project_dependencies(sentence: Span) -> Constituent | None:
    """Return the sentence's constituent tree, or None if it has no dependency parse."""
    return _Projection(sentence).root() if is_parsed(sentence) else None


class _Projection:
    """Builds a phrase for each head of the dependency tree, from the leaves up."""

    def __init__(self, sentence: Span) -> None:
        self.sentence, self.tokens = sentence, list(sentence)
        self.tree = DependencyTree(sentence)

    def root(self) -> Constituent:
        last = len(self.tokens) - 1
        if not self.tokens[last].is_punct or self.tree.children[last] or last == self.tree.root:
            return self.build(self.tree.root)
        self.tree.children = [[i for i in children if i != last] for children in self.tree.children]
        return _with_final_mark(self.build(self.tree.root), self.build(last))

    def build(self, head: int) -> Constituent:
        token, word = self.tokens[head], leaf(self.sentence, head)
        parts = [(self.tokens[i].dep_, self.build(i)) for i in self.tree.children[head]]
        left = [part for part in parts if part[1].start < head]
        right = parts[len(left) :]
        if token.dep_ in ("prep", "agent") or token.pos_ == "ADP":
            return _modified_phrase("PP", left, word, right, core_deps=_OBJECTS)
        if token.pos_ in ("VERB", "AUX") and token.dep_ != "amod":
            return _clause(self.sentence, left, word, right)
        return _modified_phrase(_LABELS.get(token.pos_, "NP"), left, word, right, core_deps=set())


_Spine = tuple[list[_Part], Constituent, list[_Part]]  # This is a verb between its dependents.

_CLAUSES, _OPENED = {"S", "SQ", "SINV"}, {"SBAR", "SBARQ"}
_TREEBANK_LABELS = {
    "NP": ("NP", "WHNP", "NML", "NX", "NAC", "QP"),
    "PP": ("PP", "WHPP"),
    "ADJP": ("ADJP", "WHADJP"),
    "ADVP": ("ADVP", "WHADVP", "PRT"),
    "VP": ("VP",),
    "S": (*_CLAUSES, "SBARQ"),
    "SBAR": ("SBAR",),
}
_SOW_LABELS = {
    treebank_label: sow_label
    for sow_label, kinds in _TREEBANK_LABELS.items()
    for treebank_label in kinds
}
_BY_HEAD = _LABELS | {"VERB": "VP", "AUX": "VP"}


def reshape(sentence: Span, brackets: Iterable[Bracket]) -> Constituent:
    """Return SOW's tree for a sentence with a dependency parse and these treebank phrases."""
    last = len(sentence) - 1
    if not last or not sentence[last].is_punct:
        return _Reshaping(sentence).root(from_brackets(sentence, brackets))
    body = _Reshaping(sentence).root(from_brackets(sentence[:last], brackets))
    return _with_final_mark(body, leaf(sentence, last))


def _predicate(node: Constituent) -> int | None:
    """Return which child of a clause or a verb phrase leads down to the main verb."""
    labels = [child.label for child in node.children]
    if node.label in _OPENED:
        indices = [i for i, label in enumerate(labels) if label in _CLAUSES]
    elif node.label in _CLAUSES or node.label == "VP":
        indices = [i for i, label in enumerate(labels) if label == "VP"]
        indices += [i for i, label in enumerate(labels) if label.startswith(("VB", "MD"))]
    else:
        return None
    return indices[0] if indices else None


def _nest_list(label: str, parts: list[_Part]) -> list[_Part]:
    """Nest a flat list to the right, as a dependency parse does: (a , (b and c))."""
    conjuncts = [i for i, (dep, _) in enumerate(parts) if dep == "conj"]
    for i in reversed(conjuncts[:-1]):
        end = next(j for j in range(i + 1, len(parts)) if parts[j][0] == "conj") + 1
        first = parts[i][1]
        rest = _wrap_right("S" if first.label == "S" else label, first, parts[i + 1 : end])
        parts = [*parts[:i], ("conj", rest), *parts[end:]]
    return parts


class _Reshaping:
    """Rebuilds a treebank tree from the leaves up.

    `spines` has, for each node on the way down to a verb, that verb and its dependents so far.
    """

    def __init__(self, sentence: Span) -> None:
        self.sentence = sentence
        self.built: dict[Constituent, Constituent] = {}
        self.spines: dict[Constituent, _Spine] = {}

    def root(self, tree: Constituent) -> Constituent:
        nodes = [tree]
        for node in nodes:  # A treebank tree can be too deep for recursion.
            nodes += node.children
        for node in reversed(nodes):
            self.built[node] = self.build(node)
        return self.built[tree]

    def head(self, node: Constituent) -> Token:
        return self.sentence[node.start : node.end].root

    def parts(self, nodes: Sequence[Constituent]) -> list[_Part]:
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
            return _clause(self.sentence, left, verb, _nest_list("VP", right))
        if len(children) == 1:
            return self.built[children[0]]
        token, parts = self.head(node), self.parts(children)
        label = _SOW_LABELS.get(node.label) or _BY_HEAD.get(token.pos_, "NP")
        at = next(i for i, c in enumerate(children) if token.i - self.sentence.start < c.end)
        core_deps = _OBJECTS if label == "PP" else set()
        return _modified_phrase(
            label, parts[:at], parts[at][1], _nest_list(label, parts[at + 1 :]), core_deps
        )
