"""The third step: an output gets its source's typography, and must pass the cheap tests.

A filter is a function of a `Source` and an `Output` that says whether to drop the output. To add
one, write it here, name its reason in `reasons.Reason`, and list the two in `FILTERS`. Its numbers
belong in `thresholds`. Filters run no neural model, and miss many changes of meaning, which the
next step is there to catch.
"""

import math
import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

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
from ..text.words import STOP_WORDS, complete_order, fingerprint, pieces, realised_tau, stem
from .candidates import Candidate, Rejection
from .content_words import drops_content, is_near_copy
from .mood import Mood, with_fitting_mark
from .placing import place
from .plan import Plan, Request
from .protection import Anchor
from .reasons import Reason
from .reversals import Relations
from .thresholds import (
    MAX_LENGTH_SHARE,
    MAX_LENGTH_SLACK,
    MIN_COMPLIANCE,
    MIN_LENGTH_SHARE,
    MIN_LENGTH_SLACK,
)

_ABBREVIATIONS = {"ok", "tv"}  # These have capitals, and are no names.
_CAPITALISED = re.compile(r"(?<=[\w,] )[^\W\d_]{2,}")
_QUOTE = re.compile(r'(?<!\d)"')  # as against a mark of inches

# A capital, an "h" or a "u" may begin with either sound, and so may "one", "euro" and "mp3".
_WRONG_ARTICLE = re.compile(
    r"(?:^A|(?<![\w'-])a)(?: (?!on[ec]|e[uw])[aeio]|n [bcdgjkpqtvwyz]|n [flmnrs][aeiou])[a-z]+"
)


class Source:
    """What the filters know of a plan's sentence. `text` has plain quotes, dashes and spaces."""

    def __init__(self, plan: Plan) -> None:
        span = plan.sentence.span
        self.plan, self.text = plan, plain(span.text)
        self.tokens = [plain(token.text) for token in span]
        self.mood, self.relations = Mood(span, self.text), Relations(span)
        self.drafts = {fingerprint(draft.text) for draft in plan.drafts}
        self.front = (
            pieces(plain(span[plan.front.start : plan.front.stop].text)) if plan.front else []
        )


class Output(NamedTuple):
    """A rewrite: its `text` has the source's letter case and final mark, and `raw` has REAP's."""

    text: str
    raw: str


def _names(text: str) -> set[str]:
    """Return the capitalised inner words, unless the text is in title case or in capitals."""
    words = _CAPITALISED.findall(text)
    names = {word.lower() for word in words if word[0].isupper()} - STOP_WORDS - _ABBREVIATIONS
    return names if any(word.islower() for word in words) else set()


def _content_stems(text: str) -> Counter[str]:
    return Counter(stem(word) for word in pieces(text) if word not in STOP_WORDS and len(word) > 2)


def _trigrams(text: str) -> Counter[tuple[str, ...]]:
    words = pieces(text)
    return Counter(zip(words, words[1:], words[2:], strict=False))


def _loses_negation(first: Counter[str], second: Counter[str]) -> bool:
    """Say whether the first text is negated, and the second has nothing to stand for that."""
    if EXPLICIT_NEGATIONS.isdisjoint(first) or not EXPLICIT_NEGATIONS.isdisjoint(second):
        return False
    return not any(map(IMPLIED_NEGATION.fullmatch, second - first))


def _open_brackets(text: str) -> int:
    return text.count("(") - text.count(")")


def _copies(source: Source, output: Output) -> bool:
    return fingerprint(output.text) == fingerprint(source.text)


def _changes_length(source: Source, output: Output) -> bool:
    before, after = len(pieces(source.text)), len(pieces(output.text))
    shortest = MIN_LENGTH_SHARE * before - MIN_LENGTH_SLACK
    longest = MAX_LENGTH_SHARE * before + MAX_LENGTH_SLACK
    return not after or not shortest <= after <= longest


def _changes_literal(source: Source, output: Output) -> bool:
    is_garbled = "\ufffd" in output.text and "\ufffd" not in source.text
    return is_garbled or Counter(find_literals(output.text)) != Counter(find_literals(source.text))


def _changes_quotes_or_brackets(source: Source, output: Output) -> bool:
    before, after = source.text, output.text
    if after.count('"') != before.count('"') or _open_brackets(after) != _open_brackets(before):
        return True
    return bool(_QUOTE.search(after)) and not _QUOTE.search(before)


def _changes_number(source: Source, output: Output) -> bool:
    return set(find_numbers(output.text)) != set(find_numbers(source.text))


