"""Changes the places of a verb's arguments without changing its voice.

Swaps the members of an "and" or an "or" whose order carries no meaning.
"""

from collections.abc import Iterator
from itertools import pairwise

from spacy.tokens import Span, Token

from ..inflection import inflect
from .clauses import (
    CLAUSAL,
    NOMINAL,
    SUBJECTS,
    Clause,
    Draft,
    Part,
    child,
    closed,
    has_comma,
    is_bound,
    is_plural,
    phrase,
    trim,
    words,
)

_TOUGH = words("hard easy difficult impossible simple tough expensive")
_RAISING = words("time likely unlikely able about ready going sure certain due")
_SINGLING = words("only first last main next sole capital author key chief")


def equative(clause: Clause) -> Iterator[Draft]:
    """X is the Y: only a Y that picks out one thing can be the subject."""
    verb, span = clause.verb, clause.span
    left, right = child(verb, "nsubj"), child(verb, "attr")
    if verb.lower_ not in words("is are was were") or not left or not right or clause.asks:
        return
    subject, other = phrase(left, span), trim(clause.after(verb))
    if clause.is_compound or left.pos_ not in ("NOUN", "PROPN") or phrase(right, span) != other:
        return
    if not subject or not other or trim(span.doc[subject.end : verb.i]):
        return
    if span[0].tag_ in ("WP", "WDT") or is_bound(subject, other):
        return
    definite = [
        p[0].lower_ == "the" or any(t.dep_ == "poss" for t in p.root.lefts)
        for p in (subject, other)
    ]
    value = right.pos_ in ("PROPN", "NUM") and other[0].lower_ not in ("a", "an") and definite[0]
    if not (definite[1] or value) or (is_plural(left) != is_plural(right) and not value):
        return
    singled = any(
        t.tag_ in ("JJS", "RBS") or t.lower_ in _SINGLING or t.lower_ == "of" for t in other
    )
    trust = 0.9 if singled or right.pos_ == "PROPN" else 0.65
    trust *= 0.7 if has_comma(other) else 1
    yield Draft("inversion", trust, [clause.before(subject), *closed(other), verb, subject])


def _judgement(clause: Clause) -> tuple[Span, Token] | None:
    """The subject of a statement with "be", and what it is said to be."""
    verb = clause.verb
    subject, quality = child(verb, "nsubj", "csubj"), child(verb, "acomp", "attr")
    if verb.lemma_ != "be" or not subject or not quality or clause.asks or clause.is_compound:
        return None
    first = phrase(subject, clause.span)
    graded = any(t.lower_ in ("too", "enough") for t in quality.children)
    return (first, quality) if first and not graded else None


def to_it(clause: Clause) -> Iterator[Draft]:
    """Growing figs is easy, or figs are easy to grow: it is easy to grow figs."""
    if not (judgement := _judgement(clause)) or has_comma(clause.span):
        return
    (first, quality), verb, span = judgement, clause.verb, clause.span
    it: list[Part] = [clause.before(first), "it"]
    if first.root.dep_ == "csubj" and quality == span[-1] and not first.root.conjuncts:
        if first[0].tag_ == "TO":
            yield Draft("extraposition", 0.85, [*it, clause.after(first), first])
        elif first[0].tag_ == "VBG" and quality.dep_ == "acomp":
            act: list[Part] = ["to", first[0].lemma_, first[1:]]
            yield Draft("extraposition", 0.85, [*it, clause.after(first), *act])
    elif quality.lower_ in _TOUGH and first.root.pos_ in NOMINAL and first.end == verb.i:
        be = "was" if verb.tag_ == "VBD" else "is"
        if span[-2].tag_ == "TO" and span[-1].head == quality:
            yield Draft("extraposition", 0.85, [*it, be, clause.after(verb), first])


