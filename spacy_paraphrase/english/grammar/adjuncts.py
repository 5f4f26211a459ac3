"""Rules that move the parts that a clause holds loosely: conditions, times, places and adverbs.

In these rules, `moved` is the adjunct and `core` is the clause that it leaves.
"""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from ..vocabulary import WEEKDAYS, word_set
from .adjuncthood import (
    ADVERBS,
    CONNECTIVES,
    SUBORDINATORS,
    adjunct_probability,
    fronting_probability,
)
from .clauses import (
    CLAUSAL,
    SAYING,
    SUBJECTS,
    Clause,
    Draft,
    Part,
    child,
    has_comma,
    is_negative,
    is_time,
    phrase,
    trim,
)

_ADJUNCT_DEPS = ("advcl", "prep", "npadvmod", "advmod")
_CONCESSIVE = word_set(
    "although though whereas despite unlike according instead contrary even rather"
)
# An adjunct that opens with one of these is outside the scope of its clause's negation.
_BEYOND_NEGATION = _CONCESSIVE | word_set(
    "if unless when whenever once since during after while so"
)
# These modify the adjunct after them, and cannot stay behind: "shortly after noon".
_MODIFIERS = word_set("only even not just shortly long right soon sometime late early")
_TIME_UNITS = word_set("moment second minute hour day night week month year")
_ASIDES = word_set("example instance fact course result contrast addition hand words opinion view")
_MANNER = word_set("quickly slowly carefully gently quietly immediately automatically thoroughly")
_OPENING_ONLY = word_set("moreover furthermore therefore consequently finally of")


def _leaves_whole(core: Span, moved: Span, rest: Span, verb: Token) -> bool:
    """Say whether the words on both sides of the gap can do without what stood in it."""
    last, word = core[-1], moved[0].lower_
    if last.lower_ in _MODIFIERS and last.dep_ != "pobj" or last == verb and verb.lemma_ == "be":
        return False
    if last.pos_ in ("CCONJ", "ADP") and last.dep_ != "prt":
        return False
    if last.lemma_ in _TIME_UNITS and word in ("after", "before") and len(core) > 1:
        measured = core[-2].lower_ in ("a", "an") or last.tag_ == "NNS"
        if measured and not (last.dep_ == "pobj" and last.head.lower_ in ("for", "within")):
            return False  # "a day | after the vote"
    if last == verb and not rest and word in ("for", "until", "without", "inside"):
        return False  # the phrase is the point of the sentence
    if not rest:
        return True
    return rest[0].pos_ in ("PUNCT", "ADP", "SCONJ", "PART", "ADV") or is_time(rest.root)


def _splits_a_time(core: Span, moved: Span, rest: Span) -> bool:
    """Say whether the move parts an hour or a duration from its day: "at six | on Friday"."""
    if moved[0].lower_ not in ("at", "for") or not is_time(moved.root) and not moved[-1].like_num:
        return False
    return is_time(core[-1]) or bool(rest) and is_time(rest[0])


def _has_afterthought(span: Span) -> bool:
    """Say whether a comma sets off a clause that comments on what precedes it."""
    return any(
        token.text == ","
        and (
            any(t.tag_ in ("WDT", "WP", "WRB") for t in span[i + 1 : i + 3])
            or span[i + 1].lower_ in ("with", "although", "though")
        )
        for i, token in enumerate(span[:-1])
    )


def _front_is_free(clause: Clause) -> bool:
    verb, span = clause.verb, clause.span
    opener = next((t for t in verb.lefts if t.i >= span.start), verb)
    if opener.dep_ in ("advcl", "prep", "npadvmod") or span[0].lower_ == "so":
        return False
    return not clause.is_spliced


def _mood_factor(clause: Clause, token: Token, moved: Span) -> float:
    """Return a factor for trust, as a phrase in a question or command is often its very point."""
    word, grouping = moved[0].lower_, any(t.lower_ in ("each", "every") for t in moved[1:2])
    if clause.is_command and word in ("for", "until", "by") and not grouping:
        return 0.6
    if not clause.is_question:
        return 1
    if word in ("because", "to", "by", "until", "at") or clause.span[0].lower_ == "why":
        return 0.6
    return 0.85 if token.dep_ == "prep" else 1


