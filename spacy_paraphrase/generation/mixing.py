"""New candidates for a sentence, made of the edits in those that REAP wrote."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ..models.decoders import Hypothesis
from .candidates import Draft
from .edits import Edit, Editor
from .selection import NEAR, likeness

_EDITS, _BASES = 12, 4  # that are considered for each mixture
# Beside the likeness that it removes, an edit is worth this for a unit of the critic's
# probability, and costs this for each earlier use.
_QUALITY, _REUSE = 0.3, 0.02


class Mixer:
    """`source` is the sentence itself, as if REAP had copied it."""

    def __init__(self, source: Draft) -> None:
        self.editor, self.bases = Editor(source.output.text), [source]
        self.votes: dict[Edit, float] = defaultdict(float)
        self.tested: set[Edit] = set()
        self.trusted: dict[Edit, float] = {}
        self.uses: Counter[Edit | str] = Counter()
        self.made = {source.output.text}

    def observe(self, output: Hypothesis) -> None:
        """An edit is the more promising the more outputs have it, and the likelier those are."""
        for edit in self.editor.edits(output.text):
            self.votes[edit] += math.exp(output.score)

    def trust(self, draft: Draft, quality: float) -> None:
        """Of a draft that has passed. In a new order, its edits may depend on that order."""
        self.made.add(draft.output.text)
        if not draft.request.moves:
            for edit in self.editor.edits(draft.output.text):
                self.trusted[edit] = max(quality, self.trusted.get(edit, 0))
        elif all(base.request != draft.request for base in self.bases):
            self.bases.insert(-1, draft)

    def trials(self, count: int) -> Iterator[Draft]:
        """The source with one edit each, of the most promising that are still in doubt."""
        doubtful = [e for e in self.votes if e not in self.tested and e not in self.trusted]
        for edit in sorted(doubtful, key=lambda edit: -self.votes[edit])[:count]:
            self.tested.add(edit)
            yield self.bases[-1].reworded(self.editor.apply(self.editor.source, [edit]))

    def mixtures(self, count: int, others: Sequence[Draft]) -> Iterator[Draft]:
        """Each has just enough trusted edits to be no near copy of the source or of another."""
        known = [self.editor.source, *(draft.output.text for draft in others)]
        for _ in range(count):
            bases = sorted(self.bases, key=lambda base: self.uses[base.output.text])[:_BASES]
            found = next(filter(None, (self._mixture(base, known) for base in bases)), None)
            if found is None:
                return
            known.append(found.output.text)
            yield found

    def _mixture(self, base: Draft, known: list[str]) -> Draft | None:
        worth = {e: _QUALITY * own - _REUSE * self.uses[e] for e, own in self.trusted.items()}
        options, text = sorted(worth, key=lambda edit: -worth[edit])[:_EDITS], base.output.text
        chosen: list[Edit] = []
        while True:
            free = (edit for edit in options if not any(map(edit.touches, chosen)))
            texts = {edit: self.editor.apply(base.output.text, [*chosen, edit]) for edit in free}
            costs = {
                edit: likeness(own, known) - worth[edit] + (own in self.made)
                for edit, own in texts.items()
                if own != text
            }
            if not costs:
                return None
            chosen.append(min(costs, key=costs.__getitem__))
            text = texts[chosen[-1]]
            if text not in self.made and likeness(text, known) < NEAR:
                self.made.add(text)
                self.uses.update([*chosen, base.output.text])
                return base.reworded(text)
