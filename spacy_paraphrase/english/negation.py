"""The words and affixes that negate.

`NEGATIONS` is the base set. A task that needs more words or fewer has its list here, with the
reason for the difference.

>>> "cannot" in NEGATIONS, "hardly" in NEGATIONS, "hardly" in SCOPING_NEGATIONS
(True, False, True)
"""

import re

# These negate the word that they depend on. A parse gives them the label "neg".
NEGATIVE_ADVERBS = frozenset({"not", "never"})
# Each of these has the pronoun that stands for it after "not": "nobody" is "not ... anyone".
NEGATIVE_PRONOUNS = {
    "nobody": "anyone",
    "nothing": "anything",
    "nowhere": "anywhere",
    "none": "any",
}
_NEGATIVE_CONJUNCTIONS = frozenset({"neither", "nor"})
NEGATIONS = NEGATIVE_ADVERBS.union({"no", "cannot"}, NEGATIVE_PRONOUNS, _NEGATIVE_CONJUNCTIONS)

# The rules of grammar move nothing into or out of the scope of these. Words that nearly negate have
# scope too. "Nowhere" is mostly a verb's complement, which a move leaves alone: "went nowhere".
SCOPING_NEGATIONS = (NEGATIONS - {"nowhere"}) | {"hardly", "rarely", "seldom", "few"}

# A sentence whose subject or object has one of these is not made into a synthetic training pair.
# They are the negations that stand in a plain noun phrase, without "of" or a conjunction.
NEGATIVE_QUANTIFIERS = NEGATIONS & {"no", "nobody", "nothing"}

# A paraphrase has one of these if its source has. The filter reads written words, in which "n't"
# is not spelt out, and "unable" is a common rewording of "cannot".
EXPLICIT_NEGATIONS = NEGATIONS | {"n't", "unable"}

# A reworded page keeps its wording closer, and so has as many of these as its source, in the same
# order among its quantifiers. Its text still has curly apostrophes.
NEGATIVE_PARTICLES = (NEGATIONS - {*NEGATIVE_PRONOUNS, *_NEGATIVE_CONJUNCTIONS}) | {"n't", "n’t"}

# The detector reads text as people type it ("nope", "dont"). It looks for any word that can
# set two texts apart, so words that exclude something count too.
_INFORMAL = frozenset({"nope", "nah"})
_EXCLUDING = frozenset({"non", "without", "unable", "except", "unless"})
_CONTRACTED = r"\w+n't|(do|does|did|is|are|was|were|has|have|had|ca|wo|ai|must|\w+ould)nt"
ANY_NEGATION = re.compile("|".join([*sorted(NEGATIONS | _INFORMAL | _EXCLUDING), _CONTRACTED]))

# These two hold words that can stand for a negation, as "failed to pay" does for "did not pay".
# The filter of paraphrases has no lemmas, so it matches stems and affixes. It may be generous,
# because the verifier comes after it.
IMPLIED_NEGATION = re.compile(
    r"without|unless|until|yet|only|except|other|instead|rather|free|out|off|away|zero|hardly"
    r"|(?:lack|fail|refus|declin|stop|ceas|miss|absen|avoid|prevent|forbid|prohibit|exclu|refrain"
    r"|den[iy]|ignor|omit|forg[eo]t|barr|bann)\w*|regardless|\w{3,}less|(?:un|non|dis)\w{4,}"
    r"|i(?:n|m|l|r)\w*(?:ble|ct|id|ent|ete|ate|ive|al)"
)
# The detector has lemmas, and it tests affixes apart, against the other text's words.
NEGATIVE_LEMMAS = frozenset(
    """fail failure lack refuse decline deny reject avoid prevent stop forget lose miss ban forbid
    prohibit absent absence free zero hardly barely scarcely rarely seldom few little instead rather
    exclude omit ignore skip trouble problem issue difficulty impossible wrong broken empty
    only yet still until against doubt oppose cease quit""".split()
)

# AMR writes a word with one of these prefixes as its stem under a negation.
NEGATING_PREFIX = re.compile(r"^(?:un|in|im|ir|il|dis|non-?)(?=[a-z]{3})")
# Two words that differ only in these affixes may be opposites, as "enable" and "disable" are.
OPPOSING_AFFIX = re.compile(r"^(un|non|dis|de|mis|anti|in|im|il|ir|en|ex)(?=\w{3})|(less|ful)$")
# Only these are sure to negate. The others also start words such as "exchange" and "depart".
SURE_AFFIX = re.compile(r"^(un|non|dis|anti)|less$")

_IDIOM = re.compile(
    r"\b(not (only|just|to mention)|or not|no (matter|doubt|wonder|sooner|less than|more than)"
    r"|nothing but|no\.? ?\d)",
    re.IGNORECASE,
)


def idioms(text: str) -> list[tuple[int, int]]:
    """Return the character ranges in which a negative word denies nothing.

    >>> idioms("It is not only cheap.")
    [(6, 14)]
    """
    return [match.span() for match in _IDIOM.finditer(text)]