def to_front(clause: Clause) -> Iterator[Draft]:
    """Move an adjunct to the front: "We left at noon" -> "At noon, we left"."""
    verb, span = clause.verb, clause.span
    if not _front_is_free(clause):
        return
    for token in clause.after(verb):
        moved = phrase(token, span) if token.dep_ in (*_ADJUNCT_DEPS, "relcl", "acl") else None
        if not moved or moved.start <= verb.i or moved[-1].lower_ == "please":
            continue
        trust = adjunct_probability(token, moved) * fronting_probability(token, verb)
        word = moved[0].lower_
        core, rest = trim(clause.before(moved)), clause.after(moved)
        if not trust or not core or not _leaves_whole(core, moved, rest, verb):
            continue
        if _splits_a_time(core, moved, rest):
            continue
        if token.dep_ == "prep" and any(t.lower_ in ("any", "ever", "anything") for t in moved):
            continue
        if word not in SUBORDINATORS and _has_afterthought(moved):
            continue
        if clause.is_compound:
            has_second_subject = any(child(t, *SUBJECTS) for t in verb.conjuncts)
            trust *= 0 if has_second_subject else 0.85 if token.head != verb else 0.65
        if is_negative(core) and word not in _BEYOND_NEGATION:
            trust *= 0.8 * (is_time(token) and word not in ("until", "for", "before"))
        if rest:
            trust *= 0.85 * (
                token.head == verb and token.dep_ not in CLAUSAL and not has_comma(moved)
            )
        trust *= _mood_factor(clause, token, moved)
        on = "on" * (word in WEEKDAYS)
        yield Draft("adjunct to front", trust, [on, moved, ",", core, rest])


def _opening(clause: Clause) -> tuple[Token, Span] | None:
    """Return the head and the span of the adjunct that opens the clause, if there is one.

    A lone comma marks its end better than the parse does.
    """
    verb, span = clause.verb, clause.span
    commas = [t for t in span[2:-2] if t.text == ","]
    if len(commas) == 1 and (span[0].lower_ in SUBORDINATORS or span[:3].text == "As soon as"):
        moved = clause.before(commas[0])
        return moved.root, moved
    token = next((t for t in verb.lefts if t.i >= span.start and not t.is_punct), None)
    subject = child(verb, *SUBJECTS)
    if (
        not token
        or token.dep_ not in _ADJUNCT_DEPS
        or (subject and subject > verb and not clause.is_question)
    ):
        return None
    moved = phrase(token, span)
    # Phrases that share one comma, as in "on Monday at noon,", move together.
    early = [t for t in verb.lefts if t.i >= moved.end and t.dep_ in ("prep", "npadvmod")]
    if early and early[0].left_edge.i == moved.end:
        moved = span.doc[moved.start : phrase(early[0], span).end]
    return (token, moved) if moved and moved.start == span.start else None


def _is_adjunct(token: Token, moved: Span) -> bool:
    """Rule out names of address and spliced clauses, which get an adjunct's labels too."""
    first = moved[0]
    if moved[-1].pos_ == "CCONJ" or first.lower_ in ("only", "not", "never", "no"):
        return False
    if token.dep_ == "advmod":
        return first.lower_ in CONNECTIVES | ADVERBS or token.lower_ in ("ago", "far")
    if token.dep_ == "npadvmod":
        return is_time(token) and not first.like_num
    if first.lower_ in SUBORDINATORS:
        return len(moved) > 1
    return len(moved) > 1 and (first.tag_ not in ("VB", "MD", "UH") or first.lower_ == "should")


def _stands_alone(core: Span) -> bool:
    """Say whether the core is a whole clause, unlike in "behind the counter | sat a boy"."""
    return len(core) > 1 and core[0].pos_ != "CCONJ" and core[0].lower_ not in SUBORDINATORS


def _describes_subject(token: Token, moved: Span) -> bool:
    """Say whether the adjunct describes the subject, as "built in 1742" does.

    At the end of the clause, it would describe another noun.
    """
    if token.dep_ != "advcl" or child(token, *SUBJECTS):
        return False
    return token.tag_ in ("VBN", "VBD", "JJ", "NN") and moved[0].tag_ not in ("VBG", "IN", "WRB")


