"""Words that have little meaning of their own, and the few among them that can be opposed."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("a an the")
COORDINATORS = _words("and or nor vs versus v &")
COPULAS = _words("be am is are was were been being 's 're 'm")
SOURCE_MARKERS = _words("from")
GOAL_MARKERS = _words("to into onto toward towards")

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
    _words(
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
LIGHT_WORDS = _words(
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
