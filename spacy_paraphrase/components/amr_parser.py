"""The `amr_parser` component, which gives each sentence an AMR graph."""

import zlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Model, Optimizer, set_dropout_rate, xp2torch

from ..amr.amrlib_backend import AmrlibBackend
from ..amr.documents import Amr
from ..amr.inventory import Inventory
from ..amr.parsing import parse_sentences
from ..amr.tok2vec import TOK2VEC, EmbeddedWords
from ..amr.words import Words
from ..errors import DataError, SettingError
from ..results import AmrCode
from ..runtime.weights import SHIPPED
from ..text.limits import check_range, is_too_long
from ..text.passages import passages
from . import graphs
from .architectures import network_of
from .base import NetworkPipe
from .listening import token_vectors, upstream_of
from .targets import get_target_graph, has_target_graph

MAX_TOKENS = 150
_UNANNOTATED = 10  # One training sentence in so many is read as a blank pipeline would give it.
_SAMPLE = 10  # A `tok2vec` layer infers its shapes from so many Docs.

_Parsed = list[tuple[Span, Amr, AmrCode]]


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
    """Build the parser that suits the model's architecture."""
    amrlib = None
    if amrlib_model is not None:
        beams = check_range("amrlib_beams", amrlib_beams, 1, 20)
        amrlib = AmrlibBackend(amrlib_model, beams, str(network_of(model).device))
    kind = Tok2VecAmrParser if model.has_ref(TOK2VEC) else AmrParser
    return kind(
        nlp, model, name, pretrained, scorer, max_tokens=max_tokens, threads=threads, amrlib=amrlib
    )


def _open_passages(doc: Doc) -> list[Span]:
    """Return the passages that no graph of the user's covers. A development Doc is one passage."""
    if has_target_graph(doc):
        return [doc[:]]
    given = graphs.given_passages(doc)
    starts, ends = [0, *(span.end for span in given)], [*(s.start for s in given), len(doc)]
    return [p for start, end in zip(starts, ends, strict=True) for p in passages(doc[start:end])]


class AmrParser(NetworkPipe):
    """Parses each sentence with the network, or with `amrlib` as far as that succeeds."""

    def __init__(
        self,
        nlp: Language,
        model: Model,
        name: str,
        pretrained: str | None,
        scorer: Callable | None,
        *,
        max_tokens: int,
        threads: int,
        amrlib: AmrlibBackend | None,
    ) -> None:
        super().__init__(nlp.vocab, model, name, pretrained, scorer)
        self.max_tokens = check_range("max_tokens", max_tokens, 1, MAX_TOKENS)
        self.threads = check_range("threads", threads, 0, 256)
        self.amrlib = amrlib

    def register_extensions(self) -> None:
        """Set the AMR extensions, in place of any others of their names."""
        graphs.register(force=True)

    def predict(self, docs: Iterable[Doc], *, int8: bool = False) -> _Parsed:
        """Return each passage with its graph and its status.

        With `int8` the encoder is faster, where the processor allows, and some graphs differ.
        """
        parsed: _Parsed = []
        waiting = []
        for part in (part for doc in docs for part in _open_passages(doc)):
            if is_too_long(part, self.max_tokens):
                parsed.append((part, Amr.unparsed(part.text, len(part)), "too_long"))
            else:
                waiting.append(part)
        if self.amrlib and waiting:
            attempts = list(zip(waiting, self.amrlib([Words.of(p) for p in waiting]), strict=True))
            parsed += [(part, amr, "ok") for part, amr in attempts if amr]
            waiting = [part for part, amr in attempts if not amr]
        if waiting:
            code: AmrCode = "fallback" if self.amrlib else "ok"
            rows = zip(waiting, self._parse(waiting, int8), strict=True)
            parsed += [(part, amr, code) for part, amr in rows]
        return parsed

    def _parse(self, parts: list[Span], int8: bool) -> list[Amr]:
        return parse_sentences(self.network, parts, self.threads, int8)

    def set_annotations(self, docs: Iterable[Doc], scores: _Parsed) -> None:
        """Store the graphs in place of earlier parses. Those that the user has set stay."""
        for doc in docs:
            graphs.clear_parsed(doc)
        for passage, amr, code in scores:
            graphs.store_graph(passage, amr, code)

    def training_items(self, doc: Doc) -> list[Any]:
        """Return a training Doc's words with its graph."""
        self.items_seen += 1
        annotated = zlib.crc32(str(self.items_seen).encode()) % _UNANNOTATED > 0
        return [(Words.of(doc[:], annotated=annotated), get_target_graph(doc)[1])]

    def fresh_settings(self, get_examples: Callable[[], Iterable[Example]]) -> dict[str, Any]:
        """Return the settings of an untrained network, with the labels of the examples."""
        docs = {example.reference.text: example.reference for example in get_examples()}
        examples = ((Words.of(doc[:]), get_target_graph(doc)[1]) for doc in docs.values())
        return {"inventory": Inventory.learn(examples), "corrected": True}

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        extend: bool = False,
        recount: bool = False,
        tuned_layers: int | None = None,
    ) -> None:
        """Prepare the network for training.

        With `extend`, `pretrained` weights add the examples' concepts to those they know, and with
        `recount` too, these replace the old concepts of the same words. `tuned_layers` limits
        training to the heads and so many of the encoder's top layers.
        """
        super().initialize(get_examples, nlp=nlp)
        if tuned_layers is not None:
            check_range("tuned_layers", tuned_layers, 0, 100)
        self.network.limit_tuning(tuned_layers)
        if extend and self.pretrained is not None:
            weights, new = self.network.weights(), self.fresh_settings(get_examples)
            inventory = Inventory.extend(weights.settings["inventory"], new["inventory"], recount)
            self.network.load(replace(weights, settings=new | {"inventory": inventory}))