def from_it(clause: Clause) -> Iterator[Draft]:
    """It is easy to grow figs: growing figs is easy."""
    if not (judgement := _judgement(clause)):
        return
    (it, quality), span = judgement, clause.span
    action = child(clause.verb, "xcomp", "ccomp") or child(quality, "xcomp")
    if it.text.lower() != "it" or not action or not it[0] < quality < action or action.conjuncts:
        return
    last = phrase(action, span)
    if len(last) < 3 or last.end != span.end or has_comma(last) or quality.lower_ in _RAISING:
        return
    middle = span.doc[it.end : last.start]
    predicate: list[Part] = ["is", middle[1:]] if it[0].nbor().norm_ == "'s" else [middle]
    if last[0].tag_ == "TO" and last[1] == action:
        doing = inflect(action.lemma_, "VBG")
        yield Draft("extraposition", 0.85, [clause.before(it), doing, last[2:], *predicate])
    elif last[0].lower_ == "that" and quality.left_edge.lower_ != "the":  # else a cleft
        yield Draft("extraposition", 0.6, [clause.before(it), last, *predicate])


def particles(clause: Clause) -> Iterator[Draft]:
    """A particle and an object that is short enough change places: turned the radio off."""
    for verb in clause.span:
        done = child(verb, "dobj") if verb.pos_ == "VERB" else None
        thing = phrase(done, clause.span) if done else None
        if not done or not thing or done < verb or done.pos_ == "PRON" or len(thing) > 3:
            continue
        if done.n_rights or done.conjuncts or any(t.dep_ in CLAUSAL or t.is_punct for t in thing):
            continue
        particle = child(verb, "prt")
        moved = phrase(particle, clause.span) if particle else None
        if not particle or not moved or min(moved.start, thing.start) != verb.i + 1:
            continue
        head, tail = clause.before(verb), clause.after(max(moved, thing, key=lambda p: p.end))
        if tail and (tail[0].lower_ in ("of", "out", "that") or tail[0].tag_ == "IN"):
            continue
        if moved.end != thing.start and thing.end != moved.start:
            continue
        # "On" may be a preposition, "up four flights" a path, and "keep it down" a state.
        literal = particle.lower_ == "on" or len(moved) > 1 or tail and tail[0].like_num
        if not literal and not (particle > done and verb.lemma_ in ("keep", "leave")):
            pair = [thing, moved] if particle < done else [moved, thing]
            yield Draft("particle", 0.85, [head, verb, *pair, tail])


_ORDERED = words(
    """then later finally other others etc etc. more so else either both between from not than
    also too it its they them their he his him she her"""
)


def _members(head: Token, span: Span) -> list[Span]:
    """The conjuncts, less any words that the first or the last holds for them all."""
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
    own = members[0].end > head.i + 1
    members.append(doc[last.left_edge.i : phrase(last, span).end if own else last.i + 1])
    shared = [t for t in head.lefts if t.dep_ in ("det", "poss", "predet", "preconj")]
    if shared and not child(last, "det", "poss"):
        members[0] = doc[shared[-1].right_edge.i + 1 : members[0].end]
    return members if all(members) else []


def _is_symmetric(members: list[Span], span: Span) -> bool:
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
    """Whether the words around the members show that the parse has cut one of them short."""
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
    """Low where a modifier of the first, or what follows the last, may belong to all or to one."""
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
        turned = [members[-1], *members[1:-1], members[0]]
        ends = [*(member.start for member in members[1:]), span.end]
        for place, member, end in zip(members, turned, ends, strict=True):
            parts += [member, span.doc[place.end : end]]
        yield Draft("conjuncts", _trust(head, members, clause.after(members[-1])), parts)


def predicates(clause: Clause) -> Iterator[Draft]:
    """Two states of one subject, or two questions, can change places; two events cannot."""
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
    joint, own = doc[first.end : second.start], doc[verb.i : first.end]
    if child(other, *SUBJECTS) and child(verb, *SUBJECTS):
        if clause.asks and first[0].tag_[:1] == second[0].tag_[:1] == "W":
            yield Draft("clauses swapped", 0.7, [second, joint, first])
    elif verb.tag_ == other.tag_ == tags[0] and second[0] == other and len(own) > 1:
        shared = child(other, "advcl") or any(t.dep_ == "advmod" for t in verb.lefts)
        if child(verb, "nsubj") and not clause.asks and not shared:
            yield Draft("clauses swapped", 0.75, [clause.before(verb), second, joint, own])
