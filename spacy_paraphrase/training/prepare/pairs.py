"""Turning labelled pairs into the four files that the detector's training reads.

`train.spacy` tunes the pair encoder. `held.spacy` shares no text with it, and fits the SVMs over
the encoder's scores. `svm.spacy`, drawn from both, fits the presets with no encoder.
`dev.spacy` shares no text with any of them.

Where the mix has sources that were labelled by the loose standard, only their pairs have a loose
label in `held.spacy`. The others are full of near copies that were made to differ in meaning, from
which an SVM would learn that the cosine says little.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ...detection.labelled import STANDARDS, LabelledPair, check_classes
from ...detection.limits import fault
from ...detection.pair_docs import labelled_doc, read_labelled
from ...errors import DataError
from ...text.words import fingerprint
from ..corpora.files import ParaphraseGroup, labelled_loosely, read_pair_rows, read_rows
from ..corpora.mix import LabelledSource, Mix
from ..corpora.prepared import create_reader, write_corpus
from ..corpora.rewrites import public_sources, read_rewrites
from .hard_pairs import hard_pairs, rewrite_pairs

PARTS = ("train", "held", "dev")  # A text that stands in several belongs to the first.
_Sources = dict[LabelledSource, list[LabelledPair]]

_ADDED_PER_ROW = 0.5  # Each of the project's corpora adds so many rows for each row of the data.
_MOST_GROUPS, _MOST_REWRITES = 4000, 7000
_WRITTEN = LabelledSource("written", repeat=2, held_pairs=800, svm_pairs=1000)
_REWRITES = LabelledSource("rewrites", repeat=1, rehearsed=7000, held_pairs=600, svm_pairs=1000)
_CONTRASTS = LabelledSource("contrasts", repeat=1, rehearsed=2500, held_pairs=200, svm_pairs=300)
_EDITED = LabelledSource("edited", repeat=1, rehearsed=600, held_pairs=100, svm_pairs=300)


class _Size(NamedTuple):
    """A part takes its `share` of a source, or up to the `largest_share` to have `least` pairs."""

    share: float
    largest_share: float
    least: int

    def of(self, total: int) -> float:
        """Return the part's size for a source of `total` pairs."""
        return max(self.share * total, min(self.largest_share * total, self.least))


_SIZES = {"dev": _Size(0.03, 0.1, 40), "held": _Size(0.07, 0.25, 100)}


def _clusters(pairs: Sequence[LabelledPair]) -> list[list[LabelledPair]]:
    """Return the groups of pairs that are linked by shared texts."""
    from scipy.cluster.hierarchy import DisjointSet

    linked = DisjointSet(fingerprint(text) for pair in pairs for text in pair[:2])
    for pair in pairs:
        linked.merge(fingerprint(pair.first), fingerprint(pair.second))
    clusters: dict[str, list[LabelledPair]] = {}
    for pair in pairs:
        clusters.setdefault(linked[fingerprint(pair.first)], []).append(pair)
    return list(clusters.values())


class Splitter:
    """A division of pairs into parts that share no text.

    It remembers each text's part, so that a later source cannot put the text in another.
    """

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.parts: dict[str, str] = {}

    def follow(self, corpus: Path, nlp: Language) -> None:
        """Keep the texts of an earlier prepared corpus in the parts that they have there."""
        for part in PARTS:
            for i, example in enumerate(create_reader(corpus / f"{part}.spacy")(nlp)):
                for side in read_labelled(example.reference, f"'{corpus}', Doc {i}")[:2]:
                    self.parts.setdefault(fingerprint(side.text), part)

    def _known_part(self, cluster: Sequence[LabelledPair]) -> str | None:
        known = {self.parts.get(fingerprint(text)) for pair in cluster for text in pair[:2]}
        return next((part for part in PARTS if part in known), None)

    def split(self, pairs: Sequence[LabelledPair]) -> dict[str, list[LabelledPair]]:
        """Return one source's pairs by part."""
        clusters = _clusters(pairs)
        self.rng.shuffle(clusters)
        by_part: dict[str, list[LabelledPair]] = {part: [] for part in PARTS}
        sizes = {part: size.of(len(pairs)) for part, size in _SIZES.items()}
        for cluster in sorted(clusters, key=lambda cluster: not self._known_part(cluster)):
            room = (
                part for part, size in sizes.items() if len(by_part[part]) + len(cluster) <= size
            )
            part = self._known_part(cluster) or next(room, "train")
            by_part[part] += [pair for pair in cluster if self._claim(pair, part)]
        return by_part

    def _claim(self, pair: LabelledPair, part: str) -> bool:
        """Put the pair's texts in the part, unless either already stands in another."""
        keys = [fingerprint(text) for text in pair[:2]]
        if any(self.parts.get(key, part) != part for key in keys):
            return False
        self.parts |= dict.fromkeys(keys, part)
        return True


def _sample(items: Sequence, most: int | None, rng: random.Random) -> list:
    return list(items) if most is None or len(items) <= most else rng.sample(items, most)


def _read(paths: Iterable[Path]) -> tuple[list[LabelledPair], list[ParaphraseGroup]]:
    rows = [row for path in sorted(paths) for row in read_pair_rows(path)]
    pairs = [row for row in rows if isinstance(row, LabelledPair)]
    return pairs, [row for row in rows if isinstance(row, ParaphraseGroup)]


