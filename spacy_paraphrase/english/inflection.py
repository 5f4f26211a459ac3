"""The forms of English verbs and nouns, in American spelling."""

import re
from functools import cache
from pathlib import Path

from ..text.words import data_lines

_IRREGULAR = Path(__file__).with_name("irregular.txt")
_SPECIAL = {
    ("be", "VBZ"): "is",
    ("be", "VBP"): "are",
    ("be", "VBG"): "being",
    ("have", "VBZ"): "has",
    ("singe", "VBG"): "singeing",
}
_PLURAL = re.compile(r"(?!lens$).*[^aiosu]s")  # "earnings", "facilities"
_TAKES_ES = re.compile(r"(?:[sxz]|sh|(?<!stoma)(?<!te)ch|^[gn]o|-go)$")
_DOUBLES = re.compile(r"(?:qu|[^aeiou])*[aeiou][^aeiouwxy]")  # one short syllable
_VOWEL_SOUND = re.compile(
    r"(?!e[uw]|on[ec]e?\b|uni[^nmd]|unani|u[bkrst][aeiou])[aeiou]|h(?:our|ono|onest|eir)",
    re.IGNORECASE,
)


@cache
def _irregular() -> dict[tuple[str, str], list[str]]:
    rows = (line.split(" ; ") for line in data_lines(_IRREGULAR))
    return {(kind, lemma): forms.split(", ") for kind, lemma, forms in rows}


def _with_s(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    if word.endswith("z") and _DOUBLES.fullmatch(word):
        return f"{word}zes"
    return word + ("es" if _TAKES_ES.search(word) else "s")


def _plural(noun: str) -> str:
    if listed := _irregular().get(("n", noun)):
        return listed[0]
    return noun if _PLURAL.fullmatch(noun) else _with_s(noun)


def _stem(verb: str) -> str:
    """The verb as it is spelt before "-ed" and "-ing": stopp, admitt, panick."""
    doubled = verb + verb[-1]
    if _DOUBLES.fullmatch(verb):
        return doubled
    if listed := _irregular().get(("v", verb)):
        stressed = verb.endswith(("set", "cut", "run", "get", "gin", "put", "bid"))
        if stressed or listed[1].startswith(doubled):
            return doubled
    return f"{verb}k" if verb.endswith("ic") else verb


def inflect(lemma: str, tag: str) -> str:
    """The form that has this Penn Treebank tag. Any other tag gives the lemma."""
    if (lemma, tag) in _SPECIAL:
        return _SPECIAL[lemma, tag]
    if tag == "NNS":
        return _plural(lemma)
    if tag == "VBZ":
        return f"{lemma}es" if re.search(r"[^aeiou]o$", lemma) else _with_s(lemma)
    if tag == "VBG":
        stem = re.sub("ie$", "y", _stem(lemma))
        return re.sub(r"(?<=..)(?<![eoy])e$", "", stem) + "ing"
    if tag not in ("VBD", "VBN"):
        return lemma
    if listed := _irregular().get(("v", lemma)):
        return listed[tag == "VBN"]
    return re.sub(r"(?<=[^aeiou])y$", "i", _stem(lemma)).removesuffix("e") + "ed"


def article(word: str) -> str:
    """The indefinite article that goes before a word."""
    return "an" if _VOWEL_SOUND.match(word) else "a"
