"""Greedy decoding of a sentence's outputs side by side, with a cost on repeated word pairs.

A model's likeliest paraphrase is nearly a copy, and beam search gives outputs that differ in one
word. Here a word loses some log-probability if it would complete a word pair of the source or of
another output. So an output takes the model's next choice, but only where that is nearly as likely.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

import torch
from spacy.util import minibatch
from torch import Tensor

from ..runtime.devices import batch_plan, one_thread, worker_count
from ..runtime.linear import spread_over
from ..runtime.loading import release_free_memory
from .codecs import Codec
from .decoders import Hypothesis, Row, Task, hypothesis, rows_of
from .t5 import T5

_SIBLING_SHARE = 0.5  # of the copy cost, for a pair that only another output has
_REPEAT_COST = 1.0  # This is added to that for each earlier attempt with the same prompt.
_CHOICES = 4  # A token is chosen from so many of the likeliest.
_ROWS_A_SENTENCE = 16  # More attempts than this are split into parts.
_CACHED_TOKENS = 2200  # These are in progress at a time on a CPU; each takes 0.2 MB in a large T5.
_WORKERS = 4  # at most, as each holds Python's lock for part of its time
_START, _EARLIER = -1, -1  # the token before a text's first, and the row of a known output

Pair = tuple[int, int]


class _Part(NamedTuple):
    """Attempts that are decoded together. `number` is their place among all the parts."""

    number: int
    task: Task
    rows: list[Row]
    steps: int

    @property
    def inputs(self) -> list[tuple[int, ...]]:
        return list(dict.fromkeys(tuple(row.source) for row in self.rows))

    @property
    def size(self) -> int:
        return len(self.rows) * self.steps


class _Sentence:
    """The outputs of one part as they grow. `live` numbers the rows that have not ended."""

    def __init__(self, part: _Part, memory: list[Tensor], model: T5, codec: Codec) -> None:
        self.part, self.codec, self.live = part, codec, list(range(len(part.rows)))
        inputs = part.inputs
        reads = [inputs.index(tuple(row.source)) for row in part.rows]
        self.state = model.start(memory, [*map(len, inputs)], reads, part.steps)
        self.given = [[*codec.prefix, *row.opening] for row in part.rows]
        self.totals = [0.0] * len(part.rows)
        self.source = part.rows[0].prompt.source
        self.written = [
            self._ids(attempt.start)[: codec.longest(row.prompt, len(row.source)) - 1]
            for attempt, row in zip(part.task.attempts, part.rows, strict=True)
        ]
        self.copied = set(pairwise([_START, *self._ids(self.source)]))
        self.protected = {i for text in part.task.protected for i in self._ids(text)}
        self.writers: dict[Pair, set[int]] = defaultdict(set)
        for text in part.task.known:
            for pair in pairwise([_START, *self._ids(text)]):
                self.writers[pair].add(_EARLIER)

    def _ids(self, text: str) -> list[int]:
        return self.codec.ids(text, self.source)

    def next_tokens(self) -> list[int]:
        """Return the token that each live row feeds to the decoder at this step."""
        return [(self.given[row] + self.written[row])[self.state.step] for row in self.live]

    def _is_free(self, token: int, is_first: bool) -> bool:
        """Say whether a token starts an ordinary word, unlike a name, a number or punctuation."""
        piece = self.codec.tokenizer.id_to_token(token) or ""
        is_word = piece[:1] == "▁" and piece[1:].isalpha() and (is_first or piece.islower())
        return is_word and token not in self.protected

    def _choose(self, row: int, options: list[tuple[int, float]]) -> tuple[int, float]:
        """Choose among tokens and their log-probabilities. Only a word gives way to a word."""
        attempt, written = self.part.task.attempts[row], self.written[row]
        previous = written[-1] if written else _START
        if not self._is_free(options[0][0], not written):
            return options[0]

        def penalised(option: tuple[int, float]) -> float:
            pair = previous, option[0]
            is_taken = bool(self.writers.get(pair, set()) - {row})
            share = 1.0 if pair in self.copied else _SIBLING_SHARE * is_taken
            return option[1] - attempt.copy_cost * share - _REPEAT_COST * attempt.repeats * is_taken

        words = [x for x in options if (self.codec.tokenizer.id_to_token(x[0]) or "")[:1] == "▁"]
        return max(words, key=penalised)

    def take(self, logits: Tensor) -> None:
        """Write a token in each live row that is past its opening and its given start."""
        best = logits.log_softmax(1).topk(_CHOICES)
        ended = []
        for row, tokens, scores in zip(self.live, best[1].tolist(), best[0].tolist(), strict=True):
            if self.state.step >= len(self.given[row]) + len(self.written[row]):
                written, asked = self.written[row], self.part.rows[row]
                token, score = self._choose(row, list(zip(tokens, scores, strict=True)))
                self.writers[written[-1] if written else _START, token].add(row)
                written.append(token)
                self.totals[row] += score
                longest = self.codec.longest(asked.prompt, len(asked.source))
                ended += [row] * (token == self.codec.end or len(written) == longest)
        for row in ended:
            place = self.live.index(row)
            self.state.drop(place)
            self.live[place] = self.live[-1]
            self.live.pop()

    def result(self) -> list[Hypothesis]:
        """Return the output of each row."""
        outputs = zip(self.part.rows, self.written, self.totals, strict=True)
        return [hypothesis(self.codec, *output) for output in outputs]


class GreedyDecoder:
    """Runs a T5 on its own device; on a CPU, with a worker for each of `threads` cores (0: all)."""

    def __init__(self, model: T5, codec: Codec, threads: int = 0) -> None:
        self.model, self.codec = model, codec
        workers = min(worker_count(threads), _WORKERS)
        self.room, self.workers = batch_plan(model.embeddings.device, _CACHED_TOKENS, workers)

    def _parts(self, tasks: Sequence[Task]) -> Iterator[tuple[int, Task, list[Row], int]]:
        for owner, task in enumerate(tasks):
            for attempts in minibatch(task.attempts, _ROWS_A_SENTENCE):
                rows = rows_of(self.codec, [attempt.prompt for attempt in attempts])
                steps = max(
                    len(row.opening) + self.codec.longest(row.prompt, len(row.source))
                    for row in rows
                )
                yield owner, task._replace(attempts=attempts), rows, len(self.codec.prefix) + steps

    def write(self, tasks: Sequence[Task]) -> list[list[Hypothesis]]:
        """Return one output for each attempt of each task."""
        split = list(self._parts(tasks))
        parts = [_Part(number, *entry[1:]) for number, entry in enumerate(split)]
        waiting = deque(sorted(parts, key=lambda part: -part.steps))
        workers = max(1, min(self.workers, len(parts)))
        room = min(self.room, sum(part.size for part in parts)) / workers
        done: dict[int, list[Hypothesis]] = {}

        def work(_: int) -> dict[int, list[Hypothesis]]:
            with spread_over(self.workers // workers):
                return self._work(waiting, room)

        with one_thread(), ThreadPoolExecutor(workers) as pool:
            try:
                for finished in pool.map(work, range(workers)):
                    done |= finished
            finally:
                waiting.clear()  # Ctrl-C need not wait for the rest.
        outputs: list[list[Hypothesis]] = [[] for _ in tasks]
        for number, (owner, *_) in enumerate(split):
            outputs[owner] += done[number]
        return outputs

    def _admit(self, waiting: deque[_Part], room: float) -> list[_Sentence]:
        """Take waiting parts until they fill `room`, in tokens, and encode their inputs."""
        parts: list[_Part] = []
        with suppress(IndexError):  # Another worker took the last one.
            while sum(part.size for part in parts) < room:
                parts.append(waiting.popleft())
        memories = self.model.encode([part.inputs for part in parts]) if parts else []
        both = zip(parts, memories, strict=True)
        return [_Sentence(part, memory, self.model, self.codec) for part, memory in both]

    @torch.inference_mode()
    def _work(self, waiting: deque[_Part], room: float) -> dict[int, list[Hypothesis]]:
        """Decode waiting parts. Sentences join as others end, which keeps the matrices large."""
        done: dict[int, list[Hypothesis]] = {}
        active: list[_Sentence] = []
        while active := active + self._admit(waiting, room - sum(x.part.size for x in active)):
            logits = self.model.advance(
                [x.state for x in active], [x.next_tokens() for x in active]
            )
            for sentence, sentence_logits in zip(active, logits, strict=True):
                sentence.take(sentence_logits)
            if ended := {x.part.number: x.result() for x in active if not x.live}:
                done |= ended
                active = [x for x in active if x.live]
                release_free_memory()
        return done
