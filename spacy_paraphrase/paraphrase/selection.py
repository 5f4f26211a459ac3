"""The last step: choosing candidates that are likely to be sound, and unlike one another.

Tests on content words: whether a text changes any, and whether it has lost some.
"""

from collections.abc import Sequence

from ..text.words import DEEP, align_words, overlap, pieces, stem
from .candidates import Candidate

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
_SPARE_WORDS, _SPARE_SHARE = 1, 0.15  # A shorter wording may save so many content words.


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
    before, after = (len(set(map(stem, _content_words(own)))) for own in (source, text))
    return before - after > _SPARE_WORDS + _SPARE_SHARE * before


_OVERLAP_COST = 0.3  # in probability, for a text all of whose word pairs are known
_DEPTH_BONUS = 0.1  # for a deep one


def choose(source: str, candidates: Sequence[Candidate], n: int) -> tuple[Candidate, ...]:
    """Choose up to `n` by maximal marginal relevance, and return them with the best score first.

    Of texts that differ only in function words, the one with the best score is considered.
    """
    waiting: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda own: -own.paraphrase.score):
        if not any(is_near_copy(candidate.text, better.text) for better in waiting):
            waiting.append(candidate)
    chosen: list[Candidate] = []

    def worth(candidate: Candidate) -> float:
        shared = max(overlap(candidate.text, x) for x in [source, *(own.text for own in chosen)])
        return candidate.paraphrase.score - _OVERLAP_COST * shared + _DEPTH_BONUS * (shared <= DEEP)

    while len(chosen) < min(n, len(waiting)):
        chosen.append(max((own for own in waiting if own not in chosen), key=worth))
    return tuple(own for own in waiting if own in chosen)
