"""The vocabulary of the paper's REAP: byte-level BPE, learnt from its training corpus."""

import json
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

from .codecs import END, Codec
from .prompts import Prompt

_MARKS = ["<s>", "<pad>", "</s>"]
MIN_VOCABULARY = len(_MARKS) + 256


def learn_subwords(texts: Iterable[str], size: int) -> dict[str, Any]:
    """A tokenizer of at most `size` subwords, as plain data. It can spell any text."""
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
    """The input is the source alone. Its order goes beside it, as ranks."""

    def __init__(self, subwords: dict[str, Any]) -> None:
        from tokenizers import Tokenizer

        super().__init__(Tokenizer.from_str(json.dumps(subwords)))
        self.tokenizer.encode_special_tokens = True  # a user's "</s>" is text

    def encode(self, prompt: Prompt) -> list[int]:
        return [*self.ids(prompt.source), END]

    def ranks(self, prompt: Prompt) -> list[int]:
        """For each id, the rank of the word that it starts in. The end mark has rank 0."""
        visible = [0, *accumulate(character != " " for character in prompt.source)]
        offsets = self.tokenizer.encode(prompt.source, add_special_tokens=False).offsets
        return [*(prompt.ranks[visible[start]] for start, _ in offsets), 0]

    def longest(self, prompt: Prompt, size: int) -> int:
        return super().longest(prompt, 2 * size)
