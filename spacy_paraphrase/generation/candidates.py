"""From REAP's output to a candidate that is written like its source and passes the cheap tests."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..models.checkers import Group
from ..models.decoders import Hypothesis
from ..models.prompts import Prompt
from ..results import Paraphrase
from ..syntax.style import conventional, follow_punctuation, follow_words
from ..syntax.typography import plain, restore_typography
from ..syntax.words import realised_order, realised_tau, word_change
from .checks import fault, open_brackets
from .masking import Masked
from .mood import Mood
from .placing import place
from .planning import Request
from .protection import Anchor
from .relations import Relations
from .sentences import Sentence

_OWN_WEIGHT, _NEAR_COPY_WEIGHT = 0.25, 0.5
_REORDERED = 0.7  # the tau from which an order is really different
_LONGEST_SHOWN = 16  # characters of a literal; a longer one is hidden from the start


class Draft(NamedTuple):
    """An output as REAP writes it, before it is put into its source's style."""

    request: Request
    output: Hypothesis

    def reworded(self, text: str) -> "Draft":
        return Draft(self.request, self.output._replace(text=plain(text)))


@dataclass(frozen=True)
class Candidate:
    """`starts` has the place of each anchor, and `tau` compares the order with the source's."""

    paraphrase: Paraphrase
    starts: list[int]
    tau: float
    appeal: float  # the score without REAP's own probability
    draft: Draft

    @property
    def text(self) -> str:
        return self.paraphrase.text

    @property
    def is_reordered(self) -> bool:
        return self.tau <= _REORDERED

    def _with(self, **changes: Any) -> "Candidate":
        return replace(self, paraphrase=replace(self.paraphrase, **changes))

    def rated(self, quality: float) -> "Candidate":
        """REAP's own probability favours copying, so beside the critic's it only breaks ties."""
        own = self.paraphrase.score / self.appeal if self.appeal else 0
        return self._with(score=round(self.appeal * quality * own**_OWN_WEIGHT, 3))

    def as_near_copy(self) -> "Candidate":
        return self._with(score=round(self.paraphrase.score * _NEAR_COPY_WEIGHT, 3))

    def judged(self, meaning: float) -> "Candidate":
        score = self.paraphrase.score * meaning
        return self._with(score=round(score, 3), meaning=round(meaning, 3))


class Rejection(NamedTuple):
    reason: str


class Examiner:
    """Holds what the tests need to know of one sentence. Outputs must begin with `front`."""

    def __init__(self, sentence: Sentence, front: range | None = None) -> None:
        self.sentence, self.front = sentence, front
        self.written, self.source = sentence.span.text, plain(sentence.span.text)
        self.tokens = [plain(token.text) for token in sentence.span]
        self.mood, self.relations = Mood(sentence.span, self.source), Relations(sentence.span)
        self.strayed = False  # whether REAP has changed the mood in spite of the first word
        self.hidden = {
            sentence.tokens_of(anchor)
            for anchor in sentence.anchors
            if anchor.reason == "literal_changed" and anchor.end - anchor.start > _LONGEST_SHOWN
        }

    def masked(self) -> Masked:
        return Masked(self.sentence.span, self.hidden, self.sentence.glued, self.mood.mark)

    def prompt(self, masked: Masked, request: Request) -> Prompt:
        """Its corpora teach REAP to trade "What is" for "Find", unless it is given its start."""
        same_start = self.strayed and request.order[0] == 0
        return masked.prompt(*request)._replace(same_start=same_start)

    def as_checked(self, candidates: Sequence[Candidate]) -> Group:
        """Without the source's lone quotation marks and brackets, which the critic would blame."""
        lone = '"' * (self.source.count('"') % 2) + "()" * bool(open_brackets(self.source))
        removed = str.maketrans("", "", lone)
        source, *texts = (
            conventional(plain(text).translate(removed), self.mood.mark)
            for text in [self.source, *(candidate.text for candidate in candidates)]
        )
        return source, texts

    def _hide(self, anchor: Anchor) -> None:
        """From now on, if a name can stand for it. In a common word's place, one misleads."""
        tokens = self.sentence.tokens_of(anchor)
        words = self.sentence.span[tokens.start : tokens.stop]
        is_name = not words.text.islower() or words[-1].pos_ in ("PROPN", "X") or len(words) > 2
        is_plain = all(word.is_stop or word.like_num for word in words)
        if is_name and not is_plain and anchor.reason != "number_changed":
            self.hidden.add(tokens)

    def allows(self, text: str) -> bool:
        """The quickest of the tests, for a text in the source's order."""
        text = follow_punctuation(self.source, follow_words(self.source, text))
        placed = place(self.written, self.sentence.anchors, restore_typography(self.written, text))
        return not isinstance(placed, Anchor) and not fault(self.source, plain(placed.text))

    def examine(
        self, request: Request, masked: Masked, output: Hypothesis
    ) -> Candidate | Rejection:
        if not output.finished:
            return Rejection("cut_off")
        raw = plain(masked.restore(output.text))
        styled = follow_punctuation(self.source, follow_words(self.source, raw))
        placed = place(
            self.written, self.sentence.anchors, restore_typography(self.written, styled)
        )
        if isinstance(placed, Anchor):
            self._hide(placed)
            return Rejection(placed.reason)
        text = plain(placed.text)
        if reason := fault(self.source, text, raw) or self._deeper_fault(raw, text):
            self.strayed |= reason == "mood_changed" and request.order[0] == 0
            return Rejection(reason)
        compliance, tau = realised_tau(self.tokens, text, request.order, range(len(self.tokens)))
        change = min(1.0, 1.5 * (1 - tau) + 2 * word_change(self.source, text))
        appeal = (1 + compliance) / 2 * (0.75 + 0.25 * change)
        score = math.exp(output.score) * appeal
        found = Paraphrase(placed.text, round(score, 3), list(request.order), round(compliance, 3))
        return Candidate(
            found, placed.starts, tau, appeal, Draft(request, output._replace(text=raw))
        )

    def _deeper_fault(self, raw: str, text: str) -> str | None:
        if self.mood.differs(raw):
            return "mood_changed"
        if self.front:
            found = realised_order(self.tokens, text)
            if found and found[0] not in self.front and any(i in self.front for i in found):
                return "not_fronted"
        return self.relations.fault(text)
