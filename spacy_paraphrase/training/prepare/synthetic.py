"""Passives, clefts, causal rewrites and moved adjuncts, made from plain sentences.

Corpora have too few of them for REAP to learn that a flipped order needs a new construction.
These rules make training pairs only; nothing calls them when a user's text is paraphrased.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from spacy.tokens import Doc, Span, Token

from ...english.grammar.voice import NO_SIMPLE_PASSIVE, learn_participles, simple_passive
from ...english.inflection import OBJECT_CASE
from ...english.negation import NEGATIVE_QUANTIFIERS
from .annotation import Pair

_QUANTIFIERS = NEGATIVE_QUANTIFIERS | {"any", "anything", "few", "each", "every", "only"}
_SETTING = {"after", "before", "during", "despite", "throughout", "until", "since", "without"}
_CAUSAL = {"because", "since"}


def _phrase(token: Token) -> Span:
    return token.doc[token.left_edge.i : token.right_edge.i + 1]


def _inner(span: Span) -> str:
    """The text as it would stand inside a sentence."""
    text = span.text.strip(", ")
    if len(span) and span.start == 0 and span[0].pos_ != "PROPN" and span[0].text != "I":
        return text if span[0].ent_type_ in ("NORP", "PERSON") else text[0].lower() + text[1:]
    return text


def _sentence(*parts: str) -> str:
    text = " ".join(filter(None, parts)).replace(" ,", ",")
    return f"{text[0].upper()}{text[1:]}."


def statement_root(doc: Doc) -> Token | None:
    """The root of a single statement with no quotation, bracket or colon, as the rules need."""
    roots = [token for token in doc if token.dep_ == "ROOT"]
    is_plain = len(roots) == 1 and doc[-1].text == "." and set(doc.text).isdisjoint('"():;')
    return roots[0] if is_plain else None


def _simple_clause(root: Token) -> tuple[Span, Span, Span] | None:
    """Subject, object and the rest of "subject (auxiliary) verb object rest"."""
    doc, roles = root.doc, {child.dep_: child for child in root.children}
    others = roles.keys() - {"nsubj", "dobj", "aux", "prep", "npadvmod", "advcl", "punct"}
    if others or not {"nsubj", "dobj"} <= roles.keys() or root.tag_ == "VBG":
        return None
    subject, thing = _phrase(roles["nsubj"]), _phrase(roles["dobj"])
    if subject.start or root.i - subject.end != ("aux" in roles) or thing.start != root.i + 1:
        return None
    words = {token.lower_ for token in doc[: thing.end]}
    first = thing[0].lower_
    refers_to_subject = first in ("his", "her", "its", "their") or "sel" in first  # "-self"
    if refers_to_subject or words & _QUANTIFIERS or "," in words:
        return None
    return subject, thing, doc[thing.end : -1]


def passive(root: Token, participles: Mapping[str, str]) -> str | None:
    """Return the passive of a simple clause, or None if it has none."""
    if not (clause := _simple_clause(root)):
        return None
    subject, patient, rest = clause
    start = simple_passive(root.doc[subject.end : root.i + 1], patient, participles)
    if start is None:
        return None
    return _sentence(start, OBJECT_CASE.get(subject.text.lower(), _inner(subject)), rest.text)


def cleft(root: Token) -> str | None:
    clause = _simple_clause(root)
    if not clause or root.lemma_ in NO_SIMPLE_PASSIVE:
        return None
    subject, thing, rest = clause
    if len(thing) > 6 or not (thing[0].lower_ in ("the", "my", "our") or thing[0].pos_ == "PROPN"):
        return None
    core = _inner(root.doc[subject.start : thing.start])
    return _sentence(
        "it", "was" if root.tag_ == "VBD" else "is", thing.text, "that", core, rest.text
    )


def _is_setting(token: Token) -> bool:
    if token.dep_ == "advcl":
        return token.left_edge.tag_ in ("IN", "WRB") and token.left_edge.lower_ not in ("so", "as")
    timed = any(t.ent_type_ in ("DATE", "TIME") for t in _phrase(token)[:3])
    if token.dep_ == "prep":
        return token.lower_ in _SETTING or (timed and token.lower_ in ("in", "on", "at"))
    return token.dep_ == "npadvmod" and timed


def moved_adjunct(root: Token) -> Iterator[tuple[str, str]]:
    """The kind of rewrite and its text, for a final clause or setting brought to the front."""
    doc = root.doc
    last = next((child for child in root.rights if child.right_edge.i == len(doc) - 2), None)
    roles = {child.dep_ for child in root.children}
    if last is None or not _is_setting(last) or roles & {"neg", "ccomp", "conj", "cc", "advmod"}:
        return
    adjunct = _phrase(last)
    core = _inner(doc[: adjunct.start])
    if "," in core:
        return
    if last.dep_ == "advcl" and adjunct[0].lower_ in _CAUSAL:
        yield "causal", _sentence(adjunct.text, ",", core)
        if adjunct[0].lower_ == "because" and adjunct[1].lower_ != "of":
            yield "causal", _sentence(adjunct[1:].text, ", so", core)
    else:
        yield "adjunct", _sentence(adjunct.text, ",", core)


def synthesise(docs: Sequence[Doc], rng: random.Random) -> list[Pair]:
    """Pairs of a sentence and its rewrite, taking the kinds in turn. A quarter run backwards."""
    participles = learn_participles(docs)
    kinds: dict[str, list[Pair]] = defaultdict(list)
    for doc in docs:
        if (root := statement_root(doc)) is None:
            continue
        made = [("passive", passive(root, participles)), ("cleft", cleft(root))]
        for kind, text in [*made, *moved_adjunct(root)]:
            if text:
                kinds[kind].append((text, doc.text) if rng.random() < 0.25 else (doc.text, text))
    for pairs in kinds.values():
        rng.shuffle(pairs)
    passives = kinds.pop("passive", [])
    clefts = kinds.pop("cleft", [])[: len(passives) // 4]
    turns = zip_longest(passives[::2], passives[1::2], clefts, *kinds.values())
    return [pair for turn in turns for pair in turn if pair]
