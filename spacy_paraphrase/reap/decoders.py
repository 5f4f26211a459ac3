"""What a decoder is asked, and what it gives back."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from .codecs import Codec, Prompt


class Hypothesis(NamedTuple):
    """An output, with the mean log-probability of its tokens. A runaway is not `finished`."""

    text: str
    score: float
    finished: bool


class Attempt(NamedTuple):
    """A request for one output.

    `copy_cost` is taken off the log-probability of a word that would repeat a word pair of the
    source. `repeats` counts the earlier attempts with the same prompt. The greedy decoder is given
    `start` as the output's first words.
    """

    prompt: Prompt
    copy_cost: float = 0.0
    repeats: int = 0
    start: str = ""


class Task(NamedTuple):
    """The attempts for one sentence.

    The outputs should differ from the `known` ones. Copying `protected` texts costs nothing.
    """

    attempts: Sequence[Attempt]
    known: Sequence[str] = ()
    protected: Sequence[str] = ()


class Decoder(Protocol):
    """Anything that writes REAP's outputs."""

    def write(self, tasks: Sequence[Task]) -> list[list[Hypothesis]]:
        """Return one output for each attempt of each task. No task affects another's."""
        ...


class Row(NamedTuple):
    """A prompt as ids: the encoder's input, and the tokens that name the kind of rewrite."""

    prompt: Prompt
    source: list[int]
    opening: list[int]


def hypothesis(codec: Codec, row: Row, ids: list[int], total: float) -> Hypothesis:
    """Return the output for `ids`, whose log-probabilities sum to `total`.

    The ids start after the row's opening and include the end token, if it was reached.
    """
    finished = ids[-1:] == [codec.end] and len(ids) <= codec.longest(row.prompt, len(row.source))
    return Hypothesis(codec.decode(ids, row.prompt.source), total / max(len(ids), 1), finished)


def rows_of(codec: Codec, prompts: Sequence[Prompt]) -> list[Row]:
    """Return each prompt as token ids."""
    return [Row(prompt, codec.encode(prompt), codec.opening(prompt)) for prompt in prompts]
