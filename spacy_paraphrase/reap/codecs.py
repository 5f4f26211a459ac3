"""What REAP is asked, and how that becomes token ids and ids become text.

The encoder reads the source and, if an order is given, the source again in that order. The
decoder's first word names the kind of rewrite, so one encoding serves all kinds. For T5:

    The dog chased the cat. </s> the cat chased The dog </s>    order The cat was chased by ...
    The dog chased the cat. </s>                                casual The dog went after ...

Weights of format 1 know no kinds. Their encoder reads a novelty word, the source and a view:

    low The dog chased the cat. </s> the cat chased The dog </s>
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Span

from ..results import Kind
from ..text.literals import glued_tokens
from ..text.typography import plain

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
    """Return `Prompt.ranks` for an order. Tokens that it leaves out come last."""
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
    """Build a prompt. Punctuation that is `glued` to the token before it stays in the view.

    >>> import spacy
    >>> sentence = spacy.blank("en")("We left early.")[:]
    >>> make_prompt(sentence, [2, 0, 1, 3], "reorder").view
    'early We left'
    """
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


START, PAD, END = 0, 1, 2  # in BART's vocabulary, and in a learnt one

_UNKNOWN, _LOST = "\ue000", "\ufffd"  # a private-use character, and the replacement character
# T5 spells all of these, and English seldom needs them.
_LETTERS, _SYMBOLS, _BRACKETS = "ţßêûôâîăşșțçüáóèäö", "*|#®°•«»", {"{": "[", "}": "]"}
_LONGEST_SOURCE = 384  # subwords for T5, whose outputs in progress would otherwise take gigabytes

# The words that ask for each kind: close to the source's wording, and distant from it.
_KIND_WORDS = {
    "reorder": ("order", "reverse"),
    "reword": ("word", "replace"),
    "recast": ("again", "different"),
    "casual": ("casual", "chat"),
    "formal": ("formal", "official"),
}
_NOVELTY_WORDS = {"reorder": "low", "reword": "medium"}  # Any other kind is "high".


def _novelty_word(prompt: Prompt) -> str:
    return _NOVELTY_WORDS.get(prompt.kind, "high")


class Codec:
    """Translates between text and one model's token ids.

    `prefix` is what the decoder is given before it writes, and `positions` limits an input.
    """

    pad, end, positions = PAD, END, 1024
    prefix: tuple[int, ...] = (START,)

    def __init__(self, tokenizer: Any, knows_kinds: bool = False) -> None:
        self.tokenizer, self.knows_kinds = tokenizer, knows_kinds

    def reads_order(self, prompt: Prompt) -> bool:
        """Say whether the input holds an order, which is always so for a network without kinds."""
        return prompt.ordered or not self.knows_kinds

    def ids(self, text: str, source: str = "") -> list[int]:
        """Return the ids of a text that belongs to the sentence `source`."""
        return list(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def decode(self, ids: Sequence[int], source: str = "") -> str:
        """Return the text of an output for the sentence `source`."""
        return str(self.tokenizer.decode(list(ids))).strip()

    def encode(self, prompt: Prompt) -> list[int]:
        """Return the encoder's input for a prompt."""
        raise NotImplementedError

    def fits(self, prompt: Prompt, tokens: int) -> bool:
        """Say whether a sentence of so many tokens fits in any order. Each may cost an id."""
        return len(self.encode(prompt)) + tokens <= self.positions - 4

    def longest(self, prompt: Prompt, size: int) -> int:
        """Return the most tokens that the output may have, for an input of `size` tokens."""
        growth = 0.8 if self.reads_order(prompt) else 1.6  # A view repeats the sentence.
        return min(int(growth * size) + 10, self.positions - 24)

    def opening(self, prompt: Prompt) -> list[int]:
        """Return the tokens that tell the decoder which kind of rewrite to write."""
        return self.ids(_KIND_WORDS[prompt.kind][prompt.distant]) if self.knows_kinds else []

    def target(self, prompt: Prompt, text: str) -> list[int]:
        """Return the decoder's whole sequence for a text that it is to learn."""
        return [*self.prefix, *self.opening(prompt), *self.ids(text, prompt.source), self.end]


