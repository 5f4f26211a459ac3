"""Vectors for words and for texts, from a small sentence encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.util import minibatch

from .batching import in_batches, stack
from .devices import current_device, one_thread
from .hub import BaseModel
from .linear import speed_up
from .loading import load_once

MINILM = BaseModel(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
)

_BATCH_TOKENS = 800


class WordEmbedder:
    """Gives each token a unit vector, with which training pairs are aligned.

    The vectors come from a middle layer, because the top ones blur the words.
    """

    def __init__(self, base: BaseModel = MINILM, *, layers: int = 4) -> None:
        self.tokenizer = base.tokenizer()
        self.tokenizer.enable_padding()
        self.network = base.load("AutoModel").eval().to(current_device())
        self.network.encoder.layer = self.network.encoder.layer[:layers]

    @torch.inference_mode()
    def __call__(self, docs: Sequence[Doc], batch_size: int = 32) -> list[np.ndarray]:
        """Return one array of shape (tokens, width) for each Doc."""
        by_length = sorted(range(len(docs)), key=lambda i: len(docs[i].text))
        vectors = {}
        for batch in minibatch(by_length, batch_size):
            encodings = self.tokenizer.encode_batch(
                [[token.text for token in docs[i]] for i in batch], is_pretokenized=True
            )
            ids = stack([e.ids for e in encodings], self.network.device)
            mask = stack([e.attention_mask for e in encodings], self.network.device)
            states = self.network(input_ids=ids, attention_mask=mask)[0].cpu().numpy()
            for i, encoding, state in zip(batch, encodings, states, strict=True):
                word_ids = np.array([-1 if w is None else w for w in encoding.word_ids])
                summed = (np.arange(len(docs[i]))[:, None] == word_ids).astype("f") @ state
                vectors[i] = summed / np.linalg.norm(summed, axis=1, keepdims=True).clip(min=1e-9)
        return [vectors[i] for i in range(len(docs))]


class TextEmbedder:
    """Gives a text the normalised mean of its token states, reading a long one in windows.

    With `int8`, no text is padded: rounding to integers would magnify the slight effect of that.
    """

    def __init__(self, base: BaseModel = MINILM, int8: bool = False) -> None:
        self.tokenizer, self.int8 = base.tokenizer(), int8
        with one_thread():
            self.network = base.load("AutoModel").eval().to(current_device())
            speed_up(self.network, int8)

    @torch.no_grad()
    def _run(self, rows: list[list[int]]) -> np.ndarray:
        ids = stack(rows, self.network.device, fill=-1)
        sums = []
        for window in ids.split(self.network.config.max_position_embeddings, dim=1):
            real = window >= 0
            states = self.network(input_ids=window.clamp(min=0), attention_mask=real)[0]
            sums.append((states * real[..., None]).sum(1))
        return torch.nn.functional.normalize(torch.stack(sums).sum(0)).cpu().numpy()

    def __call__(self, texts: Sequence[str], threads: int = 0) -> np.ndarray:
        """Return an array of shape (texts, width)."""
        rows = [self.tokenizer.encode(text).ids for text in texts]
        device, padded = self.network.device, not self.int8
        return np.array(in_batches(self._run, rows, _BATCH_TOKENS, threads, device, padded=padded))


# Components must pickle, so they get their embedder here and do not hold it.
text_embedder = load_once(keep=3)(TextEmbedder)


@load_once(keep=2)
def _input_table(base: BaseModel) -> tuple[Any, np.ndarray]:
    with one_thread():
        table = base.load("AutoModel").get_input_embeddings().weight
    return base.tokenizer(), table.detach().numpy()


@lru_cache(maxsize=20_000)
def _static_vector(base: BaseModel, word: str) -> np.ndarray:
    tokenizer, table = _input_table(base)
    return table[tokenizer.encode(word, add_special_tokens=False).ids or [0]].sum(0)


@dataclass(frozen=True)
class StaticVectors:
    """Gives each word the sum of its pieces' input embeddings, and runs no layer."""

    base: BaseModel = MINILM

    def __call__(self, words: Sequence[str]) -> np.ndarray:
        """Return an array of shape (words, width)."""
        return np.array([_static_vector(self.base, word) for word in words])
