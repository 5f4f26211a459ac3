"""The words for dates and periods."""

_NAMES = (
    "january february march april may june july august september october november december "
    "monday tuesday wednesday thursday friday saturday sunday"
).split()

# Each form has the word that it stands for.
DATES = {form: name for name in _NAMES for form in (name, name[:3], f"{name}s")}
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
