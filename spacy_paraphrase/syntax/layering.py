"""The shape of SOW's trees: how a head and its dependents make phrases.

Adjuncts and conjuncts wrap the core of a phrase one layer at a time, so that the core is a
constituent wherever its adjuncts stand:

    (S (S (S I (VP sent (NP the letter))) (PP on Monday)) .)
"""

from spacy.tokens import Span

from .constituents import Constituent, phrase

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
