"""Short moves of adverbs, neighbouring adjuncts and "please"."""

from collections.abc import Iterator

from .clauses import Clause, Draft, child, has_comma, is_negative, phrase, trim, words
from .freedom import ADVERBS, CONNECTIVES, freedom, is_time

_MANNER = words("quickly slowly carefully gently quietly immediately automatically thoroughly")


def adverbs(clause: Clause) -> Iterator[Draft]:
    """A sentence adverb leaves the middle for the front; one of manner goes before its verb."""
    verb, span = clause.verb, clause.span
    if clause.asks or clause.is_compound or is_negative(span):
        return
    for token in verb.children:
        if token.dep_ != "advmod" or token.n_lefts or not span.start < token.i < span.end:
            continue
        if token.lower_ in ("now", "finally"):
            continue  # at the front, they would mark a step in an argument
        before, after = trim(clause.before(token)), trim(clause.after(token))
        if token.lower_ in ADVERBS | CONNECTIVES and token.i <= verb.i + 1 and after:
            if span[0].pos_ not in ("ADP", "SCONJ", "ADV") and not has_comma(before):
                yield Draft("adverb", 0.88, [token, ",", before, after])
        elif (
            token.lower_ in _MANNER and token > verb and child(verb, "dobj") and not token.n_rights
        ):
            inner = span.doc[verb.i : token.i]
            yield Draft("adverb", 0.88, [clause.before(verb), token, inner, clause.after(token)])


def swap_adjuncts(clause: Clause) -> Iterator[Draft]:
    """A time and a place, or the two ends of a route, read as well the other way round."""
    span = clause.span
    for token in clause.after(clause.verb):
        if token.dep_ not in ("prep", "npadvmod") or not (second := phrase(token, span)):
            continue
        last = span.doc[max(second.start - 1, span.start)]
        other = next((t for t in (last, *last.ancestors) if t.dep_ in ("prep", "npadvmod")), None)
        if other is None or not clause.verb < other < token or last.tag_ == "IN":
            continue
        first = span.doc[max(other.left_edge.i, span.start) : second.start]
        if not first or any(t.pos_ == "VERB" or t.is_punct for t in (*first, *second)):
            continue
        if other.dep_ == "npadvmod" and token.lower_ in ("after", "before", "since"):
            continue  # "the night before the race" is one phrase
        if last.tag_ == "NNS" and not is_time(other):
            continue  # "in children" is no place
        route = (other.lower_, token.lower_) == ("from", "to") and last.pos_ == "PROPN"
        unlike = is_time(token) != is_time(other) or (other.lower_, token.lower_) in (
            ("on", "at"),
            ("at", "on"),
        )
        loose = unlike and freedom(token, second) >= 0.7 and freedom(other, first) >= 0.6
        if route and not is_time(token) or loose and (other.head == token.head or is_time(token)):
            parts = [clause.before(first), second, first, clause.after(second)]
            yield Draft("adjuncts swapped", 0.75, parts)


def please(clause: Clause) -> Iterator[Draft]:
    span = clause.span
    if clause.is_spliced or len(span) < 3:
        return
    if span[-1].lower_ == "please" and span[-1] != clause.verb and (core := trim(span[:-1])):
        if core[0].tag_ == "VB":
            yield Draft("please", 0.9, [span[-1], core])
        elif len(core) > 2 and core[0].tag_ == "MD" and core[1].lower_ == "you":
            yield Draft("please", 0.9, [core[:2], span[-1], core[2:]])
    for token in span[: 3 if clause.asks else 1]:
        if token.lower_ == "please":
            yield Draft(
                "please", 0.9, [clause.before(token), trim(clause.after(token)), ",", token]
            )
