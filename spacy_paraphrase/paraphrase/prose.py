"""Which sentences of a page may be reworded, and which of their words must stay."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from spacy.tokens import Doc, Span, Token

from ..syntax.literals import literal_places
from ..syntax.words import pieces, stem

FRAGMENT, MARKUP = "fragment", "markup"

Offsets = tuple[int, int]

_STOPS, _CLOSERS = {".", "?", "!"}, {")", '"', "”", "’", "'"}
_UNKNOWN_MARKUP = re.compile(r"[*`\[\]<>{}|\\^~]|\$(?!\d)|&#?\w+;|(?<!\w)_|_(?!\w)")
_QUOTATION = re.compile(r'"[^"]*(?:"|$)|“[^”]*(?:”|$)|^[^“]*”')
_FEWEST_WORDS = 4

# These recur on any page, and are no part of its subject.
_GENERAL_VERBS = frozenset(
    """
    use want need let allow enable provide offer help start begin try mean contain include find
    look like work come tell know think happen choose require ensure
    """.split()
)


def stems(text: str) -> list[str]:
    return list(map(stem, pieces(text)))


def recurring_stems(page: str) -> set[str]:
    """Return the stems of the words that a page uses more than once, in its code too."""
    return {word for word, count in Counter(stems(page)).items() if count > 1}


def is_term(token: Token, recurring: Collection[str]) -> bool:
    """Say whether a word belongs to the page's vocabulary, so that a synonym would mislead."""
    if not token.is_alpha or token.is_stop:
        return False
    if token.dep_ == "compound" or any(child.dep_ == "compound" for child in token.children):
        return True
    is_verb = token.pos_ == "VERB" and token.lemma_ not in _GENERAL_VERBS
    return (is_verb or token.pos_ in ("NOUN", "PROPN")) and stem(token.lower_) in recurring


def outside(text: str, marks: Sequence[Offsets]) -> str:
    """Return the text with an x for each character of a mark."""
    for start, end in marks:
        text = text[:start] + "x" * (end - start) + text[end:]
    return text


def has_unknown_markup(text: str, marks: Sequence[Offsets]) -> bool:
    """Say whether a text has signs of a template, a formula or an escape outside its marks."""
    return bool(_UNKNOWN_MARKUP.search(outside(text, marks)))


def protected_spans(doc: Doc, marks: Sequence[Offsets], recurring: Collection[str]) -> list[Span]:
    """Return a paragraph's marks, quotations and terms.

    Literals are left out, since the paraphraser has a better way to keep those. So is a term that
    begins a sentence, whose capital must not travel.
    """
    quotations = (found.span() for found in _QUOTATION.finditer(outside(doc.text, marks)))
    terms = (x for x in doc if not x.is_sent_start and is_term(x, recurring))
    places = [*marks, *quotations, *((term.idx, term.idx + len(term)) for term in terms)]
    literals = literal_places(doc.text)
    spans = (
        doc.char_span(start, end, alignment_mode="expand")
        for start, end in places
        if not any(low <= start and end <= high for low, high in literals)
    )
    return [span for span in spans if span is not None]


def _ends_a_sentence(tokens: Span) -> bool:
    last = next((x.text for x in reversed(tokens) if x.text not in _CLOSERS and not x.is_space), "")
    return last in _STOPS


def objection(sentence: Span, marks: Sequence[Offsets], continues: bool) -> str | None:
    """Return why a sentence of a paragraph must stay, if it must.

    `marks` count from the sentence's start. `continues` says that the paragraph does not begin
    with a sentence of its own.
    """
    text, doc = sentence.text, sentence.doc
    starts = _ends_a_sentence(doc[: sentence.start]) if sentence.start else not continues
    opens = text[0].isupper() or any(start == 0 for start, _ in marks)
    following = doc[sentence.end : sentence.end + 2].text.lstrip()
    ends = _ends_a_sentence(sentence) and not following[:1].islower()
    has_verb = not doc.has_annotation("POS") or any(x.pos_ in ("VERB", "AUX") for x in sentence)
    if not (starts and opens and ends and has_verb) or len(text.split()) < _FEWEST_WORDS:
        return FRAGMENT
    is_whole = all(start >= 0 and end <= len(text) for start, end in marks)
    if not is_whole or len(outside(text, marks).split()) < _FEWEST_WORDS:
        return MARKUP
    return MARKUP if has_unknown_markup(text, marks) else None
