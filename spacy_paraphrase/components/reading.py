"""Analysing the texts that are compared, with those of a pipeline's components that annotate."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import get_lang_class, minibatch

from ..amr.documents import EMPTY, Amr, join
from ..amr.triples import Triples, triples_of
from ..detection.analysis import Analysis, analyse, dependency_graph
from ..detection.limits import MAX_SUBWORDS, describe, fault
from ..errors import SettingError, TextError
from ..runtime.loading import load_once
from ..runtime.weights import SHIPPED, SHIPPED_FOLDER, base_path
from ..text.limits import is_too_long
from ..text.typography import tidy
from . import graphs
from .annotators import annotate, annotators_of, pipes_made_by

_PARSER = "amr_parser"
_BATCH = 256
_NO_GRAPH = Triples([], [], [], 0)

TextLike = str | Doc | Span


def text_of(text: TextLike) -> str:
    if not isinstance(text, TextLike):
        raise TextError(describe("invalid", f"{text!r:.40}"), "invalid")
    return text if isinstance(text, str) else text.text


class Source(NamedTuple):
    """All that a score depends on: the tidied text, and the graph if the user has set one."""

    text: Any  # None for what is no text, such as an empty cell of a table
    graph: str | None = None

    @classmethod
    def of(cls, text: Any) -> "Source":
        if not isinstance(text, TextLike):
            return cls(None)
        if isinstance(text, str):
            return cls(text if fault(text) else tidy(text)[0])
        given = graphs.get_status(text).code == graphs.GIVEN
        return cls(cls.of(text.text).text, graphs.get_text(text) if given else None)


@load_once(keep=2)
def _shipped_parser(threads: int, tuned: bool) -> Any:
    weights = SHIPPED if tuned else str(base_path(SHIPPED_FOLDER, "amr"))
    config = {"threads": threads, "pretrained": weights}
    return get_lang_class("en")().add_pipe(_PARSER, config=config)


class Reader:
    """Remembers each analysis for as long as it lives, which is one call of the detector's.

    A text is always annotated anew and by itself, so that a string, a Doc and a Span agree.
    """

    # A pipeline with no AMR parser gets the shipped one. Without `tuned` it gets that one's base,
    # to whose graphs the detectors of format 1 were fitted.
    tuned = True

    def __init__(
        self,
        nlp: Language,
        kind: str,
        threads: int,
        also: Sequence[str] = (),
        fast: bool = False,
        tokenizer: Any = None,
    ) -> None:
        """`kind` is the recipe's `graphs`. `also` names disabled components to run all the same.

        A `fast` reader runs no annotators, and parses in int8. `tokenizer` is the pair encoder's,
        whose cost grows with the square of a text's subwords.
        """
        self.tokenizer = tokenizer
        self.nlp, self.kind, self.threads, self.fast = nlp, kind, threads, fast
        self.known: dict[Source, Analysis | str] = {}
        self.annotators = [] if fast else annotators_of(nlp, also)
        self.parser = next(iter(pipes_made_by(nlp, {_PARSER}, also)), None)

    def blank(self) -> "Reader":
        """Return a reader with the same components that remembers nothing yet."""
        reader = copy(self)
        reader.known = {}
        return reader

    @property
    def _parser(self) -> Any:
        return self.parser or _shipped_parser(self.threads, self.tuned)

    def fault(self, source: Source) -> str | None:
        """Return the status of a text that is refused before any model runs."""
        if source not in self.known:
            code = fault(source.text)
            if not code and self.tokenizer:
                subwords = self.tokenizer.encode(source.text, add_special_tokens=False)
                code = "too_long" if len(subwords) > MAX_SUBWORDS else None
            if code:
                self.known[source] = code
        return found if isinstance(found := self.known.get(source), str) else None

    def status(self, source: Source) -> str | None:
        """Return why a text can have no analysis. Only a very long one is parsed to find out."""
        if not self.fault(source) and source not in self.known:
            most = self._parser.max_tokens
            if len(source.text) > most and is_too_long(self.nlp.make_doc(source.text)[:], most):
                self([source])
        return self.fault(source)

    def tokens(self, sources: Sequence[Source]) -> list[Analysis]:
        """Return analyses with no annotations and no graphs, for which no model runs."""
        texts = dict.fromkeys(source.text for source in sources)
        found = {text: analyse(self.nlp.make_doc(text), _NO_GRAPH, {}) for text in texts}
        return [found[source.text] for source in sources]

    def __call__(self, sources: Iterable[Source]) -> list[Analysis | str]:
        """Each text's analysis, or the status that says why it has none."""
        sources = list(sources)
        new = [source for source in dict.fromkeys(sources) if source not in self.known]
        waiting = [source for source in new if not self.fault(source)]
        for batch in minibatch(waiting, _BATCH):
            docs = annotate((self.nlp.make_doc(source.text) for source in batch), self.annotators)
            self.known.update(zip(batch, self._analyse(batch, docs), strict=True))
        return [self.known[source] for source in sources]

    def penman(self, texts: Iterable[str]) -> list[str]:
        """The AMR graphs that a verdict's Smatch and differences come from."""
        docs = annotate((self.nlp.make_doc(tidy(text)[0]) for text in texts), self.annotators)
        return [amr.text if amr else EMPTY for amr in self._parse(docs)]

    def _parse(self, docs: list[Doc]) -> list[Amr | None]:
        """None for a Doc with a sentence that is too long."""
        if not docs:
            return []
        parsed = self._parser.predict(docs, int8=self.fast)
        parts: dict[Doc, list[tuple[int, Amr]]] = {doc: [] for doc in docs}
        for passage, amr, _ in parsed:
            parts[passage.doc].append((passage.start, amr))
        too_long = {passage.doc for passage, _, code in parsed if code == "too_long"}
        return [None if doc in too_long else join(sorted(parts[doc])) for doc in docs]

    def _analyse(self, sources: list[Source], docs: list[Doc]) -> Iterable[Analysis | str]:
        if self.kind == "dependency":
            if not all(doc.has_annotation("DEP") for doc in docs):
                raise SettingError(
                    '`graphs = "dependency"` needs a dependency parser. '
                    "Add the detector to spacy.load('en_core_web_sm'), with `annotate` true."
                )
            yield from (analyse(doc, *dependency_graph(doc)) for doc in docs)
            return
        parsed = iter(self._parse([d for d, s in zip(docs, sources, strict=True) if not s.graph]))
        for doc, source in zip(docs, sources, strict=True):
            if source.graph:
                yield analyse(doc, triples_of(source.graph), {})
            elif amr := next(parsed):
                yield analyse(doc, triples_of(amr.text), amr.alignments)
            else:
                yield "too_long"
