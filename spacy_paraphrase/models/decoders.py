"""What a decoder is asked, and what it gives back."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from .codecs import Codec
from .prompts import Prompt


class Hypothesis(NamedTuple):
    """`score` is the mean log-probability of the tokens. A runaway output is not `finished`."""

    text: str
    score: float
    finished: bool


class Task(NamedTuple):
    """Prompts for one sentence, and the number of outputs wanted for each.

    A decoder may steer away from the source and the `known` outputs, with a `pressure` from 0 to 1.
    `probes` are copies of the first prompt's source with one edit each, which it may weigh.
    """

    prompts: Sequence[Prompt]
    copies: int
    known: Sequence[str] = ()
    pressure: float = 0.0
    probes: Sequence[str] = ()


class Written(NamedTuple):
    """Each prompt's outputs in turn, equally many and `copies` at least.

    `weights` is empty, or has the log-probability with which a copy would turn into each probe.
    """

    outputs: list[Hypothesis]
    weights: list[float]


class Decoder(Protocol):
    def write(self, tasks: Sequence[Task]) -> list[Written]: ...


class Row(NamedTuple):
    prompt: Prompt
    source: list[int]
    opening: list[int]  # the output's first tokens


def hypothesis(codec: Codec, row: Row, ids: list[int], total: float) -> Hypothesis:
    """`ids` start after the decoder's prefix and include the end token, if it was reached."""
    finished = ids[-1:] == [codec.end] and len(ids) <= codec.longest(len(row.source))
    return Hypothesis(codec.decode(ids, row.prompt.source), total / max(len(ids), 1), finished)


def rows_of(codec: Codec, prompts: Sequence[Prompt]) -> list[Row]:
    return [Row(prompt, codec.encode(prompt), codec.opening(prompt)) for prompt in prompts]
