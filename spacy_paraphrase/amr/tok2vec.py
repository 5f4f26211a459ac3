"""The AMR parser's heads on the vectors of a spaCy `tok2vec` layer, which learns with them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc
from thinc.api import Model, torch2xp, xp2torch
from thinc.layers.pytorchwrapper import forward as torch_forward
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ..errors import SettingError, WeightsError
from ..runtime.batching import stack
from ..runtime.linear import speed_up
from .anchored import AnchoredGraph
from .inventory import Inventory
from .layers import FeatureEmbedding
from .network import AmrLayers, GraphNetwork
from .words import FAR, Words

TOK2VEC = "tok2vec"  # This is the layer's name among the Thinc model's references.


@dataclass(frozen=True)
class EmbeddedWords(Words):
    """A sentence with its (tokens, width) vectors."""

    vectors: Tensor = field(kw_only=True)


class VectorEncoder(nn.Module):
    """Adds each token's shape and annotation to the vector that it comes with."""

    def __init__(self, width: int, inventory: Inventory) -> None:
        super().__init__()
        self.width, self.features = width, FeatureEmbedding(inventory, width, 0.02)
        self.norm, self.dropout = nn.LayerNorm(width), nn.Dropout(0.15)

    def forward(self, sentences: Sequence[Any], int8: bool) -> tuple[Tensor, Tensor]:
        """Return (batch, tokens, width) states and (batch, tokens, tokens) path codes."""
        vectors = pad_sequence([s.words.vectors for s in sentences], batch_first=True)
        if vectors.shape[2] != self.width:
            raise SettingError(
                f"The AMR parser learnt from vectors of width {self.width}, and now gets "
                f"{vectors.shape[2]}. Put it after the component that it was trained with."
            )
        features = stack([s.features for s in sentences], vectors.device)
        paths = stack([s.paths for s in sentences], vectors.device, fill=FAR)
        return self.dropout(self.norm(vectors) + self.features(features)), paths


class Tok2VecNetwork(GraphNetwork):
    """Reads `EmbeddedWords`. Its settings hold the `width` of their vectors."""

    def __init__(self, learn_rate_factor: float) -> None:
        super().__init__()
        self.name, self.learn_rate_factor = "amr-tok2vec", learn_rate_factor

    def build(self) -> AmrLayers:
        """Return untrained heads for vectors of the width in the settings."""
        if "width" not in self.settings:
            raise WeightsError(
                "These AMR weights belong to the architecture spacy_paraphrase.Amr.v1. "
                "Use that, or set `pretrained` to null and train new weights."
            )
        inventory = Inventory(self.settings["inventory"])
        encoder = VectorEncoder(self.settings["width"], inventory)
        return AmrLayers(encoder, inventory, self.corrected)

    def freeze(self) -> AmrLayers:
        """Return a copy of the layers for inference."""
        layers = super().freeze()
        speed_up(layers)
        return layers

    def rate(self, parameter: str) -> float:
        """Return a parameter's share of the learning rate. That of the `tok2vec` layer is 1."""
        is_parsers = parameter.startswith(("layers.encoder.", "layers.heads."))
        return self.learn_rate_factor if is_parsers else 1.0


def with_tok2vec(wrapper: Model, tok2vec: Model) -> Model:
    """Return a model like a network's Thinc wrapper, which first runs `tok2vec` on the Docs."""
    return Model(
        "tok2vec_amr",
        _forward,
        layers=[tok2vec],
        refs={TOK2VEC: tok2vec},
        shims=wrapper.shims,
        attrs=wrapper.attrs,
    )


def _forward(
    model: Model, examples: Sequence[tuple[Doc, Words, AnchoredGraph]], is_train: bool
) -> tuple[Any, Callable]:
    arrays, backprop_tok2vec = model.get_ref(TOK2VEC)([doc for doc, _, _ in examples], is_train)
    device = model.shims[0]._model.device
    tensors = [xp2torch(array, requires_grad=is_train, device=device) for array in arrays]
    embedded = [
        (EmbeddedWords(**vars(words), vectors=vectors), graph)
        for (_, words, graph), vectors in zip(examples, tensors, strict=True)
    ]
    losses, backprop_network = torch_forward(model, embedded, is_train)

    def backprop(gradient: Any) -> list:
        backprop_network(gradient)
        gradients: list[Any] = [tensor.grad for tensor in tensors]
        backprop_tok2vec([torch2xp(grad, ops=model.ops) for grad in gradients])
        return []

    return losses, backprop
