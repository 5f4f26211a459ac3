"""What the parser and the aligner read from a sentence's tokens.

How strongly spelling suggests that a token expresses a node, from 0 to 1.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from os.path import commonprefix

import numpy as np
from spacy.tokens import Span

from ..english.negation import NEGATING_PREFIX
from ..english.numbers import MONTH_NUMBERS, read_number, read_spaced_number
from .anchored import CONSTANT, NAME, unquoted
from .reading import bare_concept

PATH_STEPS = 4
FAR = PATH_STEPS**2  # the code of a longer path, and of any path where there is no parse


@dataclass(frozen=True)
class Words:
    """`heads` count from the sentence's start. A root, or a token with no parse, heads itself."""

    texts: list[str]
    spaces: list[bool]
    lowers: list[str]
    lemmas: list[str]
    heads: list[int]
    features: list[tuple[str, str, str, str]]  # shape, tag, dependency label, entity
    spaced_numbers: bool = True  # Whether "4 500 000" is read as one number.

    @classmethod
    def of(cls, sentence: Span, *, annotated: bool = True) -> "Words":
        """Without `annotated`, the sentence is read as if a blank pipeline had made it."""
        tokens, size = list(sentence), len(sentence)
        lowers = [token.lower_.replace("’", "'") for token in tokens]
        lemmas, heads, features = list(lowers), list(range(size)), []
        for i, token in enumerate(tokens):
            shape = token.shape_[:3] + ("" if token.whitespace_ or token.is_punct else "+")
            if annotated:
                lemmas[i] = token.lemma_.lower() or lowers[i]
                head = token.head.i - sentence.start
                heads[i] = head if 0 <= head < size else i
                features.append((shape, token.tag_, token.dep_, token.ent_iob_ + token.ent_type_))
            else:
                features.append((shape, "", "", ""))
        spaces = [bool(token.whitespace_) for token in tokens]
        return cls([token.text for token in tokens], spaces, lowers, lemmas, heads, features)

    def __len__(self) -> int:
        return len(self.texts)

    def text(self, tokens: Sequence[int]) -> str:
        return " ".join("".join(self.texts[i] + " " * self.spaces[i] for i in tokens).split())

    def spaced_number(self, start: int) -> tuple[str, int] | None:
        """Return the value and length in tokens of digits that are grouped by spaces."""
        return read_spaced_number(self.lowers, start) if self.spaced_numbers else None

    def number(self, start: int) -> tuple[str, int] | None:
        """Return the value and length in tokens of the number that starts at a token, if any."""
        return self.spaced_number(start) or read_number(self.lowers, start)

    def focus(self, tokens: Sequence[int]) -> int:
        """The token through which a run of tokens hangs in the parse."""
        return next((i for i in reversed(tokens) if self.heads[i] not in tokens), tokens[-1])

    def paths(self) -> np.ndarray:
        """For each pair of tokens, the steps up times PATH_STEPS plus the steps down, or FAR."""
        if self.heads == list(range(len(self))):
            return FAR * (1 - np.eye(len(self), dtype=int))
        heads, ancestors = np.array(self.heads), [np.arange(len(self))]
        for _ in range(PATH_STEPS - 1):
            ancestors.append(heads[ancestors[-1]])
        codes = np.full((len(self), len(self)), FAR)
        for code in reversed(range(FAR)):
            up, down = divmod(code, PATH_STEPS)
            codes[ancestors[up][:, None] == ancestors[down]] = code
        return codes


Lexicon = Mapping[str, Collection[str]]  # from a lemma to concepts that it can express

_STRUCTURAL = re.compile(r".*-(91|quantity|entity|interval)|government-organization")
_PRONOUNS = {
    forms[0]: forms
    for forms in map(
        str.split,
        ["i me my mine myself", "you your yours yourself yourselves", "he him his himself"]
        + ["she her hers herself", "it its itself", "we us our ours ourselves"]
        + ["they them their theirs themselves"],
    )
}
_QUESTION_WORDS = "what who whom whose which where when why how".split()


