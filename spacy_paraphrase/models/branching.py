"""Greedy decoding of a sentence's outputs side by side, each of which avoids the others' words.

Beam search gives outputs that differ in one word. Here a word costs more the longer the run of
tokens that it would share with the source or another output. So an output takes the model's next
choice every few words, and only where that is nearly as likely as its first.
"""

import gc
import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from os.path import commonprefix
from typing import NamedTuple
from weakref import WeakKeyDictionary, WeakValueDictionary

import torch
from spacy.util import minibatch
from torch import Tensor

from ..runtime.loading import loading
from .bart import Bart
from .decoders import Row, Task, Written, hypothesis, rows_of
from .network import one_thread, worker_count
from .reap import ReapNetwork
from .vocabulary import Vocabulary

_COSTS = [0.0, 0.0, 2.0, 3.0, 4.0]  # by the length of the run, as log-probabilities
_CROWDING = 0.15  # the share that is added for each further row that has the run
_BY_NOVELTY = {"low": 0.6, "medium": 1.0, "high": 1.25}
_CHOICES = 6
_ROWS, _TOKENS = 64, 250  # in progress at a time, and encoded at a time, by each worker
_WORKERS = 4  # at most, as each holds Python's lock for part of its time

_NOBODY = -1  # as a token, what precedes a text; as a row, the source or an earlier output

Option = tuple[int, float]  # a token and its log-probability


class _Runs:
    """Which rows have written each short run of tokens."""

    def __init__(self) -> None:
        self.writers: dict[tuple[int, ...], set[int]] = defaultdict(set)

    def add(self, written: list[int], row: int) -> None:
        """Note the runs that end with the last token."""
        ids = (_NOBODY, _NOBODY, *written[-len(_COSTS) :])
        for size in range(2, len(_COSTS)):
            self.writers[ids[-size:]].add(row)

    def cost(self, row: int, written: list[int], token: int) -> float:
        """That of the dearest run which the token would complete and another row has written."""
        ids, most = (_NOBODY, _NOBODY, *written[-len(_COSTS) :], token), 0.0
        for size in range(2, min(len(_COSTS), len(ids) + 1)):
            if others := len(self.writers.get(ids[-size:], set()) - {row}):
                most = max(most, _COSTS[size] * (1 + _CROWDING * (others - 1)))
        return most


class _Part(NamedTuple):
    """A task with few enough prompts to be decoded at once. `number` is its place among them."""

    number: int
    task: Task
    inputs: list[Row]


