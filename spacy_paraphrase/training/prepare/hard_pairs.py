"""Pairs that word overlap gets wrong, made for the detector from groups of paraphrases.

A hard negative comes from a small edit that changes the meaning, such as swapping two roles. Each
function in `KINDS` yields the edits of its kind that a sentence allows. An edit is a list of spans,
each with its replacement.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from ...detection.labelled import LabelledPair
from ..corpora.files import ParaphraseGroup
from ..corpora.rewrites import RewriteGroup

_Edit = list[tuple[Span, str]]
Names = Mapping[str, Sequence[str]]

_SYMMETRIC = {"be", "meet", "marry", "resemble", "equal", "match", "join", "border", "touch"}
_CONJUNCTIONS = {"because", "if", "after", "before", "until", "unless", "so"}
_OPPOSITES = [("before", "after"), ("above", "below"), ("north", "south"), ("east", "west")]
_OPPOSITES += [("rose", "fell"), ("increased", "decreased"), ("higher", "lower"), ("more", "less")]
_OPPOSITE = dict(_OPPOSITES) | {second: first for first, second in _OPPOSITES}
_NUMBERS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twelve"]
_NAME_KINDS = {"PERSON", "GPE", "ORG", "LOC", "NORP"}
_FULL_FORMS = {"ca": "can", "wo": "will", "sha": "shall"}
_DETAIL_DEPS = {"prep", "npadvmod", "advcl", "appos", "relcl", "acl"}
_ESSENTIAL = set("of to by if unless than as not no only except without".split())
_DETAIL_WORDS, _DETAIL_SHARE, _SHORTEST_REST = 3, 0.4, 8
_UNRELATED_EVERY = 10  # One group in so many is also paired with another group.
_NEAR_COPY_SHARE = 0.3  # This share of edited texts is paired with the unedited text itself.
_CONTRAST_COPY_SHARE = 0.5  # This share of groups with a contrast also gives a near copy.
_EDITED_SHARE = 0.55  # This share of the groups of rewrites gives hard pairs.


def _phrase(token: Token, *, skip: int = 0) -> Span:
    """Return the token's subtree, without its first `skip` tokens or a final punctuation mark."""
    span = token.doc[token.left_edge.i + skip : token.right_edge.i + 1]
    return span[:-1] if len(span) > 1 and span[-1].is_punct else span


def _mid_sentence(span: Span) -> str:
    """Return the span's text as it would stand inside a sentence."""
    capital = span.start == 0 and span[0].pos_ != "PROPN" and span[0].text != "I"
    return span.text[0].lower() + span.text[1:] if capital else span.text


def _swap(first: Span, second: Span) -> Iterator[_Edit]:
    """Yield the edit that exchanges two spans, unless they overlap or one is empty."""
    if len(first) and len(second) and (first.end <= second.start or second.end <= first.start):
        yield [(first, _mid_sentence(second)), (second, _mid_sentence(first))]


def _objects(token: Token, words: set[str]) -> list[Token]:
    """Return the objects of those of the token's prepositions that are among `words`."""
    children = token.children if token.dep_ else ()  # With no parse, spaCy can crash on them.
    prepositions = [child for child in children if child.lower_ in words]
    return [child for word in prepositions for child in word.children if child.dep_ == "pobj"]


def _is_plural(token: Token) -> bool:
    return token.tag_ in ("NNS", "NNPS")


def swap_roles(doc: Doc, rng: random.Random, names: Names) -> Iterator[_Edit]:
    """Yield edits that exchange a verb's subject and object, as in "The cat chased the dog"."""
    for verb in doc:
        if verb.dep_ and verb.pos_ == "VERB" and verb.lemma_ not in _SYMMETRIC:
            others = [child for child in verb.children if child.dep_ in ("dobj", "dative")]
            for subject in (child for child in verb.children if child.dep_.startswith("nsubj")):
                for other in others + _objects(verb, {"by", "to", "from"}):
                    alike = subject.pos_ == other.pos_ and _is_plural(subject) == _is_plural(other)
                    if alike and subject.pos_ in ("NOUN", "PROPN"):
                        yield from _swap(_phrase(subject), _phrase(other))