def is_structural(label: str) -> bool:
    """Whether the concept only ever holds others together, and has no word of its own."""
    return bool(_STRUCTURAL.fullmatch(label)) and label != "include-91"


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _resembles(stem: str, word: str) -> bool:
    if stem[:3] != word[:3]:
        return False
    shared = len(commonprefix([stem, word]))
    return shared >= min(4, len(stem)) and (shared >= len(stem) - 2 or shared >= 6)


def name_tokens(label: str, words: Words, taken: Collection[int]) -> tuple[int, ...]:
    """The longest run of free tokens that spells out the name or a part of it."""
    whole, best = _letters(label), tuple[int, ...]()
    parts = {_letters(part) for part in label[1:].split()}
    letters = ["?" if i in taken else _letters(text) for i, text in enumerate(words.texts)]
    for start in (i for i, found in enumerate(letters) if found):
        spelt = ""
        for end in range(start, len(words)):
            spelt += letters[end]
            if spelt not in whole:
                break
            if spelt == whole:
                return tuple(range(start, end + 1))
            partial = letters[start] in parts and letters[end] in parts and len(spelt) > 2
            if partial and not words.texts[start].islower() and end + 1 - start > len(best):
                best = tuple(range(start, end + 1))
    after = best[-1] + 1 if best else len(words)
    derived = after < len(words) and any(_resembles(part, letters[after]) for part in parts)
    return () if derived else best  # "South Korean" is no spelling of "South Korea"


def _concept_score(label: str, word: str, lemma: str, words: Words, lexicon: Lexicon) -> float:
    stem = bare_concept(label)
    if stem in (word, lemma):
        return 1.0
    if label in lexicon.get(lemma, ()) or label in lexicon.get(word, ()):
        return 0.85
    parts = stem.split("-")
    if len(parts) > 1:
        if stem != label:
            return 0.8 * (parts[0] in (word, lemma)) or 0.6 * _resembles("".join(parts), word)
        present = all(part in words.lowers or part in words.lemmas for part in parts)
        return 0.8 * (present and max(parts, key=len) in (word, lemma))
    if len(stem) < 3 or stem == "and":
        return 0.0
    return 0.6 * (_resembles(stem, word) or _resembles(stem, NEGATING_PREFIX.sub("", word)))


def scores(label: str, words: Words, lexicon: Lexicon) -> np.ndarray:
    """One score for each token. For a name, this finds derived words such as "Chinese"."""
    if is_structural(label):
        return np.zeros(len(words))
    if label in _PRONOUNS:  # the first mention, so that a parser can learn which one has the node
        mentions = np.isin(words.lowers, _PRONOUNS[label])
        return np.where(mentions.cumsum() == 1, 1.0, 0.6) * mentions
    if label == "amr-unknown":
        return 0.9 * np.isin(words.lowers, _QUESTION_WORDS) + 0.5 * np.isin(words.lowers, ["?"])
    if label[0] == NAME:
        last = label.lower().split()[-1].lstrip(NAME) if label[1:].strip() else ""
        return np.array([0.6 * (len(last) > 3 and _resembles(last, w)) for w in words.lowers])
    if label[0] == CONSTANT:
        value = unquoted(label[1:]).lower()
        if value in ("-", "+", "imperative", "expressive"):
            return np.array([0.9 * (value == "-" and w in ("not", "no")) for w in words.lemmas])
        numbers = [words.number(i) for i in range(len(words))]
        return np.array(
            [
                float(value in (word, number and number[0], MONTH_NUMBERS.get(word)))
                for word, number in zip(words.lowers, numbers, strict=True)
            ]
        )
    pairs = zip(words.lowers, words.lemmas, strict=True)
    return np.array([_concept_score(label, word, lemma, words, lexicon) for word, lemma in pairs])
