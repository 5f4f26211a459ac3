"""Greedy decoding of a sentence's outputs side by side, each of which avoids the others' words.

Beam search gives outputs that differ in one word. Here a word costs more the longer the run of
tokens that it would share with the source or another output. So an output takes the model's next
choice every few words, and only where that is nearly as likely as its first.
"""

import gc
from collections import defaultdict, deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from weakref import WeakKeyDictionary

import torch
from spacy.util import minibatch

from .bart import Bart
from .decoders import Hypothesis, Task, hypothesis, rows_of
from .network import one_thread, worker_count
from .reap import ReapNetwork
from .vocabulary import Vocabulary

_COSTS = [0.0, 0.0, 2.0, 3.0, 4.0]  # by the length of the run, as log-probabilities
_CROWDING = 0.15  # the share that is added for each further row that has the run
_BY_NOVELTY = {"low": 0.6, "medium": 1.0, "high": 1.25}
_CHOICES = 6
_ROWS = 48  # in progress at a time, for each worker
_WORKERS = 4  # at most, as each holds Python's lock for about a quarter of its time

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
        ids = (_NOBODY, _NOBODY, *written[-len(_COSTS) :], token)
        counts = (
            len(self.writers.get(ids[-size:], set()) - {row}) for size in range(2, len(_COSTS))
        )
        costs = (
            cost * (1 + _CROWDING * (count - 1))
            for cost, count in zip(_COSTS[2 : len(ids) + 1], counts, strict=False)
            if count
        )
        return max(costs, default=0.0)


class _Sentence:
    """`next` has the token to feed to each row that has not ended."""

    def __init__(self, task: Task, model: Bart, vocabulary: Vocabulary) -> None:
        self.vocabulary, self.codec = vocabulary, vocabulary.codec
        inputs, source = rows_of(self.codec, task.prompts), task.prompts[0].source
        self.rows = [row for row in inputs for _ in range(task.copies)]
        self.forms = vocabulary.forms(source).union(*(row.source for row in inputs))
        self.content = vocabulary.content.intersection(self.codec.ids(f" {source}"))
        self.longest = self.codec.longest(max(len(row.source) for row in inputs))
        steps = self.longest + len(self.codec.prefix)
        self.state = model.read([row.source for row in inputs], task.copies, steps, self.forms)
        self.ids = model.shortlist + self.state.ids
        self.written: list[list[int]] = [[] for _ in self.rows]
        self.totals, self.runs = [0.0] * len(self.rows), _Runs()
        self.next = dict.fromkeys(range(len(self.rows)), self.codec.prefix[0])
        self.pressure = task.pressure
        for ids in map(self.codec.ids, [source, *task.known]):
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

    def take(self, scores: torch.Tensor) -> None:
        """Write a token in each row, from its log-probabilities."""
        if self.state.step < len(self.codec.prefix):
            self.next = dict.fromkeys(self.next, self.codec.prefix[self.state.step])
            return
        values, places = (x.tolist() for x in scores.topk(min(_CHOICES, scores.shape[1])))
        for row, own_values, own_places in zip([*self.next], values, places, strict=True):
            written, opening = self.written[row], self.rows[row].opening
            options = [(self.ids[i], x) for i, x in zip(own_places, own_values, strict=True)]
            forced = len(written) < len(opening)
            token, score = (opening[len(written)], 0.0) if forced else self._choose(row, options)
            written.append(token)
            self.totals[row] += score
            self.runs.add(written, row)
            self.next[row] = token
            if token == self.codec.end or len(written) == self.longest:
                del self.next[row]

    def hypotheses(self) -> list[Hypothesis]:
        outputs = zip(self.rows, self.written, self.totals, strict=True)
        return [hypothesis(self.codec, *output) for output in outputs]


# These live outside the network, which must pickle.
_MODELS: WeakKeyDictionary[ReapNetwork, tuple[object, Bart, Vocabulary]] = WeakKeyDictionary()


@torch.no_grad()
@one_thread()
def _build(network: ReapNetwork, int8: bool) -> tuple[Bart, Vocabulary]:
    merged = network.restore().merge_and_unload().eval()
    vocabulary = Vocabulary(network.codec, merged.config.vocab_size)
    model = Bart(merged, vocabulary.shortlist, int8)
    for tensor in merged.parameters():
        # What the model shares must not keep the whole file mapped. The layers' matrices it copied.
        if tensor.dim() == 1 or len(tensor) == len(model.table):
            tensor.data = tensor.data.clone()
    return model, vocabulary


class BranchingDecoder:
    """Runs a BART on the CPU, with one worker for each of `threads` cores (0: all)."""

    def __init__(self, network: ReapNetwork, int8: bool = True, threads: int = 0) -> None:
        self.workers, key = min(worker_count(threads), _WORKERS), (network.generation, int8)
        if _MODELS.get(network, (None,))[0] != key:
            _MODELS[network] = key, *_build(network, int8)
            gc.collect()  # the float32 model has cycles
        _, self.model, self.vocabulary = _MODELS[network]

    def write(self, tasks: Sequence[Task]) -> list[list[Hypothesis]]:
        parts = [
            (number, task._replace(prompts=prompts))
            for number, task in enumerate(tasks)
            for prompts in minibatch(task.prompts, max(1, _ROWS // task.copies))
        ]
        waiting = deque(sorted(enumerate(task for _, task in parts), key=_length, reverse=True))
        rows = min(_ROWS, sum(len(t.prompts) * t.copies for _, t in parts) / self.workers)
        done: dict[int, list[Hypothesis]] = {}
        with one_thread(), ThreadPoolExecutor(self.workers) as pool:
            try:
                for own in pool.map(self._work, [waiting] * self.workers, [rows] * self.workers):
                    done |= own
            finally:
                waiting.clear()  # so that Ctrl-C need not wait for the rest
        found: list[list[Hypothesis]] = [[] for _ in tasks]
        for part, (number, _) in enumerate(parts):
            found[number] += done[part]
        return found

    @torch.inference_mode()
    def _work(self, waiting: deque[tuple[int, Task]], rows: float) -> dict[int, list[Hypothesis]]:
        """Sentences join as others end, which keeps the matrices large."""
        done: dict[int, list[Hypothesis]] = {}
        active: dict[int, _Sentence] = {}
        while True:
            while waiting and sum(len(sentence.next) for sentence in active.values()) < rows:
                try:
                    number, task = waiting.popleft()
                except IndexError:  # another worker took the last
                    break
                active[number] = _Sentence(task, self.model, self.vocabulary)
            if not active:
                return done
            states, tokens = zip(*((own.state, own.next) for own in active.values()), strict=True)
            for number, scores in zip([*active], self.model.advance(states, tokens), strict=True):
                active[number].take(scores)
                if not active[number].next:
                    done[number] = active.pop(number).hypotheses()


def _length(entry: tuple[int, Task]) -> int:
    return len(entry[1].prompts[0].source)
