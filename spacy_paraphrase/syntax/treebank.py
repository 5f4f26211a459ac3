"""Penn Treebank trees, projected from spaCy's English dependency parse.

    (S (NP I) (VP have (VP sent (NP the letter) (PP on (NP Monday)))) .)

They have the shape of benepar's trees, unary chains included. SOW's own trees are those of
`projection`, which have another shape.
"""

from typing import NamedTuple

from spacy.tokens import Span

from .constituents import Constituent, leaf, phrase
from .dependencies import DependencyTree, is_parsed
from .projection import SUBJECTS

_AUXILIARIES = {"aux", "auxpass"}
_IN_NOUN_PHRASE = {"det", "predet", "amod", "compound", "nummod", "nmod", "quantmod", "poss"}
_BARE = _IN_NOUN_PHRASE | _AUXILIARIES | {"cc", "preconj", "punct", "mark", "neg", "case"}
_LABELS = {"ADJ": "ADJP", "ADV": "ADVP", "SCONJ": "ADVP", "INTJ": "INTJ"}
_FINITE = {"VBD", "VBP", "VBZ", "MD"}


class _Part(NamedTuple):
    """A dependent's subtree, with its head's index and dependency label."""

    head: int
    dep: str
    node: Constituent


def project_treebank(sentence: Span) -> Constituent | None:
    """Return the sentence's treebank tree, or None if it has no dependency parse."""
    return _Projection(sentence).root() if is_parsed(sentence) else None


def _node(label: str, *children: Constituent) -> Constituent:
    return Constituent(label, children[0].start, children[-1].end, children)


def _nodes(parts: list[_Part]) -> list[Constituent]:
    return [part.node for part in parts]


def _first(parts: list[_Part], deps: set[str]) -> int:
    return next((i for i, part in enumerate(parts) if part.dep in deps), len(parts))


def _extend(core: Constituent, parts: list[_Part]) -> Constituent:
    """Adjoin the parts on the right. Punctuation alone makes no new phrase."""
    if core.children and all(part.dep in ("punct", "case") for part in parts):
        return _node(core.label, *core.children, *_nodes(parts))
    return phrase(core.label, [core, *_nodes(parts)])


