"""A negation that only one text has, and a question that asks for something else."""

import re
from collections.abc import Iterator

from ...english.negation import NEGATIVE_LEMMAS, OPPOSING_AFFIX
from .findings import SIDES, WEIGHTS, Finding, contrast, one_sided, quote
from .linking import Side
from .terms import Term

_REACH = 4  # A negated word stands within so many terms of its negation.
_CLAUSE_BREAK = re.compile(r"[,.;:?!] ")


def are_opposites(a: Term, b: Term) -> bool:
    """Return whether two words differ by an affix, as "lock" and "unlock" do."""
    forms = [{term.spelling, term.lemma} for term in (a, b)]
    roots = [
        {OPPOSING_AFFIX.sub("", form) for form in spellings} - spellings for spellings in forms
    ]
    return bool(roots[0] & (roots[1] | forms[1]) or roots[1] & forms[0])


def _negated(side: Side, cue: int) -> int | None:
    """Return the word that a negation bears on: the next one, or in "I saw nothing" the last."""
    after = range(cue + 1, min(cue + 1 + _REACH, len(side.terms)))
    before = range(cue - 1, max(cue - _REACH, 0) - 1, -1)
    is_object = side.terms[cue].relation in ("dobj", "pobj", "attr")
    order = (*before, *after) if is_object else (*after, *before)
    for i in order:
        is_word = side.terms[i].has_meaning or side.terms[i].kind == "light"
        if is_word and not _CLAUSE_BREAK.search(side.between(min(i, cue), max(i, cue))):
            return i
    return None


def _cues(side: Side, other: Side) -> list[int]:
    """Return the negations, except in "non-stop" where the other text has "nonstop"."""
    return [
        i
        for i, term in enumerate(side.terms)
        if term.kind == "negation"
        and (i not in side.links or other.terms[side.links[i]].kind == "negation")
    ]


def _implies_negation(side: Side, other: Side) -> list[int]:
    """Return the terms that the other text lacks and that can say "not": "fail", "unhappy"."""
    return [
        i
        for i, term in enumerate(side.terms)
        if i not in side.known
        and (term.lemma in NEGATIVE_LEMMAS or any(are_opposites(term, x) for x in other.terms))
    ]


def find_negations(first: Side, second: Side) -> Iterator[Finding]:
    """Yield each word that both texts have and one negates.

    If the other text has a negative word to spare, the negation may only have been reworded.
    """
    sides = (first, second)
    scopes = [
        {cue: _negated(side, cue) for cue in _cues(side, other)}
        for side, other in (sides, sides[::-1])
    ]
    lone = [
        {
            c: i
            for c, i in scope.items()
            if i is None or side.links.get(i, -1) not in other_scope.values()
        }
        for side, scope, other_scope in zip(sides, scopes, scopes[::-1], strict=True)
    ]
    for number, (side, other) in enumerate((sides, sides[::-1])):
        spare, implied = len(lone[1 - number]), _implies_negation(other, side)
        for cue, word in list(lone[number].items())[spare:]:
            if word is not None and word in side.links and not implied:
                place, twin = side.terms[word].place, other.terms[side.links[word]].place
                message = f"{quote(side, place)} is negated in the {SIDES[number]} text only."
                side.used.add(cue)
                yield Finding(
                    one_sided("negation", message, number, place, twin), WEIGHTS["negation"]
                )
            elif word is not None and (
                opposites := [j for j in implied if are_opposites(side.terms[word], other.terms[j])]
            ):
                side.used.update([cue, word])  # "Not happy" is "unhappy".
                other.used.update(opposites)


def find_questions(first: Side, second: Side) -> Iterator[Finding]:
    """Yield the question words, if the texts ask for nothing of the same sort."""
    first_asks, second_asks = (
        [t for t in side.terms if t.kind == "question"] for side in (first, second)
    )
    if (
        first_asks
        and second_asks
        and {t.lemma for t in first_asks}.isdisjoint(t.lemma for t in second_asks)
    ):
        a, b = first_asks[0], second_asks[0]
        words = [x.analysis.text[slice(*t.place)].lower() for x, t in ((first, a), (second, b))]
        if words[0] != words[1] and set(words) != {"what", "which"}:
            is_open = bool({a.lemma, b.lemma} & {"thing", "degree"})  # These can ask for anything.
            difference = contrast("question", first, a.place, second, b.place)
            weight = WEIGHTS["open_question" if is_open else "question"]
            yield Finding(difference, weight, faint=is_open)
