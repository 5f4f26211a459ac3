"""New candidates for a sentence, made of edits from REAP's outputs and from the thesaurus."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from .candidates import Draft
from .edits import Edit, Editor, apart
from .planning import luck
from .selection import NEAR, likeness

_EDITS, _BASES = 16, 4  # that are considered for each mixture
# Beside the likeness that it removes, an edit is worth this for a unit of the critic's
# probability, and costs this for each earlier use.
_QUALITY, _REUSE = 0.4, 0.02
_LUCK = 0.04  # the most that the seed adds


class Mixer:
    """`source` is the sentence as if REAP had copied it, which is a base if its order `stays`.

    `allows` is a cheap test of the source with one edit. `near` is the likeness of a near copy.
    """

    def __init__(
        self,
        source: Draft,
        stays: bool,
        allows: Callable[[str], bool],
        seed: int = 0,
        near: float = NEAR,
    ) -> None:
        self.seed, self.near = seed, near
        self.editor, self.bases = Editor(source.output.text), [source] * stays
        self.allowed = cache(lambda edit: allows(self.editor.apply(self.editor.source, [edit])))
        self.promise: dict[Edit, float] = defaultdict(float)
        self.tested: set[Edit] = set()
        self.trusted: dict[Edit, float] = {}
        self.uses: Counter[Edit | str] = Counter()
        self.made = {source.output.text}

    def propose(self, edit: Edit, chance: float) -> None:
        """`chance` is that of its being sound. Each proposal of an edit adds to its promise."""
        self.promise[edit] += (1 - self.promise[edit]) * chance

    def trust(self, draft: Draft, quality: float) -> None:
        """Of a draft that has passed. In a new order, its edits may depend on that order."""
        if draft.output.text in self.made:
            return
        self.made.add(draft.output.text)
        if not draft.request.moves:
            for edit in self.editor.edits(draft.output.text):
                if edit not in self.tested:
                    self.trusted[edit] = max(quality, self.trusted.get(edit, 0))
        elif all(base.request != draft.request for base in self.bases):
            self.bases.insert(sum(base.request.moves for base in self.bases), draft)

    def trials(self, count: int, size: int) -> list[list[Edit]]:
        """Groups of up to `size` of the most promising edits that are still in doubt."""
        doubtful = [e for e in self.promise if e not in self.tested and e not in self.trusted]
        doubtful.sort(key=lambda edit: -self.promise[edit])
        groups = apart(filter(self.allowed, doubtful[: 2 * count * size]), size)[:count]
        self.tested.update(*groups)
        return groups

    def presume(self, least: float) -> None:
        """With no critic to ask, trust the edits that have so much promise."""
        self.trusted = {e: x for e, x in self.promise.items() if x >= least and self.allowed(e)}

    def mixtures(self, count: int, others: Sequence[Draft], near_copies: bool) -> Iterator[Draft]:
        """Each has just enough trusted edits to be no near copy of the source or of another.

        With `near_copies`, one that falls short of that comes as close as it can.
        """
        known = [self.editor.source, *(draft.output.text for draft in others)]
        for _ in range(count):
            bases = sorted(self.bases, key=lambda base: self.uses[base.output.text])[:_BASES]
            tries = []
            for base in bases:
                tries += [(likeness(x, known), x, own, base) for x, own in self._steps(base, known)]
                if tries and tries[-1][0] < self.near:
                    break
            if not tries:
                return
            alike, text, edits, base = min(tries, key=lambda found: found[0])
            if alike >= self.near and not near_copies:
                return
            self.made.add(text)
            self.uses.update([*edits, base.output.text])
            known.append(text)
            yield base.reworded(text)

    def _worth(self, edit: Edit) -> float:
        merit = _QUALITY * self.trusted[edit] - _REUSE * self.uses[edit]
        return merit + _LUCK * luck(self.seed, edit.start, edit.new)

    def _steps(self, base: Draft, known: list[str]) -> Iterator[tuple[str, list[Edit]]]:
        """New texts, each with one more edit, up to the first that is no near copy."""
        worth = {edit: self._worth(edit) for edit in self.trusted}
        options, text = sorted(worth, key=lambda edit: -worth[edit])[:_EDITS], base.output.text
        chosen: list[Edit] = []
        while True:
            texts = {e: self.editor.apply(base.output.text, [*chosen, e]) for e in options}
            costs = {
                edit: likeness(own, known) - worth[edit] + (own in self.made)
                for edit, own in texts.items()
                if own != text
            }
            if not costs:
                return
            best = min(costs, key=costs.__getitem__)
            chosen, text = [*chosen, best], texts[best]
            options = [edit for edit in costs if not edit.clashes(best)]
            if text not in self.made:
                yield text, chosen
                if likeness(text, known) < self.near:
                    return
