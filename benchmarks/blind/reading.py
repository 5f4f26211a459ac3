"""The sheet that a reader labels, and the figures that follow from the labels."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from spacy_paraphrase.errors import DataError
from spacy_paraphrase.text.words import DEEP, overlap

LABELS = {"s": "sound", "d": "doubtful", "w": "wrong"}

Pool = Mapping[str, Sequence[str]]  # each source's texts
Labels = Mapping[tuple[str, str], str]  # by source and text

_ANSWER = re.compile(r"^(\d+)\.(\d+) +(\w+)\b", re.MULTILINE)


def pooled(systems: Iterable[Pool]) -> dict[str, list[str]]:
    """Join the systems' outputs, and shuffle them so that nothing shows which wrote a text."""
    texts: dict[str, set[str]] = {}
    for system in systems:
        for source, outputs in system.items():
            texts.setdefault(source, set()).update(outputs)
    sources = random.Random(0).sample(sorted(texts), len(texts))
    return {
        x: random.Random(x).sample(sorted(texts[x]), len(texts[x])) for x in sources if texts[x]
    }


def sheet(pool: Pool) -> str:
    """Write out the pool with a number for each text."""
    lines = []
    for number, (source, texts) in enumerate(pool.items(), 1):
        lines += [f"SOURCE {source}", *(f"{number}.{i} {x}" for i, x in enumerate(texts, 1)), ""]
    return "\n".join(lines)


def read_answers(
    pool: Pool, answers: str, codes: Mapping[str, str] = LABELS
) -> dict[tuple[str, str], str]:
    """Read lines such as "12.3 s", of which there must be one for each text of the sheet."""
    given = {(int(a), int(b)): codes[x] for a, b, x in _ANSWER.findall(answers) if x in codes}
    labels = {}
    for number, (source, texts) in enumerate(pool.items(), 1):
        for i, text in enumerate(texts, 1):
            if (number, i) not in given:
                raise DataError(f"Text {number}.{i} has no label. Add one of: {', '.join(codes)}.")
            labels[source, text] = given[number, i]
    return labels


def figures(system: Pool, labels: Labels) -> dict[str, float]:
    """Return the shares of the labels, and the counts for each source, empty ones included."""
    counts = Counter[str]()
    for source, texts in system.items():
        for rank, text in enumerate(texts):
            counts[labels[source, text]] += 1
            is_deep = all(overlap(text, other) <= DEEP for other in [source, *texts[:rank]])
            counts["deep"] += is_deep and labels[source, text] == "sound"
    returned = sum(map(len, system.values()))
    return {
        "returned": returned / len(system),
        "with one %": 100 * sum(map(bool, system.values())) / len(system),
        **{f"{label} %": 100 * counts[label] / max(returned, 1) for label in LABELS.values()},
        "sound": counts["sound"] / len(system),
        "sound and deep": counts["deep"] / len(system),
    }
