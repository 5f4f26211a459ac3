"""From pairs of texts to verdicts, for one call of the detector's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from ..detection.analysis import Analysis, Range
from ..detection.classifier import Classifier
from ..detection.comparison import Comparison
from ..detection.differences import find_differences
from ..detection.labelled import LabelledPair
from ..detection.limits import UNREADABLE, describe
from ..detection.restating import agreed, restate
from ..detection.scripts import can_be_judged
from ..errors import DataError
from ..models.embedder import StaticVectors
from ..models.pair import PairNetwork
from ..results import Difference, Verdict
from ..runtime.loading import imported
from ..syntax.typography import tidy
from .reading import Reader, Source, TextLike

Compared = Comparison | str  # or the status of a pair that cannot be compared


def _moved(place: Range | None, origins: list[int]) -> Range | None:
    return place and (origins[place[0]], origins[place[1] - 1] + 1)


def _untidied(found: list[Difference], texts: Sequence[TextLike]) -> list[Difference]:
    """The differences with their offsets in the caller's texts."""
    if not found:
        return []
    first, second = (tidy(str(text))[1] for text in texts)
    return [
        replace(d, first=_moved(d.first, first), second=_moved(d.second, second)) for d in found
    ]


def _as_given(
    first: Analysis, second: Analysis, scored: Comparison
) -> tuple[float, list[Difference]]:
    """Smatch and the differences of two texts, which `scored` may hold turned round or restated."""
    if first is scored.first and second is scored.second:
        return scored.smatch, scored.differences
    if first is scored.second and second is scored.first:
        return scored.smatch, find_differences(first, second)
    differences = find_differences(
        first.without(agreed(first.text, second.text)),
        second.without(agreed(second.text, first.text)),
    )
    return Comparison(first, second).smatch, differences


@dataclass
class Judge:
    """With no `classifier`, the `encoder` decides alone, as it does while it is being tuned."""

    reader: Reader
    vectors: StaticVectors
    encoder: PairNetwork | None
    classifier: Classifier | None
    threshold: float

    def _restated(self, pairs: Iterable[Sequence[Source]]) -> list[Analysis | str]:
        """Two sides a pair, with their quantities in the same terms as far as the limits allow."""
        sources = [source for pair in pairs for source in pair]
        sides = self.reader(sources)
        for i, (first, second) in enumerate(zip(sides[::2], sides[1::2], strict=True)):
            if isinstance(first, Analysis) and isinstance(second, Analysis):
                for at, text in enumerate(restate(first.text, second.text), 2 * i):
                    sources[at] = sources[at]._replace(text=text)
        restated = self.reader(sources)
        for at in range(0, len(sides), 2):
            if all(isinstance(side, Analysis) for side in restated[at : at + 2]):
                sides[at : at + 2] = restated[at : at + 2]
        return sides

    def compare(self, pairs: Iterable[Sequence[Source]]) -> list[Compared]:
        """The pairs as they are scored. A repeated one, in either order, is compared once."""
        sides = self._restated(pairs)
        distinct: dict[frozenset[int], Comparison] = {}
        found: list[Compared] = []
        for first, second in zip(sides[::2], sides[1::2], strict=True):
            if isinstance(first, Analysis) and isinstance(second, Analysis):
                key = frozenset((id(first), id(second)))
                found.append(distinct.setdefault(key, Comparison(first, second, self.vectors)))
            else:
                found.append(first if isinstance(first, str) else str(second))
        if self.encoder and distinct:
            texts = [(pair.first.text, pair.second.text) for pair in distinct.values()]
            log_odds = self.encoder.log_odds(texts, self.reader.threads).tolist()
            for pair, both in zip(distinct.values(), log_odds, strict=True):
                pair.log_odds = tuple(both)
        return found

    def compare_labelled(self, pairs: Sequence[LabelledPair]) -> list[Comparison]:
        """Refuses a row that cannot be compared, because to skip it would skew what is learned."""
        compared: list[Any] = self.compare([Source.of(p.first), Source.of(p.second)] for p in pairs)
        for pair, found in zip(pairs, compared, strict=True):
            if isinstance(found, str):
                raise DataError(describe(found, f"A text of {pair.place}"))
        return compared

    def scores(self, compared: Sequence[Compared]) -> list[float | None]:
        pairs = list(dict.fromkeys(pair for pair in compared if isinstance(pair, Comparison)))
        if not pairs:
            return [None] * len(compared)
        if self.classifier:
            found = self.classifier.probabilities(pairs)
        else:
            found = imported("scipy.special").expit(
                np.mean([pair.log_odds for pair in pairs], axis=1)
            )
        scores: dict[Compared, float] = {
            pair: 1.0 if pair.first.text == pair.second.text else score
            for pair, score in zip(pairs, found.tolist(), strict=True)
        }
        return [scores.get(pair) for pair in compared]

    def _refusal(self, first: Source, second: Source) -> str | None:
        """Return the status of a pair that is not worth showing to the models."""
        if code := self.reader.fault(first) or self.reader.fault(second):
            return code
        return None if can_be_judged(first.text, second.text) else UNREADABLE

    def verdicts(self, pairs: Sequence[Sequence[TextLike]]) -> list[Verdict]:
        """Smatch and the differences are those of the texts as given, and not as restated."""
        sources = [[Source.of(text) for text in pair] for pair in pairs]
        refusals = [self._refusal(*pair) for pair in sources]
        rest = iter(self.compare(p for p, code in zip(sources, refusals, strict=True) if not code))
        compared = [code or next(rest) for code in refusals]
        verdicts = []
        for texts, keys, pair, score in zip(
            pairs, sources, compared, self.scores(compared), strict=True
        ):
            if isinstance(pair, str) or score is None:
                verdicts.append(Verdict(None, None, None, str(pair)))
                continue
            first, second = (cast(Analysis, self.reader.known[key]) for key in keys)
            smatch, found = _as_given(first, second, pair)
            differences = _untidied(found, texts)
            verdicts.append(Verdict(score, score >= self.threshold, smatch, "ok", differences))
        return verdicts
