"""Small edits that change what a sentence means, to make hard negative pairs for the detector."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence

from spacy.tokens import Doc, Span, Token

_Edit = list[tuple[Span, str]]
Names = Mapping[str, Sequence[str]]

_SYMMETRIC = {"be", "meet", "marry", "resemble", "equal", "match", "join", "border", "touch"}
_LINKS = {"because", "if", "after", "before", "until", "unless", "so"}
_OPPOSITES = [("before", "after"), ("above", "below"), ("north", "south"), ("east", "west")]
_OPPOSITES += [("rose", "fell"), ("increased", "decreased"), ("higher", "lower"), ("more", "less")]
_OPPOSITE = dict(_OPPOSITES) | {second: first for first, second in _OPPOSITES}
_NUMBERS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twelve"]
_NAME_KINDS = {"PERSON", "GPE", "ORG", "LOC", "NORP"}
_FULL_FORMS = {"ca": "can", "wo": "will", "sha": "shall"}
_DETAILS = {"prep", "npadvmod", "advcl", "appos", "relcl", "acl"}
_ESSENTIAL = set("of to by if unless than as not no only except without".split())
_DETAIL_WORDS, _DETAIL_SHARE, _SHORTEST_REST = 3, 0.4, 8


def _phrase(token: Token, *, skip: int = 0) -> Span:
    span = token.doc[token.left_edge.i + skip : token.right_edge.i + 1]
    return span[:-1] if len(span) > 1 and span[-1].is_punct else span


def _inner(span: Span) -> str:
    capital = span.start == 0 and span[0].pos_ != "PROPN" and span[0].text != "I"
    return span.text[0].lower() + span.text[1:] if capital else span.text


def _swap(first: Span, second: Span) -> Iterator[_Edit]:
    if len(first) and len(second) and (first.end <= second.start or second.end <= first.start):
        yield [(first, _inner(second)), (second, _inner(first))]


def _objects(token: Token, words: set[str]) -> list[Token]:
    """What the token's prepositions among `words` govern."""
    children = token.children if token.dep_ else ()  # with no parse, spaCy can crash on them
    prepositions = [child for child in children if child.lower_ in words]
    return [child for word in prepositions for child in word.children if child.dep_ == "pobj"]


def _is_plural(token: Token) -> bool:
    return token.tag_ in ("NNS", "NNPS")


def swap_roles(doc: Doc, rng: random.Random, names: Names) -> Iterator[_Edit]:
    for verb in doc:
        if verb.dep_ and verb.pos_ == "VERB" and verb.lemma_ not in _SYMMETRIC:
            others = [child for child in verb.children if child.dep_ in ("dobj", "dative")]
            for subject in (child for child in verb.children if child.dep_.startswith("nsubj")):
                for other in others + _objects(verb, {"by", "to", "from"}):
                    alike = subject.pos_ == other.pos_ and _is_plural(subject) == _is_plural(other)
                    if alike and subject.pos_ in ("NOUN", "PROPN"):
                        yield from _swap(_phrase(subject), _phrase(other))


def reverse_cause(doc: Doc, rng: random.Random, names: Names) -> Iterator[_Edit]:
    for token in doc:
        in_main = token.dep_ == "advcl" and token.head.dep_ == "ROOT"
        if in_main and any(child.dep_.startswith("nsubj") for child in token.head.children):
            link, end = token.left_edge, token.right_edge.i + 1
            if link.lower_ not in _LINKS or link.nbor().lower_ in ("of", "that") or "?" in doc.text:
                continue
            if link.i == 0 and end < len(doc) - 2:
                yield from _swap(_phrase(token, skip=1), doc[end + doc[end].is_punct : -1])
            elif link.i > 1 and end >= len(doc) - 1:
                yield from _swap(doc[: link.i - doc[link.i - 1].is_punct], _phrase(token, skip=1))


def reverse_direction(doc: Doc, rng: random.Random, names: Names) -> Iterator[_Edit]:
    for token in doc:
        for source in _objects(token, {"from"}):
            for goal in _objects(token, {"to", "into"}):
                yield from _swap(_phrase(source), _phrase(goal))
        if token.lower_ in _OPPOSITE and token.head != token and token.pos_ != "PROPN":
            yield [(doc[token.i : token.i + 1], _OPPOSITE[token.lower_])]


def negate(doc: Doc, rng: random.Random, names: Names) -> Iterator[_Edit]:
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
    for token in doc:
        span = doc[token.i : token.i + 1]
        digits = [i for i, character in enumerate(token.text) if character not in "0,."]
        if token.lower_ in _NUMBERS:
            yield [(span, rng.choice([word for word in _NUMBERS if word != token.lower_]))]
        elif digits and token.text.replace(",", "").replace(".", "").isdecimal():
            at = digits[-1] if len(token) == 4 else rng.choice(digits)  # a year stays likely
            other = rng.choice([digit for digit in "23456789" if digit != token.text[at]])
            yield [(span, token.text[:at] + other + token.text[at + 1 :])]


def change_name(doc: Doc, rng: random.Random, names: Names) -> Iterator[_Edit]:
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
        if token.dep_ in _DETAILS and fits and at_edge and not essential:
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
    names: dict[str, list[str]] = {}
    for entity in (entity for doc in docs for entity in doc.ents if entity.label_ in _NAME_KINDS):
        names.setdefault(entity.label_, []).append(entity.text)
    return names


def corruptions(doc: Doc, rng: random.Random, names: Names) -> dict[str, str]:
    """One changed text for each kind of edit that the sentence allows."""
    found = {}
    for kind in KINDS:
        if edits := list(kind(doc, rng, names)):
            text = doc.text
            for span, new in sorted(rng.choice(edits), key=lambda edit: -edit[0].start):
                text = text[: span.start_char] + new + text[span.end_char :]
            if text.lower() != doc.text.lower():
                found[kind.__name__] = text[0].upper() + text[1:] if doc[0].is_title else text
    return found
