"""The closed classes of words: function words, dates and periods, and question words.

The detector uses them to tell a difference in wording from one in meaning.

>>> are_opposed("before", "after"), period_of("monthly")
(True, 'month')
>>> find_questions("What is the price of a ticket?")
[Question(asked='amount', place=(0, 17))]
"""

import re
from typing import NamedTuple


def word_set(text: str) -> frozenset[str]:
    """Return the words of a text that is written as a list, with spaces between them."""
    return frozenset(text.split())


ARTICLES = word_set("a an the")
COORDINATORS = word_set("and or nor vs versus v &")
COPULAS = word_set("be am is are was were been being 's 're 'm")
SOURCE_MARKERS = word_set("from")
GOAL_MARKERS = word_set("to into onto toward towards")

# In each group, the words between two bars say the same, and the opposite of the others.
_CONTRASTS = {
    "order": "before prior earlier until till | after afterwards later since | during",
    "share": "all every each everyone everybody everything | some several someone somebody"
    " something | most | few | many",
    "size": "more over above greater exceeding | less fewer under below beneath",
    "limit": "least | most",
    "force": "must | should ought | can could may might | will",
    "gender": "he him his himself | she her hers herself",
    "height": "up | down",
    "switch": "on | off",
    "side": "in inside into within | out outside",
    "stance": "for | against",
    "list": "and | or",
    "frequency": "always | often usually | sometimes | rarely seldom",
    "reason": "because | although though despite | if | unless",
    "place": "here | there",
}
_SENSES = {
    group: {word: i for i, same in enumerate(words.split("|")) for word in same.split()}
    for group, words in _CONTRASTS.items()
}

FUNCTION_WORDS = frozenset().union(
    ARTICLES,
    COORDINATORS,
    COPULAS,
    SOURCE_MARKERS,
    GOAL_MARKERS,
    *_SENSES.values(),
    word_set(
        """this that these those any anyone anybody anything another other others such both either
        i me my mine myself you your yours yourself they them their theirs
        it its itself we us our ours ourselves themselves own s u ur im do does did done doing have
        has had having 've 'd 'll ve shall would gon na going of at by with as about along
        among amongst around between per than through throughout upon via regarding
        concerning including according but so yet then thus therefore hence however also too while
        whilst whereas whether when where which who whom whose what why how whatever whenever
        wherever very quite rather really just only even still already ever else much well
        indeed actually simply basically exactly please kindly oh ok okay hey hi hello etc
        meanwhile moreover furthermore instead again now currently away back together
        respectively mr mrs ms inc corp co ltd"""
    ),
)
# These lemmas frame a request or carry another word's meaning, so one text can have them alone.
LIGHT_WORDS = word_set(
    """get make go take give put come let want need wish know tell say add think mean help try use
    find see look way thing lot kind sort type possible able good best one person people someone
    become happen exist call name locate situate base follow consider note available certain
    various specific particular actual real current overall total approximately nearly almost
    roughly ask wonder like love tip step method idea part time place fact case"""
)


def is_quantifier(word: str) -> bool:
    """Return whether a function word says how many, as "several" does."""
    return word in _SENSES["share"]


def are_opposed(first: str, second: str) -> bool:
    """Return whether two function words exclude each other, as "before" and "after" do."""
    return any(
        first in senses and second in senses and senses[first] != senses[second]
        for senses in _SENSES.values()
    )


MONTHS = (
    "january february march april may june july august september october november december"
).split()
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()

# This maps each form of a word for a date or a period to the word itself.
DATES = {form: name for name in MONTHS + WEEKDAYS for form in (name, name[:3], f"{name}s")}
DATES |= {"sept": "september", "tues": "tuesday", "thur": "thursday", "thurs": "thursday"}
DATES |= {
    form: word
    for word in (
        "today tomorrow yesterday tonight morning afternoon evening night noon midnight ago next "
        "last previous minute hour day week fortnight month year decade weekend weekday hourly "
        "daily weekly monthly quarterly yearly annual spring summer autumn winter"
    ).split()
    for form in (word, f"{word}s")
}

# These say which period is meant, when they stand beside the word for one.
PERIOD_MODIFIERS = {
    **dict.fromkeys(["last", "past", "previous", "prior", "ago"], "last"),
    **dict.fromkeys(["next", "coming", "following", "upcoming"], "next"),
    **dict.fromkeys(["this", "current"], "this"),
    "early": "early",
    "late": "late",
}
_RATES = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month"}
_RATES |= {"quarterly": "quarter", "quarter": "quarter", "yearly": "year", "annual": "year"}
_RATES |= {"annually": "year", "nightly": "night", "century": "century"}
_ALSO_OTHER_WORDS = {"may", "march", "mar", "sat", "sun", "wed", "mon", "mars", "marchs", "mays"}


def period_of(word: str) -> str | None:
    """Return the date or period that a word names as it is written: "month" for "monthly"."""
    lower = word.lower().rstrip(".")
    if lower in PERIOD_MODIFIERS or (lower in _ALSO_OTHER_WORDS and not word.istitle()):
        return None
    return _RATES.get(lower) or DATES.get(lower)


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
    """What a question asks for, however it is put, and the character range that says so.

    `asked` is "thing" for a bare "what" or "which", which can ask for anything.
    """

    asked: str
    place: tuple[int, int]


def find_questions(text: str) -> list[Question]:
    """Return the question words that open the text's sentences and clauses."""
    questions = []
    for match in _QUESTION.finditer(text):
        asked = str(match.lastgroup)
        start = match.start(asked)
        is_relative = text[:start].rstrip().endswith(",") and "?" not in text[start:]
        if not is_relative and not _FRONTED_CLAUSE.match(text, start):
            questions.append(Question(asked, match.span(asked)))
    return questions
