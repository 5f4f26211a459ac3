"""Rearrangements of a sentence, made by rule from its dependency parse.

"We left because it rained." gives "Because it rained, we left." and "It rained, so we left."
A parse can be wrong and a rule knows no meanings, so these are drafts for a critic to judge.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Span

from ...text.orders import order_tau
from . import adjuncts, arguments, linking, questions, voice
from . import adjuncts as shifts
from . import arguments as coordination
from . import linking as attribution
from . import nouns as datives
from . import nouns as genitives
from .clauses import RISKY, Clause, Draft, clauses, subordinate_clauses
from .writing import Writer, after_antecedents

Rule = Callable[[Clause], Iterator[Draft]]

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
    arguments.particles,
    datives.shift,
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
    """`order` lists the source's tokens as they now stand. `Draft` explains the last two fields."""

    order: list[int]
    text: str
    trust: float
    is_rough: bool


def is_parsed(sentence: Span) -> bool:
    """Say whether the sentence has all that the rules read."""
    return all(sentence.doc.has_annotation(name) for name in ("DEP", "TAG", "LEMMA"))


def _drafts(body: Span, asks: bool, rules: Sequence[Rule] | None) -> Iterator[Draft]:
    weighted = [(clause, 1 if clause.is_main else 0.85) for clause in clauses(body, asks)]
    weighted += [(clause, RISKY) for clause in subordinate_clauses(body)] if rules else []
    for clause, weight in weighted:
        before = body.doc[body.start : clause.span.start]
        after = body.doc[clause.span.end : body.end]
        # Without "that", a phrase at the head of a report would be read with the verb of saying.
        last = before[-1].lower_ if before else ""
        bare = clause.verb.dep_ == "ccomp" and last.isalpha() and last != "that"
        for rule in rules or _RULES:
            for kind, trust, parts, is_rough in rule(clause):
                that = "that" if bare and kind in ("adjunct to front", "adverb") else ""
                yield Draft(kind, trust * weight, [before, that, *parts, after], is_rough)


def _written(draft: Draft, writer: Writer) -> Rearrangement | None:
    """A draft that leaves a pronoun before its noun is a rough one."""
    plain = writer.pieces(draft.parts)
    mended = after_antecedents(writer.sentence, plain, draft.kind)
    pieces, trust = mended or plain, draft.trust * (1 if mended else RISKY)
    if not (order := writer.order(pieces)) or not (text := writer.text(pieces)):
        return None
    return Rearrangement(order, text, trust, draft.is_rough or not mended)


def _worth(made: Rearrangement) -> float:
    return made.trust + _REACH * (1 - order_tau(made.order, range(len(made.order))))


def rearrangements(
    sentence: Span, glued: Container[int] = (), rules: Sequence[Rule] | None = None
) -> list[Rearrangement]:
    """Return at most eight rewrites of the sentence, the most reliable first.

    `glued` holds the tokens, counted from the sentence's start, that must stay directly after
    their predecessor. Such stretches are copied verbatim. With `rules`, only those apply, and
    their risky and rough drafts count too.
    """
    if not is_parsed(sentence) or not 2 < len(sentence) <= _LONGEST:
        return []
    writer = Writer(sentence, glued)
    body, least = writer.body, 0 if rules else _LEAST_TRUST
    if len(body) < (2 if rules else 3) or any(t.is_sent_start for t in body[1:]):
        return []
    drafts = (x for x in _drafts(body, "?" in writer.mark, rules) if 0 < x.trust >= least)
    written = [made for x in drafts if (made := _written(x, writer)) and made.trust >= least]
    found: dict[str, Rearrangement] = {}
    for made in sorted(written, key=_worth, reverse=True):
        if made.text.lower() != sentence.text.strip().lower():
            found.setdefault(made.text, made)
    return list(found.values())[:_MOST]
