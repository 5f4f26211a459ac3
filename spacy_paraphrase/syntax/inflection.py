"""The forms of English verbs and nouns, in American spelling."""

import re
from functools import cache
from pathlib import Path

_IRREGULAR = Path(__file__).with_name("irregular.txt")
_PRESENT = {("be", "VBZ"): "is", ("be", "VBP"): "are", ("have", "VBZ"): "has"}
_DOUBLES = re.compile(r"(?:qu|[^aeiou])*[aeiou][^aeiouwxy]")  # one short syllable
_VOWEL_SOUND = re.compile(
    r"(?!eu|on[ec]e?\b|uni[^nmd]|unani|u[bkrst][aeiou])[aeiou]|h(?:our|on[oe]|eir)", re.IGNORECASE
)


@cache
def _irregular() -> dict[tuple[str, str], list[str]]:
    lines = _IRREGULAR.read_text("utf-8").splitlines()
    rows = (line.split(" ; ") for line in lines if not line.startswith("#"))
    return {(kind, lemma): forms.split(", ") for kind, lemma, forms in rows}


def _with_s(word: str, after_o: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    if re.search(r"[^aeiou]o$", word):
        return word + after_o
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")


def inflect(lemma: str, tag: str) -> str:
    """The form that has this Penn Treebank tag. Any other tag gives the lemma."""
    if tag == "NNS":
        return _irregular().get(("n", lemma), [_with_s(lemma, "s")])[0]
    if tag in ("VBZ", "VBP"):
        return _PRESENT.get((lemma, tag), _with_s(lemma, "es") if tag == "VBZ" else lemma)
    if tag not in ("VBD", "VBN", "VBG"):
        return lemma
    listed = _irregular().get(("v", lemma))
    if listed and tag != "VBG":
        return listed[tag == "VBN"]
    doubled = lemma + lemma[-1]
    short = _DOUBLES.fullmatch(lemma) or re.search(r"(?:set|cut|run|get|gin|put|bid)$", lemma)
    if listed and (short or listed[1].startswith(doubled)) or _DOUBLES.fullmatch(lemma):
        lemma = doubled
    if tag == "VBG":
        return re.sub(r"(?<=..)(?<![eoy])e$", "", re.sub("ie$", "y", lemma)) + "ing"
    return re.sub(r"(?<=[^aeiou])y$", "i", lemma).removesuffix("e") + "ed"


def article(word: str) -> str:
    """The indefinite article that goes before a word."""
    return "an" if _VOWEL_SOUND.match(word) else "a"
