"""Lending a pipeline's annotators and its AMR parser to the detector's reader."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import get_lang_class

from ..amr.documents import Amr, join
from ..runtime.loading import load_once
from ..runtime.weights import SHIPPED, SHIPPED_FOLDER, base_path
from . import graphs
from .annotators import annotate, annotators_of, pipes_made_by

_PARSER = "amr_parser"


@load_once(keep=2)
def _shipped_parser(threads: int, format_1: bool) -> Any:
    weights = str(base_path(SHIPPED_FOLDER, "amr")) if format_1 else SHIPPED
    config = {"threads": threads, "pretrained": weights}
    return get_lang_class("en")().add_pipe(_PARSER, config=config)


class ReaderPipeline:
    """The `detection.reader.Pipeline` of an `nlp` object.

    `also` names disabled components to run all the same. With `fast`, no annotators run, and the
    parser works in int8. A pipeline with no AMR parser gets the shipped one, or with `format_1`
    that one's base, to whose graphs the detectors of format 1 were fitted.
    """

    def __init__(
        self,
        nlp: Language,
        threads: int,
        *,
        also: Sequence[str] = (),
        fast: bool = False,
        format_1: bool = False,
    ) -> None:
        self._nlp, self._threads, self._fast, self._format_1 = nlp, threads, fast, format_1
        self._annotators = [] if fast else annotators_of(nlp, also)
        self._parsers = pipes_made_by(nlp, {_PARSER}, also)

    @property
    def _parser(self) -> Any:
        return self._parsers[0] if self._parsers else _shipped_parser(self._threads, self._format_1)

    @property
    def max_tokens(self) -> int:
        """The length of the longest sentence that the AMR parser takes."""
        return self._parser.max_tokens

    def make_doc(self, text: str) -> Doc:
        """Return the text's tokens."""
        return self._nlp.make_doc(text)

    def annotate(self, texts: Iterable[str]) -> list[Doc]:
        """Return the texts with the annotations of the pipeline's annotators."""
        return annotate(map(self.make_doc, texts), self._annotators)

    def parse(self, docs: list[Doc]) -> list[Amr | None]:
        """Return each Doc's AMR graph, or None if it has a sentence that is too long."""
        if not docs:
            return []
        parsed = self._parser.predict(docs, int8=self._fast)
        parts: dict[Doc, list[tuple[int, Amr]]] = {doc: [] for doc in docs}
        for passage, amr, _ in parsed:
            parts[passage.doc].append((passage.start, amr))
        too_long = {passage.doc for passage, _, code in parsed if code == "too_long"}
        return [None if doc in too_long else join(sorted(parts[doc])) for doc in docs]

    def given_graph(self, text: Doc | Span) -> str | None:
        """Return the graph that the user has set on the text, if any."""
        return graphs.get_text(text) if graphs.get_status(text).code == graphs.GIVEN else None
