"""Guesses whether a noun names someone who can receive or act, as against a thing or a place."""

import re

from spacy.tokens import Token

from .clauses import words

_PRONOUNS = words(
    """i me you he him she her we us they them someone somebody everyone everybody anyone anybody
    nobody"""
)
_PEOPLE = words(
    """person people child kid baby boy girl son wife husband mum mom dad aunt uncle cousin niece
    nephew grandma grandpa twin friend colleague neighbour boss chief head guest host client patient
    student parent resident president agent pupil nurse judge clerk chef cook coach guard guide
    captain pilot king queen priest poet artist athlete victim witness suspect thief lady adult
    employee trainee refugee landlord expert official candidate architect critic mechanic"""
)
_GROUPS = words(
    """family couple team staff crew class group audience public police army jury committee board
    council government company firm bank club charity union school agency dog cat horse"""
)
_PLACES_AND_TIMES = ("GPE", "LOC", "FAC", "EVENT", "DATE", "TIME")
_AGENTIVE = re.compile(r".+[^e]er|.{3,}(?:eer|[sty]or|ist|ian|ant)|.*man")
_THINGS = words(
    """answer banner border center chapter character computer container corner counter cover dinner
    disaster drawer error filter folder freezer hammer heater ladder laughter letter list matter
    meter monitor motor number offer order paper plant power printer quarter restaurant river router
    sensor server shelter shower summer supper tower transfer water weather winter grant"""
)


def is_person(noun: Token) -> bool:
    """Say whether the noun probably names one or more people."""
    lemma = noun.lemma_.lower()
    if noun.pos_ == "PROPN" and lemma not in _PEOPLE:
        return noun.ent_type_ == "PERSON"
    is_agentive = noun.pos_ == "NOUN" and bool(_AGENTIVE.fullmatch(lemma)) and lemma not in _THINGS
    return noun.lower_ in _PRONOUNS or lemma in _PEOPLE or is_agentive


def can_receive(noun: Token) -> bool:
    """Say whether the noun probably names people, a body of them or a pet."""
    is_name = noun.pos_ == "PROPN" and noun.ent_type_ not in _PLACES_AND_TIMES
    return is_name or is_person(noun) or noun.lemma_.lower() in _GROUPS
