"""What a question asks for, however it is put."""

import re
from typing import NamedTuple

_WHAT = r"(?:what|which)(?:'s|s| is| are| was| were| would be| will be| should be)?(?: \w+){0,3}? "
# The first pattern that fits at a question word names what it asks for.
_ASKED = {
    "amount": r"how (?:much|many)|" + _WHAT + r"(?:price|cost|amount|number|fee|salary|total)s?",
    "duration": r"how (?:long|soon)|" + _WHAT + r"(?:duration|length)",
    "frequency": r"how (?:often|frequently)",
    "reason": r"why|how come|how is it that|what (?:causes|caused|makes)|"
    + _WHAT
    + "(?:reason|cause)s?",
    "degree": r"how (?!do|does|did|can|could|should|would|will|is|are|was|were|to|i|you|we|has|have"
    r"|may|might|must|shall|am|the|a|one|about)\w+",
    "manner": r"how|" + _WHAT + r"(?:way|step|method|tip|procedure|process|trick|technique)s?",
    "time": r"when|" + _WHAT + r"(?:time|date|day|year|month)",
    "place": r"where|" + _WHAT + r"(?:place|location|city|country|site|website)s?",
    "person": r"who|whom|whose",
    "thing": r"what|which",
}
_QUESTION = re.compile(
    r"(?:^|(?<=[.?!:,] ))(?:(?:and|so|but|in|on|at|for|to|from|by|with) )?(?:"
    + "|".join(rf"(?P<{name}>{pattern})\b" for name, pattern in _ASKED.items())
    + r")(?=[^.!]*(?:\?|$))",
    re.IGNORECASE,
)
_FRONTED_CLAUSE = re.compile(r"(when|where) (i|you|we|he|she|it|they|the|a|an|my)\b", re.IGNORECASE)


class Question(NamedTuple):
    """`asked` is "thing" for a bare "what" or "which", which can ask for anything."""

    asked: str
    place: tuple[int, int]


def find_questions(text: str) -> list[Question]:
    """Return the question words that open the text's sentences and clauses."""
    found = []
    for match in _QUESTION.finditer(text):
        asked = str(match.lastgroup)
        start = match.start(asked)
        is_relative = text[:start].rstrip().endswith(",") and "?" not in text[start:]
        if not is_relative and not _FRONTED_CLAUSE.match(text, start):
            found.append(Question(asked, match.span(asked)))
    return found
