"""Moves the parts that a clause holds loosely: conditions, reasons, times, places and adverbs."""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from .clauses import (
    CLAUSAL,
    SAYING,
    SUBJECTS,
    Clause,
    Draft,
    child,
    has_comma,
    is_negative,
    phrase,
    trim,
    words,
)
from .freedom import ADVERBS, CONNECTIVES, SUBORDINATORS, freedom, is_time, reach

_ROLES = ("advcl", "prep", "npadvmod", "advmod")
_CONCESSIVE = words("although though whereas despite unlike according instead contrary even rather")
_BEYOND_NEGATION = _CONCESSIVE | words("if unless when whenever once since during after while so")
_CLINGING = words(
    "only even not just shortly long right soon sometime minutes hours days weeks months years"
)
_ASIDES = words("example instance fact course result contrast addition hand words opinion view")
_WEEKDAYS = words("monday tuesday wednesday thursday friday saturday sunday")


def _leaves_whole(core: Span, rest: Span, verb: Token) -> bool:
    """Whether the words on both sides of the gap can do without what stood in it."""
    last = core[-1]
    if last.lower_ in _CLINGING and last.dep_ != "pobj" or last == verb and verb.lemma_ == "be":
        return False
    if last.pos_ in ("CCONJ", "ADP") and last.dep_ != "prt":
        return False
    return (
        not rest or rest[0].pos_ in ("PUNCT", "ADP", "SCONJ", "PART", "ADV") or is_time(rest.root)
    )


def to_front(clause: Clause) -> Iterator[Draft]:
    verb, span = clause.verb, clause.span
    opener = next(verb.lefts, verb)
    if clause.is_spliced or (
        opener.dep_ in ("advcl", "prep", "npadvmod") and opener.i >= span.start
    ):
        return
    for token in clause.after(verb):
        moved = phrase(token, span) if token.dep_ in (*_ROLES, "relcl", "acl") else None
        if not moved or moved.start <= verb.i or moved[-1].lower_ == "please":
            continue
        trust, word = freedom(token, moved) * reach(token, verb), moved[0].lower_
        core, rest = trim(clause.before(moved)), clause.after(moved)
        if not trust or not core or not _leaves_whole(core, rest, verb):
            continue
        if token.dep_ == "prep" and any(t.lower_ in ("any", "ever", "anything") for t in moved):
            continue
        if clause.is_compound:
            joined = any(child(t, *SUBJECTS) for t in verb.conjuncts)
            trust *= 0 if joined else 0.85 if token.head != verb else 0.65
        if is_negative(core) and word not in _BEYOND_NEGATION:
            trust *= 0.8 * (is_time(token) and word not in ("until", "for", "before"))
        if rest:
            trust *= 0.85 * (
                token.head == verb and token.dep_ not in CLAUSAL and not has_comma(moved)
            )
        if clause.asks and (word in ("because", "to", "by", "until") or span[0].lower_ == "why"):
            trust *= 0.6
        on = "on" * (word in _WEEKDAYS)
        yield Draft("adjunct to front", trust, [on, moved, ",", core, rest])


def _opening(clause: Clause) -> tuple[Token, Span] | None:
    """The adjunct that opens the clause. A lone comma marks its end better than the parse does."""
    verb, span = clause.verb, clause.span
    commas = [t for t in span[2:-2] if t.text == ","]
    if len(commas) == 1 and (span[0].lower_ in SUBORDINATORS or span[:3].text == "As soon as"):
        moved = clause.before(commas[0])
        return moved.root, moved
    token = next((t for t in verb.lefts if t.i >= span.start and not t.is_punct), None)
    subject = child(verb, *SUBJECTS)
    if not token or token.dep_ not in _ROLES or (subject and subject > verb and not clause.asks):
        return None
    moved = phrase(token, span)
    # Phrases that share one comma, as in "on Monday at noon,", move together.
    early = [t for t in verb.lefts if t.i >= moved.end and t.dep_ in ("prep", "npadvmod")]
    if early and early[0].left_edge.i == moved.end:
        moved = span.doc[moved.start : phrase(early[0], span).end]
    return (token, moved) if moved and moved.start == span.start else None


def from_front(clause: Clause) -> Iterator[Draft]:
    if clause.is_spliced or not (opening := _opening(clause)):
        return
    (token, moved), verb = opening, clause.verb
    core, word = trim(clause.after(moved)), moved[0].lower_
    if len(moved) == 1 and token.dep_ in ("advcl", "prep"):
        return
    if (
        len(core) < 2
        or word in words("only not never no")
        or clause.asks
        and core.start == moved.end
    ):
        return
    if (
        token.dep_ == "advmod"
        and word not in CONNECTIVES | ADVERBS
        and token.lower_ not in ("ago", "far")
    ):
        return
    core = core[1:] if core[0].lower_ == "then" else core
    participle = token.dep_ == "advcl" and moved[0].tag_ in ("VBG", "VBN")
    aside = word in CONNECTIVES or (len(moved) < 5 and moved[-1].lower_ in _ASIDES)
    subject = child(verb, "nsubj", "nsubjpass")
    if (
        subject
        and subject.pos_ != "PRON"
        and (aside or participle or word in ("despite", "unlike"))
    ):
        doer = phrase(subject, clause.span)
        if doer.start == core.start:
            yield Draft("adjunct after subject", 0.8, [doer, ",", moved, ",", clause.after(doer)])
    if word in words("moreover furthermore therefore consequently finally"):
        return
    trust = 0.55 if participle else 0.7 if token.dep_ == "advmod" else 0.92
    # At the end, the adjunct may be read as part of a later clause.
    if verb.lemma_ in SAYING and child(verb, "ccomp"):
        trust *= 0.5
    elif clause.is_compound or word not in SUBORDINATORS and any(t.dep_ in CLAUSAL for t in core):
        trust *= 0.7
    comma = aside or participle or word in _CONCESSIVE or has_comma(core[len(core) // 2 :])
    comma |= word in ("as", "since") and token.dep_ == "advcl" or word == "with" and len(moved) > 5
    if is_negative(core) and word not in _BEYOND_NEGATION and not is_time(token):
        comma, trust = True, trust * (0 if word == "before" else 0.7)
    yield Draft("adjunct to end", trust, [core, "," * comma, moved])
