"""REAP as Goyal and Durrett (2020) built it: a small Transformer, trained from nothing.

The encoder reads the source alone. The embedding of each subword's rank in the wanted order is
added to the encoder's output, so only the decoder's cross-attention sees the order. The
vocabulary is byte-level BPE, learnt from the training corpus.
"""

import json
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

import torch
from torch import nn
from torch.nn.functional import cross_entropy

from ..runtime.batching import stack
from ..runtime.network import mixed_precision
from .codecs import END, PAD, START, Codec, Prompt
from .rewriter import PAPER, Pairs, Rewriter

_MARKS = ["<s>", "<pad>", "</s>"]
MIN_VOCABULARY = len(_MARKS) + 256


def learn_subwords(texts: Iterable[str], size: int) -> dict[str, Any]:
    """Return a tokenizer of at most `size` subwords, as plain data. It can spell any text."""
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        min_frequency=2,
        special_tokens=_MARKS,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return dict(json.loads(tokenizer.to_str()))


class SubwordCodec(Codec):
    """A codec whose input is the source alone. The order goes beside it, as ranks."""

    def __init__(self, subwords: dict[str, Any]) -> None:
        from tokenizers import Tokenizer

        super().__init__(Tokenizer.from_str(json.dumps(subwords)))
        self.tokenizer.encode_special_tokens = True  # a user's "</s>" is text

    def encode(self, prompt: Prompt) -> list[int]:
        """Return the source's ids and an end mark."""
        return [*self.ids(prompt.source), END]

    def ranks(self, prompt: Prompt) -> list[int]:
        """Return for each id the rank of the word that it starts in, and 0 for the end mark."""
        visible = [0, *accumulate(character != " " for character in prompt.source)]
        offsets = self.tokenizer.encode(prompt.source, add_special_tokens=False).offsets
        return [*(prompt.ranks[visible[start]] for start, _ in offsets), 0]

    def longest(self, prompt: Prompt, size: int) -> int:
        """Return the most tokens that the output may have. The input holds no view."""
        return super().longest(prompt, 2 * size)


def coverage_loss(attention: torch.Tensor) -> torch.Tensor:
    """Return each step's overlap with the (batch, steps, source) attention before it."""
    return torch.minimum(attention, attention.cumsum(1) - attention).sum(2)


def _by_example(losses: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
    """Sum the losses of each row's `real` tokens, and divide by the mean row length."""
    summed = losses.new_zeros(real.shape).masked_scatter(real, losses).sum(1)
    return summed / real.sum(1).float().mean()


class PaperLayers(nn.Module):
    """transformers' Marian is the original Transformer: post-norm, sinusoids, tied embeddings."""

    def __init__(
        self, codec: SubwordCodec, dropout: float, width: int, depth: int, heads: int
    ) -> None:
        from transformers import MarianConfig, MarianMTModel

        super().__init__()
        sizes = {"layers": depth, "attention_heads": heads, "ffn_dim": 4 * width}
        config = MarianConfig(
            vocab_size=codec.tokenizer.get_vocab_size(),
            max_position_embeddings=codec.positions,
            d_model=width,
            activation_function="relu",
            dropout=dropout,
            init_std=width**-0.5,
            scale_embedding=True,
            decoder_start_token_id=START,
            pad_token_id=PAD,
            eos_token_id=END,
            forced_eos_token_id=None,
            attn_implementation="eager",  # the others do not return the attention
            **{f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()},
        )
        self.seq2seq = MarianMTModel(config)
        sinusoids = self.seq2seq.get_encoder().embed_positions.weight.detach().clone()
        sinusoids[0] = 0
        self.ranks = nn.Embedding.from_pretrained(sinusoids, freeze=False, padding_idx=0)


class PaperReapNetwork(Rewriter):
    """The paper's model. `shape` and `vocabulary` are for a new one: weights bring their own."""

    architecture = PAPER

    def __init__(
        self, shape: dict[str, int], vocabulary: int, dropout: float, coverage: float, top_k: int
    ) -> None:
        super().__init__()
        self.name = "reap-paper"
        self.shape, self.vocabulary = shape, vocabulary
        self.dropout, self.coverage, self.top_k = dropout, coverage, top_k

    def fresh_settings(self, texts: Iterable[str]) -> dict[str, Any]:
        """Return the settings of an untrained network, with subwords learnt from the texts."""
        subwords = learn_subwords(texts, self.vocabulary)
        return {"architecture": PAPER, "shape": self.shape, "subwords": subwords}

    def make_codec(self) -> SubwordCodec:
        """Return the codec for the learnt subwords."""
        return SubwordCodec(self.settings["subwords"])

    def build(self) -> PaperLayers:
        """Return untrained layers."""
        return PaperLayers(self.codec, self.dropout, **self.settings["shape"])

    def seq2seq(self) -> Any:
        """Return the Marian model."""
        return self.ready().seq2seq

    def read(self, prompts: Sequence[Prompt]) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the encoder's states with the ranks' embeddings added, and the input's ids."""
        states, source = super().read(prompts)
        ranks = stack([self.codec.ranks(prompt) for prompt in prompts], self.device)
        return states + self.ready().ranks(ranks), source

    def forward(self, pairs: Pairs) -> torch.Tensor:
        """Return each target's summed loss over the batch's mean target length."""
        model = self.seq2seq()
        with mixed_precision(self):
            output, _, wanted = self.teach(pairs, output_attentions=self.coverage > 0)
            real = wanted != PAD
            logits = model.lm_head(output.last_hidden_state[real])
        losses = cross_entropy(logits.float(), wanted[real], reduction="none")
        if self.coverage:
            attention = output.cross_attentions[-1].float().mean(1)  # over the last layer's heads
            losses = losses + self.coverage * coverage_loss(attention)[real]
        return _by_example(losses, real)
