"""Beam search and top-k sampling with transformers, for a BART and for the paper's network.

Every sample has random numbers of its own, so it depends on neither its batch nor any global state.
"""

import multiprocessing
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from typing import Any

import torch
from spacy.util import minibatch

from ..runtime.devices import batch_plan, one_thread
from ..runtime.frozen import store_frozen_as_bfloat16
from ..runtime.loading import imported
from ..text.words import fingerprint
from .codecs import Prompt
from .decoders import Hypothesis, Row, Task, hypothesis, rows_of
from .rewriter import Rewriter

_BEAMS = 2  # A prompt gets one more each time that it is repeated.
_BATCH_ROWS = 64


def _batches(rows: Sequence[Row], size: int) -> Iterator[list[int]]:
    """Yield indices of rows of equal lengths. Padding changes the rounding, and at times a word."""
    alike = defaultdict(list)
    for i, row in enumerate(rows):
        alike[len(row.source), len(row.opening), row.prompt.ordered].append(i)
    for _, indices in sorted(alike.items(), reverse=True):
        yield from minibatch(indices, size)


class BeamDecoder:
    """Runs a network's transformers model, on the network's own device."""

    def __init__(self, network: Rewriter) -> None:
        self.network = network

    def write(self, tasks: Sequence[Task]) -> list[list[Hypothesis]]:
        """Give each attempt its best output that is new. A search has no use for copy costs."""
        by_beams = defaultdict(list)
        for attempt in (attempt for task in tasks for attempt in task.attempts):
            by_beams[_BEAMS + attempt.repeats].append(attempt.prompt)
        searched = {beams: iter(self(prompts, beams)) for beams, prompts in by_beams.items()}
        written: list[list[Hypothesis]] = []
        for task in tasks:
            written.append([])
            for attempt in task.attempts:
                known = [attempt.prompt.source, *task.known, *(x.text for x in written[-1])]
                outputs = next(searched[_BEAMS + attempt.repeats])
                new = (x for x in outputs if fingerprint(x.text) not in map(fingerprint, known))
                written[-1].append(next(new, outputs[0]))
        return written

    def __call__(self, prompts: Sequence[Prompt], beams: int) -> list[list[Hypothesis]]:
        """Return `beams` hypotheses for each prompt, best first."""
        rows = rows_of(self.network.codec, prompts)
        by_row: dict[int, list[Hypothesis]] = {}
        most, _ = batch_plan(self.network.device, _BATCH_ROWS, 1)
        for batch in _batches(rows, max(1, most // beams)):
            by_row.update(zip(batch, self.search([rows[i] for i in batch], beams), strict=True))
        return [by_row[i] for i in range(len(rows))]

    def search(self, rows: list[Row], beams: int) -> Iterable[list[Hypothesis]]:
        """Return the hypotheses for each of the rows, whose lengths are equal."""
        return minibatch(self.generate(rows, beams), beams)

    def generate(self, rows: list[Row], beams: int, **settings: Any) -> list[Hypothesis]:
        """Return `beams` hypotheses for each row in turn. The `settings` go to transformers."""
        generation = imported("transformers.generation.configuration_utils")
        outputs = imported("transformers.modeling_outputs")
        codec, model = self.network.codec, self.network.seq2seq().eval()
        store_frozen_as_bfloat16(model, False)
        # A checkpoint's own defaults are for summaries: BART's forbid repeated trigrams, for one.
        model.generation_config = generation.GenerationConfig(
            eos_token_id=codec.end, pad_token_id=codec.pad, decoder_start_token_id=codec.prefix[0]
        )
        with torch.no_grad(), one_thread() if multiprocessing.parent_process() else nullcontext():
            memory, inputs = self.network.read([row.prompt for row in rows])
            output = model.generate(
                encoder_outputs=outputs.BaseModelOutput(last_hidden_state=memory),
                attention_mask=inputs != codec.pad,
                decoder_input_ids=inputs.new_tensor([[*codec.prefix, *r.opening] for r in rows]),
                num_beams=beams,
                num_return_sequences=beams,
                max_new_tokens=codec.longest(rows[0].prompt, inputs.shape[1]),
                return_dict_in_generate=True,
                output_logits=beams == 1,
                output_scores=beams > 1,
                **settings,
            )
            scores = model.compute_transition_scores(
                output.sequences,
                output.logits or output.scores,
                getattr(output, "beam_indices", None),
                normalize_logits=beams == 1,
            ).cpu()
        hypotheses, given = [], len(codec.prefix) + len(rows[0].opening)
        for i, ids in enumerate(output.sequences[:, given:].tolist()):
            ids = ids[: ids.index(codec.end) + 1] if codec.end in ids else ids
            total = float(scores[i, : len(ids)].sum())
            hypotheses.append(hypothesis(codec, rows[i // beams], ids, total))
        return hypotheses


class TopK:
    """A logits processor that draws each row's next token, and rules out the others."""

    def __init__(self, k: int, seeds: Sequence[str]) -> None:
        self.k, self.streams = k, [random.Random(seed) for seed in seeds]

    def __call__(self, written: torch.Tensor, logits: torch.Tensor) -> torch.Tensor:
        """Return logits that leave only the drawn token."""
        top = logits.topk(min(self.k, logits.shape[1]))
        draws = logits.new_tensor([[stream.random()] for stream in self.streams])
        passed = (top.values.softmax(1).cumsum(1)[:, :-1] <= draws).sum(1, keepdim=True)
        return torch.full_like(logits, -torch.inf).scatter(1, top.indices.gather(1, passed), 0.0)


class SamplingDecoder(BeamDecoder):
    """Draws independent top-k samples, which may repeat one another."""

    def __init__(self, network: Rewriter, top_k: int, seed: int) -> None:
        super().__init__(network)
        self.top_k, self.seed = top_k, seed

    def search(self, rows: list[Row], beams: int) -> Iterable[list[Hypothesis]]:
        """Return `beams` samples for each row, the likeliest first."""
        # A prompt comes up again in a later round, with more beams, and must give new samples.
        seeds = [f"{self.seed} {beams} {i} {[*row.prompt]}" for row in rows for i in range(beams)]
        repeated = [row for row in rows for _ in range(beams)]
        samples = self.generate(repeated, 1, logits_processor=[TopK(self.top_k, seeds)])
        return (
            sorted(group, key=lambda sample: -sample.score) for group in minibatch(samples, beams)
        )
