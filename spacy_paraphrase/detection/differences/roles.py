"""Things that two texts both name, but in each other's roles or in the opposite direction."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import combinations

from ...english.vocabulary import ARTICLES, COORDINATORS, COPULAS, GOAL_MARKERS, SOURCE_MARKERS
from ...results import Difference
from ..analysis import Range
from ..clashes import swapped_keys
from ..thresholds import MIN_SAME_MIDDLE
from .findings import WEIGHTS, Finding, Trial, quote, swap
from .linking import Side

_LONGEST_NOUN_PHRASE = 4  # This counts terms.
_MUTUAL = ("along with", "together with", "next to", "beside", "near", "alongside")


def _chunks(side: Side) -> list[list[int]]:
    """Return the runs of meaningful terms that stand together in both texts."""
    chunks: list[list[int]] = []
    for i, term in enumerate(side.terms):
        if i not in side.links or not term.has_meaning:
            continue
        follows = chunks and chunks[-1][-1] == i - 1 and "," not in side.between(i - 1, i)
        if follows and side.links[i] - side.links[i - 1] in (0, 1):
            chunks[-1].append(i)
        else:
            chunks.append([i])
    return chunks


def _middle(side: Side, left: list[int], right: list[int]) -> list[str]:
    terms = side.terms[max(left) + 1 : min(right)]
    return [term.lemma for term in terms if term.spelling not in ARTICLES]


def is_list(side: Side, left: list[int], right: list[int]) -> bool:
    """Return whether two runs may change places, as in a list or around "is" or "next to"."""
    middle = side.terms[max(left) + 1 : min(right)]
    words = {term.spelling for term in middle if term.kind == "function"} - ARTICLES
    verbs = any(term.tag.startswith("V") for term in middle if term.kind != "function")
    if words and words <= COPULAS and all(term.kind == "function" for term in middle):
        return True
    if " ".join(x.spelling for x in middle if x.spelling not in ARTICLES) in _MUTUAL:
        return True
    has_link = bool(words) or "," in side.between(max(left), min(right))
    return has_link and words <= COORDINATORS and not verbs


def are_alike(side: Side, left: list[int], right: list[int]) -> bool:
    """Return whether two runs are of a kind that lets each take the other's place."""
    a, b = side.terms[left[-1]], side.terms[right[-1]]
    if a.kind != b.kind and (a.relation == "compound") != (b.relation == "compound"):
        return False  # "a Paris chef in a hotel" is "a hotel chef in Paris".
    return a.kind == b.kind or a.tag[:1] == b.tag[:1] or {a.kind, b.kind} == {"name", "content"}


def _exchanged(side: Side, left: list[int], right: list[int]) -> Trial:
    text, (a, b), (c, d) = side.analysis.text, side.place(left), side.place(right)
    return text, text[:a] + text[c:d] + text[b:c] + text[a:b] + text[d:]


def _marker(side: Side, i: int) -> int | None:
    """Return the index of the "from" or "to" that leads to a term."""
    for j in range(i - 1, max(i - _LONGEST_NOUN_PHRASE, 0) - 1, -1):
        term = side.terms[j]
        if term.spelling in SOURCE_MARKERS | GOAL_MARKERS:
            return None if side.terms[j + 1].tag == "VB" and j + 1 < i else j
        if term.kind == "function" and term.spelling not in ARTICLES and term.tag != "PRP$":
            break
    return None


def _reversal(first: Side, in_first: list[int], second: Side, in_second: list[int]) -> Difference:
    def route(side: Side, indices: list[int]) -> str:
        marker = _marker(side, min(indices))
        return quote(side, side.place(indices if marker is None else [marker, *indices]))

    message = (
        f"The direction is reversed: {route(first, in_first)} against {route(second, in_second)}."
    )
    return Difference("roles", message, first.place(in_first), second.place(in_second))


def _directions(first: Side, second: Side) -> Iterator[Finding]:
    """Find the things that are a source in one text and a goal in the other."""
    turned = []
    for chunk in _chunks(first):
        a, b = _marker(first, chunk[0]), _marker(second, second_start := first.links[chunk[0]])
        if a is None or b is None:
            continue
        is_verb = "VB" in (first.terms[chunk[0]].tag, second.terms[second_start].tag)
        sources = [x.spelling in SOURCE_MARKERS for x in (first.terms[a], second.terms[b])]
        if sources[0] != sources[1]:
            turned.append((chunk, is_verb))
    if len(turned) > 1 or (turned and not turned[0][1]):
        indices = [i for chunk, _ in turned for i in chunk]
        difference = _reversal(first, indices, second, [first.links[i] for i in indices])
        first.used.update(indices)
        yield Finding(difference, WEIGHTS["roles"], faint=len(turned) == 1)


def _swaps_in_wording(first: Side, second: Side) -> Iterator[Finding]:
    """Find two things that have changed places around the same words."""
    for left, right in combinations(_chunks(first), 2):
        new_right, new_left = ([first.links[i] for i in run] for run in (left, right))
        if max(new_left) >= min(new_right) or not first.used.isdisjoint(left + right):
            continue
        middle, new_middle = _middle(first, left, right), _middle(second, new_left, new_right)
        if not middle or SequenceMatcher(None, middle, new_middle).ratio() < MIN_SAME_MIDDLE:
            continue
        if ("by" in middle) != ("by" in new_middle) or not are_alike(first, left, right):
            continue
        if is_list(first, left, right) or is_list(second, new_left, new_right):
            continue
        first.used.update(left + right)
        if len(middle) == 1 and middle[0] in GOAL_MARKERS:
            yield Finding(
                _reversal(first, left + right, second, new_left + new_right), WEIGHTS["roles"]
            )
        else:
            trial = min(_exchanged(first, left, right), _exchanged(second, new_left, new_right))
            yield Finding(
                swap(first, left, right, second, new_left + new_right), WEIGHTS["roles"], trial
            )


def _terms_at(side: Side, place: Range | None) -> list[int]:
    return [
        i
        for i, term in enumerate(side.terms)
        if place and place[0] <= term.place[0] < place[1] and i in side.links
    ]


def _has_agent(side: Side, indices: list[int]) -> bool:
    """Say whether the "by" of a passive stands among these terms."""
    return any(term.relation == "agent" for term in side.terms[min(indices) : max(indices)])


def _swaps_in_graphs(first: Side, second: Side) -> Iterator[Finding]:
    """Find the swaps that only the graphs show, as when one text is passive.

    The parser can be wrong, so the texts must bear them out: either the order or the voice differs.
    """
    for keys in swapped_keys(first.analysis, second.analysis):
        nodes = [first.analysis.find(key) for key in keys]
        left, right = sorted(_terms_at(first, node.place if node else None) for node in nodes)
        if not left or left[-1] >= right[0] or not first.used.isdisjoint(left + right):
            continue
        crossed = first.links[left[0]] > first.links[right[0]]
        counterparts = [first.links[i] for i in left + right]
        same_voice = _has_agent(first, left + right) == _has_agent(second, counterparts)
        is_swap = crossed == same_voice and not is_list(first, left, right)
        if is_swap and are_alike(first, left, right):
            first.used.update(left + right)
            yield Finding(
                swap(first, left, right, second, counterparts),
                WEIGHTS["roles_in_graphs"],
                faint=True,
            )


def find_swaps(first: Side, second: Side) -> Iterator[Finding]:
    """Yield reversed directions and swapped roles. Each thing is reported once."""
    yield from _directions(first, second)
    yield from _swaps_in_wording(first, second)
    yield from _swaps_in_graphs(first, second)
