"""Turning the texts that are compared into analyses.

A text is always annotated anew and by itself, so that a string, a Doc and a Span get one score.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from spacy.tokens import Doc, Span
from spacy.util import minibatch

from ..amr.documents import EMPTY, Amr
from ..amr.triples import Triples, triples_of
from ..errors import SettingError
from ..results import TextFault
from ..text.limits import is_too_long
from ..text.typography import tidy
from .analysis import Analysis, analyse, dependency_graph
from .limits import MAX_SUBWORDS, fault

_BATCH = 256
_NO_GRAPH = Triples([], [], [], 0)

TextLike = str | Doc | Span


class Source(NamedTuple):
    """All that a score depends on: the tidied text, and the graph if the user has set one."""

    text: Any  # This is None for what is no text, such as an empty cell of a table.
    graph: str | None = None

    @classmethod
    def of(cls, text: object) -> "Source":
        """Return the source of a string. `Reader.source` takes Docs and Spans too."""
        if not isinstance(text, str):
            return cls(None)
        return cls(text if fault(text) else tidy(text)[0])


class Pipeline(Protocol):
    """What a reader needs from a spaCy pipeline."""

    @property
    def max_tokens(self) -> int:
        """The length of the longest sentence that the AMR parser takes."""

    def make_doc(self, text: str) -> Doc:
        """Return the text's tokens."""

    def annotate(self, texts: Iterable[str]) -> list[Doc]:
        """Return the texts with their tags, lemmas, parses and entities."""

    def parse(self, docs: list[Doc]) -> list[Amr | None]:
        """Return each Doc's AMR graph, or None if it has a sentence that is too long."""

    def given_graph(self, text: Doc | Span) -> str | None:
        """Return the graph that the user has set on the text, if any."""


class Reader:
    """Analyses texts, and remembers the results for as long as it lives: one call of the detector.

    `graphs` is "amr" or "dependency", as in a recipe. `tokenizer` is that of the pair encoder,
    whose cost grows with the square of a text's subwords, so that those have a limit too.
    """

    def __init__(self, pipeline: Pipeline, graphs: str, tokenizer: Any = None) -> None:
        self.pipeline, self.graphs, self.tokenizer = pipeline, graphs, tokenizer
        self.known: dict[Source, Analysis | TextFault] = {}

    def blank(self) -> "Reader":
        """Return a reader with the same pipeline that remembers nothing yet."""
        return Reader(self.pipeline, self.graphs, self.tokenizer)

    def source(self, text: object) -> Source:
        """Return the source of a string, or that of a Doc or Span with any graph set on it."""
        if isinstance(text, Doc | Span):
            return Source(Source.of(text.text).text, self.pipeline.given_graph(text))
        return Source.of(text)

    def quick_fault(self, source: Source) -> TextFault | None:
        """Return why a text is refused, as far as that shows before any model runs."""
        if source not in self.known:
            reason = fault(source.text)
            if not reason and self.tokenizer:
                subwords = self.tokenizer.encode(source.text, add_special_tokens=False)
                reason = "too_long" if len(subwords) > MAX_SUBWORDS else None
            if reason:
                self.known[source] = reason
        result = self.known.get(source)
        return result if isinstance(result, str) else None

    def fault(self, source: Source) -> TextFault | None:
        """Return why a text can have no analysis. Only a very long one is parsed to find out."""
        if not self.quick_fault(source) and source not in self.known:
            limit, text = self.pipeline.max_tokens, source.text
            if len(text) > limit and is_too_long(self.pipeline.make_doc(text)[:], limit):
                self([source])
        return self.quick_fault(source)

    def tokens(self, sources: Sequence[Source]) -> list[Analysis]:
        """Return analyses with no annotations and no graphs, for which no model runs."""
        texts = dict.fromkeys(source.text for source in sources)
        analyses = {text: analyse(self.pipeline.make_doc(text), _NO_GRAPH, {}) for text in texts}
        return [analyses[source.text] for source in sources]

    def __call__(self, sources: Iterable[Source]) -> list[Analysis | TextFault]:
        """Return each text's analysis, or the reason why it has none."""
        sources = list(sources)
        new = [source for source in dict.fromkeys(sources) if source not in self.known]
        waiting = [source for source in new if not self.quick_fault(source)]
        for batch in minibatch(waiting, _BATCH):
            docs = self.pipeline.annotate(source.text for source in batch)
            self.known.update(zip(batch, self._analyse(batch, docs), strict=True))
        return [self.known[source] for source in sources]

    def penman(self, texts: Iterable[str]) -> list[str]:
        """Return the AMR graphs that a verdict's Smatch and differences come from."""
        docs = self.pipeline.annotate(tidy(text)[0] for text in texts)
        return [amr.text if amr else EMPTY for amr in self.pipeline.parse(docs)]

    def _analyse(self, sources: list[Source], docs: list[Doc]) -> Iterator[Analysis | TextFault]:
        if self.graphs == "dependency":
            if not all(doc.has_annotation("DEP") for doc in docs):
                raise SettingError(
                    '`graphs = "dependency"` needs a dependency parser. '
                    "Add the detector to spacy.load('en_core_web_sm'), with `annotate` true."
                )
            yield from (analyse(doc, *dependency_graph(doc)) for doc in docs)
            return
        rows = list(zip(docs, sources, strict=True))
        parsed = iter(self.pipeline.parse([doc for doc, source in rows if not source.graph]))
        for doc, source in rows:
            if source.graph:
                yield analyse(doc, triples_of(source.graph), {})
            elif amr := next(parsed):
                yield analyse(doc, triples_of(amr.text), amr.alignments)
            else:
                yield "too_long"
