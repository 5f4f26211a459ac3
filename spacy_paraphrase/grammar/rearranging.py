"""Rearrangements of a sentence, made by rule from its dependency parse.

"We left because it rained." gives "Because it rained, we left." and "It rained, so we left."
A parse can be wrong and a rule knows no meanings, so these are drafts for a critic to judge.
"""

from collections.abc import Container, Iterator
from typing import NamedTuple

from spacy.tokens import Span

from ..syntax.orders import order_tau
from . import (
    adjuncts,
    arguments,
    attribution,
    coordination,
    genitives,
    linking,
    questions,
    shifts,
    voice,
)
from .clauses import Draft, clauses
from .pronouns import after_antecedents
from .writing import Writer

_RULES = (
    adjuncts.to_front,
    adjuncts.from_front,
    shifts.adverbs,
    shifts.swap_adjuncts,
    shifts.please,
    attribution.source_to_end,
    attribution.source_to_front,
    attribution.source_from_middle,
    linking.cause,
    linking.contrast,
    linking.opening_conjunction,
    voice.to_passive,
    voice.to_active,
    arguments.equative,
    arguments.to_it,
    arguments.from_it,
    arguments.objects,
    coordination.conjuncts,
    coordination.predicates,
    genitives.to_of,
    genitives.from_of,
    questions.topic,
    questions.preposition,
    questions.counting,
    questions.in_place,
    questions.which,
)
_MOST = 8
_LONGEST = 120  # tokens
_LEAST_TRUST = 0.5
_REACH = 0.01  # of equally reliable rewrites, the one that moves more comes first


class Rearrangement(NamedTuple):
    """`order` lists the source's tokens as they now stand; `kind` names the construction."""

    order: list[int]
    text: str
    kind: str


def _drafts(body: Span, asks: bool) -> Iterator[Draft]:
    for clause in clauses(body, asks):
        before = body.doc[body.start : clause.span.start]
        after = body.doc[clause.span.end : body.end]
        # Without "that", a phrase at the head of a report would be read with the verb of saying.
        last = before[-1].lower_ if before else ""
        bare = clause.verb.dep_ == "ccomp" and last.isalpha() and last != "that"
        for rule in _RULES:
            for kind, trust, parts in rule(clause):
                that = "that" if bare and kind in ("adjunct to front", "adverb") else ""
                trust *= 1 if clause.is_main else 0.85
                yield Draft(kind, trust, [before, that, *parts, after])


def rearrangements(sentence: Span, glued: Container[int] = ()) -> list[Rearrangement]:
    """At most eight rewrites of the sentence, the most reliable first.

    `glued` holds the tokens, counted from the sentence's start, that must stay directly after
    their predecessor. Such stretches are copied verbatim.
    """
    parsed = all(sentence.doc.has_annotation(name) for name in ("DEP", "TAG", "LEMMA"))
    if not parsed or not 2 < len(sentence) <= _LONGEST:
        return []
    writer = Writer(sentence, glued)
    body = writer.body
    if len(body) < 3 or any(t.is_sent_start for t in body[1:]):
        return []
    scored = []
    for kind, trust, parts in _drafts(body, "?" in writer.mark):
        if trust < _LEAST_TRUST:
            continue
        pieces = after_antecedents(sentence, writer.pieces(parts), kind)
        if (order := writer.order(pieces)) and (text := writer.text(pieces)):
            distance = 1 - order_tau(order, range(len(order)))
            scored.append((trust + _REACH * distance, Rearrangement(order, text, kind)))
    found: dict[str, Rearrangement] = {}
    for _, made in sorted(scored, key=lambda pair: -pair[0]):
        if made.text.lower() != sentence.text.strip().lower():
            found.setdefault(made.text, made)
    return list(found.values())[:_MOST]