def reverse_cause(doc: Doc, rng: random.Random, names: Names) -> Iterator[_Edit]:
    """Yield edits that exchange the clauses around a conjunction such as "because"."""
    for token in doc:
        in_main = token.dep_ == "advcl" and token.head.dep_ == "ROOT"
        if in_main and any(child.dep_.startswith("nsubj") for child in token.head.children):
            link, end = token.left_edge, token.right_edge.i + 1
            if (
                link.lower_ not in _CONJUNCTIONS
                or link.nbor().lower_ in ("of", "that")
                or "?" in doc.text
            ):
                continue
            if link.i == 0 and end < len(doc) - 2:
                yield from _swap(_phrase(token, skip=1), doc[end + doc[end].is_punct : -1])
            elif link.i > 1 and end >= len(doc) - 1:
                yield from _swap(doc[: link.i - doc[link.i - 1].is_punct], _phrase(token, skip=1))


def reverse_direction(doc: Doc, rng: random.Random, names: Names) -> Iterator[_Edit]:
    """Yield edits that exchange a source and a goal, or replace a word with its opposite."""
    for token in doc:
        for source in _objects(token, {"from"}):
            for goal in _objects(token, {"to", "into"}):
                yield from _swap(_phrase(source), _phrase(goal))
        if token.lower_ in _OPPOSITE and token.head != token and token.pos_ != "PROPN":
            yield [(doc[token.i : token.i + 1], _OPPOSITE[token.lower_])]


def negate(doc: Doc, rng: random.Random, names: Names) -> Iterator[_Edit]:
    """Yield edits that add or remove a negation."""
    if "?" in doc.text:  # "Isn't it?" asks the same as "Is it?"
        return
    for token in doc[1:]:
        before = token.nbor(-1)
        if token.norm_ == "not" and before.pos_ == "AUX" and before.lemma_ != "do":
            yield [(doc[before.i : token.i + 1], _FULL_FORMS.get(before.text, before.text))]
        elif any(t.dep_ == "neg" for t in doc) or before.pos_ == "AUX":
            continue
        elif token.pos_ == "AUX" and token.tag_ in ("MD", "VBZ", "VBP", "VBD") and token.is_alpha:
            yield [(doc[token.i : token.i + 1], f"{token.text} not")]
        elif token.pos_ == "VERB" and token.tag_ in ("VBD", "VBZ"):
            do = "did" if token.tag_ == "VBD" else "does"
            negation = rng.choice([f"{do} not", f"{do}n't"])
            yield [(doc[token.i : token.i + 1], f"{negation} {token.lemma_}")]


def change_number(doc: Doc, rng: random.Random, names: Names) -> Iterator[_Edit]:
    """Yield edits that change a number word or one digit."""
    for token in doc:
        span = doc[token.i : token.i + 1]
        digits = [i for i, character in enumerate(token.text) if character not in "0,."]
        if token.lower_ in _NUMBERS:
            yield [(span, rng.choice([word for word in _NUMBERS if word != token.lower_]))]
        elif digits and token.text.replace(",", "").replace(".", "").isdecimal():
            at = digits[-1] if len(token) == 4 else rng.choice(digits)  # A year stays likely.
            other = rng.choice([digit for digit in "23456789" if digit != token.text[at]])
            yield [(span, token.text[:at] + other + token.text[at + 1 :])]


def change_name(doc: Doc, rng: random.Random, names: Names) -> Iterator[_Edit]:
    """Yield edits that replace a name with another of the same entity type."""
    for entity in doc.ents:
        if entity.label_ in names and (other := rng.choice(names[entity.label_])) not in doc.text:
            yield [(entity, other)]


KINDS: list[Callable[[Doc, random.Random, Names], Iterator[_Edit]]] = [
    reverse_cause,
    swap_roles,
    reverse_direction,
    change_number,
    change_name,
    negate,
]


def without_detail(doc: Doc, rng: random.Random) -> str | None:
    """Return a long sentence without one of its side phrases, so that its main point stays."""
    details = []
    for token in doc:
        span = _phrase(token)
        fits = (
            _DETAIL_WORDS <= len(span) <= min(_DETAIL_SHARE * len(doc), len(doc) - _SHORTEST_REST)
        )
        at_edge = span.start == 0 or span.end >= len(doc) - 1 or doc[span.end].text == ","
        essential = span[0].lower_ in _ESSENTIAL or token.head.pos_ in ("AUX", "ADJ")
        if token.dep_ in _DETAIL_DEPS and fits and at_edge and not essential:
            details.append(span)
    if not details:
        return None
    span = rng.choice(details)
    before, after = doc.text[: span.start_char].rstrip(", "), doc.text[span.end_char :]
    if before:
        return before + (after.removeprefix(",") if doc[span.start - 1].text == "," else after)
    after = after.lstrip(", ")
    return after[0].upper() + after[1:] if doc[0].is_title else after


