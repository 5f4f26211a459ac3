"""The part of BART's vocabulary that a paraphrase needs. Scoring the rest would take a third of
the decoder's time.
"""

import re
from collections import defaultdict

from spacy.lang.en.stop_words import STOP_WORDS

from .codecs import Codec

_COMMON, _RARE = 2000, 30_000  # ids run from common to rare
_SPACE = "Ġ"
_LISTED = re.compile(rf"[{_SPACE}A-Z']?[a-z]+")
_WORD = re.compile(rf"[{_SPACE}▁]([a-z]+)")
_STEM = 4  # letters


class Vocabulary:
    """`shortlist` has the common tokens and the ordinary words, but no names, numbers or code.

    `words` are the ids that start a word in lower case, and `content` those that are no stop word.
    """

    def __init__(self, codec: Codec, size: int) -> None:
        self.codec = codec
        tokens = [codec.tokenizer.id_to_token(i) or "" for i in range(size)]
        common = _COMMON if f"{_SPACE}the" in tokens else size
        self.shortlist = [
            i
            for i, own in enumerate(tokens)
            if i < common or (i < _RARE and _LISTED.fullmatch(own))
        ]
        words = {i: found[1] for i, own in enumerate(tokens) if (found := _WORD.fullmatch(own))}
        self.words = frozenset(words)
        self.content = frozenset(i for i, word in words.items() if word not in STOP_WORDS)
        self._families: dict[str, list[int]] = defaultdict(list)
        for i in range(_RARE, size):
            if _LISTED.fullmatch(tokens[i]):
                self._families[tokens[i].lstrip(_SPACE).lower()[:_STEM]].append(i)

    def forms(self, source: str) -> set[int]:
        """The ids of a text's words in any place, and of rare words that start alike."""
        words = set(re.findall(r"\w+", source))
        cased = {form for word in words for form in (word, word.lower(), word.capitalize())}
        ids = set(self.codec.ids("".join(f" {word}\n{word}\n" for word in cased)))
        return ids.union(*(self._families.get(word.lower()[:_STEM], ()) for word in words))
