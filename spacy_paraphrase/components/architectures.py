"""The registered architectures, each a Thinc model around a torch network.

Thinc runs them only in training, so each maps a list of training items to their losses.
"""

from collections import UserList
from collections.abc import Callable
from typing import Any

from spacy.util import registry
from thinc.api import ArgsKwargs, Model, PyTorchWrapper_v3, torch2xp, xp2torch

from ..amr.network import AmrNetwork
from ..amr.tok2vec import Tok2VecNetwork, with_tok2vec
from ..detection.encoder import NLI, PairNetwork
from ..errors import SettingError
from ..paraphrase.verifier import SMALL_VERIFIER, VERIFIER
from ..reap.bases import BART, FLAN, SMALL_FLAN
from ..reap.network import ReapNetwork
from ..reap.paper import MIN_VOCABULARY, PaperReapNetwork
from ..runtime.embedder import MINILM
from ..runtime.hub import BaseModel
from ..runtime.network import LazyNetwork
from ..runtime.weights import Weights
from ..sow.network import SowNetwork


@registry.architectures("spacy_paraphrase.Reap.v1")
def build_reap(
    base: str | None = None,
    revision: str | None = None,
    rank: int = 16,
    sampled_softmax: bool = False,
) -> Model:
    """Build REAP as an adapter on a pretrained model.

    `base` names a T5 or BART model, or its folder. `rank` is the size of a new adapter.
    """
    if rank < 1:
        raise SettingError(f"`rank` is {rank}. Give 1 or more.")
    named = pinned(base or FLAN.name, revision) if base or revision else None
    return _wrap(ReapNetwork(named, rank, sampled_softmax))


@registry.architectures("spacy_paraphrase.PaperReap.v1")
def build_paper_reap(
    width: int = 256,
    depth: int = 2,
    heads: int = 8,
    vocabulary: int = 8000,
    dropout: float = 0.1,
    coverage: float = 0.0,
    top_k: int = 20,
) -> Model:
    """Build the paper's REAP, a small Transformer that is trained from nothing.

    `coverage` weighs the coverage loss. Outputs are sampled from the `top_k` likeliest tokens, or
    found by beam search if that is 0. The sizes are for a new network: saved weights bring their
    own.
    """
    if min(width, depth, heads) < 1 or width % heads:
        raise SettingError("REAP's sizes must be positive, and `width` a multiple of `heads`.")
    for name, value, least in [
        ("vocabulary", vocabulary, MIN_VOCABULARY),
        ("coverage", coverage, 0),
        ("top_k", top_k, 0),
    ]:
        if not value >= least:
            raise SettingError(f"`{name}` is {value}. Give {least} or more.")
    if not 0 <= dropout < 1:
        raise SettingError(f"`dropout` is {dropout}. Give 0 or more, and less than 1.")
    shape = {"width": width, "depth": depth, "heads": heads}
    return _wrap(PaperReapNetwork(shape, vocabulary, dropout, coverage, top_k))


@registry.architectures("spacy_paraphrase.Sow.v1")
def build_sow(width: int = 128, depth: int = 2, heads: int = 4, words: int = 400) -> Model:
    """Build SOW. The sizes are for a new network: saved weights bring their own."""
    if min(width, depth, heads, words) < 1 or width % heads:
        raise SettingError("SOW's sizes must be positive, and `width` a multiple of `heads`.")
    return _wrap(SowNetwork(width, depth, heads, words))


@registry.architectures("spacy_paraphrase.Amr.v1")
def build_amr(base: str = MINILM.name, revision: str | None = None) -> Model:
    """Build the AMR parser on `base`, which names a BERT model with a WordPiece tokenizer."""
    return _wrap(AmrNetwork(pinned(base, revision)))


@registry.architectures("spacy_paraphrase.Tok2VecAmr.v1")
def build_tok2vec_amr(tok2vec: Model, learn_rate_factor: float = 1.0) -> Model:
    """Build the AMR parser on any layer that maps Docs to their tokens' vectors.

    `tok2vec` may be a transformer's listener. The parser's own layers learn at `learn_rate_factor`
    times the optimiser's rate.
    """
    if not learn_rate_factor > 0:
        raise SettingError(f"`learn_rate_factor` is {learn_rate_factor}. Give more than 0.")
    return with_tok2vec(_wrap(Tok2VecNetwork(learn_rate_factor)), tok2vec)


@registry.architectures("spacy_paraphrase.PairEncoder.v1")
def build_pair_encoder(
    base: str = NLI.name, revision: str | None = None, rank: int = 32, embedder: str = MINILM.name
) -> Model:
    """Build the detector's pair encoder as an adapter on a DeBERTa v3 entailment model, `base`.

    `rank` is the size of a new adapter. `embedder` is the sentence encoder that gives word vectors
    and shortlists duplicates.
    """
    if rank < 1:
        raise SettingError(f"`rank` is {rank}. Give 1 or more.")
    return _wrap(PairNetwork(pinned(base, revision), rank, pinned(embedder, None)))


def pinned(name: str, revision: str | None) -> BaseModel:
    """Return a base model at `revision`, or else at the one that this package pins, if any."""
    models = BART, FLAN, SMALL_FLAN, MINILM, NLI, VERIFIER, SMALL_VERIFIER
    known = {model.name: model.revision for model in models}
    return BaseModel(name, revision or known.get(name))


def network_of(model: Model) -> Any:
    """Return the torch network inside a Thinc model, whether or not it has weights."""
    return model.shims[0]._model


def _wrap(network: LazyNetwork) -> Model:
    """Return a Thinc model that saves only the network's trained weights."""
    return PyTorchWrapper_v3(
        network,
        convert_inputs=_convert_inputs,
        convert_outputs=_convert_outputs,
        serialize_model=_serialize,
        deserialize_model=_deserialize,
    )


def _convert_inputs(model: Model, examples: list, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    # Thinc rebuilds every list and tuple among the inputs, but leaves a UserList as it is.
    return ArgsKwargs(args=(UserList(examples),), kwargs={}), lambda gradients: []


def _convert_outputs(
    model: Model, inputs_and_outputs: tuple, is_train: bool
) -> tuple[Any, Callable]:
    losses = inputs_and_outputs[1]

    def backprop(gradient: Any) -> ArgsKwargs:
        tensor = xp2torch(gradient, device=losses.device)
        return ArgsKwargs(args=((losses,),), kwargs={"grad_tensors": [tensor]})

    return torch2xp(losses.float()), backprop


def _serialize(network: LazyNetwork) -> bytes:
    return network.weights().to_bytes() if network.has_weights else b""


def _deserialize(network: LazyNetwork, data: bytes, device: Any) -> LazyNetwork:
    if data:
        network.load(Weights.from_bytes(data, network.kind))
    return network.to(device)
