"""The forms of English verbs, in American spelling, and the cases of pronouns.

>>> [inflect("stop", tag) for tag in ("VBZ", "VBD", "VBG")], inflect("write", "VBN")
(['stops', 'stopped', 'stopping'], 'written')
"""

import re
from functools import cache
from pathlib import Path
from typing import Literal

from ..text.words import data_lines

Agreement = Literal["first singular", "third singular", "plural"]  # "You" counts as plural.

OBJECT_CASE = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
SUBJECT_CASE = {"me": "I", "him": "he", "her": "she", "us": "we", "them": "they"}

_SPECIAL = {
    ("be", "VBZ"): "is",
    ("be", "VBP"): "are",
    ("be", "VBG"): "being",
    ("have", "VBZ"): "has",
    ("singe", "VBG"): "singeing",
}
# spaCy gives these verbs their British lemma, with one "l".
_ONE_L = frozenset("appal distil enrol enthral fulfil instal instil".split())
_TAKES_ES = re.compile(r"(?:[sxz]|sh|(?<!stoma)(?<!te)ch)$")
_DOUBLES = re.compile(r"(?:qu|[^aeiou])*[aeiou][^aeiouwxy]")  # one short syllable


@cache
def _irregular() -> dict[str, list[str]]:
    """Return the past tense and the past participle of each irregular verb."""
    rows = map(str.split, data_lines(Path(__file__).with_name("irregular_verbs.txt")))
    return {lemma: forms for lemma, *forms in rows}


def _with_s(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    if word.endswith("z") and _DOUBLES.fullmatch(word):
        return f"{word}zes"
    return word + ("es" if _TAKES_ES.search(word) else "s")


def _stem(verb: str) -> str:
    """Return the verb as it is spelt before "-ed" and "-ing", as in "stopp" and "panick"."""
    doubled = verb + verb[-1]
    if _DOUBLES.fullmatch(verb):
        return doubled
    if irregular := _irregular().get(verb):
        stressed = verb.endswith(("set", "cut", "run", "get", "gin", "put", "bid"))
        if stressed or irregular[1].startswith(doubled):
            return doubled
    return f"{verb}k" if verb.endswith("ic") else verb


def inflect(lemma: str, tag: str) -> str:
    """Return the form of a verb that has this Penn Treebank tag, or the lemma for other tags."""
    if lemma in _ONE_L:
        lemma += "l"
    if (lemma, tag) in _SPECIAL:
        return _SPECIAL[lemma, tag]
    if tag == "VBZ":
        return f"{lemma}es" if re.search(r"[^aeiou]o$", lemma) else _with_s(lemma)
    if tag == "VBG":
        stem = re.sub("ie$", "y", _stem(lemma))
        return re.sub(r"(?<=..)(?<![eoy])e$", "", stem) + "ing"
    if tag not in ("VBD", "VBN"):
        return lemma
    if irregular := _irregular().get(lemma):
        return irregular[tag == "VBN"]
    return re.sub(r"(?<=[^aeiou])y$", "i", _stem(lemma)).removesuffix("e") + "ed"


def finite_tag(is_past: bool, agreement: Agreement) -> str:
    """Return the Penn Treebank tag of a verb with this tense and subject."""
    return "VBD" if is_past else "VBZ" if agreement == "third singular" else "VBP"


def finite_form(lemma: str, is_past: bool, agreement: Agreement) -> str:
    """Return the present or past form of a verb that agrees with its subject.

    >>> finite_form("be", False, "first singular"), finite_form("have", False, "third singular")
    ('am', 'has')
    """
    if lemma == "be" and is_past:
        return "were" if agreement == "plural" else "was"
    if lemma == "be" and agreement == "first singular":
        return "am"
    return inflect(lemma, finite_tag(is_past, agreement))
