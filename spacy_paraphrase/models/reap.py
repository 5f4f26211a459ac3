"""REAP's network: BART with a LoRA adapter on every linear layer, and trained layer norms."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from .hub import BaseModel
from .network import LazyNetwork, mixed_precision
from .prompts import END, PAD, START, Codec, Prompt

BART = BaseModel("facebook/bart-base", "aadd2ab0ae0c8268c7c9693540e9904811f36177")

# BART's ids run from common to rare. A sampled softmax scores these and the batch's own tokens.
# It is faster, but leaves rare words too likely, so training must end with the full softmax.
_COMMON_IDS = 8000
_ADAPTED = ["q_proj", "k_proj", "v_proj", "out_proj", "fc1", "fc2"]


def pad(rows: Sequence[Sequence[int]], device: torch.device) -> torch.Tensor:
    tensors = [torch.tensor(row) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=PAD).to(device)


class ReapNetwork(LazyNetwork):
    kind = "reap"

    def __init__(self, base: BaseModel, rank: int, sampled_softmax: bool = False) -> None:
        super().__init__()
        self.base = base
        self.rank = rank
        self.sampled_softmax = sampled_softmax

    @cached_property
    def codec(self) -> Codec:
        return Codec(self.base)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in super().__getstate__().items() if key != "codec"}

    def build(self) -> torch.nn.Module:
        bart = self.base.load(
            "BartForConditionalGeneration",
            attn_implementation="eager",  # trains faster than SDPA on short inputs
            dropout=0.0,
            attention_dropout=0.0,
            activation_dropout=0.0,
        )

        from peft import LoraConfig, get_peft_model

        rank = self.settings["rank"]
        adapted = get_peft_model(
            bart, LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=_ADAPTED)
        )
        for module in adapted.modules():
            if isinstance(module, torch.nn.LayerNorm):
                module.requires_grad_(True)
        return adapted

    def forward(self, pairs: Sequence[tuple[Prompt, str]]) -> torch.Tensor:
        """Each target's summed negative log-likelihood over the batch's mean target length."""
        bart = self.ready().get_base_model()
        source = pad([self.codec.encode(prompt) for prompt, _ in pairs], self.device)
        target = pad([[END, START, *self.codec.ids(text), END] for _, text in pairs], self.device)
        wanted = target[:, 2:]
        real = wanted != PAD
        with mixed_precision(self):
            states = bart.model(
                input_ids=source,
                attention_mask=source != PAD,
                decoder_input_ids=target[:, :-1],
                use_cache=False,
            ).last_hidden_state[:, 1:][real]
        table, labels = bart.lm_head.weight, wanted[real]
        if self.training and self.sampled_softmax:
            common = torch.arange(min(_COMMON_IDS, len(table)), device=self.device)
            scored = torch.cat([common, source.flatten(), labels]).unique()
            table, labels = table[scored], torch.searchsorted(scored, labels)
        losses = cross_entropy(states.float() @ table.T, labels, reduction="none")
        summed = losses.new_zeros(real.shape).masked_scatter(real, losses).sum(1)
        return summed / real.sum(1).float().mean()
