"""Whether a sentence's first word keeps its capital when it moves.

The tagger often takes such a word for a name ("Drought"), or a name for a noun ("Pfizer"), so a
list of common words serves as a second opinion.
"""

import re
from functools import cache
from pathlib import Path

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.tokens import Token

_NATIONALITY = re.compile(r".*((?<!ici)ans?|ese|ish|ch|is?|ic|eek|iss|ims?|(?<!log)ists?)")
_ENDINGS = ("s", "es", "d", "ed", "r", "er", "ing")
_OBJECT_OPENERS = ("the", "a", "an", "my", "your", "me", "all")
_KIN = ("Dad", "Mum", "Mom", "Grandpa", "Grandma")


@cache
def _common_words() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("common_words.txt").read_text("utf-8").split())


def _is_common(token: Token) -> bool:
    forms = {token.lemma_, *(token.lower_.removesuffix(ending) for ending in _ENDINGS)}
    return token.lower_ in STOP_WORDS or not _common_words().isdisjoint(forms)


def _is_plural_noun(token: Token) -> bool:
    if token.head.tag_ == "VBZ":
        return False
    if not token.text.endswith("s"):
        return token.tag_ == "NNS" and token.lemma_.lower() != token.lower_  # "Mice"
    agrees = token.dep_ == "nsubj" and token.head.tag_ == "VBP" and not token.conjuncts
    return agrees or token.tag_ == "NNS" or not token.ent_type_


def keeps_capital(token: Token) -> bool:
    if token.text in ("I", *_KIN) or len(token) > 1 and not token.text[1:].islower():
        return True
    following = token.doc[token.i + 1 : token.i + 2].text
    if following.lower() in _OBJECT_OPENERS:
        return False  # a command
    common = _is_common(token)
    if token.ent_type_ in ("NORP", "LANGUAGE") and _NATIONALITY.fullmatch(token.text):
        return not common
    if _is_plural_noun(token):
        return False
    if token.pos_ == "PROPN":
        in_name = token.dep_ == "compound" and following.istitle()
        return bool(token.ent_type_) or token.dep_ != "ROOT" and (in_name or not common)
    if common and token.ent_type_ != "PERSON":
        return False
    if token.tag_ == "JJ" and token.text.endswith(("ian", "ese")):
        return True
    # A singular noun is seldom a subject on its own, whereas a name is.
    return token.dep_ in ("nsubj", "nsubjpass", "poss") and token.tag_ != "VBG"
