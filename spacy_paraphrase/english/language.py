"""Telling English from other languages in one short sentence.

Language identifiers are unsure of a few words, and foreign names mislead them. This looks only at
words that are not names: at their script, and at which language's function words they are.
"""

import re
import unicodedata
from functools import cache
from pathlib import Path

from ..text.words import STOP_WORDS, data_lines

_WORD = re.compile(r"[^\W\d_]+")


@cache
def _foreign_stop_words() -> list[frozenset[str]]:
    """Return the stop words of each of 27 other languages that are written in Latin letters.

    They are copied from spaCy, where importing them would take seconds to set up the tokenizers.
    """
    lines = data_lines(Path(__file__).with_name("foreign_stop_words.txt"))
    return [frozenset(line.partition(":")[2].split()) for line in lines]


@cache
def english_words() -> frozenset[str]:
    """Return the lower-case words of four or more letters that are one token to GPT-2 and BART.

    The writer's own vocabulary will not do, because T5's also has German, French and Romanian.
    """
    return frozenset(Path(__file__).with_name("english_words.txt").read_text("utf-8").split())


def is_english(text: str) -> bool:
    """Say whether a sentence may be English.

    >>> is_english("Pierre Dubois is in Avignon."), is_english("Je ne sais pas où il est.")
    (True, False)
    """
    letters = [character for character in text if character.isalpha()]
    written = _WORD.findall(text)
    words = [word.lower() for i, word in enumerate(written) if not i or not word.istitle()]
    if not any(word in STOP_WORDS and len(word) > 1 for word in words):
        latin = sum(unicodedata.name(letter, "").startswith("LATIN") for letter in letters)
        if 2 * latin < len(letters):
            return False
    english = [w for w in words if w in STOP_WORDS or w in english_words()]
    unknown = [w for w in words if w not in english]
    accented = sum(not word.isascii() for word in unknown)
    for stop_words in _foreign_stop_words():
        foreign = sum(word in stop_words and len(word) > 1 for word in unknown)
        only_english = sum(word not in stop_words for word in english)
        if (
            foreign + accented > only_english
            and foreign + accented + len(unknown) / 2 >= 2 + only_english
        ):
            return False
    return True
