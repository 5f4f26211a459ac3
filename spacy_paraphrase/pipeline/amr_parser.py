"""The `amr_parser` component, which gives each sentence an AMR graph."""

import zlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Model

from ..amr.amrlib_backend import AmrlibBackend
from ..amr.documents import Amr
from ..amr.inventory import Inventory
from ..amr.words import Words
from ..grammar.actives import in_active_voice
from ..models.weights import SHIPPED
from ..syntax.limits import check_range, is_too_long
from ..syntax.passages import passages
from . import graphs
from .base import NetworkPipe
from .targets import get_target_graph, has_target_graph

MAX_TOKENS = 150
_UNANNOTATED = 10  # one training sentence in so many is read as a blank pipeline would give it

_Parsed = list[tuple[Span, Amr, str]]


@Language.factory(
    "amr_parser",
    assigns=["span._.amr", "doc._.amr"],
    default_config={
        "model": {"@architectures": "spacy_paraphrase.Amr.v1"},
        "pretrained": SHIPPED,
        "max_tokens": MAX_TOKENS,
        "threads": 0,
        "amrlib_model": None,
        "amrlib_beams": 4,
        "scorer": {"@scorers": "spacy_paraphrase.AmrScorer.v1"},
    },
    default_score_weights={
        "amr_smatch": 1.0,
        "amr_concepts": 0.0,
        "amr_names": 0.0,
        "amr_negation": 0.0,
        "amr_roles": 0.0,
    },
)
def make_amr_parser(
    nlp: Language,
    name: str,
    model: Model,
    pretrained: str | None,
    max_tokens: int,
    threads: int,
    amrlib_model: str | None,
    amrlib_beams: int,
    scorer: Callable | None,
) -> "AmrParser":
    parser = AmrParser(nlp.vocab, model, name, pretrained, scorer)
    parser.max_tokens = check_range("max_tokens", max_tokens, 1, MAX_TOKENS)
    parser.threads = check_range("threads", threads, 0, 256)
    if amrlib_model is not None:
        parser.amrlib = AmrlibBackend(
            amrlib_model, check_range("amrlib_beams", amrlib_beams, 1, 20)
        )
    return parser


def _open_passages(doc: Doc) -> list[Span]:
    """The passages that no graph of the user's covers. A development Doc is one passage."""
    if has_target_graph(doc):
        return [doc[:]]
    given = graphs.given_passages(doc)
    starts, ends = [0, *(span.end for span in given)], [*(s.start for s in given), len(doc)]
    return [p for start, end in zip(starts, ends, strict=True) for p in passages(doc[start:end])]


class AmrParser(NetworkPipe):
    max_tokens = MAX_TOKENS
    threads = 0
    amrlib: AmrlibBackend | None = None

    def register_extensions(self) -> None:
        graphs.register(force=True)

    def predict(self, docs: Iterable[Doc], *, int8: bool = False) -> _Parsed:
        """With `int8` the encoder is faster, where the processor allows, and some graphs differ."""
        parsed: _Parsed = []
        waiting = []
        for part in (part for doc in docs for part in _open_passages(doc)):
            if is_too_long(part, self.max_tokens):
                parsed.append((part, Amr.unparsed(part.text, len(part)), "too_long"))
            else:
                waiting.append(part)
        if self.amrlib and waiting:
            found = list(zip(waiting, self.amrlib([Words.of(p) for p in waiting]), strict=True))
            parsed += [(part, amr, "ok") for part, amr in found if amr]
            waiting = [part for part, amr in found if not amr]
        if waiting:
            read, places = zip(*map(in_active_voice, waiting), strict=True)
            built = self.network.parse([Words.of(part) for part in read], self.threads, int8)
            code = "fallback" if self.amrlib else "ok"
            rows = zip(waiting, built, places, strict=True)
            parsed += [(part, Amr.of(graph).moved(to), code) for part, graph, to in rows]
        return parsed

    def set_annotations(self, docs: Iterable[Doc], scores: _Parsed) -> None:
        for doc in docs:
            graphs.clear_parsed(doc)
        for passage, amr, code in scores:
            graphs.store_graph(passage, amr, code)

    def training_items(self, doc: Doc) -> list[Any]:
        self.items_seen += 1
        annotated = zlib.crc32(str(self.items_seen).encode()) % _UNANNOTATED > 0
        return [(Words.of(doc[:], annotated=annotated), get_target_graph(doc)[1])]

    def fresh_settings(self, get_examples: Callable[[], Iterable[Example]]) -> dict[str, Any]:
        docs = {example.reference.text: example.reference for example in get_examples()}
        examples = ((Words.of(doc[:]), get_target_graph(doc)[1]) for doc in docs.values())
        return {"inventory": Inventory.learn(examples)}

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        extend: bool = False,
    ) -> None:
        """With `extend`, `pretrained` weights add the examples' concepts to those they know."""
        super().initialize(get_examples, nlp=nlp)
        if extend and self.pretrained is not None:
            weights, new = self.network.weights(), self.fresh_settings(get_examples)["inventory"]
            inventory = Inventory.extend(weights.settings["inventory"], new)
            self.network.load(replace(weights, settings={"inventory": inventory}))