def collect_names(docs: Sequence[Doc]) -> Names:
    """Return the names in the Docs, by entity type."""
    names: dict[str, list[str]] = {}
    for entity in (entity for doc in docs for entity in doc.ents if entity.label_ in _NAME_KINDS):
        names.setdefault(entity.label_, []).append(entity.text)
    return names


def corruptions(doc: Doc, rng: random.Random, names: Names) -> dict[str, str]:
    """Return one changed text for each kind of edit that the sentence allows, by kind."""
    changed = {}
    for kind in KINDS:
        if edits := list(kind(doc, rng, names)):
            text = doc.text
            for span, new in sorted(rng.choice(edits), key=lambda edit: -edit[0].start):
                text = text[: span.start_char] + new + text[span.end_char :]
            if text.lower() != doc.text.lower():
                changed[kind.__name__] = text[0].upper() + text[1:] if doc[0].is_title else text
    return changed


def _pair(first: str, second: str, label: int, kind: str) -> LabelledPair:
    return LabelledPair(first, second, label, label, kind)


def _contrasted(group: ParaphraseGroup, rng: random.Random) -> Iterator[LabelledPair]:
    """Yield pairs that have each text in both classes, so that no text alone gives the label."""
    (a, b), (not_a, not_b) = group.texts[:2], group.contrast[:2]
    rows = [(a, b, 1), (not_a, not_b, 1), (a, not_b, 0), (not_a, b, 0)]
    near_copy = rng.choice([(a, not_a, 0), (b, not_b, 0)])
    if rng.random() < _CONTRAST_COPY_SHARE:
        rows.append(near_copy)
    return (_pair(*row, "contrast") for row in rows)


def hard_pairs(
    groups: Sequence[ParaphraseGroup], nlp: Language, rng: random.Random
) -> list[LabelledPair]:
    """Return positive and hard negative pairs for the groups. A pair's `place` is its kind.

    A group with no contrast gets one by the rarest edit so far that a text of it allows. A text
    that loses a side detail makes a pair that is a paraphrase only loosely.
    """
    groups = [group for group in groups if len(group.texts) > 1]
    pairs = [pair for group in groups if group.contrast for pair in _contrasted(group, rng)]
    paraphrases = [rng.sample(group.texts, 2) for group in groups if not group.contrast]
    docs = list(nlp.pipe((text for texts in paraphrases for text in texts), batch_size=128))
    names, kind_counts = collect_names(docs), Counter[str]()
    for i, texts in enumerate(paraphrases):
        pairs.append(_pair(texts[0], texts[1], 1, "paraphrase"))
        options = [
            (kind, text, side)
            for side in (0, 1)
            for kind, text in corruptions(docs[2 * i + side], rng, names).items()
        ]
        if options:
            kind, text, side = min(options, key=lambda option: kind_counts[option[0]])
            kind_counts[kind] += 1
            other = texts[side if rng.random() < _NEAR_COPY_SHARE else 1 - side]
            pairs.append(_pair(other, text, 0, kind))
        side = rng.randrange(2)
        if shorter := without_detail(docs[2 * i + side], rng):
            other = texts[side if rng.random() < _NEAR_COPY_SHARE else 1 - side]
            pairs.append(LabelledPair(other, shorter, 0, 1, "detail"))
        if i % _UNRELATED_EVERY == 1:
            pairs.append(_pair(texts[0], paraphrases[i - 1][1], 0, "unrelated"))
    return pairs


def rewrite_pairs(
    groups: Sequence[RewriteGroup], nlp: Language, rng: random.Random
) -> list[LabelledPair]:
    """Pair each source with a rewrite in other words, and make hard pairs from some of those."""
    chosen = []
    for source, by_kind in groups:
        if reworded := [text for kind, text in by_kind.items() if kind != "reorder"]:
            chosen.append([source, rng.choice(reworded)])
    rng.shuffle(chosen)
    edited = round(_EDITED_SHARE * len(chosen))
    pairs = hard_pairs([ParaphraseGroup(texts, []) for texts in chosen[:edited]], nlp, rng)
    return pairs + [_pair(first, second, 1, "paraphrase") for first, second in chosen[edited:]]
