"""What REAP's two architectures share: each is a transformers encoder-decoder with a codec."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import torch

from ..errors import DataError, WeightsError
from ..runtime.batching import stack
from ..runtime.loading import loaded_property
from ..runtime.network import LazyNetwork
from ..runtime.weights import Weights
from .codecs import Codec, Prompt

ADAPTER, PAPER = "spacy_paraphrase.Reap.v1", "spacy_paraphrase.PaperReap.v1"

Pairs = Sequence[tuple[Prompt, str]]


class Rewriter(LazyNetwork):
    """The base of REAP's networks. Calling one on prompts and targets gives their losses."""

    kind = "reap"
    architecture: ClassVar[str]

    def fresh_settings(self, texts: Iterable[str]) -> dict[str, Any]:
        """Return the settings of an untrained network for a corpus with these sentences."""
        raise NotImplementedError

    def make_codec(self) -> Codec:
        """Return a new codec for the present settings."""
        raise NotImplementedError

    def seq2seq(self) -> Any:
        """Return the transformers model among the layers."""
        raise NotImplementedError

    def read(self, prompts: Sequence[Prompt]) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the encoder's (batch, tokens, width) states, and the input's ids."""
        source = stack([*map(self.codec.encode, prompts)], self.device, self.codec.pad)
        encoder = self.seq2seq().get_encoder()
        states = encoder(input_ids=source, attention_mask=source != self.codec.pad)
        return states.last_hidden_state, source

    def teach(self, pairs: Pairs, **settings: Any) -> tuple[Any, torch.Tensor, torch.Tensor]:
        """Run teacher forcing. Return the decoder's output, the input's ids and the labels."""
        target = stack(self.encode_pairs(pairs)[1], self.device, self.codec.pad)
        memory, source = self.read([prompt for prompt, _ in pairs])
        output = self.seq2seq().get_decoder()(
            input_ids=target[:, :-1],
            encoder_hidden_states=memory,
            encoder_attention_mask=source != self.codec.pad,
            use_cache=False,
            **settings,
        )
        return output, source, target[:, len(self.codec.prefix) :]

    def encode_pairs(self, pairs: Pairs) -> tuple[list[list[int]], list[list[int]]]:
        """Return the ids of each input and of each target, or refuse a pair that is too long."""
        inputs = [self.codec.encode(prompt) for prompt, _ in pairs]
        targets = [self.codec.target(*pair) for pair in pairs]
        for (prompt, _), *rows in zip(pairs, inputs, targets, strict=True):
            if (size := max(map(len, rows))) > self.codec.positions:
                raise DataError(
                    f"The pair that starts {prompt.source[:60]!r} takes {size} subwords, and "
                    f"REAP has {self.codec.positions} positions. Remove it from the corpus."
                )
        return inputs, targets

    @loaded_property
    def codec(self) -> Any:
        """The codec for the present weights, which is made on first use."""
        return self.make_codec()

    def start(self, settings: dict[str, Any]) -> None:
        """Begin with random weights."""
        self.__dict__.pop("codec", None)
        super().start(settings)

    def load(self, weights: Weights) -> None:
        """Take on trained weights, or refuse those of the other architecture."""
        if (theirs := weights.settings.get("architecture", ADAPTER)) != self.architecture:
            raise WeightsError(
                f"The REAP weights are for {theirs}, and the model is {self.architecture}. Name "
                'other weights as `pretrained`, or set config={"model": {"@architectures": '
                f'"{theirs}"}}}}. To train from nothing, set `pretrained` to null.'
            )
        self.__dict__.pop("codec", None)
        super().load(weights)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in super().__getstate__().items() if key != "codec"}
