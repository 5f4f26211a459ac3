"""Words and phrases that can take the place of a sentence's own, inflected to fit.

They are proposals: many are wrong for the sense in which the sentence uses the word.
"""

import re
from collections.abc import Container, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Span

from ..syntax.inflection import inflect
from ..syntax.typography import plain

_ENTRIES = Path(__file__).with_name("thesaurus.txt")
_LONGEST = 8  # tokens of a head
_FORMS = {"v": ("VB", "VBP", "VBZ", "VBD", "VBN", "VBG"), "n": ("NN", "NNS")}
_ADVERB = re.compile(r"(?!(?:ap|com|im|multi|re|sup)ply|[rt]ally|rely|fly)\w+ly")
_UNINFLECTED = {"ADJ": "a", "ADV": "r"}


class Substitution(NamedTuple):
    """A `narrow` one suits only one of the senses that the tokens can have."""

    tokens: range
    text: str
    kind: str
    narrow: bool


@cache
def _entries() -> dict[tuple[str, str], str]:
    lines = _ENTRIES.read_text("utf-8").splitlines()
    rows = (line.split(" ; ") for line in lines if not line.startswith("#"))
    return {(kind, head.lower()): others for kind, head, others in rows}


def _inflected(phrase: str, kind: str, tag: str) -> str:
    """A verb phrase changes its first word after any adverb, and a noun phrase its head."""
    words = phrase.split()
    if kind == "v":
        at = int(len(words) > 1 and bool(_ADVERB.fullmatch(words[0])))
    else:
        at = next((i - 1 for i, word in enumerate(words) if i and word in ("of", "in")), -1)
    words[at] = inflect(words[at], tag)
    return " ".join(words)


def _readings(words: Span, opens: bool) -> Iterator[tuple[str, str, str]]:
    """The kinds and heads under which the words may be listed, each with the tag to inflect to."""
    text, first, last = plain(words.text).lower(), words[0], words[-1]
    if opens:
        yield "s", text, ""
    yield "x", text, ""
    children = first.children if first.dep_ else ()  # with no parse, spaCy can crash on them
    leaves_particle = any(own.dep_ == "prt" and own not in words for own in children)
    if first.pos_ == "VERB" and first.tag_ in _FORMS["v"] and not leaves_particle:
        yield "v", first.lemma_.lower() + text[len(first) :], first.tag_
    if last.tag_ == "NN" or (last.tag_ == "NNS" and last.lemma_.lower() != last.lower_):
        yield "n", text[: -len(last)] + last.lemma_.lower(), last.tag_
    if last.tag_ == "NNS":
        yield "n", text, ""
    for pos, kind in _UNINFLECTED.items():
        if first.pos_ == pos or len(words) > 1:
            yield kind, text, ""


def substitutions(sentence: Span, fixed: Container[int] = ()) -> Iterator[Substitution]:
    """None touches a token in `fixed`. A listed phrase hides the entries of its own words."""
    entries, covered = _entries(), 0
    for start in range(len(sentence)):
        for end in range(min(start + _LONGEST, len(sentence)), start, -1):
            tokens = range(start, end)
            if end <= covered or any(i in fixed for i in tokens):
                continue
            for kind, head, tag in _readings(sentence[start:end], opens=not start):
                if others := entries.get((kind, head)):
                    covered = covered if kind == "s" else end
                    for other in others.split(", "):
                        text = _inflected(other.lstrip("?"), kind, tag)
                        yield Substitution(tokens, text, kind, other[0] == "?")
                    break
