"""Getting vectors from a `tok2vec` layer, which may listen to a component that the pipeline shares.

A listener gives zeros for a Doc that its component has not seen, and a network would read those
without complaint. So such a Doc goes through the component here.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import registry
from thinc.api import Model

from ..errors import SettingError
from ..text.passages import passages
from .annotators import annotate
from .targets import has_target_graph

_WINDOW = 150  # A longer sentence is read in parts of so many tokens.


def _sentence_spans(docs: Iterable[Doc]) -> list[list[Span]]:
    spans = []
    for doc in docs:
        starts = [] if has_target_graph(doc) else [part.start for part in passages(doc[:])]
        sentences = pairwise([0, *starts[1:], len(doc)])
        cuts = [cut for start, end in sentences for cut in range(start, end, _WINDOW)]
        spans.append([doc[start:end] for start, end in pairwise([*cuts, len(doc)])])
    return spans


@registry.misc("spacy_paraphrase.SentenceSpans.v1")
def create_span_getter() -> Callable[[Iterable[Doc]], list[list[Span]]]:
    """Return a `get_spans` with which a transformer reads each sentence alone, as in training.

    The spans cover the Doc, which needs no sentence boundaries.
    """
    return _sentence_spans


def upstream_of(tok2vec: Model, nlp: Language) -> list[Any]:
    """Return the components that the layer listens to, whether or not they are enabled."""
    nodes = set(tok2vec.walk())
    pipes = [pipe for _, pipe in nlp.components if nodes & set(getattr(pipe, "listeners", ()))]
    if not pipes and any(hasattr(node, "upstream_name") for node in nodes):
        raise SettingError(
            "The `tok2vec` layer is a listener, but nothing before it feeds it. Put the "
            "`transformer` or `tok2vec` component that it listens to earlier in the pipeline."
        )
    return pipes


def token_vectors(tok2vec: Model, docs: Sequence[Doc], nlp: Language) -> list[Any]:
    """Return a (tokens, width) array for each Doc, none of which may be empty."""
    upstream, arrays = upstream_of(tok2vec, nlp), list(tok2vec.predict(docs))
    if unseen := [i for i, array in enumerate(arrays) if upstream and not array.any()]:
        copies = annotate((docs[i].copy() for i in unseen), upstream)
        for i, array in zip(unseen, tok2vec.predict(copies), strict=True):
            arrays[i] = array
    return arrays
