"""Which sentences of a page may be reworded, and whether a rewrite can take a sentence's place.

The verifier reads one sentence alone. On a page, a rewrite must also keep the page's terms and
voice, and its ties to the sentences around it. A sentence may stay as it is, so these tests would
rather reject a good rewrite than pass a doubtful one.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from typing import get_args

from spacy.tokens import Doc, Span, Token

from ..english.negation import NEGATIVE_PARTICLES
from ..text.literals import literal_places
from ..text.words import align_words, is_stop, pieces, stem
from .reasons import PageStatus, Reason
from .settings import Settings, Style
from .thresholds import MAX_OBJECT_DRIFT, MIN_PAGE_WORDS, PAGE_GROWTH_SHARE, PAGE_GROWTH_SLACK

Offsets = tuple[int, int]

_STOPS, _CLOSERS = {".", "?", "!"}, {")", '"', "”", "’", "'"}
_UNKNOWN_MARKUP = re.compile(r"[*`\[\]<>{}|\\^~]|\$(?!\d)|&#?\w+;|(?<!\w)_|_(?!\w)")
_QUOTATION = re.compile(r'"[^"]*(?:"|$)|“[^”]*(?:”|$)|^[^“]*”')

# These recur on any page, and are no part of its subject.
_GENERAL_VERBS = frozenset(
    """
    use want need let allow enable provide offer help start begin try mean contain include find
    look like work come tell know think happen choose require ensure
    """.split()
)


def stems(text: str) -> list[str]:
    """Return the stem of each word of a text."""
    return list(map(stem, pieces(text)))


def recurring_stems(page: str) -> set[str]:
    """Return the stems of the words that a page uses more than once, in its code too."""
    return {word for word, count in Counter(stems(page)).items() if count > 1}


def is_term(token: Token, recurring: Collection[str]) -> bool:
    """Say whether a word belongs to the page's vocabulary, so that a synonym would mislead."""
    if not token.is_alpha or is_stop(token):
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
    quotations = (match.span() for match in _QUOTATION.finditer(outside(doc.text, marks)))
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


def skip_reason(sentence: Span, marks: Sequence[Offsets], continues: bool) -> PageStatus | None:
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
    if not (starts and opens and ends and has_verb) or len(text.split()) < MIN_PAGE_WORDS:
        return "fragment"
    is_whole = all(start >= 0 and end <= len(text) for start, end in marks)
    if not is_whole or len(outside(text, marks).split()) < MIN_PAGE_WORDS:
        return "markup"
    return "markup" if has_unknown_markup(text, marks) else None


def _classes(*groups: str) -> dict[str, str]:
    """Map each word to its group, given groups as strings of words."""
    return {word: group for group in groups for word in group.split()}


# A rewrite has a word of each of these classes if, and only if, its source has.
_VOICE = _classes(
    *("i me my mine", "we us our ours", "you your yours yourself", "please kindly"),
    *("can ca cannot", "could", "may", "might", "must", "should", "shall"),
    "need needs needed require requires required necessary",
)
_TIES = _classes(
    "this these such",
    "however but yet although though nevertheless nonetheless",
    "thus therefore hence consequently",
    "also too well additionally addition moreover furthermore",
    *("example instance", "instead rather", "otherwise", "finally lastly", "again", "still"),
    *("above", "below", "following", "here"),
)
_SCOPES = dict.fromkeys(NEGATIVE_PARTICLES, "not")
_SCOPES |= _classes("all every each", "only", "most", "some", "any")
_PRONOUNS = set("it its they them their he him his she her".split())
_LINKS_BACK = {*_TIES, *_PRONOUNS, *"that those then next now first second so and or".split()}
# Style guides ask for the plain word in place of each of these.
_STIFF = set(
    map(
        stem,
        """
        wish desire utilize utilise employ commence terminate endeavor endeavour ascertain possess
        procure reside necessitate facilitate furnish permit whilst thereof herein manner prior
        subsequently aforementioned presently
        """.split(),
    )
)
_DIVIDERS = {",", ";", ":", "(", ")", "—", "–", "--"}
_BEFORE_A_MARK, _AFTER_A_MARK = ' ("“', ' .,;?!)"”'


def _classes_in(words: Sequence[str], classes: dict[str, str]) -> list[str]:
    return [classes[word] for word in words if word in classes]


def _follows_its_verb(preposition: Token) -> bool:
    verb = preposition.head
    return preposition.dep_ != "agent" and verb.pos_ == "VERB" and verb.i < preposition.i


