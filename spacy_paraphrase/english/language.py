"""Telling English from other languages in one short sentence.

Language identifiers are unsure of a few words, and foreign names mislead them. This looks only at
words that are not names: at their script, and at which language's function words they are.
"""

import re
import unicodedata
from functools import cache
from pathlib import Path
from runpy import run_path

import spacy.lang
from spacy.lang.en.stop_words import STOP_WORDS

_OTHERS = "af ca cs da de es et eu fi fr hr hu id it lt nb nl pl pt ro sk sl sq sv tl tr vi".split()
_WORD = re.compile(r"[^\W\d_]+")


@cache
def _stop_lists() -> list[set[str]]:
    """Not imported, since that would set up each language's tokenizer, which takes seconds."""
    folder = Path(spacy.lang.__file__).parent
    return [run_path(str(folder / code / "stop_words.py"))["STOP_WORDS"] for code in _OTHERS]


@cache
def english_words() -> frozenset[str]:
    """Return the lower-case words of four or more letters that are one token to GPT-2 and BART.

    The writer's own vocabulary will not do, because T5's also has German, French and Romanian.
    """
    return frozenset(Path(__file__).with_name("english_words.txt").read_text("utf-8").split())


def is_english(text: str) -> bool:
    """Say whether a sentence may be English."""
    letters = [character for character in text if character.isalpha()]
    found = _WORD.findall(text)
    words = [word.lower() for i, word in enumerate(found) if not i or not word.istitle()]
    if not any(word in STOP_WORDS and len(word) > 1 for word in words):
        latin = sum(unicodedata.name(letter, "").startswith("LATIN") for letter in letters)
        if 2 * latin < len(letters):
            return False
    english = [w for w in words if w in STOP_WORDS or w in english_words()]
    strange = [w for w in words if w not in english]
    accented = sum(not word.isascii() for word in strange)
    for stops in _stop_lists():
        theirs = sum(word in stops and len(word) > 1 for word in strange)
        ours = sum(word not in stops for word in english)
        if theirs + accented > ours and theirs + accented + len(strange) / 2 >= 2 + ours:
            return False
    return True
