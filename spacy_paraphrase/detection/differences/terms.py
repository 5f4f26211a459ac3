"""A text as the terms that an explanation can point at: words, quantities and currency signs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from ...english.negation import ANY_NEGATION, idioms
from ...english.numbers import read_number
from ...english.variants import plain_spelling
from ...english.vocabulary import (
    FUNCTION_WORDS,
    LIGHT_WORDS,
    PERIOD_MODIFIERS,
    find_questions,
    period_of,
)
from ..analysis import Analysis, Range, Word
from ..quantities import Quantity, find_quantities
from ..units import COUNT

Kind = Literal["function", "light", "content", "name", "number", "period", "negation", "question"]

_CURRENCIES = {"$": "dollar", "€": "euro", "£": "pound", "¥": "yen", "₹": "rupee"}
_CURRENCY_SIGN = re.compile(f"[{''.join(_CURRENCIES)}]")


@dataclass(frozen=True, slots=True)
class Term:
    """A word, a quantity or a currency sign. A "light" one is a word of little meaning.

    `spelling` and `lemma` are plain spellings. The `tag` is empty if no tagger has run.
    """

    kind: Kind
    spelling: str
    lemma: str
    place: Range
    tag: str = ""
    relation: str = ""
    quantity: Quantity | None = None

    @property
    def has_meaning(self) -> bool:
        """Whether it is worth reporting when the other text lacks it."""
        return self.kind in ("content", "name", "number", "period")


def _within(place: Range, spans: list[Range]) -> bool:
    return any(start <= place[0] < end for start, end in spans)


def _quantities(text: str) -> Iterator[Term]:
    """Yield the quantities, but not the digits of a code such as "COVID-19", or a bare "one"."""
    for quantity in find_quantities(text):
        start, end = quantity.place
        if re.search(r"\w-$", text[:start]) and not re.search(r"\d-$", text[:start]):
            continue
        if re.search(r"(^|[\s($€£])[-−]$", text[:start]):
            quantity, start = quantity._replace(number=-quantity.number), start - 1
        spelling = plain_spelling(text[start:end].lower())
        kind: Kind = "period" if quantity.unit.dimension in ("time", "clock") else "number"
        if spelling == "one" and quantity.unit == COUNT:
            kind = "light"
        yield Term(kind, spelling, spelling, (start, end), "CD", quantity=quantity)


def _is_name(text: Analysis, word: Word) -> bool:
    """Return whether a word is a name.

    A capital shows one, unless the word opens a sentence or most words have one.
    """
    start, end = word.place
    if text.text[start:end].islower():
        return False
    opens = not re.search(r"\w[^.?!:\"]*$", text.text[:start])
    if opens or text.text.istitle() or text.text.isupper():
        names = [node.place for node in text.nodes if node.kind == "name" and node.place]
        return _within(word.place, names) and word.tag.startswith("NNP") == bool(word.tag)
    return True


def _word(text: Analysis, word: Word) -> Term:
    start, end = word.place
    sharp = "#" * text.text.startswith("#", end)  # The tokenizer takes it off "C#".
    written = text.text[start:end]
    # spaCy's norm spells out a clitic ("n't", "wo"), and also an abbreviation such as "Calif."
    lower = word.lower.lower() + sharp
    spelling, lemma = plain_spelling(lower), plain_spelling(word.lemma + sharp)
    is_acronym = len(written) > 1 and written.isupper() and not text.text.isupper()
    kind: Kind = "content"
    if ANY_NEGATION.fullmatch(lower) and lower not in ("nor", "unless"):
        kind = "function" if _within(word.place, idioms(text.text)) else "negation"
    elif (period := period_of(written)) and word.tag != "MD":
        kind, lemma = "period", period
    elif lower in FUNCTION_WORDS or spelling in FUNCTION_WORDS:
        is_letter = len(written) == 1 and written not in "Ii" and _is_name(text, word)
        is_name = (is_acronym or "." in written[:-1]) and len(spelling) == 2 and spelling != "ok"
        kind = "name" if is_name or is_letter else "function"
    elif number := read_number([lower], 0):
        kind, lemma = "number", number[0]
    elif lower[0].isdigit():
        kind = "number"
    elif _is_name(text, word):
        kind = "name"
    elif lemma in LIGHT_WORDS or spelling in LIGHT_WORDS:
        kind = "light"
    return Term(kind, spelling, lemma, (start, end + len(sharp)), word.tag, word.relation)


def _with_whole_periods(terms: list[Term]) -> list[Term]:
    """Make "last" in "last week" a part of the period, and so the day in "March 3"."""
    for i in [*reversed(range(len(terms))), *range(len(terms))]:
        term = terms[i]
        before, after = (
            terms[j] if 0 <= j < len(terms) and terms[j].kind == "period" else None
            for j in (i - 1, i + 1)
        )
        if term.spelling in PERIOD_MODIFIERS and (before if term.spelling == "ago" else after):
            terms[i] = replace(term, kind="period", lemma=PERIOD_MODIFIERS[term.spelling])
        elif term.kind == "number" and any(x and x.tag.startswith("NNP") for x in (before, after)):
            is_day = term.lemma.isdigit() and (int(term.lemma) <= 31 or len(term.lemma) == 4)
            terms[i] = replace(term, kind="period") if is_day else term
    return terms


def read_terms(text: Analysis) -> list[Term]:
    """Return the text's terms in order. They do not overlap."""
    terms = [
        Term("question", question.asked, question.asked, question.place)
        for question in find_questions(text.text)
    ]
    # Words between "what" and its noun stay terms of their own: "what is the *cheapest* way".
    terms = [replace(term, place=_question_word(text.text, term)) for term in terms]
    terms += _quantities(text.text)
    for sign in _CURRENCY_SIGN.finditer(text.text):
        terms.append(Term("number", _CURRENCIES[sign[0]], _CURRENCIES[sign[0]], sign.span()))
    taken = [term.place for term in terms]
    free = (w for w in text.words if not any(a < w.place[1] and w.place[0] < b for a, b in taken))
    terms += (_word(text, word) for word in free)
    return _with_whole_periods(sorted(terms, key=lambda term: term.place))


def _question_word(text: str, term: Term) -> Range:
    start, end = term.place
    is_long = len(text[start:end].split()) > 2 or term.lemma == "degree"
    return (start, start + len(re.split(r"\W", text[start:end])[0])) if is_long else term.place


def is_requested(terms: list[Term], i: int) -> bool:
    """Return whether a term is the verb of a command, or of a question on how to do something."""
    if any(term.has_meaning for term in terms[:i]):
        return False
    # The tagger often takes a command's verb for a noun, and then an article gives it away.
    following = terms[i + 1].spelling if i + 1 < len(terms) else ""
    is_first = i == 0 and following in ("a", "an", "the", "my", "this", "all", "me")
    return terms[i].tag == "VB" or (is_first and terms[i].lemma == terms[i].spelling)