def _read_data(data: Path, mix: Mix) -> tuple[_Sources, list[ParaphraseGroup]]:
    """Return the data's labelled pairs by source, and its groups of paraphrases."""
    folder, mix = mix.locate(data)
    sources, groups = {}, []
    for source in mix.labelled:
        pairs, source_groups = _read(folder.glob(source.files))
        sources[source] = list(map(labelled_loosely, pairs)) if source.loose else pairs
        groups += [group for group in source_groups if len(group.texts) > 1]
    given = [pair for pairs in sources.values() for pair in pairs]
    if not given and not groups:
        raise DataError(
            f"'{data}' holds no pairs. Give a .csv or .tsv file, or JSON lines such as "
            '{"text1": "It rains.", "text2": "Rain is falling.", "label": 1}'
        )
    if given:
        check_classes(given, "strict" if all(pair.loose is None for pair in given) else "loose")
    return sources, groups


def _gather(
    data: Path,
    mix: Mix,
    written: Sequence[Path],
    rewrites: Path | None,
    nlp: Language,
    rng: random.Random,
) -> _Sources:
    """Return the data's pairs, and those made from the project's corpora, by source."""
    sources, groups = _read_data(data, mix)
    most = round(_ADDED_PER_ROW * (sum(map(len, sources.values())) + len(groups)))
    sources[_WRITTEN] = []
    for extra in written:
        pairs, written_groups = _read(extra.glob("*.jsonl"))
        sources[_WRITTEN] += _sample(pairs, most, rng)
        groups += _sample(written_groups, min(most, _MOST_GROUPS), rng)
    sources[_CONTRASTS] = hard_pairs([group for group in groups if group.contrast], nlp, rng)
    sources[_EDITED] = hard_pairs([group for group in groups if not group.contrast], nlp, rng)
    if rewrites:
        public = public_sources(mix.locate(data)[0], mix.rewritten)
        rewritten = list(read_rewrites(rewrites, public, set(), Counter()))
        sources[_REWRITES] = rewrite_pairs(
            _sample(rewritten, min(most, _MOST_REWRITES), rng), nlp, rng
        )
    return {source: pairs for source, pairs in sources.items() if pairs}


def _skip_reason(pair: LabelledPair, tests: set[str]) -> Literal["test_sentence", "length"] | None:
    if not tests.isdisjoint(map(fingerprint, pair[:2])):
        return "test_sentence"
    return "length" if any(map(fault, pair[:2])) else None


def _strict_only(pair: LabelledPair) -> LabelledPair:
    """Remove a pair's loose label, unless it has no other."""
    return pair if pair.strict is None else pair._replace(loose=None)


def _docs(rows: Sequence[tuple[LabelledPair, str]], nlp: Language) -> list[Doc]:
    """Return a Doc for each pair, which names its source. A repeated pair's is made once."""
    made = {}
    for pair, source in dict.fromkeys(rows):
        doc = made[pair, source] = labelled_doc(nlp, pair)
        doc.user_data["source"] = source
    return [made[row] for row in rows]


def prepare_pairs(
    data: Path,
    output: Path,
    mix: Mix,
    nlp: Language,
    *,
    written: Sequence[Path] = (),
    rewrites: Path | None = None,
    unseen: Sequence[Path] = (),
    earlier: Path | None = None,
    seed: int = 0,
    log: Callable[[str], None] = print,
) -> None:
    """Write the four files. No row is kept that shares a text with one of the `unseen` files.

    `earlier` is the prepared corpus of an encoder that is to be trained further. Its texts stay in
    their parts, so that no SVM is fitted to pairs which that encoder has learnt.
    """
    rng, tests = random.Random(seed), mix.test_sentences(mix.locate(data)[0])
    tests |= {fingerprint(t) for path in unseen for row in read_rows(path) for t in row["texts"]}
    splitter = Splitter(rng)
    if earlier:
        splitter.follow(earlier, nlp)
    files: dict[str, list[tuple[LabelledPair, str]]] = {name: [] for name in (*PARTS, "svm")}
    report = {}
    sources = _gather(data, mix, written, rewrites, nlp, rng)
    has_loose_source = any(source.loose for source in sources)
    for source, pairs in sources.items():
        reasons = [_skip_reason(pair, set() if source.official_split else tests) for pair in pairs]
        parts = splitter.split([p for p, reason in zip(pairs, reasons, strict=True) if not reason])
        skipped = Counter[str](filter(None, reasons))
        skipped += Counter(in_two_parts=reasons.count(None) - sum(map(len, parts.values())))
        parts["svm"] = _sample(parts["train"] + parts["held"], source.svm_pairs, rng)
        parts["held"] = _sample(parts["held"], source.held_pairs, rng)
        if has_loose_source and not source.loose:
            parts["held"] = list(map(_strict_only, parts["held"]))
        rehearsed = source.rehearsed if earlier else None
        parts["train"] = _sample(parts["train"], rehearsed, rng)
        counts = {name: len(part) for name, part in parts.items()}
        parts["train"] *= source.repeat if rehearsed is None else 1
        for name, part in parts.items():
            files[name] += [(pair, source.files) for pair in part]
        report[source.files] = {**counts, "skipped": dict(skipped)}
        log(f"{source.files}: {counts}; skipped {dict(skipped)}")
    held = Counter((name, pair.label(name)) for pair, _ in files["held"] for name in STANDARDS)
    if min(held[name, label] for name in STANDARDS for label in (0, 1)) < 2:
        raise DataError(
            f"'{data}' holds too few usable pairs. Give 20 or more of each class and standard."
        )

    docs = {name: _docs(rng.sample(rows, len(rows)), nlp) for name, rows in files.items()}
    meta = {"single_file": data.is_file(), "sources": report}
    write_corpus(output, docs.pop("train"), docs.pop("dev"), meta, **docs)
    sizes = {name: len(rows) for name, rows in files.items()}
    log(f"Wrote {sizes} pairs to {output}")
