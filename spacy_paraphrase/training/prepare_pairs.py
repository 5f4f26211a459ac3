"""Turning labelled pairs into the four files that the detector's training reads.

`train.spacy` tunes the pair encoder. `held.spacy` shares no text with it, and fits the SVM over
the encoder's scores. `svm.spacy`, drawn from both, fits the presets that have no encoder.
`dev.spacy` shares no text with any of them.
"""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.language import Language

from ..detection.labelled import LabelledPair, check_classes
from ..detection.limits import fault
from ..errors import DataError
from ..pipeline.pairs import make_pair
from ..syntax.words import fingerprint
from .corpus import write_corpus
from .files import read_rows
from .hard_pairs import hard_pairs
from .mix import LabelledSource, Mix
from .pair_files import Group, read_pair_rows


class _Part(NamedTuple):
    """It takes its `share` of a source, or up to the `largest_share` to have `least` pairs."""

    share: float
    largest_share: float
    least: int

    def size(self, total: int) -> float:
        return max(self.share * total, min(self.largest_share * total, self.least))


_PARTS = {"dev": _Part(0.03, 0.1, 40), "held": _Part(0.07, 0.25, 100)}
_GROUPS_A_PAIR, _MOST_GROUPS = 0.5, 4000  # from each folder of written groups
_CONTRASTS = LabelledSource("contrasts", repeat=1, svm_pairs=400)
_EDITED = LabelledSource("edited", repeat=1, svm_pairs=1000)


def pattern(text: str) -> str:
    """A sentence's function words, with a gap for each run of other words."""
    words = [w if w in STOP_WORDS else "_" for w in re.findall(r"\w+", text.lower())]
    return " ".join(word for word, _ in groupby(words))


def split(pairs: Sequence[LabelledPair], rng: random.Random) -> dict[str, list[LabelledPair]]:
    """Pairs that are linked by a shared text stay in one part."""
    from scipy.cluster.hierarchy import DisjointSet

    linked = DisjointSet(fingerprint(text) for pair in pairs for text in pair[:2])
    for pair in pairs:
        linked.merge(fingerprint(pair.first), fingerprint(pair.second))
    clusters: dict[str, list[LabelledPair]] = {}
    for pair in pairs:
        clusters.setdefault(linked[fingerprint(pair.first)], []).append(pair)
    parts: dict[str, list[LabelledPair]] = {"dev": [], "held": [], "train": []}
    sizes = {name: part.size(len(pairs)) for name, part in _PARTS.items()}
    for cluster in rng.sample(list(clusters.values()), len(clusters)):
        room = (name for name, size in sizes.items() if len(parts[name]) + len(cluster) <= size)
        parts[next(room, "train")] += cluster
    return parts


def _read(paths: Iterable[Path]) -> tuple[list[LabelledPair], list[Group]]:
    rows = [row for path in sorted(paths) for row in read_pair_rows(path)]
    pairs = [row for row in rows if isinstance(row, LabelledPair)]
    return pairs, [row for row in rows if isinstance(row, Group)]


def _gather(
    data: Path, mix: Mix, written: Sequence[Path], nlp: Language, rng: random.Random
) -> dict[LabelledSource, list[LabelledPair]]:
    folder, mix = mix.locate(data)
    sources, groups = {}, []
    for source in mix.labelled:
        sources[source], found = _read(folder.glob(source.files))
        groups += [group for group in found if len(group.texts) > 1]
    given = [pair for pairs in sources.values() for pair in pairs]
    if not given and not groups:
        raise DataError(
            f"'{data}' holds no pairs. Give a .csv or .tsv file, or JSON lines such as "
            '{"text1": "It rains.", "text2": "Rain is falling.", "label": 1}'
        )
    if given:
        check_classes(given)
    most = min(_MOST_GROUPS, round(_GROUPS_A_PAIR * (len(given) + len(groups))))
    for extra in written:
        found = _read(extra.glob("*.jsonl"))[1]
        groups += rng.sample(found, min(len(found), most))
    sources[_CONTRASTS] = hard_pairs([group for group in groups if group.contrast], nlp, rng)
    sources[_EDITED] = hard_pairs([group for group in groups if not group.contrast], nlp, rng)
    return {source: pairs for source, pairs in sources.items() if pairs}


def prepare_pairs(
    data: Path,
    output: Path,
    mix: Mix,
    nlp: Language,
    *,
    written: Sequence[Path] = (),
    unseen: Path | None = None,
    seed: int = 0,
    log: Callable[[str], None] = print,
) -> None:
    """No row is kept that has the pattern of a sentence in the file `unseen`."""
    rng, tests = random.Random(seed), mix.test_sentences(mix.locate(data)[0])
    patterns = {pattern(t) for row in (read_rows(unseen) if unseen else ()) for t in row["texts"]}
    files: dict[str, list[tuple[LabelledPair, str]]] = {n: [] for n in ("train", "svm", *_PARTS)}
    report = {}
    for source, pairs in _gather(data, mix, written, nlp, rng).items():
        kept, skipped = [], Counter[str]()
        for pair in pairs:
            texts = pair[:2]
            faults = {
                "test_sentence": not source.official_split and tests & set(map(fingerprint, texts)),
                "test_pattern": patterns & set(map(pattern, texts)),
                "length": any(map(fault, texts)),
            }
            if reason := next((name for name, found in faults.items() if found), None):
                skipped[reason] += 1
            else:
                kept.append(pair)
        parts = split(kept, rng)
        pool = parts["train"] + parts["held"]
        parts["svm"] = random.Random(seed).sample(pool, min(len(pool), source.svm_pairs))
        counts = {name: len(part) for name, part in parts.items()}
        parts["train"] *= source.repeat
        for name, part in parts.items():
            files[name] += [(pair, source.files) for pair in part]
        report[source.files] = {**counts, "skipped": dict(skipped)}
        log(f"{source.files}: {counts}; skipped {dict(skipped)}")
    if min(Counter(pair.label for pair, _ in files["held"])[label] for label in (0, 1)) < 2:
        raise DataError(f"'{data}' holds too few usable pairs. Give 20 or more of each class.")

    docs = {}
    for name, rows in files.items():
        rng.shuffle(rows)
        docs[name] = [make_pair(nlp, pair.first, pair.second, pair.label) for pair, _ in rows]
        for doc, (_, origin) in zip(docs[name], rows, strict=True):
            doc.user_data["source"] = origin
    meta = {"single_file": data.is_file(), "sources": report}
    write_corpus(output, docs.pop("train"), docs.pop("dev"), meta, **docs)
    sizes = {name: len(rows) for name, rows in files.items()}
    log(f"Wrote {sizes} pairs to {output}")
