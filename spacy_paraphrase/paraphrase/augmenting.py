"""Growing a data set of Docs.

`candidate_copies` rewrites each Doc by itself, with its labels. `DocAugmenter` then has a
`dataset.DataSet` choose among those in view of all the other rows.

An example is often no sentence, but what people type to a chatbot: "card not working". In a
document a single word is left alone, but as a whole example, such as "goodbye", it is rewritten.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from spacy.tokens import Doc, DocBin
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..errors import SettingError
from ..results import Rewrites
from ..runtime.embedder import MINILM, text_embedder
from ..runtime.hub import BaseModel
from .candidates import Outcome
from .dataset import Candidates, DataSet, candidates_to_ask_for, no_candidates, true_categories
from .labels import Tokenizer, labelled_copies, labelled_spans
from .reasons import SkipReason
from .sentences import Sentence, find_sentences
from .settings import Settings
from .thresholds import MAX_FRAGMENT_WORDS

Write = Callable[[Iterable[Doc]], Iterator[Candidates]]
RewriteTexts = Callable[[Sequence[list[Sentence]], Settings], list[list[Outcome]]]

_FINITE_TAGS, _OBJECTS = {"VBZ", "VBP", "VBD", "MD"}, {"dobj", "dative", "ccomp", "xcomp"}
_ONE_WORD = re.compile(r"[A-Za-z][a-z]+[.!?]*")


class _WholeExample(Sentence):
    """A sentence that is all there is to its example."""

    def skip_reason(self) -> SkipReason | None:
        """Let a single word be rewritten, unless it is protected, as a name is."""
        reason = super().skip_reason()
        is_word = _ONE_WORD.fullmatch(self.span.text) and not (self.anchors or self.verbatim)
        return None if reason == "not_a_sentence" and is_word else reason


def _as_example(sentences: list[Sentence]) -> list[Sentence]:
    """Return a text's sentences as those of an example in a data set."""
    if len(sentences) != 1:
        return sentences
    return [_WholeExample(sentences[0].span, sentences[0].anchors, sentences[0].verbatim)]


def _is_fragment(sentences: Sequence[Sentence]) -> bool:
    """Say whether an example is a few words with neither a finite verb nor a command."""
    if len(sentences) != 1 or not (span := sentences[0].span).doc.has_annotation("TAG"):
        return False
    commands = (x for x in span if x.tag_ == "VB" and x.dep_ == "ROOT")
    has_clause = any(x.tag_ in _FINITE_TAGS for x in span) or any(
        child.dep_ in _OBJECTS for verb in commands for child in verb.children
    )
    return not has_clause and len(span.text.split()) <= MAX_FRAGMENT_WORDS


def checked_doc(doc: Doc) -> Doc:
    """Return a Doc that is to be augmented, or raise an error if it is none."""
    if not isinstance(doc, Doc):
        raise SettingError(
            f"Augmenting takes a Doc, not a {type(doc).__name__}. Pass nlp.make_doc(text), "
            "span.as_doc() or example.reference."
        )
    return doc


def candidate_copies(
    docs: Sequence[Doc],
    parsed: Sequence[Doc],
    rewrite: RewriteTexts,
    settings: Settings,
    tokenizer: Tokenizer,
) -> Iterator[Candidates]:
    """Yield the copies that a data set may choose from for each Doc.

    `parsed` has the same texts with a parse, and `rewrite` gives the outcomes of texts' sentences.
    Fragments get a lower floor for the verifier, unless the user has chosen the floor.
    """
    usual = replace(settings, n=candidates_to_ask_for(settings.n))
    lenient = replace(usual, min_quality=settings.underrated_floor)
    examples = [
        _as_example(find_sentences(copy[:], [*settings.protect, *labelled_spans(doc)]))
        for doc, copy in zip(docs, parsed, strict=True)
    ]
    of_fragments = iter(rewrite([x for x in examples if _is_fragment(x)], lenient))
    of_others = iter(rewrite([x for x in examples if not _is_fragment(x)], usual))
    for doc, example in zip(docs, examples, strict=True):
        outcomes = next(of_fragments if _is_fragment(example) else of_others)
        yield labelled_copies(doc, outcomes, tokenizer, settings.n)


def empty_data_set(embedder: str | None = None, threads: int = 0) -> DataSet:
    """Return a data set that loads the `embedder`, a name or a folder, once it has two classes."""
    base = BaseModel(str(embedder)) if embedder and embedder != MINILM.name else MINILM
    return DataSet(lambda texts: text_embedder(base)(texts, threads))


def _original(doc: Doc) -> tuple[str, Hashable | None]:
    return checked_doc(doc).text, true_categories(doc.cats) if doc.cats else None


@dataclass(frozen=True)
class DocAugmenter:
    """Adds Docs to a `data_set`, and yields their copies. `write` yields Docs' candidates."""

    data_set: DataSet
    write: Write
    balance: bool = False
    class_size: int | None = None

    @property
    def is_balancing(self) -> bool:
        """Whether only the small classes get copies."""
        return self.balance or self.class_size is not None

    def grow(
        self, read: Callable[[], Iterable[Doc]], wanted: Callable[[Doc], bool] = lambda doc: True
    ) -> Iterator[Rewrites[Doc]]:
        """Yield the copies of the Docs that `read` gives each time. Only the `wanted` get any."""
        rows = self.data_set.add(map(_original, read()))
        if self.is_balancing:
            self.data_set.balance(self.class_size)
        needed = [
            self.data_set.needs_candidates(row) and wanted(doc)
            for row, doc in zip(rows, read(), strict=True)
        ]
        written = self.write(
            doc for doc, is_needed in zip(read(), needed, strict=True) if is_needed
        )
        candidates = (next(written) if is_needed else no_candidates() for is_needed in needed)
        return self.data_set.choose(zip(rows, candidates, strict=True))

    def __call__(
        self, docs: Iterable[Doc] | DocBin, vocab: Vocab, batch_size: int
    ) -> Iterator[Rewrites[Doc]]:
        """Yield each Doc's copies. A stream may be endless, so it is read a batch at a time."""
        if isinstance(docs, DocBin):
            yield from self.grow(lambda: docs.get_docs(vocab))
        elif isinstance(docs, Sequence):
            yield from self.grow(list(docs).__iter__)
        elif self.is_balancing:
            raise SettingError("Balancing needs the whole data set. Pass a list or a DocBin.")
        else:
            for batch in minibatch(docs, batch_size):
                yield from self.grow(batch.__iter__)
