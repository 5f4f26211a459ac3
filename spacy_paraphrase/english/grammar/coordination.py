"""Rules that swap the members of an "and" or an "or" whose order carries no meaning."""

from collections.abc import Iterator
from itertools import pairwise

from spacy.tokens import Span, Token

from ..vocabulary import word_set
from .clauses import (
    CLAUSAL,
    NOMINAL,
    SUBJECTS,
    Clause,
    Draft,
    Part,
    child,
    has_comma,
    phrase,
    trim,
)

# With one of these words, the order of the conjuncts carries meaning.
_ORDERED = word_set(
    """then later finally other others etc etc. more so else either both between from not than
    also too it its they them their he his him she her"""
)


def _members(head: Token, span: Span) -> list[Span]:
    """Return the conjuncts, without any words that the first or the last holds for them all."""
    heads, doc = sorted([head, *head.conjuncts]), span.doc
    last, classes = heads[-1], {t.pos_ for t in heads}
    if last.i >= span.end or not (len(classes) == 1 or classes == set(NOMINAL)):
        return []
    members = []
    for token, following in pairwise(heads):
        end = max(following.left_edge.i, token.i + 1)
        member = trim(doc[max(token.left_edge.i, span.start) : end])
        members.append(trim(member[:-1]) if member and member[-1].dep_ == "cc" else member)
    if not members:
        return []
    # "The name and age of the singer": "of the singer" is shared unless the first has its own.
    has_modifier = members[0].end > head.i + 1
    members.append(doc[last.left_edge.i : phrase(last, span).end if has_modifier else last.i + 1])
    shared = [t for t in head.lefts if t.dep_ in ("det", "poss", "predet", "preconj")]
    if shared and not child(last, "det", "poss"):
        members[0] = doc[shared[-1].right_edge.i + 1 : members[0].end]
    return members if all(members) else []


def _is_symmetric(members: list[Span], span: Span) -> bool:
    """Say whether the members can stand in any order."""
    first, last = members[0], members[-1]
    link, whole = span.doc[last.start - 1], span.doc[first.start : last.end]
    if link.lower_ not in ("and", "or") or link.ent_iob_ == "I":
        return False
    if any(t.lower_ in _ORDERED or t.dep_ in CLAUSAL for t in whole):
        return False
    if first.start > span.start and first[0].nbor(-1).lower_ in ("a", "an", "between"):
        return False
    if any(t.dep_ == "ROOT" for t in whole) or len(members) > 2 and not has_comma(whole):
        return False
    if sum(t.dep_ == "cc" for t in whole) > 1:
        return False
    commas = has_comma(whole) if len(members) == 2 else any(map(has_comma, members))
    return not commas and last[0].like_num == first[0].like_num


def _is_misread(head: Token, members: list[Span], rest: Span) -> bool:
    """Say whether the words around the members show that the parse has cut one short."""
    first, last, doc = members[0], members[-1], head.doc
    before = doc[max(first.start - 2, 0) : first.start]
    if before and before[-1].lower_ == "no":
        return True
    if len(before) == 2 and before[0].text == "," and before[1].tag_ in ("VBN", "VBD", "JJ"):
        return True  # "timber, smoked | fish and cloth"
    if not rest:
        return False
    if rest[0].pos_ == "DET" or rest[0].tag_ == "TO" and child(last.root, "det"):
        return True
    if rest[0].pos_ == "AUX" and head.dep_ == "dobj" and head.head.dep_ == "ROOT":
        return True  # the last member opens a second clause
    # With an article of its own, the last member may keep "of ..." to itself.
    return rest[0].lower_ == "of" and last[0].pos_ == "DET"


def _trust(head: Token, members: list[Span], rest: Span) -> float:
    """Return the trust in a swap, which is low where a modifier may belong to all or to one."""
    first, last = members[0], members[-1]
    if _is_misread(head, members, rest) or head.ent_type_ == "DATE":
        return 0
    trust = 0.85
    if len(last) == 1 and first[0] != head and first[0].pos_ != "PROPN":
        trust = 0.6 * (first[0].dep_ == "compound" or len(members) > 2)
    if len(first) == 1 < len(last) and (head.pos_ == "ADJ" or head.dep_ in ("nmod", "compound")):
        return 0
    if rest and head.pos_ != "ADJ" and rest[0].pos_ in (*NOMINAL, "PRON"):
        trust *= 0.6 * (len(first) == len(last) == 1 and len(members) == 2)
    if rest and rest[0].head == last.root and rest[0].lower_ not in ("of", "for", ","):
        return 0
    if head.dep_ == "pobj" and head.head.head.pos_ in NOMINAL and len(last) > 1:
        trust *= 0.6  # in "A of B and C", C may be the partner of A
    return trust


def conjuncts(clause: Clause) -> Iterator[Draft]:
    """Swap the first and the last conjunct: "apples and pears" -> "pears and apples"."""
    span = clause.span
    if any(t.lower_ == "respectively" for t in span):
        return
    for head in span:
        if head.dep_ == "conj" or head.pos_ not in (*NOMINAL, "ADJ") or not child(head, "conj"):
            continue
        members = _members(head, span)
        if not members or head == clause.verb or not _is_symmetric(members, span):
            continue
        parts: list[Part] = [clause.before(members[0])]
        swapped = [members[-1], *members[1:-1], members[0]]
        ends = [*(member.start for member in members[1:]), span.end]
        for place, member, end in zip(members, swapped, ends, strict=True):
            parts += [member, span.doc[place.end : end]]
        yield Draft("conjuncts", _trust(head, members, clause.after(members[-1])), parts)


def predicates(clause: Clause) -> Iterator[Draft]:
    """Swap two states of one subject, or two questions. Two events keep their order."""
    verb, doc = clause.verb, clause.span.doc
    link, other = child(verb, "cc"), child(verb, "conj")
    if not link or not other or link.lower_ != "and" or len(verb.conjuncts) != 1:
        return
    first, second = trim(clause.before(link)), trim(clause.after(link))
    if not first or not second or not verb < link < other or has_comma(first) or has_comma(second):
        return
    if any(t.lower_ in _ORDERED or t.lower_ in ("that", "this", "there") for t in second):
        return
    tags = [(child(t, "aux", "auxpass") or t).tag_ for t in (verb, other)]
    if any(tag not in ("VBZ", "VBP") for tag in tags) or child(verb, "ccomp", "advcl", "neg"):
        return
    joint, predicate = doc[first.end : second.start], doc[verb.i : first.end]
    if child(other, *SUBJECTS) and child(verb, *SUBJECTS):
        if clause.is_question and first[0].tag_[:1] == second[0].tag_[:1] == "W":
            yield Draft("clauses swapped", 0.7, [second, joint, first])
    elif verb.tag_ == other.tag_ == tags[0] and second[0] == other and len(predicate) > 1:
        shares_a_modifier = child(other, "advcl") or any(t.dep_ == "advmod" for t in verb.lefts)
        if child(verb, "nsubj") and not clause.is_question and not shares_a_modifier:
            yield Draft("clauses swapped", 0.75, [clause.before(verb), second, joint, predicate])
