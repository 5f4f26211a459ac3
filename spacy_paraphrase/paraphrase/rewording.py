"""Rewording the paragraphs of a page: each sentence gets one safe rewrite, or stays."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, Unpack, cast

from spacy.tokens import Doc, Span

from ..results import Paraphrase, Rewrites
from .pages import Offsets, PageFilters, protected_spans, skip_reason
from .placing import place_spans
from .reasons import PageStatus, Status
from .sentences import find_sentences
from .settings import Options, Settings
from .thresholds import MIN_PAGE_QUALITY
from .verification import Judges

_CANDIDATES = 4  # for each sentence, of which the best that fits is taken
_KEPT = "spacy_paraphrase.kept"


class Paraphraser(Protocol):
    """What rewording needs of the `reap_paraphraser` component."""

    settings: Settings
    judges: Judges

    def as_docs(self, texts: Sequence[str]) -> list[Doc | Span]:
        """Return the texts, annotated."""

    def paraphrase_texts(
        self, texts: Iterable[Span], **options: Unpack[Options]
    ) -> Iterator[Rewrites[Paraphrase]]:
        """Yield each text's paraphrases."""


class Paragraph(NamedTuple):
    """Prose without markup. Its `marks` stand for links and the like, and must come through.

    `place` is "item" at the start of a list item, "middle" if the text goes on from a line that
    ends no sentence, and else "start". `recurring` has the stems that its page repeats.
    """

    text: str
    marks: Sequence[Offsets] = ()
    place: str = "start"
    recurring: Collection[str] = ()


@dataclass
class Choice:
    """What becomes of a sentence. `moved` gives each of its marks' places in the `rewrite`."""

    sentence: Span
    marks: list[Offsets]
    status: PageStatus
    rewrite: Paraphrase | None = None
    moved: list[Offsets] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)


def _sentences(doc: Any, paragraph: Paragraph) -> Iterator[Choice]:
    """Yield an open choice for each sentence, or a closed one if it must stay."""
    doc.spans[_KEPT] = protected_spans(doc, paragraph.marks, paragraph.recurring)
    for span in (sentence.span for sentence in find_sentences(doc[:], [{"spans": _KEPT}])):
        start, end = span.start_char, span.end_char
        marks = [(a - start, b - start) for a, b in paragraph.marks if a < end and b > start]
        reason = skip_reason(span, marks, paragraph.place == "middle")
        yield Choice(span, marks, reason or "no_safe_rewrite")


def _choose(
    choice: Choice, paraphrases: Rewrites[Paraphrase], paragraph: Paragraph, settings: Settings
) -> None:
    """Take the best paraphrase that fits the page."""
    if paraphrases.status.code not in ("ok", "too_few"):
        choice.status = cast(Status, paraphrases.status.code)
    choice.dropped.update(paraphrases.status.dropped)
    opens_an_item = paragraph.place == "item" and not choice.sentence.start
    filters = PageFilters(
        choice.sentence, choice.marks, paragraph.recurring, opens_an_item, settings
    )
    for paraphrase in paraphrases:
        moved = place_spans(choice.sentence.text, choice.marks, paraphrase.text)
        if moved is None:
            choice.dropped["markup_changed"] += 1
        elif fault := filters.fault(paraphrase.text, moved, paraphrase.kind):
            choice.dropped[fault] += 1
        else:
            choice.status, choice.rewrite, choice.moved = "reworded", paraphrase, moved
            return


def reword(
    paragraphs: Sequence[Paragraph], paraphraser: Paraphraser, min_quality: float | None = None
) -> list[list[Choice]]:
    """Return a choice for each sentence of each paragraph.

    Without `min_quality`, the verifier's floor is at least `MIN_PAGE_QUALITY`.
    """
    settings = paraphraser.settings
    if min_quality is None and settings.check and paraphraser.judges.critic:
        min_quality = max(settings.min_quality, MIN_PAGE_QUALITY)
    docs = paraphraser.as_docs([paragraph.text for paragraph in paragraphs])
    choices = [list(group) for group in map(_sentences, docs, paragraphs)]
    waiting = [
        (choice, paragraph)
        for group, paragraph in zip(choices, paragraphs, strict=True)
        for choice in group
        if choice.status == "no_safe_rewrite"
    ]
    results = paraphraser.paraphrase_texts(
        [choice.sentence for choice, _ in waiting],
        n=_CANDIDATES,
        protect={"spans": _KEPT},
        min_quality=min_quality,
    )
    for (choice, paragraph), paraphrases in zip(waiting, results, strict=True):
        _choose(choice, paraphrases, paragraph, settings)
    return choices


def reworded(paragraph: Paragraph, choices: Sequence[Choice]) -> tuple[str, list[Offsets]]:
    """Return a paragraph's new text, and the places of its marks there."""
    text, marks = paragraph.text, list(paragraph.marks)
    for choice in reversed(choices):
        if choice.rewrite:
            start, end = choice.sentence.start_char, choice.sentence.end_char
            text = text[:start] + choice.rewrite.text + text[end:]
            step = len(choice.rewrite.text) - (end - start)
            moved = iter((start + a, start + b) for a, b in choice.moved)
            marks = [
                (a, b) if a < start else next(moved) if a < end else (a + step, b + step)
                for a, b in marks
            ]
    return text, marks
