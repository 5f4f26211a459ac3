"""The sentences of a text as they are rewritten: each with its anchors, or a reason to leave it.

Examples that are no sentences, as people type them to a chatbot: "card not working".

In a document, a single word is left alone. As a whole example of a data set, such as "goodbye", it
is an utterance like any other.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any

from spacy.tokens import Span

from ..english.language import is_english
from ..text.literals import without_literals
from ..text.passages import passages, trimmed, verbatim_blocks
from ..text.words import fingerprint
from .protection import Anchor, find_anchors
from .settings import MIN_QUALITY, Settings

NOT_ENGLISH, NOT_A_SENTENCE, TOO_LONG = "not_english", "not_a_sentence", "too_long"
FRONT_NOT_FOUND, NOT_APPLICABLE = "front_not_found", "not_applicable"

_CODE = re.compile(r"[{}\[\]=<>|\\^]|\w\(|[;)];|;$")
_SQL = re.compile(r"(?:SELECT|INSERT|UPDATE|DELETE)\b.*\b(?:FROM|INTO|SET)\b.*[a-z*]")
_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_LABEL = 5  # words
_SMALL_WORDS = {"a", "an", "the", "and", "or", "of", "to", "in", "on", "for"}


@dataclass
class Sentence:
    """`anchors` count characters from the span's start. `verbatim` marks code, tables and so on."""

    span: Span
    anchors: list[Anchor]
    verbatim: bool = False

    def tokens_of(self, anchor: Anchor) -> range:
        starts = [token.idx - self.span.start_char for token in self.span]
        return range(bisect_left(starts, anchor.start + 1) - 1, bisect_left(starts, anchor.end))

    @cached_property
    def glued(self) -> set[int]:
        return {i for anchor in self.anchors for i in self.tokens_of(anchor)[1:]}

    def _is_label(self, words: list[str]) -> bool:
        """Say whether it is a heading or a name: a few capitalised words with no verb or stop."""
        if not self.span.doc.has_annotation("POS") or len(words) > _LONGEST_LABEL:
            return False
        has_verb = any(token.pos_ in ("VERB", "AUX") for token in self.span)
        capitalised = all(word[0].isupper() or word in _SMALL_WORDS for word in words)
        return capitalised and not has_verb and self.span.text[-1] not in ".?!"

    def objection(self) -> str | None:
        """Why the sentence is to be left alone, if it is."""
        prose = without_literals(self.span.text)
        words = _WORD.findall(prose)
        if self.verbatim or _SQL.match(prose) or 4 * len(_CODE.findall(prose)) > len(words) + 1:
            return NOT_A_SENTENCE
        if not is_english(prose):
            return NOT_ENGLISH
        too_few = len(words) < (2 if prose == self.span.text else 1)
        return NOT_A_SENTENCE if too_few or (len(words) > 1 and self._is_label(words)) else None


def _split(passage: Span, verbatim: bytearray) -> Iterator[tuple[Span, bool]]:
    for is_verbatim, run in groupby(passage, lambda token: bool(verbatim[token.idx])):
        tokens = list(run)
        if fingerprint((part := trimmed(passage.doc[tokens[0].i : tokens[-1].i + 1])).text):
            yield part, is_verbatim


def _with_anchors(parts: Iterable[tuple[Span, bool]], anchors: Sequence[Anchor]) -> list[Sentence]:
    """Two parts that one anchor bridges become one sentence."""
    ends = [anchor.end for anchor in anchors]
    joined: list[tuple[Span, bool]] = []
    for part, verbatim in parts:
        at = bisect_left(ends, part.start_char + 1)
        if joined and at < len(anchors) and anchors[at].start < joined[-1][0].end_char:
            last, was_verbatim = joined.pop()
            part, verbatim = part.doc[last.start : part.end], verbatim or was_verbatim
        joined.append((part, verbatim))
    sentences = []
    for part, verbatim in joined:
        low, high, inside = part.start_char, part.end_char, []
        at = bisect_left(ends, low + 1)
        while at < len(anchors) and (anchor := anchors[at]).start < high:
            start, end, at = max(anchor.start, low) - low, min(anchor.end, high) - low, at + 1
            inside.append(anchor._replace(start=start, end=end))
        sentences.append(Sentence(part, inside, verbatim))
    return sentences


def find_sentences(
    span: Span, rules: Iterable[Any] = (), parts: Sequence[Span] | None = None
) -> list[Sentence]:
    """`rules` say what the user protects. `parts` are used as they are, in place of passages."""
    text = span.doc.text
    verbatim = bytearray(len(text))
    for start, end in verbatim_blocks(text):
        verbatim[start:end] = b"\1" * (end - start)
    found = [piece for passage in passages(span) for piece in _split(passage, verbatim)]
    anchors = find_anchors(span.doc, (part for part, _ in found), rules)
    if parts is not None:
        return [_with_anchors([(part, False)], anchors)[0] for part in parts]
    return _with_anchors(found, anchors)


# A fragment's copy often spells out what the fragment implies, which the verifier takes for an
# addition. The judge must still find that each follows from the other.
_FRAGMENT_QUALITY = 0.6
_LONGEST = 8  # words
_FINITE_TAGS, _OBJECTS = {"VBZ", "VBP", "VBD", "MD"}, {"dobj", "dative", "ccomp", "xcomp"}
_ONE_WORD = re.compile(r"[A-Za-z][a-z]+[.!?]*")


class _WholeExample(Sentence):
    """A sentence that is all there is to its example."""

    def objection(self) -> str | None:
        """Let a single word be rewritten, unless it is protected, as a name is."""
        objection = super().objection()
        is_word = _ONE_WORD.fullmatch(self.span.text) and not (self.anchors or self.verbatim)
        return None if objection == NOT_A_SENTENCE and is_word else objection


def as_example(sentences: list[Sentence]) -> list[Sentence]:
    """Return a text's sentences as those of an example in a data set."""
    if len(sentences) != 1:
        return sentences
    return [_WholeExample(sentences[0].span, sentences[0].anchors, sentences[0].verbatim)]


def is_fragment(sentences: Sequence[Sentence]) -> bool:
    """Say whether an example is a few words with neither a finite verb nor a command."""
    if len(sentences) != 1 or not (span := sentences[0].span).doc.has_annotation("TAG"):
        return False
    commands = (x for x in span if x.tag_ == "VB" and x.dep_ == "ROOT")
    has_clause = any(x.tag_ in _FINITE_TAGS for x in span) or any(
        child.dep_ in _OBJECTS for verb in commands for child in verb.children
    )
    return not has_clause and len(span.text.split()) <= _LONGEST


def for_fragments(settings: Settings) -> Settings:
    """Return the settings with a fragment's `min_quality`, if they have the default one."""
    is_default = settings.min_quality == MIN_QUALITY
    return replace(settings, min_quality=_FRAGMENT_QUALITY) if is_default else settings
