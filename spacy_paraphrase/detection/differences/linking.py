"""Which terms of two texts say the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from ...english.language import english_words
from ...english.variants import abbreviates, is_slip, plain_spelling, share_a_root, synonym_sets
from ..analysis import Analysis, Range
from ..quantities import Quantity
from ..restating import are_equal
from ..units import COUNT, UNITS
from .terms import Term, read_terms

_LONGEST_COMPOUND, _LONGEST_NAME = 3, 7  # These count terms.


@dataclass
class Side:
    """One text of a pair.

    `links` gives a term's counterpart in the other text, and `known` has the terms that the other
    text says in some form, even if fewer times. `used` has those that a difference has reported.
    """

    analysis: Analysis
    terms: list[Term]
    links: dict[int, int] = field(default_factory=dict)
    known: set[int] = field(default_factory=set)
    used: set[int] = field(default_factory=set)

    def is_lone(self, i: int) -> bool:
        """Return whether a term has a meaning that the other text lacks, and is unreported."""
        return self.terms[i].has_meaning and i not in self.known and i not in self.used

    def place(self, indices: Sequence[int]) -> Range:
        """Return the characters from the first of these terms to the last."""
        return self.terms[min(indices)].place[0], self.terms[max(indices)].place[1]

    def between(self, i: int, j: int) -> str:
        """Return the text between two terms."""
        return self.analysis.text[self.terms[i].place[1] : self.terms[j].place[0]]


def _spells(quantity: Quantity, word: Term) -> bool:
    """Return whether a word says the quantity: "3rd" says 3, and "yearly" says "12 months"."""
    if word.lemma in UNITS:
        return are_equal(quantity, quantity._replace(number=1, unit=UNITS[word.lemma]))
    listed = word.spelling.split("/")  # "500/1000" lists two numbers.
    return f"{quantity.number:g}" in (word.lemma, *listed)


def _same_quantity(a: Quantity, b: Quantity) -> bool:
    return are_equal(a, b) or (COUNT in (a.unit, b.unit) and a.number == b.number)


def _same_word(a: Term, b: Term) -> bool:
    """Return whether the terms are one word, in whatever form or spelling."""
    if a.quantity and b.quantity:
        return _same_quantity(a.quantity, b.quantity)
    if quantity := a.quantity or b.quantity:
        return _spells(quantity, b if a.quantity else a)
    if {a.spelling, a.lemma} & {b.spelling, b.lemma}:
        return True
    if not {a.kind, b.kind} <= {"content", "light", "name"}:
        return False
    if a.spelling in (f"{b.spelling}s", f"{b.spelling}es") or b.spelling == f"{a.spelling}s":
        return True
    if share_a_root(a.spelling, b.spelling) or share_a_root(a.lemma, b.lemma):
        return True
    # Two real words, or two names, that are spelt alike are still two.
    if a.kind == b.kind == "name" or not is_slip(a.spelling, b.spelling):
        return False
    return sum(bool({x.spelling, x.lemma} & english_words()) for x in (a, b)) == 1


def _are_synonyms(a: Term, b: Term) -> bool:
    if "function" in (a.kind, b.kind):
        return False
    first, second = (synonym_sets(x.lemma) | synonym_sets(x.spelling) for x in (a, b))
    return not first.isdisjoint(second)


def _runs(side: Side, longest: int) -> Iterator[range]:
    """Yield each run of several terms of which the other text lacks at least one."""
    for start in range(len(side.terms)):
        for end in range(start + 2, min(start + longest, len(side.terms)) + 1):
            if not side.known.issuperset(range(start, end)):
                yield range(start, end)


def _compounds(side: Side) -> Iterator[tuple[range, set[str | int]]]:
    """Yield single terms and short runs, each with its joined spelling and sets of synonyms."""
    singles = (range(i, i + 1) for i in range(len(side.terms)))
    for run in (*singles, *_runs(side, _LONGEST_COMPOUND)):
        first, *rest = (side.terms[i] for i in run)
        tail = "".join(term.spelling for term in rest)
        forms = {plain_spelling(first.spelling + tail), first.lemma + tail}
        if rest:
            forms.add("".join(side.terms[i].spelling for i in run[:-1]) + rest[-1].lemma)
        is_loose = rest and first.kind == "function" and side.between(run[0], run[1]) != "-"
        if any(map(str.isalpha, first.spelling + tail)) and not is_loose:
            yield run, {*forms, *(number for form in forms for number in synonym_sets(form))}


def _link_phrases(first: Side, second: Side) -> None:
    """Link "log in" to "login" and to "sign in", and "UN" to "United Nations"."""

    def link(text: Side, run: range, other: Side, twin: range) -> None:
        for side, indices, target in ((text, run, twin[0]), (other, twin, run[0])):
            side.known.update(indices)
            side.links.update({i: target for i in indices if i not in side.links})

    second_compounds = list(_compounds(second))
    for run, keys in list(_compounds(first)):
        for twin, others in second_compounds:
            if len(run) + len(twin) > 2 and not keys.isdisjoint(others):
                link(first, run, second, twin)
    for text, other in ((first, second), (second, first)):
        for i, term in enumerate(text.terms):
            if text.is_lone(i) and text.analysis.text[slice(*term.place)].isupper():
                for run in list(_runs(other, _LONGEST_NAME)):
                    if abbreviates(term.spelling, [other.terms[j].spelling for j in run]):
                        link(text, range(i, i + 1), other, run)


def link_terms(one: Analysis, two: Analysis) -> tuple[Side, Side]:
    """Return both sides, linked first along their common wording and then wherever they agree."""
    first, second = Side(one, read_terms(one)), Side(two, read_terms(two))
    first_words, second_words = ([term.spelling for term in side.terms] for side in (first, second))
    for i, j, size in SequenceMatcher(
        None, first_words, second_words, autojunk=False
    ).get_matching_blocks():
        for k in range(size):
            first.links[i + k], second.links[j + k] = j + k, i + k
    first.known, second.known = set(first.links), set(second.links)
    for agree in (_same_word, _are_synonyms):
        for i, a in enumerate(first.terms):
            for j, b in enumerate(second.terms):
                is_open = i not in first.links or j not in second.links
                if agree is _are_synonyms:  # A word that is taken is no synonym of another.
                    is_open = i not in first.known and j not in second.known
                if is_open and agree(a, b):
                    first.known.add(i)
                    second.known.add(j)
                    if i not in first.links and j not in second.links and a.kind != "function":
                        first.links[i], second.links[j] = j, i
    _link_phrases(first, second)
    return first, second
