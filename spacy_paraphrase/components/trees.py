"""The constituency trees that SOW reads: benepar's, kept on a Doc, or else projected ones."""

from collections.abc import Iterable

from spacy.language import Language
from spacy.tokens import Span

from ..syntax.constituents import Bracket, Constituent
from ..syntax.dependencies import is_parsed
from ..syntax.projection import project_dependencies, reshape
from .annotators import pipes_made_by
from .storage import Entry, store, stored

BENEPAR, TREES = "benepar", "spacy_paraphrase.benepar"


def store_brackets(sentence: Span, brackets: Iterable[Bracket]) -> None:
    """Store a sentence's brackets by character, so that they outlast a merging of tokens."""
    offset = sentence.start_char
    spans = ((sentence[start:end], label) for start, end, label in brackets)
    rows = [[span.start_char - offset, span.end_char - offset, label] for span, label in spans]
    store(sentence, TREES, brackets=rows)


def read_brackets(sentence: Span, entry: Entry) -> list[Bracket]:
    """Return a stored sentence's brackets, in the Doc's token indices, outermost first."""
    starts = {token.idx - sentence.start_char: token.i for token in sentence}
    ends = {token.idx + len(token) - sentence.start_char: token.i + 1 for token in sentence}
    rows = entry["brackets"]
    return [Bracket(starts[a], ends[b], label) for a, b, label in rows if a in starts and b in ends]


def _stored_brackets(span: Span) -> list[Bracket] | None:
    """Return the brackets of the span's sentences, counted from its start.

    The result is None if benepar has not seen all of it, and empty if it has failed on any of it.
    """
    around = span.doc[span[0].sent.start : span[-1].sent.end]
    parts = [(part, read_brackets(part, entry)) for part, entry in stored(around, TREES)]
    if sum(len(part) for part, _ in parts) < len(around):
        return None
    if not all(brackets or part.text.isspace() for part, brackets in parts):
        return []
    at = span.start
    return [Bracket(a - at, b - at, label) for _, brackets in parts for a, b, label in brackets]


def best_constituents(sentence: Span, nlp: Language | None = None) -> Constituent | None:
    """Return benepar's tree, from the Doc or else from `nlp`, or failing those the projection.

    SOW reads dependency labels too, so a sentence with no dependency parse has no tree.
    """
    if not is_parsed(sentence):
        return None
    brackets = _stored_brackets(sentence)
    if brackets is None and nlp is not None:
        parsers = [pipe for pipe in pipes_made_by(nlp, {BENEPAR}) if hasattr(pipe, "brackets")]
        brackets = parsers[0].brackets(sentence) if parsers else None
    return reshape(sentence, brackets) if brackets else project_dependencies(sentence)
