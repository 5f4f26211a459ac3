"""Comparing the content words of two texts: whether any has changed, and whether some are lost."""

from ..text.words import align_words, pieces, stem
from .thresholds import DROPPED_CONTENT_SHARE, DROPPED_CONTENT_SLACK

# The closed classes, with the pieces that contractions leave.
_FUNCTION_WORDS = frozenset(
    """
    a an the this that these those some any each every all both another such there here
    i me my mine myself you your yours yourself he him his himself she her hers herself it its
    itself we us our ours ourselves they them their theirs themselves one
    who whom whose what whats which when where why how whether
    am is are was were be been being do does did have has had having s re ve ll d m im ive
    can ca cannot could will wo would shall should may might must not n't n’t
    of to in on at for by with from as about into onto upon within inside during per via than
    and or but so yet if because since although though while whilst until till
    please just also too very really then
    """.split()
)


def _content_words(text: str) -> list[str]:
    return [word for word in pieces(text) if word not in _FUNCTION_WORDS]


def is_near_copy(text: str, other: str) -> bool:
    """Say whether two texts differ only in function words, and keep their words' order.

    >>> is_near_copy("I can't find the key", "I cannot find my key")
    True
    >>> is_near_copy("After that, we left", "We left after that")
    False
    """
    if _content_words(text) != _content_words(other):
        return False
    places = [j for _, j in sorted(align_words(pieces(text), pieces(other)).items())]
    return places == sorted(places)


def drops_content(source: str, text: str) -> bool:
    """Say whether the text lacks many more of the source's content words than it brings.

    >>> drops_content("We met at the old harbour wall after dinner.", "We met after dinner.")
    True
    """
    before, after = (len(set(map(stem, _content_words(side)))) for side in (source, text))
    return before - after > DROPPED_CONTENT_SLACK + DROPPED_CONTENT_SHARE * before
