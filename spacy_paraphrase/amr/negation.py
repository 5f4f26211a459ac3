"""Making a token's negation agree with its spelling.

The network chooses a token's concept and its `:polarity -` apart. It can so drop the prefix of
"unarmed" and forget the negation, or negate "reversible" because it has mostly seen "irreversible".
Either turns the meaning round.
"""

import re
from collections.abc import Collection, Sequence

import numpy as np

from ..english.negation import NEGATING_PREFIX, NEGATIVE_PRONOUNS
from .anchored import Node, constant, safe_concept
from .inventory import NOTHING, SPECIAL, Inventory
from .words import Words

MINUS = constant("-")
# Each of these concepts is written as its counterpart under a negation, as in "not ... anyone".
NEGATIVE_CONCEPTS = NEGATIVE_PRONOUNS | {"no-one": "anyone"}

_ACTIVE = ("VB", "VBD", "VBG", "VBP", "VBZ")
_CLIPPED = re.compile(r"(do|does|did|is|are|was|were|ha(s|ve|d)|.*ould|must|ca|wo|ai)n|.*'")
_OTHER_AFFIX = re.compile(r"(mis|abn).*|.*(less(ly|ness)?|free)")
_ONLY_LOOKS_NEGATIVE = re.compile(r"invaluabl|inflamma|infam|inhabit|indifferen|impassi|ingenio")
# On a verb or a concrete noun, the prefix means "into" or undoes an act: "implant", "unzip".
_QUALITY = re.compile(r"non.*|(?!dis).*(ive|ble|[ae]nt|al|ic|ous|ful|ly|ity|[ae]nc[ey]|acy|ness)")


def negative_pronouns(words: Words) -> set[int]:
    """Return the tokens that negate their clause and also stand for one of its arguments."""
    return {i for i, word in enumerate(words.lowers) if word in NEGATIVE_CONCEPTS}


def positive_stem(word: str) -> str:
    """Return the word without its negating prefix, or "" if it has none.

    >>> positive_stem("unarmed"), positive_stem("invaluable")
    ('armed', '')
    """
    stem = NEGATING_PREFIX.sub("", word)
    return "" if stem == word or _ONLY_LOOKS_NEGATIVE.match(word) else stem


def settled(
    words: Words, i: int, label: str, bundle: Sequence[str], inventory: Inventory
) -> tuple[str, list[str]]:
    """Return the primary and secondary labels of token `i`, given those that the network chose."""
    word, others = words.lowers[i], [x for x in bundle if x != MINUS]
    negated, stem = MINUS in bundle, positive_stem(word)
    if label == MINUS and word == "t" and not (i and _CLIPPED.fullmatch(words.lowers[i - 1])):
        return word, others  # "T cells", unlike "don t"
    if label in (MINUS, *SPECIAL[1:]) or _OTHER_AFFIX.fullmatch(word):
        return label, list(bundle)
    usual = inventory.usual_concept(stem)
    stripped = bool(stem) and label[:3] == stem[:3] != word[:3]
    if not stem or word.startswith("dis") and not usual:  # "discern" and "disembark" stay whole
        return "dis" * stripped + label, others
    _, tag, dep, _ = words.features[i]
    describes = tag == "JJ" or dep in ("amod", "acomp")
    acts = tag in _ACTIVE and not describes and not word.startswith(("dis", "non"))
    undoes = word.startswith("un") or not negated  # to unwrap is more than not to wrap
    if acts and stripped and undoes:
        return safe_concept(f"{words.lemmas[i]}-01"), others
    quality = label != NOTHING and (describes and word[:2] == "un" or _QUALITY.fullmatch(word))
    if usual and word not in inventory.by_word and (negated or stripped or quality):
        return usual, [x for x in others if x == "possible-01"] + [MINUS]
    if negated and label[:3] == word[:3]:  # or "unsure" would be negated twice
        label = NEGATING_PREFIX.sub("", label)
    return label, others + [MINUS] * (negated or stripped)


def confine(
    nodes: Sequence[Node], odds: np.ndarray, roles: Sequence[str], free: Collection[int]
) -> None:
    """Lower the `odds` of edges that give an affix's negation to another word."""
    for target, node in enumerate(nodes):
        if node.label == MINUS and node.secondary:
            if node.tokens[0] not in free:
                odds[[other.tokens != node.tokens for other in nodes], target] *= 1e-9
            odds[:, target, np.array(roles) != ":polarity"] *= 1e-6