class PageFilters:
    """Holds what the tests need to know of one sentence of a page.

    `marks` count from the sentence's start, and `recurring` has the stems that the page repeats.
    A sentence that `opens_an_item` of a list keeps its first word, and so still fits the lead-in.
    The voice may change if the `settings` ask for a style, and the order if for a construction.
    """

    def __init__(
        self,
        sentence: Span,
        marks: Sequence[Offsets],
        recurring: Collection[str],
        opens_an_item: bool,
        settings: Settings,
    ) -> None:
        self.sentence, self.marks, self.settings = sentence, marks, settings
        self.owners = [token for token in sentence for _ in pieces(token.text)]
        self.words = [word for token in sentence for word in pieces(token.text)]
        self.terms = {stem(token.lower_) for token in sentence if is_term(token, recurring)}
        first = self.owners[0]
        # A noun may be a name, which would lose its capital in another place.
        is_tied = first.lower_ in _LINKS_BACK or first.pos_ in ("NOUN", "PROPN")
        self.keeps_opening = (
            opens_an_item
            or (is_tied and not settings.construction)
            or any(start == 0 for start, _ in marks)
        )

    def fault(self, text: str, marks: Sequence[Offsets], kind: str | None = None) -> Reason | None:
        """Return why a rewrite, whose marks are at these places, does not fit, or else None."""
        words = pieces(text)
        stems = list(map(stem, words))
        if stems == list(map(stem, self.words)):
            return "near_copy"
        if has_unknown_markup(text, marks) or not self._marks_stand_free(text, marks):
            return "markup_changed"
        if not self._opens_well(text):
            return "opening_changed"
        if not self.terms <= set(stems):
            return "term_changed"
        roots = {x for token in self.sentence if token.dep_ == "ROOT" for x in pieces(token.text)}
        if set(words) <= set(self.words) and not roots <= set(words):
            return "content_dropped"  # The main verb is gone, and nothing has taken its place.
        if set(_classes_in(words, _TIES)) != set(_classes_in(self.words, _TIES)):
            return "reference_changed"
        is_styled = kind in get_args(Style)
        changes_voice = not self.settings.style and (is_styled or self._changes_voice(words))
        if changes_voice or text[-1] != self.sentence.text[-1]:
            return "voice_changed"
        return None if self.settings.construction else self._structure_fault(words)

    def _opens_well(self, text: str) -> bool:
        if self.keeps_opening:
            return (text[0], pieces(text)[0]) == (self.sentence.text[0], self.words[0])
        return text[0].isupper()

    def _marks_stand_free(self, text: str, marks: Sequence[Offsets]) -> bool:
        """Say whether each mark's neighbours are its old ones, or such as cannot change it."""
        source, text = f" {self.sentence.text} ", f" {text} "
        return all(
            text[start] in _BEFORE_A_MARK + source[old_start]
            and text[end + 1] in _AFTER_A_MARK + source[old_end + 1]
            for (start, end), (old_start, old_end) in zip(marks, self.marks, strict=True)
        )

    def _changes_voice(self, words: list[str]) -> bool:
        is_stiffer = _STIFF.intersection(map(stem, words)).difference(map(stem, self.words))
        is_wordier = len(words) > (1 + PAGE_GROWTH_SHARE) * len(self.words) + PAGE_GROWTH_SLACK
        differs = set(_classes_in(words, _VOICE)) != set(_classes_in(self.words, _VOICE))
        return bool(is_stiffer) or is_wordier or differs

    def _structure_fault(self, words: list[str]) -> Reason | None:
        """Return how a rewrite's pronouns or its word order could mislead, if they could."""
        links = align_words(self.words, words)
        before, after = (
            list(accumulate(x in _PRONOUNS for x in side)) for side in (self.words, words)
        )
        nouns = [i for i in links if self.owners[i].pos_ in ("NOUN", "PROPN")]
        if after[-1] > before[-1] or any(after[links[i]] > before[i] for i in nouns):
            return "reference_changed"  # A pronoun is new, or has come before what it stands for.
        if _classes_in(words, _SCOPES) != _classes_in(self.words, _SCOPES):
            return "order_changed"
        places = {self.owners[i].i: place for i, place in links.items()}
        for first, second in self._fixed_pairs(places):
            if first in places and second in places and places[first] > places[second]:
                return "order_changed"
        for token in self.sentence:
            if token.dep_ == "dobj" and token.i in places and token.head.i in places:
                was = sum(token.head.i < owner.i <= token.i for owner in self.owners)
                if was and places[token.i] - places[token.head.i] > was + MAX_OBJECT_DRIFT:
                    return "order_changed"
        return None

    def _fixed_pairs(self, kept: Collection[int]) -> Iterator[tuple[int, int]]:
        """Yield the pairs of tokens that the author put in an order, which a rewrite must keep.

        They are the members of a list, a verb and its phrases, a subject and its object, and words
        on the two sides of a comma or the like. So no passive is made, no phrase is fronted, and no
        aside finds another host.
        """
        earlier, part = list[int](), list[int]()
        for token in self.sentence:
            if token.text in _DIVIDERS:
                earlier, part = part or earlier, []
            elif token.i in kept and not is_stop(token):
                part.append(token.i)
                yield from ((i, token.i) for i in earlier)
            if token.dep_ == "pobj" and _follows_its_verb(token.head):
                yield token.head.head.i, token.i
            if token.dep_ in ("conj", "dobj", "attr", "acomp") and token.head.i < token.i:
                yield token.head.i, token.i
                subjects = (x for x in token.head.lefts if x.dep_ == "nsubj")
                yield from ((subject.i, token.i) for subject in subjects)
