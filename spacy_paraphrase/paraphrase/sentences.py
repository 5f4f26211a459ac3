"""The sentences of a text as they are rewritten: each with its anchors, or a reason to skip it."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

from spacy.tokens import Span

from ..english.language import is_english
from ..text.literals import without_literals
from ..text.passages import passages, trimmed, verbatim_blocks
from ..text.words import fingerprint
from .protection import Anchor, find_anchors
from .reasons import SkipReason
from .thresholds import MAX_HEADING_WORDS, WORDS_PER_CODE_SIGN

_CODE = re.compile(r"[{}\[\]=<>|\\^]|\w\(|[;)];|;$")
_SQL = re.compile(r"(?:SELECT|INSERT|UPDATE|DELETE)\b.*\b(?:FROM|INTO|SET)\b.*[a-z*]")
_WORD = re.compile(r"[^\W\d_]+")
_SMALL_WORDS = {"a", "an", "the", "and", "or", "of", "to", "in", "on", "for"}


@dataclass
class Sentence:
    """A span to rewrite, whose `anchors` count characters from its start.

    `verbatim` marks code, tables and the like.
    """

    span: Span
    anchors: list[Anchor]
    verbatim: bool = False

    def tokens_of(self, anchor: Anchor) -> range:
        """Return the indices of the tokens that an anchor touches."""
        starts = [token.idx - self.span.start_char for token in self.span]
        return range(bisect_left(starts, anchor.start + 1) - 1, bisect_left(starts, anchor.end))

    @cached_property
    def glued(self) -> set[int]:
        """The indices of the tokens that an anchor ties to the token before them."""
        return {i for anchor in self.anchors for i in self.tokens_of(anchor)[1:]}

    def _is_heading(self, words: list[str]) -> bool:
        """Say whether it is a heading or a name: a few capitalised words with no verb or stop."""
        if not self.span.doc.has_annotation("POS") or len(words) > MAX_HEADING_WORDS:
            return False
        has_verb = any(token.pos_ in ("VERB", "AUX") for token in self.span)
        capitalised = all(word[0].isupper() or word in _SMALL_WORDS for word in words)
        return capitalised and not has_verb and self.span.text[-1] not in ".?!"

    def skip_reason(self) -> SkipReason | None:
        """Return why the sentence is to be left alone, or None."""
        prose = without_literals(self.span.text)
        words = _WORD.findall(prose)
        is_code = WORDS_PER_CODE_SIGN * len(_CODE.findall(prose)) > len(words) + 1
        if self.verbatim or is_code or _SQL.match(prose):
            return "not_a_sentence"
        if not is_english(prose):
            return "not_english"
        too_few = len(words) < (2 if prose == self.span.text else 1)
        return "not_a_sentence" if too_few or (len(words) > 1 and self._is_heading(words)) else None


def _split(passage: Span, verbatim: bytearray) -> Iterator[tuple[Span, bool]]:
    """Yield the stretches of a passage that have words, and whether each is verbatim."""
    for is_verbatim, run in groupby(passage, lambda token: bool(verbatim[token.idx])):
        tokens = list(run)
        if fingerprint((part := trimmed(passage.doc[tokens[0].i : tokens[-1].i + 1])).text):
            yield part, is_verbatim


def _with_anchors(parts: Iterable[tuple[Span, bool]], anchors: Sequence[Anchor]) -> list[Sentence]:
    """Give each part its anchors. Two parts that one anchor bridges become one sentence."""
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
    """Return a span's sentences, with anchors for what the user's `rules` protect.

    `parts` are taken as the sentences, if they are given.
    """
    text = span.doc.text
    verbatim = bytearray(len(text))
    for start, end in verbatim_blocks(text):
        verbatim[start:end] = b"\1" * (end - start)
    stretches = [piece for passage in passages(span) for piece in _split(passage, verbatim)]
    anchors = find_anchors(span.doc, (part for part, _ in stretches), rules)
    if parts is not None:
        return [_with_anchors([(part, False)], anchors)[0] for part in parts]
    return _with_anchors(stretches, anchors)
