"""What REAP is asked: a source, the kind of rewrite, and perhaps an order for its words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from spacy.tokens import Span

from ..syntax.kinds import Kind
from ..syntax.literals import glued_tokens
from ..syntax.typography import plain

_FREE_PUNCTUATION = frozenset(',.;:?!"—')


class Prompt(NamedTuple):
    """One request to REAP. A `distant` rewrite is to share few word pairs with the source.

    The order comes in two forms. `view` is the source in that order, without free punctuation,
    which REAP places anew. `ranks` has, for each of the source's characters that is no space,
    its token's place in the order, from 1. A prompt that is not `ordered` has the source's own
    order in both, for the networks that cannot do without one.
    """

    source: str
    view: str
    kind: Kind
    ordered: bool = True
    distant: bool = False
    ranks: tuple[int, ...] = ()


def _ranks(sentence: Span, order: Sequence[int]) -> tuple[int, ...]:
    """Tokens that the order leaves out come last."""
    sizes = [len("".join(token.text.split())) for token in sentence]
    placed = [i for i in dict.fromkeys([*order, *range(len(sentence))]) if sizes[i]]
    ranks = {i: rank for rank, i in enumerate(placed, 1)}
    return tuple(ranks[i] for i, size in enumerate(sizes) for _ in range(size))


def make_prompt(
    sentence: Span,
    order: Sequence[int] | None,
    kind: Kind,
    *,
    distant: bool = False,
    glued: Iterable[int] = (),
) -> Prompt:
    """Build a prompt. Punctuation that is `glued` to the token before it stays in the view."""
    ordered, order = order is not None, range(len(sentence)) if order is None else order
    glued = glued_tokens(sentence).union(glued)
    view, previous = "", -2
    for i in order:
        word = plain(sentence[i].text)
        if not word or (word in _FREE_PUNCTUATION and i not in glued):
            continue
        joined = i == previous + 1 and not sentence[previous].whitespace_
        view += word if joined else f" {word}"
        previous = i
    return Prompt(
        plain(sentence.text), view.strip(), kind, ordered, distant, _ranks(sentence, order)
    )