class _Projection:
    def __init__(self, sentence: Span) -> None:
        self.sentence, self.tokens = sentence, list(sentence)
        self.tree = DependencyTree(sentence)
        self.children = self.tree.children

    def root(self) -> Constituent:
        last = len(self.tokens) - 1
        if self.tokens[last].is_punct and not self.children[last] and last != self.tree.root:
            self.children = [[i for i in children if i != last] for children in self.children]
            body = self.build(self.tree.root)
            return _node(body.label, *(body.children or [body]), leaf(self.sentence, last))
        return self.build(self.tree.root)

    def build(self, head: int) -> Constituent:
        token = self.tokens[head]
        if not self.children[head] and self.is_bare(head):
            return leaf(self.sentence, head)
        parts = [_Part(i, self.tokens[i].dep_, self.build(i)) for i in self.children[head]]
        left = [part for part in parts if part.head < head]
        right = parts[len(left) :]
        joined = _first(right, {"cc", "conj"})
        while 0 < joined < len(right) and self.tokens[right[joined - 1].head].tag_ in (",", ":"):
            joined -= 1
        right, conjuncts = right[:joined], right[joined:]
        if token.dep_ in ("prep", "agent") or (token.pos_ == "ADP" and token.dep_ != "prt"):
            core = _node("PP", *_nodes(left), leaf(self.sentence, head), *_nodes(right))
            return self.coordinate(core, conjuncts)
        if token.pos_ in ("VERB", "AUX") and token.dep_ != "amod":
            return self.clause(left, head, right, conjuncts)
        return self.modified(left, head, right, conjuncts)

    def is_bare(self, i: int) -> bool:
        """Say whether a word with no dependents stands in its parent as a mere leaf."""
        token = self.tokens[i]
        if token.dep_ == "advmod":
            return token.head.pos_ not in ("VERB", "AUX")
        return token.dep_ in _BARE or token.is_space or token.is_punct

    def coordinate(self, first: Constituent, conjuncts: list[_Part]) -> Constituent:
        """Make the conjuncts sisters, whereas spaCy hangs each on the one before it."""
        nodes = [first]
        for part in conjuncts:
            deps = {self.tokens[i].dep_ for i in self.children[part.head]}
            goes_on = part.dep == "conj" and "conj" in deps
            alike = bool(part.node.children) and part.node.children[0].label == part.node.label
            nodes += part.node.children if goes_on and alike else [part.node]
        return phrase(first.label, nodes)

    def modified(
        self, left: list[_Part], head: int, right: list[_Part], conjuncts: list[_Part]
    ) -> Constituent:
        """Build a phrase whose head is neither a verb nor a preposition."""
        token = self.tokens[head]
        label = _LABELS.get(token.pos_, "NP")
        if token.dep_ == "prt":
            label = "PRT"
        elif token.dep_ in ("compound", "nmod"):
            label = "NML"
        elif token.dep_ == "amod":
            label = "ADJP"
        elif token.dep_ == "nummod":
            label = "QP"

        subject = _first(left, SUBJECTS)
        outside, left = (left[: subject + 1], left[subject + 1 :]) if left[subject:] else ([], left)
        core = _node(label, *_nodes(left), leaf(self.sentence, head))
        if label == "NP":
            core = _extend(core, right)
        else:
            core = _node(label, *core.children, *_nodes(right))
        node = self.coordinate(core, conjuncts)
        words = [child for child in node.children if child.children]
        lists_words = conjuncts and not right and all(len(child) == 1 for child in words[1:])
        if lists_words and token.dep_ != "conj" and (len(core) == 1 or len(words) == 2):
            flat = [word for child in node.children for word in child.children or [child]]
            node = _node(label, *flat)  # (NP the cats and dogs)
        return _node("S", *_nodes(outside), node) if outside else node

    def clause(
        self, left: list[_Part], verb: int, right: list[_Part], conjuncts: list[_Part]
    ) -> Constituent:
        """Build a clause, with one verb phrase for each auxiliary."""
        token = self.tokens[verb]
        opening = self.opening(left)
        openers, left = left[:opening], left[opening:]
        has_subject = any(part.dep in SUBJECTS for part in openers + left + right)
        subject = max((i + 1 for i, part in enumerate(left) if part.dep in SUBJECTS), default=0)
        start = subject + _first(left[subject:], _AUXILIARIES)
        inverted = _first(left, _AUXILIARIES) < subject

        later = next((part for part in conjuncts if part.dep == "conj"), None)
        shares_subject = later is None or later.node.label == "VP"
        shares_auxiliary = later is not None and shares_subject and self.is_plain(later.head)
        node = _node("VP", leaf(self.sentence, verb), *_nodes(right))
        if shares_auxiliary:
            node, conjuncts = self.coordinate(node, conjuncts), []
        between: list[Constituent] = []
        for part in reversed(left[start:]):
            between.insert(0, part.node)
            if part.dep in _AUXILIARIES:
                node, between = _node("VP", *between, node), []
        if later is not None and shares_subject:
            node, conjuncts = self.coordinate(node, conjuncts), []

        before = _nodes(left[:start])
        infinitive = any(self.tokens[part.head].tag_ == "TO" for part in left)
        reduced = token.dep_ == "conj" or (token.dep_ == "acl" and not infinitive)
        if reduced and not has_subject and not openers:
            node = _node("VP", *before, *node.children)
        else:
            node = _node("SQ" if inverted else "S", *before, node)
        node = self.coordinate(node, conjuncts)
        if openers:
            return _node("SBARQ" if inverted else "SBAR", *_nodes(openers), node)
        finite = any(self.tokens[i].tag_ in _FINITE for i in (verb, *(p.head for p in left)))
        follows = token.i > token.head.i
        if token.dep_ == "relcl" or (token.dep_ in ("ccomp", "acl") and finite and follows):
            return _node("SBAR", node)
        return node

    def opening(self, left: list[_Part]) -> int:
        """Count the dependents, up to a subordinator or a wh-phrase, that precede the clause."""
        for i, part in enumerate(left):
            words = self.tokens[part.node.start : part.node.end]
            asks = any(word.tag_.startswith("W") for word in words[:2])
            if part.dep == "mark" or (asks and not part.node.label.startswith("S")):
                doubled = [later.dep for later in left[i : i + 2]] == ["mark", "mark"]  # "so that"
                return i + 1 + doubled
            if part.dep in SUBJECTS:
                break
        return 0

    def is_plain(self, verb: int) -> bool:
        """Say whether a verb has neither tense nor an auxiliary of its own."""
        deps = {self.tokens[i].dep_ for i in self.children[verb]}
        return self.tokens[verb].tag_ not in _FINITE and deps.isdisjoint(_AUXILIARIES)