def _changes_negation(source: Source, output: Output) -> bool:
    before, after = Counter(pieces(source.text)), Counter(pieces(output.text))
    return _loses_negation(before, after) or _loses_negation(after, before)


def _loses_name(source: Source, output: Output) -> bool:
    return any(name not in output.text.lower() for name in _names(source.text))


def _adds_name(source: Source, output: Output) -> bool:
    return any(bare(name) not in bare(source.text) for name in _names(output.raw))


def _repeats(source: Source, output: Output) -> bool:
    """Say whether a content word or a trigram recurs more often than in the source."""
    before, after = _content_stems(source.text), _content_stems(output.text)
    if any(count > max(1, before[word]) for word, count in after.items()):
        return True
    known = _trigrams(source.text)
    return any(count > max(1, known[trigram]) for trigram, count in _trigrams(output.text).items())


def _has_wrong_article(source: Source, output: Output) -> bool:
    """Say whether "a" or "an" does not fit the next word, which a cost on copying can cause."""
    return not set(_WRONG_ARTICLE.findall(output.text)) <= set(_WRONG_ARTICLE.findall(source.text))


def _changes_mood(source: Source, output: Output) -> bool:
    return source.mood.differs(output.raw)


def _lacks_front(source: Source, output: Output) -> bool:
    return pieces(output.text)[: len(source.front)] != source.front


def _lacks_construction(source: Source, output: Output) -> bool:
    confirms = source.plan.confirms
    return confirms is not None and not confirms(conventional(output.text, "."))


def _nearly_copies(source: Source, output: Output) -> bool:
    """Say whether only function words differ, which is enough for a construction."""
    return not source.plan.confirms and is_near_copy(output.text, source.text)


def _drops_content(source: Source, output: Output) -> bool:
    """Say whether content is lost. A rule may: "A fire broke out" gives "There was a fire"."""
    is_draft = fingerprint(output.text) in source.drafts
    return not is_draft and drops_content(source.text, output.text)


def _reverses_relation(source: Source, output: Output) -> bool:
    return source.relations.is_reversed_in(output.text)


def _swaps_roles(source: Source, output: Output) -> bool:
    return source.relations.swaps_roles_in(output.text)


# They run in this order, and the first that holds gives the reason.
FILTERS: dict[Reason, Callable[[Source, Output], bool]] = {
    "copy": _copies,
    "length_changed": _changes_length,
    "literal_changed": _changes_literal,
    "quotes_changed": _changes_quotes_or_brackets,
    "number_changed": _changes_number,
    "negation_changed": _changes_negation,
    "name_lost": _loses_name,
    "name_added": _adds_name,
    "repetition": _repeats,
    "wrong_article": _has_wrong_article,
    "mood_changed": _changes_mood,
    "not_fronted": _lacks_front,
    "construction_missing": _lacks_construction,
    "near_copy": _nearly_copies,
    "content_dropped": _drops_content,
    "relation_reversed": _reverses_relation,
    "roles_swapped": _swaps_roles,
}


def first_fault(source: Source, output: Output) -> Reason | None:
    """Return the reason of the first filter that drops the output, or None if it passes all."""
    return next((reason for reason, drops in FILTERS.items() if drops(source, output)), None)


def filter_output(source: Source, request: Request, written: Hypothesis) -> Candidate | Rejection:
    """Make a candidate of what REAP has written, or reject it.

    It must be finished, hold every anchor, pass the `FILTERS`, and follow an order that is binding.
    The candidate's score is REAP's own probability per token, until the verifier replaces it.
    """
    if not written.finished:
        return Rejection("cut_off")
    raw, sentence = plain(written.text), source.plan.sentence
    styled = follow_words(source.text, with_fitting_mark(source.text, raw))
    styled = follow_punctuation(source.text, styled)
    styled = restore_typography(sentence.span.text, styled)
    placed = place(sentence.span.text, sentence.anchors, styled)
    if isinstance(placed, Anchor):
        return Rejection(placed.reason, placed)
    text = plain(placed.text)
    if reason := first_fault(source, Output(text, raw)):
        return Rejection(reason)
    order = list(request.order or complete_order(source.tokens, text))
    compliance = realised_tau(source.tokens, text, order)[0] if request.order else 1.0
    if source.plan.binding and compliance < MIN_COMPLIANCE:
        return Rejection("order_ignored")
    score = round(math.exp(written.score), 3)
    paraphrase = Paraphrase(placed.text, score, order, round(compliance, 3), kind=request.kind)
    return Candidate(paraphrase, tuple(placed.starts), fingerprint(text) in source.drafts)
