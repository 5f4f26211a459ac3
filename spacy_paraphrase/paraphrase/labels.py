"""New Docs from a Doc's paraphrases, with its entities, spans and categories carried over."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise
from statistics import fmean, mode
from typing import NamedTuple

from spacy.tokens import Doc, Span, SpanGroup
from spacy.vocab import Vocab

from ..results import ParaphraseStatus, Rewrites
from .candidates import Outcome
from .dataset import CandidateCopy, Candidates
from .joining import join_statuses
from .placing import place_spans
from .selection import choose

Tokenizer = Callable[[str], Doc]


class _Kept(NamedTuple):
    """A stretch of the source, from `start` to `end`, that the new text has at `place`."""

    start: int
    end: int
    place: int


def _labelled(doc: Doc) -> list[Span]:
    return [*doc.ents, *(span for group in doc.spans.values() for span in group)]


def labelled_spans(doc: Doc) -> list[Span]:
    """Return the spans that a rewrite must keep. An empty one holds on to the next token."""
    return [span if len(span) else doc[span.start : span.start + 1] for span in _labelled(doc)]


def _kth_text(source: str, outcomes: Sequence[Outcome], k: int) -> tuple[str, list[_Kept]]:
    """Return the text with each sentence's k-th paraphrase, and the stretches that it keeps."""
    text, done, kept = "", 0, []
    for outcome in outcomes:
        if outcome.chosen:
            candidate, sentence = outcome.chosen[k % len(outcome.chosen)], outcome.plan.sentence
            span = sentence.span
            kept.append(_Kept(done, span.start_char, len(text)))
            text += source[done : span.start_char]
            for anchor, start in zip(sentence.anchors, candidate.starts, strict=True):
                offset = span.start_char
                kept.append(_Kept(offset + anchor.start, offset + anchor.end, len(text) + start))
            text, done = text + candidate.paraphrase.text, span.end_char
    kept.append(_Kept(done, len(source), len(text)))
    return text + source[done:], sorted(kept)


def tokenise(text: str, cuts: set[int], tokenizer: Tokenizer, vocab: Vocab) -> Doc:
    """Return the tokenizer's Doc, split further where a span starts or ends inside a token."""
    words, spaces = [], []
    for token in tokenizer(text):
        inner = [i for i in range(1, len(token)) if token.idx + i in cuts]
        parts = [token.text[a:b] for a, b in pairwise([0, *inner, len(token)])]
        words += parts
        spaces += [False] * (len(parts) - 1) + [bool(token.whitespace_)]
    return Doc(vocab, words, spaces)


def _with_labels(doc: Doc, text: str, kept: list[_Kept], tokenizer: Tokenizer) -> Doc | None:
    """Return the text as a Doc with the labels of `doc`.

    The result is None if a span would not be the same text, which can happen across two sentences.
    """
    source, starts = doc.text, [stretch.start for stretch in kept]

    def moved(offset: int) -> int:
        stretch = kept[bisect_right(starts, offset) - 1]
        return stretch.place + offset - stretch.start

    def place_of(span: Span) -> tuple[int, int]:
        start = moved(span.start_char if span.start < len(doc) else len(source))
        return start, start + len(span.text)

    cuts = {offset for span in _labelled(doc) for offset in place_of(span)}
    new = tokenise(text, cuts, tokenizer, doc.vocab)
    firsts = {token.idx: token.i for token in new} | {len(text): len(new)}
    lasts = {token.idx + len(token): token.i + 1 for token in new}

    def is_intact(span: Span) -> bool:
        start, end = place_of(span)
        return start in firsts and (not len(span) or end in lasts) and text[start:end] == span.text

    def carried(span: Span) -> Span:
        start, end = place_of(span)
        stop = lasts[end] if len(span) else firsts[start]
        return Span(new, firsts[start], stop, span.label, kb_id=span.kb_id, span_id=span.id)

    if not all(map(is_intact, _labelled(doc))):
        return None
    if doc.has_annotation("ENT_IOB"):
        complete = doc.has_annotation("ENT_IOB", require_complete=True)
        new.set_ents(
            [carried(ent) for ent in doc.ents], default="outside" if complete else "missing"
        )
    for key, group in doc.spans.items():
        spans = [carried(span) for span in group]
        new.spans[key] = SpanGroup(new, name=group.name, attrs=deepcopy(group.attrs), spans=spans)
    new.cats = dict(doc.cats)
    return new


def with_text(doc: Doc, text: str, tokenizer: Tokenizer) -> Doc | None:
    """Return a paraphrase of a Doc with the Doc's labels, or None if it lacks a labelled span."""
    old = [(span.start_char, span.end_char) for span in labelled_spans(doc) if len(span)]
    if (new := place_spans(doc.text, old, text)) is None:
        return None
    kept = [_Kept(*span, start) for span, (start, _) in zip(old, new, strict=True)]
    end = _Kept(len(doc.text), len(doc.text), len(text))
    return _with_labels(doc, text, sorted([*kept, end]), tokenizer)


def _fits(doc: Doc, tokenizer: Tokenizer) -> bool:
    """Say whether a model that reads the tokenizer's tokens could predict every span."""
    tokenised = tokenizer(doc.text)
    spans = (span for span in _labelled(doc) if len(span))
    return all(tokenised.char_span(span.start_char, span.end_char) is not None for span in spans)


def _with_all_that_passed(outcome: Outcome) -> Outcome:
    source, passed = outcome.plan.sentence.span.text, outcome.passed
    return replace(outcome, chosen=choose(source, passed, len(passed)))


def labelled_copies(
    doc: Doc, outcomes: Sequence[Outcome], tokenizer: Tokenizer, n: int
) -> Candidates:
    """Return the candidates, with Docs as values, of which `n` are wanted.

    Candidate k takes each sentence's k-th paraphrase. The plans must protect `labelled_spans`.
    """
    outcomes, must_fit = list(map(_with_all_that_passed, outcomes)), _fits(doc, tokenizer)
    status, copies = join_statuses(doc[:], [outcome.status() for outcome in outcomes]), []
    for k in range(status.returned):
        new = _with_labels(doc, *_kth_text(doc.text, outcomes, k), tokenizer)
        if new is not None and (not must_fit or _fits(new, tokenizer)):
            parts = [x.chosen[k % len(x.chosen)].paraphrase for x in outcomes if x.chosen]
            score, kind = fmean(x.score for x in parts), mode(x.kind for x in parts)
            copies.append(CandidateCopy(new.text, round(score, 3), kind, new))
    dropped = Counter(status.dropped) + Counter(protected_changed=status.returned - len(copies))
    return Rewrites(copies, ParaphraseStatus(status.code, n, len(copies), dict(dropped)))
