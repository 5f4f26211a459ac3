"""What REAP is asked: a source, the order wanted for it, and a novelty level."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from spacy.tokens import Span

from ..syntax.literals import glued_tokens
from ..syntax.typography import plain

_FREE_PUNCTUATION = frozenset(',.;:?!"—')


class Prompt(NamedTuple):
    """With `same_start`, the output is made to begin with the source's first token.

    The order comes in two forms. `view` is the source in that order, without free punctuation,
    which REAP places anew. `ranks` has, for each of the source's characters that is no space,
    its token's place in the order, from 1.
    """

    source: str
    view: str
    novelty: str
    same_start: bool = False
    ranks: tuple[int, ...] = ()


def _ranks(sentence: Span, order: Sequence[int]) -> tuple[int, ...]:
    """Tokens that the order leaves out come last."""
    sizes = [len("".join(token.text.split())) for token in sentence]
    placed = [i for i in dict.fromkeys([*order, *range(len(sentence))]) if sizes[i]]
    ranks = {i: rank for rank, i in enumerate(placed, 1)}
    return tuple(ranks[i] for i, size in enumerate(sizes) for _ in range(size))


def make_prompt(
    sentence: Span, order: Sequence[int], novelty: str, glued: Iterable[int] = ()
) -> Prompt:
    """Punctuation that is `glued` to the token before it stays in the second view."""
    glued = glued_tokens(sentence).union(glued)
    view, previous = "", -2
    for i in order:
        word = plain(sentence[i].text)
        if not word or (word in _FREE_PUNCTUATION and i not in glued):
            continue
        joined = i == previous + 1 and not sentence[previous].whitespace_
        view += word if joined else f" {word}"
        previous = i
    return Prompt(plain(sentence.text), view.strip(), novelty, ranks=_ranks(sentence, order))
