"""The third step: an output is written like its source, and must pass the cheap tests.

Tests on the surface of a candidate. They are cheap, and miss many changes of meaning.
"""

import math
import re
from collections import Counter

from ..english.negation import EXPLICIT_NEGATIONS, IMPLIED_NEGATION
from ..reap.decoders import Hypothesis
from ..results import Paraphrase
from ..text.literals import find_literals, find_numbers
from ..text.typography import (
    bare,
    conventional,
    follow_punctuation,
    follow_words,
    plain,
    restore_typography,
)
from ..text.words import STOP_WORDS, complete_order, fingerprint, pieces, realised_tau
from .candidates import Candidate, Rejection
from .plan import Plan, Request
from .protection import Anchor, place
from .reversals import Mood, Relations
from .selection import drops_content, is_near_copy

_ABBREVIATIONS = {"ok", "tv"}  # These have capitals, and are no names.
_CAPITALISED = re.compile(r"(?<=[\w,] )[^\W\d_]{2,}")
_QUOTE = re.compile(r'(?<!\d)"')  # as against a mark of inches


def _names(text: str) -> set[str]:
    """Capitalised words inside the sentence, unless it is in title case or in capitals."""
    words = _CAPITALISED.findall(text)
    found = {word.lower() for word in words if word[0].isupper()} - STOP_WORDS - _ABBREVIATIONS
    return found if any(word.islower() for word in words) else set()


def _phrases(text: str) -> Counter[tuple[str, ...]]:
    words = pieces(text)
    return Counter(zip(words, words[1:], words[2:], strict=False))


def _loses_negation(first: Counter[str], second: Counter[str]) -> bool:
    """Say whether the first text is negated, and the second has nothing to stand for that."""
    if EXPLICIT_NEGATIONS.isdisjoint(first) or not EXPLICIT_NEGATIONS.isdisjoint(second):
        return False
    return not any(map(IMPLIED_NEGATION.fullmatch, second - first))


def open_brackets(text: str) -> int:
    return text.count("(") - text.count(")")


def fault(source: str, text: str, raw: str | None = None) -> str | None:
    """Why `text` cannot be offered as a paraphrase of `source`, or None.

    `raw` is the text before it got the source's letter case.
    """
    if fingerprint(text) == fingerprint(source):
        return "copy"
    before, after = Counter(pieces(source)), Counter(pieces(text))
    if not after or not 0.7 * before.total() - 1 <= after.total() <= 1.4 * before.total() + 6:
        return "length_changed"
    if Counter(find_literals(text)) != Counter(find_literals(source)) or (
        "\ufffd" in text and "\ufffd" not in source
    ):
        return "literal_changed"
    if text.count('"') != source.count('"') or (_QUOTE.search(text) and not _QUOTE.search(source)):
        return "quotes_changed"
    if open_brackets(text) != open_brackets(source):
        return "quotes_changed"
    if set(find_numbers(text)) != set(find_numbers(source)):
        return "number_changed"
    if _loses_negation(before, after) or _loses_negation(after, before):
        return "negation_changed"
    if any(name not in text.lower() for name in _names(source)):
        return "name_lost"
    if any(name not in bare(source) for name in map(bare, _names(raw or text))):
        return "name_added"
    content = (word for word in after if word not in STOP_WORDS and len(word) > 2)
    if any(after[word] > max(1, before[word]) for word in content):
        return "repetition"
    known = _phrases(source)
    if any(count > max(1, known[phrase]) for phrase, count in _phrases(text).items()):
        return "repetition"
    return None


_MIN_COMPLIANCE = 0.6  # with an order that the caller gave


class Filters:
    """Holds what the tests need to know of one plan's sentence."""

    def __init__(self, plan: Plan) -> None:
        span = plan.sentence.span
        self.plan, self.source = plan, plain(span.text)
        self.tokens = [plain(token.text) for token in span]
        self.mood, self.relations = Mood(span, self.source), Relations(span)
        self.drafts = {fingerprint(draft.text) for draft in plan.drafts}
        self.front = (
            pieces(plain(span[plan.front.start : plan.front.stop].text)) if plan.front else []
        )

    def __call__(self, request: Request, output: Hypothesis) -> Candidate | Rejection:
        """Make a candidate of an output. Its score is REAP's own probability per token."""
        if not output.finished:
            return Rejection("cut_off")
        raw, sentence = plain(output.text), self.plan.sentence
        styled = follow_punctuation(self.source, follow_words(self.source, raw))
        styled = restore_typography(sentence.span.text, styled)
        placed = place(sentence.span.text, sentence.anchors, styled)
        if isinstance(placed, Anchor):
            return Rejection(placed.reason, placed)
        text = plain(placed.text)
        if reason := fault(self.source, text, raw) or self._deeper_fault(raw, text):
            return Rejection(reason)
        order = list(request.order or complete_order(self.tokens, text))
        compliance = realised_tau(self.tokens, text, order)[0] if request.order else 1.0
        if self.plan.binding and compliance < _MIN_COMPLIANCE:
            return Rejection("order_ignored")
        score = round(math.exp(output.score), 3)
        found = Paraphrase(placed.text, score, order, round(compliance, 3), kind=request.kind)
        return Candidate(found, tuple(placed.starts))

    def _deeper_fault(self, raw: str, text: str) -> str | None:
        if self.mood.differs(raw):
            return "mood_changed"
        if pieces(text)[: len(self.front)] != self.front:
            return "not_fronted"
        if self.plan.confirms:  # A construction may add nothing but function words.
            if not self.plan.confirms(conventional(text, ".")):
                return "construction_missing"
        elif is_near_copy(text, self.source):
            return "near_copy"
        # A rule drops words on purpose: "A fire broke out" gives "There was a fire".
        if fingerprint(text) not in self.drafts and drops_content(self.source, text):
            return "content_dropped"
        return self.relations.fault(text)
