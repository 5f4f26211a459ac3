"""A sentence's constituents that moved, and where each word went in a paraphrase."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ..results import Paraphrase, Rewrites
from ..runtime.loading import english_tokenizer
from . import fill, text_width

if TYPE_CHECKING:
    from spacy.tokens import Span

_FONT_SIZE, _GAP = 15, 9
_COLOURS = ["#1f6fb5", "#c4560c", "#1d8348", "#8e44ad", "#b02a5b", "#7a6a00"]
_UNMOVED_COLOUR = "#7b8794"
_FUNCTIONS = {"ROOT": "verb", "nsubj": "subject", "dobj": "object", "advcl": "clause"}
_FUNCTIONS |= {"prep": "phrase", "nsubjpass": "subject", "pobj": "object", "ccomp": "clause"}


class Word(NamedTuple):
    """A word of a picture, which reaches from x = `left` to `right`."""

    text: str
    left: int
    right: int

    @property
    def middle(self) -> int:
        """The x at which the word's links attach."""
        return (self.left + self.right) // 2


def _laid_out(texts: Sequence[str]) -> list[Word]:
    words, left = [], _GAP
    for text in texts:
        words.append(Word(text, left, left + text_width(text, _FONT_SIZE)))
        left = words[-1].right + _GAP
    return words


def blocks(order: Sequence[int], words: Sequence[int]) -> list[list[int]]:
    """Return the runs of `words` that an order keeps together and moves past another run.

    >>> blocks(order=[0, 3, 4, 1, 2], words=range(5))
    [[1, 2], [3, 4]]
    """
    known = set(words)
    place = {i: rank for rank, i in enumerate(i for i in order if i in known)}
    runs: list[list[int]] = []
    for i in words if len(place) == len(words) else ():
        if runs and place[i] == place[runs[-1][-1]] + 1:
            runs[-1].append(i)
        else:
            runs.append([i])
    ranks = [[place[i] for i in run] for run in runs]
    return [
        run
        for k, run in enumerate(runs)
        if any((other[0] < ranks[k][0]) != (j < k) for j, other in enumerate(ranks) if j != k)
    ]


def _label(source: "Span", run: list[int]) -> str:
    """Return a block's function in the sentence, or "" unless it is one word's whole phrase."""
    import spacy

    inside = source[run[0] : run[-1] + 1]
    heads = [t for t in inside if t.dep_ == "ROOT" or not (t.is_punct or t.head in inside)]
    if len(heads) != 1 or not heads[0].dep_:
        return ""
    if heads[0].dep_ == "ROOT" and any(c in inside and "subj" in c.dep_ for c in heads[0].children):
        return "main clause"
    return _FUNCTIONS.get(heads[0].dep_) or spacy.glossary.GLOSSARY.get(heads[0].dep_, "")


def _panel(source: "Span", paraphrase: Paraphrase) -> dict[str, Any]:
    """Return what the template needs to draw the source above one paraphrase."""
    from ..text.words import align_words, fingerprint

    tokenizer = english_tokenizer()
    above = _laid_out([token.text.strip() for token in source])
    below = _laid_out([token.text for token in tokenizer(paraphrase.text) if not token.is_space])
    links = align_words([word.text for word in above], [word.text for word in below])
    # An output that was written with no order gives no place to the words that it replaced.
    moved = blocks(paraphrase.order, sorted(links))
    colours = {i: _COLOURS[k % len(_COLOURS)] for k, run in enumerate(moved) for i in run}
    boxes = []
    for run in moved:
        left, right, label = above[run[0]].left, above[run[-1]].right, _label(source, run)
        fits = text_width(label, 11) < right - left + 16
        boxes.append((left, right, colours[run[0]], label if fits else ""))
    return {
        "paraphrase": paraphrase,
        "width": max(word.right for word in above + below) + 2 * _GAP,
        "above": [
            (word, i not in links and bool(fingerprint(word.text))) for i, word in enumerate(above)
        ],
        "below": [
            (word, j not in links.values() and bool(fingerprint(word.text)))
            for j, word in enumerate(below)
        ],
        "links": [
            (above[i].middle, below[j].middle, colours.get(i, _UNMOVED_COLOUR))
            for i, j in links.items()
        ],
        "boxes": boxes,
    }


def draw_moves(source: "Span", paraphrases: Sequence[Paraphrase]) -> str:
    """Return the HTML of a picture for each paraphrase, or of the reason why there is none."""
    status = paraphrases.status if isinstance(paraphrases, Rewrites) else None
    panels = [_panel(source, paraphrase) for paraphrase in paraphrases]
    return fill("moves", text=source.text, panels=panels, status=status)
