"""Top-k sampling in which every output has random numbers of its own, so that it depends on
neither its batch nor any global state.
"""

import random
from collections.abc import Iterable, Sequence

import torch
from spacy.util import minibatch

from ..models.rewriter import Rewriter
from .beams import BeamDecoder
from .decoders import Hypothesis, Row


class TopK:
    """A logits processor that draws each row's next token, and rules out the others."""

    def __init__(self, k: int, seeds: Sequence[str]) -> None:
        self.k, self.streams = k, [random.Random(seed) for seed in seeds]

    def __call__(self, written: torch.Tensor, logits: torch.Tensor) -> torch.Tensor:
        top = logits.topk(min(self.k, logits.shape[1]))
        luck = logits.new_tensor([[stream.random()] for stream in self.streams])
        passed = (top.values.softmax(1).cumsum(1)[:, :-1] <= luck).sum(1, keepdim=True)
        return torch.full_like(logits, -torch.inf).scatter(1, top.indices.gather(1, passed), 0.0)


class SamplingDecoder(BeamDecoder):
    """Its hypotheses are independent samples, which may repeat one another."""

    def __init__(self, network: Rewriter, top_k: int, seed: int) -> None:
        super().__init__(network)
        self.top_k, self.seed = top_k, seed

    def search(self, rows: list[Row], beams: int) -> Iterable[list[Hypothesis]]:
        # A prompt comes up again in a later round, with more beams, and must give new samples.
        seeds = [f"{self.seed} {beams} {i} {[*row.prompt]}" for row in rows for i in range(beams)]
        repeated = [row for row in rows for _ in range(beams)]
        found = self.generate(repeated, 1, logits_processor=[TopK(self.top_k, seeds)])
        return (sorted(own, key=lambda sample: -sample.score) for own in minibatch(found, beams))