def _split(task: Task) -> Iterator[Task]:
    """A prompt with probes has one row more than the others, so it goes by itself."""
    if task.probes:
        yield task._replace(prompts=task.prompts[:1])
    for prompts in minibatch(task.prompts[bool(task.probes) :], max(1, _ROWS // task.copies)):
        yield task._replace(prompts=prompts, probes=())


def _turn(source: list[int], text: list[int]) -> tuple[int, int]:
    """The first step at which a text differs from the source, and its token there."""
    step = min(len(commonprefix([source, text])), len(text) - 1)
    return step, text[step]


class _Sentence:
    """`next` has the token to feed to each row that has not ended.

    With probes, the first row is made to copy the source, and gives no output.
    """

    def __init__(
        self, part: _Part, encoded: list[Tensor], model: Bart, vocabulary: Vocabulary
    ) -> None:
        self.vocabulary, self.codec = vocabulary, vocabulary.codec
        task, inputs, source = part.task, part.inputs, part.task.prompts[0].source
        copied = [*self.codec.ids(source), self.codec.end]
        self.turns = [_turn(copied, [*self.codec.ids(x), self.codec.end]) for x in task.probes]
        self.weights = [-math.inf] * len(self.turns)
        copies = task.copies + bool(task.probes)
        self.rows = [row for row in inputs for _ in range(copies)]
        if task.probes:
            self.rows[0] = inputs[0]._replace(opening=copied[: max(self.turns)[0] + 1])
        forms = vocabulary.forms(source).union(*(row.source for row in inputs))
        self.content = vocabulary.content.intersection(self.codec.ids(f" {source}"))
        forms.update(token for _, token in self.turns)
        sizes = [len(row.source) for row in inputs]
        self.longest = self.codec.longest(max(sizes))
        steps = self.longest + len(self.codec.prefix)
        self.state = model.start(encoded, sizes, copies, steps, forms)
        self.ids = model.shortlist + self.state.ids
        self.written: list[list[int]] = [[] for _ in self.rows]
        self.totals, self.runs = [0.0] * len(self.rows), _Runs()
        self.next = dict.fromkeys(range(len(self.rows)), self.codec.prefix[0])
        self.pressure = task.pressure
        for ids in map(self.codec.ids, [source, *task.known] if task.pressure else []):
            for end in range(len(ids)):
                self.runs.add(ids[: end + 1], _NOBODY)

    def _choose(self, row: int, options: list[Option]) -> Option:
        """Names, numbers and punctuation are left to the model. So is what looks like skipping a
        word: going on with a stop word in its place, or with another word of the source.
        """
        words, content, best = self.vocabulary.words, self.vocabulary.content, options[0]
        if not self.pressure or best[0] not in words:
            return best
        wanted = content if best[0] in content else words
        others = [o for o in options[1:] if o[0] in wanted and o[0] not in self.content]
        pressure = self.pressure * _BY_NOVELTY[self.rows[row].prompt.novelty]
        cost = partial(self.runs.cost, row, self.written[row])
        return max([best, *others], key=lambda option: option[1] - pressure * cost(option[0]))

    def take(self, scores: Tensor) -> None:
        """Write a token in each row, from its log-probabilities."""
        if self.state.step < len(self.codec.prefix):
            self.next = dict.fromkeys(self.next, self.codec.prefix[self.state.step])
            return
        if self.turns and 0 in self.next:
            self._weigh(scores[0])
        values, places = (x.tolist() for x in scores.topk(min(_CHOICES, scores.shape[1])))
        for row, own_values, own_places in zip([*self.next], values, places, strict=True):
            written, opening = self.written[row], self.rows[row].opening
            options = [(self.ids[i], x) for i, x in zip(own_places, own_values, strict=True)]
            forced = len(written) < len(opening)
            token, score = (opening[len(written)], 0.0) if forced else self._choose(row, options)
            written.append(token)
            self.totals[row] += score
            self.next[row] = token
            copying = self.turns and not row
            if not copying:
                self.runs.add(written, row)
            limit = len(opening) if copying else self.longest
            if token == self.codec.end or len(written) == limit:
                del self.next[row]

    def _weigh(self, scores: Tensor) -> None:
        for i, (step, token) in enumerate(self.turns):
            if step == len(self.written[0]):
                self.weights[i] = float(scores[self.ids.index(token)])

    def result(self) -> Written:
        outputs = [*zip(self.rows, self.written, self.totals, strict=True)][bool(self.turns) :]
        return Written([hypothesis(self.codec, *output) for output in outputs], self.weights)


@dataclass
class _Built:
    model: Bart
    vocabulary: Vocabulary


# These live outside the network, which must pickle. Networks with equal weights share one, for as
# long as any of them lives.
_IN_USE: WeakKeyDictionary[ReapNetwork, tuple[object, _Built]] = WeakKeyDictionary()
_BY_WEIGHTS: WeakValueDictionary[object, _Built] = WeakValueDictionary()


@torch.no_grad()
@one_thread()
def _build(network: ReapNetwork, int8: bool) -> _Built:
    merged = network.restore().merge_and_unload().eval()
    vocabulary = Vocabulary(network.codec, merged.config.vocab_size)
    model = Bart(merged, vocabulary.shortlist, int8)
    for tensor in merged.parameters():
        # What the model shares must not keep the whole file mapped. The layers' matrices it copied.
        if tensor.dim() == 1 or len(tensor) == len(model.table):
            tensor.data = tensor.data.clone()
    return _Built(model, vocabulary)


@loading()
def _built(network: ReapNetwork, int8: bool) -> _Built:
    state = network.generation, int8
    if _IN_USE.get(network, (None,))[0] != state:
        key = network.base, network.weights().checksum(), int8
        if (built := _BY_WEIGHTS.get(key)) is None:
            built = _BY_WEIGHTS[key] = _build(network, int8)
            gc.collect()  # the float32 model has cycles
        _IN_USE[network] = state, built
    return _IN_USE[network][1]


class BranchingDecoder:
    """Runs a BART on the CPU, with one worker for each of `threads` cores (0: all)."""

    def __init__(self, network: ReapNetwork, int8: bool = True, threads: int = 0) -> None:
        self.workers, built = min(worker_count(threads), _WORKERS), _built(network, int8)
        self.model, self.vocabulary = built.model, built.vocabulary

    def write(self, tasks: Sequence[Task]) -> list[Written]:
        parts = [(number, part) for number, task in enumerate(tasks) for part in _split(task)]
        codec = self.vocabulary.codec
        queued = (_Part(i, own, rows_of(codec, own.prompts)) for i, (_, own) in enumerate(parts))
        waiting = deque(sorted(queued, key=lambda part: -len(part.inputs[0].source)))
        rows = min(_ROWS, sum(len(t.prompts) * t.copies for _, t in parts) / self.workers)
        done: dict[int, Written] = {}
        with one_thread(), ThreadPoolExecutor(self.workers) as pool:
            try:
                for own in pool.map(self._work, [waiting] * self.workers, [rows] * self.workers):
                    done |= own
            finally:
                waiting.clear()  # so that Ctrl-C need not wait for the rest
        found = [Written([], []) for _ in tasks]
        for part, (number, _) in enumerate(parts):
            found[number].outputs.extend(done[part].outputs)
            found[number].weights.extend(done[part].weights)
        return found

    def _admit(self, waiting: deque[_Part], tokens: float) -> dict[int, _Sentence]:
        """The next few. The encoder is much faster with several sentences than with one."""
        parts: list[_Part] = []
        with suppress(IndexError):
            while sum(len(row.source) for part in parts for row in part.inputs) < tokens:
                parts.append(waiting.popleft())
        if not parts:
            return {}
        encoded = self.model.encode([[row.source for row in part.inputs] for part in parts])
        return {
            part.number: _Sentence(part, own, self.model, self.vocabulary)
            for part, own in zip(parts, encoded, strict=True)
        }

    @torch.inference_mode()
    def _work(self, waiting: deque[_Part], rows: float) -> dict[int, Written]:
        """Sentences join as others end, which keeps the matrices large."""
        done: dict[int, Written] = {}
        active: dict[int, _Sentence] = {}
        while True:
            while waiting and sum(len(sentence.next) for sentence in active.values()) < rows:
                active |= self._admit(waiting, _TOKENS * rows / _ROWS)
            if not active:
                return done
            states, tokens = zip(*((own.state, own.next) for own in active.values()), strict=True)
            for number, scores in zip([*active], self.model.advance(states, tokens), strict=True):
                active[number].take(scores)
                if not active[number].next:
                    done[number] = active.pop(number).result()
