"""Rearrangements of a sentence, made by rule from its dependency parse.

"We left because it rained." gives "Because it rained, we left." and "It rained, so we left."
A parse can be wrong and a rule knows no meanings, so these are drafts for the verifier to judge.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Span

from ...text.orders import order_tau
from . import adjuncts, arguments, coordination, linking, possession, questions
from .clauses import RISKY, Clause, Draft, clauses, subordinate_clauses
from .realisation import Realiser, after_antecedents
from .voice import rules as voice

Rule = Callable[[Clause], Iterator[Draft]]

_RULES = (
    adjuncts.to_front,
    adjuncts.from_front,
    adjuncts.adverbs,
    adjuncts.swap_adjuncts,
    adjuncts.please,
    linking.source_to_end,
    linking.source_to_front,
    linking.source_from_middle,
    linking.cause,
    linking.contrast,
    linking.opening_conjunction,
    voice.to_passive,
    voice.to_active,
    arguments.equative,
    arguments.to_it,
    arguments.from_it,
    arguments.particles,
    possession.dative_shift,
    coordination.conjuncts,
    coordination.predicates,
    possession.to_of,
    possession.from_of,
    questions.topic,
    questions.preposition,
    questions.counting,
    questions.in_place,
    questions.which,
)
_MAX_REARRANGEMENTS = 8
_MAX_TOKENS = 120
_MIN_TRUST = 0.5
_MOVEMENT_BONUS = 0.01  # Of equally reliable rewrites, the one that moves more comes first.
_INNER_CLAUSE_TRUST = 0.85  # This scales the trust in a move inside a reported or joined clause.


class Rearrangement(NamedTuple):
    """A rewritten sentence, whose `order` lists the source's tokens as they now stand.

    `Draft` explains the last two fields.
    """

    order: list[int]
    text: str
    trust: float
    is_rough: bool


def is_parsed(sentence: Span) -> bool:
    """Say whether the sentence has all that the rules read."""
    return all(sentence.doc.has_annotation(name) for name in ("DEP", "TAG", "LEMMA"))


def _drafts(body: Span, is_question: bool, rules: Sequence[Rule] | None) -> Iterator[Draft]:
    """Yield what the rules make of each clause, as drafts of the whole sentence."""
    weighted = [
        (clause, 1 if clause.is_main else _INNER_CLAUSE_TRUST)
        for clause in clauses(body, is_question)
    ]
    weighted += [(clause, RISKY) for clause in subordinate_clauses(body)] if rules else []
    for clause, weight in weighted:
        before = body.doc[body.start : clause.span.start]
        after = body.doc[clause.span.end : body.end]
        # Without "that", a phrase at the head of a report would be read with the verb of saying.
        last = before[-1].lower_ if before else ""
        lacks_that = clause.verb.dep_ == "ccomp" and last.isalpha() and last != "that"
        for rule in rules or _RULES:
            for kind, trust, parts, is_rough in rule(clause):
                that = "that" if lacks_that and kind in ("adjunct to front", "adverb") else ""
                yield Draft(kind, trust * weight, [before, that, *parts, after], is_rough)


def _realise(draft: Draft, realiser: Realiser) -> Rearrangement | None:
    """Return a draft's text and order. One that leaves a pronoun before its noun is rough."""
    plain = realiser.pieces(draft.parts)
    mended = after_antecedents(realiser.sentence, plain, draft.kind)
    pieces, trust = mended or plain, draft.trust * (1 if mended else RISKY)
    if not (order := realiser.order(pieces)) or not (text := realiser.text(pieces)):
        return None
    return Rearrangement(order, text, trust, draft.is_rough or not mended)


def _rank_score(rewrite: Rearrangement) -> float:
    return rewrite.trust + _MOVEMENT_BONUS * (
        1 - order_tau(rewrite.order, range(len(rewrite.order)))
    )


def rearrangements(
    sentence: Span, glued: Container[int] = (), rules: Sequence[Rule] | None = None
) -> list[Rearrangement]:
    """Return at most eight rewrites of the sentence, the most reliable first.

    `glued` holds the tokens, counted from the sentence's start, that must stay directly after
    their predecessor. Such stretches are copied verbatim. With `rules`, only those apply, and
    their risky and rough drafts count too.
    """
    if not is_parsed(sentence) or not 2 < len(sentence) <= _MAX_TOKENS:
        return []
    realiser = Realiser(sentence, glued)
    body, min_trust = realiser.body, 0 if rules else _MIN_TRUST
    if len(body) < (2 if rules else 3) or any(t.is_sent_start for t in body[1:]):
        return []
    drafts = (
        draft
        for draft in _drafts(body, "?" in realiser.mark, rules)
        if 0 < draft.trust >= min_trust
    )
    written = [
        rewrite
        for draft in drafts
        if (rewrite := _realise(draft, realiser)) and rewrite.trust >= min_trust
    ]
    by_text: dict[str, Rearrangement] = {}
    for rewrite in sorted(written, key=_rank_score, reverse=True):
        if rewrite.text.lower() != sentence.text.strip().lower():
            by_text.setdefault(rewrite.text, rewrite)
    return list(by_text.values())[:_MAX_REARRANGEMENTS]