class Tok2VecAmrParser(AmrParser):
    """The parser whose model takes its vectors from a `tok2vec` layer."""

    def __init__(
        self,
        nlp: Language,
        model: Model,
        name: str,
        pretrained: str | None,
        scorer: Callable | None,
        **settings: Any,
    ) -> None:
        super().__init__(nlp, model, name, pretrained, scorer, **settings)
        self.nlp = nlp
        if pretrained == SHIPPED:
            raise SettingError(
                f"'{name}' has a `tok2vec` layer, for which no weights are shipped. "
                "Set `pretrained` to null, and train it."
            )
        if pretrained and any(node.param_names or node.shims for node in self.tok2vec.walk()):
            raise SettingError(
                f"'{pretrained}' cannot hold the weights of the `tok2vec` layer of '{name}'. "
                "Load or source the pipeline that training wrote."
            )

    @property
    def tok2vec(self) -> Model:
        """The layer that gives the tokens' vectors."""
        return self.model.get_ref(TOK2VEC)

    def _parse(self, parts: list[Span], int8: bool) -> list[Amr]:
        """Parse passives as they are written, since the vectors are those of the Doc."""
        network, docs = self.network, list(dict.fromkeys(part.doc for part in parts))
        arrays = dict(zip(docs, token_vectors(self.tok2vec, docs, self.nlp), strict=True))
        sentences = [
            EmbeddedWords(
                **vars(Words.of(part)),
                vectors=xp2torch(arrays[part.doc][part.start : part.end], device=network.device),
            )
            for part in parts
        ]
        return [Amr.of(graph) for graph in network.parse(sentences, self.threads)]

    def example_items(self, example: Example) -> list[Any]:
        """Return the training item with the predicted Doc, which a shared component has read."""
        if [t.text for t in example.predicted] != [t.text for t in example.reference]:
            raise DataError(
                f"The training text {example.reference.text[:60]!r} has other tokens than its "
                "graph was aligned to. Read the corpus with spacy_paraphrase.Corpus.v1."
            )
        return [(example.predicted, *item) for item in super().example_items(example)]

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Take one training step. `drop` applies to the `tok2vec` layer."""
        set_dropout_rate(self.tok2vec, drop)
        return super().update(examples, sgd=sgd, losses=losses)

    def fresh_settings(self, get_examples: Callable[[], Iterable[Example]]) -> dict[str, Any]:
        """Return the settings with the width of the `tok2vec` layer, which this initialises."""
        settings = super().fresh_settings(get_examples)
        docs = [example.predicted for example in islice(get_examples(), _SAMPLE)]
        upstream_of(self.tok2vec, self.nlp)  # A listener with none fails obscurely below.
        self.tok2vec.initialize(X=docs)
        return settings | {"width": self.tok2vec.predict(docs)[0].shape[1]}

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        extend: bool = False,
        recount: bool = False,
        tuned_layers: int | None = None,
    ) -> None:
        """Prepare the network for training, as `AmrParser` does. `tuned_layers` is refused."""
        if tuned_layers is not None:
            raise SettingError(
                f"'{self.name}' has no encoder layers of its own. Leave out `tuned_layers`."
            )
        super().initialize(get_examples, nlp=nlp, extend=extend, recount=recount)
