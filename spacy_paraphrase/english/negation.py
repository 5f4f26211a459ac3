"""The words and affixes that negate."""

import re

NEGATION = re.compile(
    r"no|not|nope|nah|never|none|nothing|nobody|nowhere|neither|nor|non|without|cannot|unable"
    r"|except|unless|\w+n't|(do|does|did|is|are|was|were|has|have|had|ca|wo|ai|must|\w+ould)nt"
)
OPPOSING_AFFIX = re.compile(r"^(un|non|dis|de|mis|anti|in|im|il|ir|en|ex)(?=\w{3})|(less|ful)$")
# The others also start words that negate nothing, such as "exchange" and "depart".
SURE_AFFIX = re.compile(r"^(un|non|dis|anti)|less$")

# These lemmas can stand for a negation and another word: "failed to pay" is "did not pay".
NEGATIVE_LEMMAS = frozenset(
    """fail failure lack refuse decline deny reject avoid prevent stop forget lose miss ban forbid
    prohibit absent absence free zero hardly barely scarcely rarely seldom few little instead rather
    exclude omit ignore skip trouble problem issue difficulty impossible wrong broken empty
    only yet still until against doubt oppose cease quit""".split()
)
_IDIOM = re.compile(
    r"\b(not (only|just|to mention)|or not|no (matter|doubt|wonder|sooner|less than|more than)"
    r"|nothing but|no\.? ?\d)",
    re.IGNORECASE,
)


def idioms(text: str) -> list[tuple[int, int]]:
    """Return where the text has a negative word that denies nothing, as in "not only"."""
    return [match.span() for match in _IDIOM.finditer(text)]