class BartCodec(Codec):
    """The codec of a BART, which can spell any text."""

    def __init__(self, tokenizer: Any, config: Mapping[str, Any], knows_kinds: bool) -> None:
        super().__init__(tokenizer, knows_kinds)
        self.start = config.get("bos_token_id", START)
        self.pad, self.end = config.get("pad_token_id", PAD), config.get("eos_token_id", END)
        self.prefix = (config.get("decoder_start_token_id", END), self.start)
        self.positions = config.get("max_position_embeddings", self.positions)

    def encode(self, prompt: Prompt) -> list[int]:
        """Return the source and then the view, with BART's marks around each."""
        novelty = [] if self.knows_kinds else self.ids(f" {_novelty_word(prompt)}")
        view = [self.end, *self.ids(f" {prompt.view}"), self.end] * self.reads_order(prompt)
        return [self.start, *novelty, *self.ids(prompt.source), self.end, *view]


class T5Codec(Codec):
    """The codec of a T5, which cannot spell braces, emoji or many accents.

    It is shown each such character of a source as one that the source lacks: it copies those well,
    and its sentinel tokens badly.
    """

    def __init__(self, tokenizer: Any, config: Mapping[str, Any], knows_kinds: bool) -> None:
        super().__init__(tokenizer, knows_kinds)
        self.pad, self.end = config.get("pad_token_id", 0), config.get("eos_token_id", 1)
        self.prefix = (config.get("decoder_start_token_id", self.pad),)
        self.special = {
            i for i, token in tokenizer.get_added_tokens_decoder().items() if token.special
        }
        self._spelt = {" ": True}

    def fits(self, prompt: Prompt, tokens: int) -> bool:
        """Say whether the sentence fits, and is short enough to decode in bounded memory."""
        is_short = len(self.ids(prompt.source, prompt.source)) <= _LONGEST_SOURCE
        return is_short and super().fits(prompt, tokens)

    def _spells(self, character: str) -> bool:
        if character not in self._spelt:
            self._spelt[character] = super().decode(super().ids(character)) == character
        return self._spelt[character]

    def _stand_ins(self, source: str) -> dict[str, str]:
        """Return the character that is shown for each one that T5 cannot spell."""
        stand_ins: dict[str, str] = {}
        for character in dict.fromkeys(source):
            if not self._spells(character):
                alike = _LETTERS if character.isalpha() else _BRACKETS.get(character, "")
                taken = {*source, *stand_ins.values()}
                free = (c for c in alike + _SYMBOLS + _LETTERS if c not in taken)
                stand_ins[character] = next(filter(self._spells, free), _UNKNOWN)
        return stand_ins

    def ids(self, text: str, source: str = "") -> list[int]:
        """Return the ids of a text, with the stand-ins of its `source`."""
        shown = self._stand_ins(source)
        return super().ids("".join(c if self._spells(c) else shown.get(c, _UNKNOWN) for c in text))

    def decode(self, ids: Sequence[int], source: str = "") -> str:
        """Return the text. A token that stands for none leaves a mark, which a filter rejects."""
        tokens = [
            _LOST if i in self.special else self.tokenizer.id_to_token(i) or _LOST
            for i in ids
            if i not in (self.pad, self.end)
        ]
        meant = {ord(shown): original for original, shown in self._stand_ins(source).items()}
        return str(self.tokenizer.decoder.decode(tokens)).translate(meant).strip()

    def encode(self, prompt: Prompt) -> list[int]:
        """Return the source and then the view, each with an end mark."""
        first = prompt.source if self.knows_kinds else f"{_novelty_word(prompt)} {prompt.source}"
        view = [*self.ids(prompt.view, prompt.source), self.end] * self.reads_order(prompt)
        return [*self.ids(first, prompt.source), self.end, *view]
