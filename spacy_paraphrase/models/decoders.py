"""Two ways to run REAP that give the same text: CTranslate2 for CPUs, torch for the rest."""

import multiprocessing
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple, Protocol
from weakref import WeakKeyDictionary

import torch
from spacy.util import minibatch

from .export import exported, import_ctranslate2
from .network import one_thread, worker_count
from .prompts import END, PAD, START, Prompt
from .reap import ReapNetwork, pad

_BATCH_ROWS = 40


class Hypothesis(NamedTuple):
    """`score` is the mean log-probability of the tokens. A runaway output is not `finished`."""

    text: str
    score: float
    finished: bool


class Decoder(Protocol):
    def __call__(self, prompts: Sequence[Prompt], beams: int) -> list[list[Hypothesis]]:
        """For each prompt, `beams` hypotheses, best first."""


class _Row(NamedTuple):
    source: list[int]
    opening: list[int]  # the output's first tokens


def _longest(source: Sequence[int]) -> int:
    """The most tokens that an output may have. The input holds the sentence twice."""
    return min(int(0.8 * len(source)) + 8, 1000)


def _hypothesis(
    network: ReapNetwork, source: list[int], ids: list[int], total: float
) -> Hypothesis:
    """`ids` start after the start token and include the end token, if it was reached."""
    finished = ids[-1:] == [END] and len(ids) <= _longest(source)
    return Hypothesis(network.codec.decode(ids), total / max(len(ids), 1), finished)


def _batches(rows: Sequence[_Row], beams: int, workers: int = 1) -> Iterator[list[int]]:
    """Indices of rows of equal lengths. Padding changes the rounding, and at times a word."""
    alike = defaultdict(list)
    for i, row in enumerate(rows):
        alike[len(row.source), len(row.opening)].append(i)
    size = max(1, min(_BATCH_ROWS // beams, -(-len(rows) // workers)))
    for _, indices in sorted(alike.items(), reverse=True):
        yield from minibatch(indices, size)


def _rows(network: ReapNetwork, prompts: Sequence[Prompt]) -> list[_Row]:
    return [_Row(network.codec.encode(p), network.codec.opening(p)) for p in prompts]


class TorchDecoder:
    def __init__(self, network: ReapNetwork) -> None:
        self.network = network

    def __call__(self, prompts: Sequence[Prompt], beams: int) -> list[list[Hypothesis]]:
        rows = _rows(self.network, prompts)
        found: dict[int, list[Hypothesis]] = {}
        for batch in _batches(rows, beams):
            found.update(zip(batch, self._generate([rows[i] for i in batch], beams), strict=True))
        return [found[i] for i in range(len(rows))]

    def _generate(self, rows: list[_Row], beams: int) -> list[list[Hypothesis]]:
        from transformers import GenerationConfig

        bart = self.network.ready().eval().get_base_model()
        # BART's own defaults are for summaries: they forbid repeated trigrams, for one.
        bart.generation_config = GenerationConfig(
            bos_token_id=START, eos_token_id=END, pad_token_id=PAD, decoder_start_token_id=END
        )
        sources = [row.source for row in rows]
        inputs = pad(sources, self.network.device)
        with torch.no_grad(), one_thread() if multiprocessing.parent_process() else nullcontext():
            output = bart.generate(
                input_ids=inputs,
                attention_mask=inputs != PAD,
                decoder_input_ids=inputs.new_tensor([[END, START, *row.opening] for row in rows]),
                num_beams=beams,
                num_return_sequences=beams,
                max_new_tokens=max(map(_longest, sources)),
                return_dict_in_generate=True,
                output_scores=True,
            )
            scores = bart.compute_transition_scores(
                output.sequences,
                output.scores,
                getattr(output, "beam_indices", None),
                normalize_logits=beams == 1,
            )
        found = []
        for row, ids in enumerate(output.sequences[:, 2:].tolist()):
            ids = ids[: ids.index(END) + 1] if END in ids else ids
            total = float(scores[row, : len(ids) - len(rows[0].opening)].sum())
            found.append(_hypothesis(self.network, sources[row // beams], ids, total))
        return [found[start : start + beams] for start in range(0, len(found), beams)]


# A handle must not reach a pickle, and a forked process must neither use its parent's (the worker
# threads are gone) nor destroy it (that waits for them).
_TRANSLATORS: WeakKeyDictionary[ReapNetwork, tuple[object, Any]] = WeakKeyDictionary()
_INHERITED: list[object] = []


def _leave_inherited() -> None:
    _INHERITED.extend(_TRANSLATORS.values())
    _TRANSLATORS.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_inherited)


class FastDecoder:
    """Runs the export with one single-threaded worker for each of `threads` cores (0: up to 8)."""

    def __init__(self, network: ReapNetwork, quantisation: str = "int8", threads: int = 0) -> None:
        self.network, self.quantisation = network, quantisation
        self.threads = worker_count(threads)

    def _translator(self) -> Any:
        ctranslate2 = import_ctranslate2()
        key = (self.network.generation, self.quantisation, self.threads)
        if _TRANSLATORS.get(self.network, (None,))[0] != key:
            folder = str(exported(self.network, self.quantisation))
            handle = ctranslate2.Translator(folder, inter_threads=self.threads, intra_threads=1)
            _TRANSLATORS[self.network] = key, handle
        return _TRANSLATORS[self.network][1]

    def __call__(self, prompts: Sequence[Prompt], beams: int) -> list[list[Hypothesis]]:
        rows, tokenizer = _rows(self.network, prompts), self.network.codec.tokenizer

        def spelt(ids: list[int]) -> list[str]:
            return [tokenizer.id_to_token(i) for i in ids]

        pending: dict[int, Any] = {}
        for batch in _batches(rows, beams, self.threads):
            results = self._translator().translate_batch(
                [spelt(rows[i].source) for i in batch],
                target_prefix=[spelt([START, *rows[i].opening]) for i in batch],
                asynchronous=True,
                beam_size=beams,
                num_hypotheses=beams,
                max_input_length=0,
                max_decoding_length=_longest(rows[batch[0]].source) + 1,
                return_scores=True,
                return_end_token=True,
            )
            pending.update(zip(batch, results, strict=True))
        return [
            [
                _hypothesis(
                    self.network,
                    row.source,
                    [tokenizer.token_to_id(token) for token in tokens[1:]],
                    score * len(tokens),
                )
                for tokens, score in zip(result.hypotheses, result.scores, strict=True)
            ]
            for row, result in ((row, pending[i].result()) for i, row in enumerate(rows))
        ]
