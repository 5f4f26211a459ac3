"""Beam search in torch or in CTranslate2, which give the same text."""

import multiprocessing
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from typing import Any
from weakref import WeakKeyDictionary

import torch
from spacy.util import minibatch

from ..models.adapters import store_frozen_as_bfloat16
from ..models.devices import batch_plan
from ..models.network import one_thread, worker_count
from ..models.prompts import Prompt
from ..models.reap import ReapNetwork
from ..models.rewriter import Rewriter
from ..runtime.loading import imported, loading
from ..syntax.words import fingerprint
from .decoders import Hypothesis, Row, Task, hypothesis, rows_of
from .export import exported, import_ctranslate2

_BEAMS = 2  # A prompt gets one more each time that it is repeated.
_BATCH_ROWS = 64
_STEP = 16  # the export pads each input to a multiple of this, whatever else is in its batch


class BeamSearch:
    def __call__(self, prompts: Sequence[Prompt], beams: int) -> list[list[Hypothesis]]:
        """For each prompt, `beams` hypotheses, best first."""
        raise NotImplementedError

    def write(self, tasks: Sequence[Task]) -> list[list[Hypothesis]]:
        """Give each attempt its best output that is new. A search has no use for copy costs."""
        by_beams = defaultdict(list)
        for attempt in (attempt for task in tasks for attempt in task.attempts):
            by_beams[_BEAMS + attempt.repeats].append(attempt.prompt)
        searched = {beams: iter(self(prompts, beams)) for beams, prompts in by_beams.items()}
        found: list[list[Hypothesis]] = []
        for task in tasks:
            found.append([])
            for attempt in task.attempts:
                known = [attempt.prompt.source, *task.known, *(x.text for x in found[-1])]
                outputs = next(searched[_BEAMS + attempt.repeats])
                new = (x for x in outputs if fingerprint(x.text) not in map(fingerprint, known))
                found[-1].append(next(new, outputs[0]))
        return found


def _width(row: Row, step: int) -> int:
    return -(-len(row.source) // step) * step


def _batches(
    rows: Sequence[Row], beams: int, most: int, workers: int, step: int = 1
) -> Iterator[list[int]]:
    """Indices of rows of equal widths. Other padding changes the rounding, and at times a word."""
    alike = defaultdict(list)
    for i, row in enumerate(rows):
        alike[_width(row, step), len(row.opening), row.prompt.ordered].append(i)
    size = max(1, min(most // beams, -(-len(rows) // workers)))
    for _, indices in sorted(alike.items(), reverse=True):
        yield from minibatch(indices, size)


class TorchDecoder(BeamSearch):
    """Runs the network itself, on its own device."""

    def __init__(self, network: Rewriter) -> None:
        self.network = network

    def __call__(self, prompts: Sequence[Prompt], beams: int) -> list[list[Hypothesis]]:
        rows = rows_of(self.network.codec, prompts)
        found: dict[int, list[Hypothesis]] = {}
        for batch in _batches(rows, beams, *batch_plan(self.network.device, _BATCH_ROWS, 1)):
            found.update(zip(batch, self.search([rows[i] for i in batch], beams), strict=True))
        return [found[i] for i in range(len(rows))]

    def search(self, rows: list[Row], beams: int) -> Iterable[list[Hypothesis]]:
        """The hypotheses of each of the rows, whose lengths are equal."""
        return minibatch(self.generate(rows, beams), beams)

    def generate(self, rows: list[Row], beams: int, **settings: Any) -> list[Hypothesis]:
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
        found, given = [], len(codec.prefix) + len(rows[0].opening)
        for i, ids in enumerate(output.sequences[:, given:].tolist()):
            ids = ids[: ids.index(codec.end) + 1] if codec.end in ids else ids
            total = float(scores[i, : len(ids)].sum())
            found.append(hypothesis(codec, rows[i // beams], ids, total))
        return found


# A handle must not reach a pickle, and a forked process must neither use its parent's (the worker
# threads are gone) nor destroy it (that waits for them).
_TRANSLATORS: WeakKeyDictionary[ReapNetwork, tuple[object, Any]] = WeakKeyDictionary()
_INHERITED: list[object] = []


def _leave_inherited() -> None:
    _INHERITED.extend(_TRANSLATORS.values())
    _TRANSLATORS.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_inherited)


class CTranslate2Decoder(BeamSearch):
    """Runs the export with one single-threaded worker for each of `threads` cores (0: up to 8).

    It runs on the network's GPU instead, if that is one that CTranslate2 can use.
    """

    def __init__(self, network: ReapNetwork, quantisation: str = "int8", threads: int = 0) -> None:
        self.network, self.quantisation, self.device = network, quantisation, network.device
        if self.device.type != "cuda" or not import_ctranslate2().get_cuda_device_count():
            self.device = torch.device("cpu")
        self.rows, self.threads = batch_plan(self.device, _BATCH_ROWS, worker_count(threads))

    def _translator(self) -> Any:
        key = (self.network.generation, self.quantisation, self.threads, self.device)
        if _TRANSLATORS.get(self.network, (None,))[0] != key:
            with loading():
                if _TRANSLATORS.get(self.network, (None,))[0] != key:
                    _TRANSLATORS[self.network] = key, self._load()
        return _TRANSLATORS[self.network][1]

    def _load(self) -> Any:
        return import_ctranslate2().Translator(
            str(exported(self.network, self.quantisation)),
            device=self.device.type,
            device_index=self.device.index or 0,
            inter_threads=self.threads,
            intra_threads=1,
        )

    def __call__(self, prompts: Sequence[Prompt], beams: int) -> list[list[Hypothesis]]:
        codec = self.network.codec
        rows, tokenizer = rows_of(codec, prompts), codec.tokenizer
        forced = codec.prefix[1:]  # the export supplies the first itself
        spare = tokenizer.get_vocab_size()  # T5's embeddings have more rows than it has tokens

        def spelt(ids: list[int]) -> list[str]:
            return [tokenizer.id_to_token(i) for i in ids]

        def numbered(tokens: list[str]) -> list[int]:
            return [spare if i is None else i for i in map(tokenizer.token_to_id, tokens)]

        pending: dict[int, Any] = {}
        for batch in _batches(rows, beams, self.rows, self.threads, _STEP):
            width = min(_width(rows[batch[0]], _STEP), codec.positions)
            sources = [spelt(rows[i].source) for i in batch]
            starts = [spelt([*forced, *rows[i].opening]) for i in batch]
            if max(map(len, sources)) < width:
                # CTranslate2 pads to the longest row, so add one that ends at once.
                sources.append(spelt([codec.end] * width))
                starts.append(spelt([*forced, codec.end]))
            results = self._translator().translate_batch(
                sources,
                target_prefix=starts,
                asynchronous=True,
                beam_size=beams,
                num_hypotheses=beams,
                max_input_length=0,
                min_decoding_length=len(forced),
                max_decoding_length=codec.longest(rows[batch[0]].prompt, width) + len(starts[0]),
                return_scores=True,
                return_end_token=True,
            )
            pending.update(zip(batch, results, strict=False))

        def hypotheses(row: Row, result: Any) -> list[Hypothesis]:
            given = len(forced) + len(row.opening)
            return [
                hypothesis(codec, row, numbered(tokens[given:]), score * len(tokens))
                for tokens, score in zip(result.hypotheses, result.scores, strict=True)
            ]

        return [hypotheses(row, pending[i].result()) for i, row in enumerate(rows)]
