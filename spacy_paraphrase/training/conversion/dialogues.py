"""The converter for Schema-Guided Dialogue: turns with the same dialogue acts are paraphrases."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from .reader import Reader
from .rows import Row, dropped, group, required
from .sentences import distinct_sentences

_GROUP_SIZE = 4
_MOST_GROUPS = 10  # for one set of acts, since a few sets are very common


class _Turn(NamedTuple):
    text: str
    spans: list[tuple[int, int, str]]

    @property
    def values(self) -> dict[str, str]:
        return {slot: self.text[start:end] for start, end, slot in self.spans}

    def filled(self, values: dict[str, str]) -> str:
        text = self.text
        for start, end, slot in sorted(self.spans, reverse=True):
            text = text[:start] + values[slot] + text[end:]
        return text


def _acts(frame: dict[str, Any], marked: set[str]) -> tuple[tuple[str, ...], ...]:
    """The acts, without the values that are marked in the text and can thus be swapped."""
    acts = [
        (act["act"], act["slot"], *(() if act["slot"] in marked else act["values"]))
        for act in frame["actions"]
    ]
    return tuple(sorted(acts))


def sgd(reader: Reader) -> Iterator[Row]:
    """Yield the groups, and then every training turn, since the project rewrote some of those."""
    yield from _groups(reader)
    turns = (("sgd", said["utterance"]) for said in _turns(reader, "train"))
    yield from distinct_sentences("text/sgd.jsonl.gz", turns)


def _turns(reader: Reader, split: str) -> Iterator[dict[str, Any]]:
    """Yield the turns of a split's dialogues."""
    for name in reader.names(f"{split}/dialogues_*.json"):
        for dialogue in reader.items(name):
            yield from dialogue["turns"]


def _groups(reader: Reader) -> Iterator[Row]:
    """Yield the groups, each of which takes the slot values of its first turn."""
    for split in ("train", "dev"):
        file = f"pairs/sgd.{split}.groups.jsonl.gz"
        alike: defaultdict[tuple[Any, ...], dict[str, _Turn]] = defaultdict(dict)
        for said in _turns(reader, split):
            frame = said["frames"][0]
            spans = [(s["start"], s["exclusive_end"], s["slot"]) for s in frame["slots"]]
            turn = _Turn(said["utterance"], spans)
            required(turn.text)
            if len(said["frames"]) > 1 or len(turn.values) < len(spans):
                yield dropped(file, "ambiguous_slots")
            elif not spans:  # mostly small talk, whose acts say little about its meaning
                yield dropped(file, "no_slots")
            else:
                key = said["speaker"].lower(), frame["service"], _acts(frame, set(turn.values))
                wording = turn.filled({slot: slot for slot in turn.values})
                if alike[*key, frozenset(turn.values)].setdefault(wording, turn) is not turn:
                    yield dropped(file, "duplicate")
        for i, ((speaker, service, *_), wordings) in enumerate(alike.items()):
            turns = list(wordings.values())
            for j, start in enumerate(range(0, len(turns), _GROUP_SIZE)):
                chosen = turns[start : start + _GROUP_SIZE]
                texts = [turn.filled(chosen[0].values) for turn in chosen]
                row = group(file, f"sgd-{split}-{speaker}-{service}-{i}-{j}", texts)
                yield row if j < _MOST_GROUPS else dropped(file, "over_limit")