def _to_end(clause: Clause, token: Token, moved: Span, core: Span, aside: bool) -> Draft:
    verb, word = clause.verb, moved[0].lower_
    participle = token.dep_ == "advcl" and moved[0].tag_ in ("VBG", "VBN")
    trust = 0.6 if participle else 0.75 if token.dep_ == "advmod" else 0.92
    # At the end, the adjunct may be read as part of a later clause.
    reports = verb.lemma_ in SAYING and child(verb, "ccomp")
    has_second_subject = any(
        child(t, *SUBJECTS) for t in verb.conjuncts if core.start <= t.i < core.end
    )
    if reports or has_second_subject or _has_afterthought(core):
        trust *= 0.5
    elif clause.is_compound or word not in SUBORDINATORS and any(t.dep_ in CLAUSAL for t in core):
        trust *= 0.7
    comma = aside or participle or word in _CONCESSIVE or has_comma(core[len(core) // 2 :])
    comma |= word in ("as", "since") and token.dep_ == "advcl" or word == "with" and len(moved) > 5
    if is_negative(core) and word not in _BEYOND_NEGATION and not is_time(token):
        comma, trust = True, trust * (0 if word == "before" else 0.7)
    return Draft("adjunct to end", trust, [core, "," * comma, moved])


def from_front(clause: Clause) -> Iterator[Draft]:
    """Move an opening adjunct to the end, or after the subject."""
    if clause.is_spliced or not (opening := _opening(clause)) or not _is_adjunct(*opening):
        return
    token, moved = opening
    core, word = trim(clause.after(moved)), moved[0].lower_
    if not _stands_alone(core):
        return
    inverted = core.start == moved.end and (clause.is_question or core[0] == clause.verb)
    if inverted and not clause.is_command:
        return
    core = core[1:] if core[0].lower_ == "then" else core
    describes = _describes_subject(token, moved)
    participle = token.dep_ == "advcl" and moved[0].tag_ in ("VBG", "VBN")
    aside = word in CONNECTIVES or (len(moved) < 5 and moved[-1].lower_ in _ASIDES)
    parenthetic = aside or participle or describes or word in ("despite", "unlike")
    subject = child(clause.verb, "nsubj", "nsubjpass")
    if parenthetic and subject and subject.pos_ != "PRON":
        subject_phrase = phrase(subject, clause.span)
        if subject_phrase.start == core.start:
            parts: list[Part] = [subject_phrase, ",", moved, ",", clause.after(subject_phrase)]
            yield Draft("adjunct after subject", 0.92, parts)
    if not describes and word not in _OPENING_ONLY:
        yield _to_end(clause, token, moved, core, aside)


def adverbs(clause: Clause) -> Iterator[Draft]:
    """Move a sentence adverb from the middle to the front, or one of manner before its verb."""
    verb, span = clause.verb, clause.span
    if clause.is_question or clause.is_compound or is_negative(span):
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
    """Swap a time and a place, or a route's ends: "from Oslo to Lima" -> "to Lima from Oslo"."""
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
        is_route = (other.lower_, token.lower_) == ("from", "to") and last.pos_ == "PROPN"
        are_unlike = is_time(token) != is_time(other) or (other.lower_, token.lower_) in (
            ("on", "at"),
            ("at", "on"),
        )
        are_adjuncts = (
            are_unlike
            and adjunct_probability(token, second) >= 0.7
            and adjunct_probability(other, first) >= 0.6
        )
        if (
            is_route
            and not is_time(token)
            or are_adjuncts
            and (other.head == token.head or is_time(token))
        ):
            parts = [clause.before(first), second, first, clause.after(second)]
            yield Draft("adjuncts swapped", 0.75, parts)


def please(clause: Clause) -> Iterator[Draft]:
    """Move "please" from one end of a request to the other."""
    span = clause.span
    if clause.is_spliced or len(span) < 3:
        return
    if span[-1].lower_ == "please" and span[-1] != clause.verb and (core := trim(span[:-1])):
        if core[0].tag_ == "VB":
            yield Draft("please", 0.9, [span[-1], core])
        elif len(core) > 2 and core[0].tag_ == "MD" and core[1].lower_ == "you":
            yield Draft("please", 0.9, [core[:2], span[-1], core[2:]])
    for token in span[: 3 if clause.is_question else 1]:
        if token.lower_ == "please":
            yield Draft(
                "please", 0.9, [clause.before(token), trim(clause.after(token)), ",", token]
            )
