"""Turning paraphrases into the prepared corpus that SOW and REAP train on.

`select` chooses pairs from the data's groups by checks that need no parse, and an `Annotator`
aligns them. The project's own corpora and synthetic pairs are added in proportion, and then some
pairs are held out for development.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate, combinations
from pathlib import Path
from typing import Literal

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ...components.targets import get_target
from ...errors import DataError
from ...runtime.embedder import WordEmbedder
from ...text.literals import find_numbers
from ...text.typography import plain
from ...text.words import fingerprint, pieces, realised_tau
from ..corpora.files import read_groups
from ..corpora.mix import Mix
from ..corpora.prepared import DocCache, progress, write_corpus
from ..corpora.rewrites import RewriteGroup, public_sources, read_rewrites
from .annotation import Annotator, Pair
from .rewrites import annotate_groups
from .synthetic import add_noise, synthesise

SkipReason = Literal["copy", "length", "numbers_differ", "several_sentences"]

MIN_WORDS, MAX_WORDS = 3, 50
# A pair's longer text may have so many times the words of the shorter, and so many more.
_MAX_LENGTH_RATIO, _LENGTH_SLACK = 1.4, 2
_MAX_GROUP = 8  # Pairs are made from at most so many texts of a group.
# A pair whose words move less than this is ranked lower, by this penalty.
_MIN_MOVEMENT, _UNMOVED_PENALTY = 0.2, 0.5
_MIN_OVERLAP = 0.7  # This is the floor for BERTScore's precision and recall in the data's pairs.
_SEVERAL_SENTENCES = re.compile(r"[a-z]{3}[.?!] +[A-Z]|[?!] +[A-Z]|\b[ap]m\. [A-Z]")

# So many examples are added for each example that the data gave.
_WRITTEN_SHARE, _SYNTHETIC_SHARE = 1.6, 0.25
_PARSED_PER_EXAMPLE = 4  # So many sentences are parsed to find those that the rules can rewrite.
_DEV_SHARE, _OWN_DEV_SHARE, _MAX_DEV = 0.04, 0.1, 300


def skip_reason(first: str, second: str) -> SkipReason | None:
    """Return why a pair is of no use for training, or None if it is usable.

    >>> skip_reason("We left at 6.", "At 7 we left.")
    'numbers_differ'
    """
    short, long = sorted(len(pieces(text)) for text in (first, second))
    if fingerprint(first) == fingerprint(second):
        return "copy"
    if short < MIN_WORDS or long > MAX_WORDS or long > _MAX_LENGTH_RATIO * short + _LENGTH_SLACK:
        return "length"
    if set(find_numbers(first)) != set(find_numbers(second)):
        return "numbers_differ"
    if _SEVERAL_SENTENCES.search(first) or _SEVERAL_SENTENCES.search(second):
        return "several_sentences"
    return None


def _movement(pair: Pair) -> float:
    """Return how far the second text reorders the first one's words, from 0 to 2."""
    words = pair[0].split()
    return 1 - realised_tau(words, pair[1], range(len(words)))[0]


def select(groups: Iterable[list[str]], rng: random.Random, skipped: Counter[str]) -> list[Pair]:
    """Return the usable pairs, best first. Groups take turns, so that a large one cannot dominate.

    Most paraphrases keep the word order, so reordered pairs are favoured.
    """
    ranked: dict[frozenset[str], tuple[float, Pair]] = {}
    for group in groups:
        texts = list(dict.fromkeys(map(plain, group)))
        if len(texts) < 2:
            skipped["no_paraphrase"] += 1
        if len(texts) > _MAX_GROUP:
            texts = rng.sample(texts, _MAX_GROUP)
        pairs = []
        for first, second in combinations(texts, 2):
            if reason := skip_reason(first, second):
                skipped[reason] += 1
            else:
                pair = (first, second) if rng.random() < 0.5 else (second, first)
                penalty = _UNMOVED_PENALTY if _movement(pair) < _MIN_MOVEMENT else 0
                pairs.append((rng.random() + penalty, pair))
        for place, (priority, pair) in enumerate(sorted(pairs)):
            ranked.setdefault(frozenset(pair), (place + priority, pair))
    return [pair for _, pair in sorted(ranked.values())]


class _Preparation:
    """The training Docs so far, with what the split and the report need to know of them."""

    def __init__(
        self, tests: set[str], seed: int, cache: DocCache, log: Callable[[str], None]
    ) -> None:
        self.tests, self.cache, self.log = tests, cache, log
        self.rng = random.Random(seed)
        self.docs: list[Doc] = []
        self.origins: list[frozenset[str]] = []  # These are each Doc's sentences, before noise.
        self.noisy: set[int] = set()  # Noise has changed the Docs at these indices.
        self.report: dict[str, dict[str, object]] = {}
        self.skipped: dict[str, Counter[str]] = {}

    def read(self, name: str, paths: Iterable[Path]) -> list[list[str]]:
        """Return the files' groups that hold no test sentence."""
        groups = [group for path in sorted(paths) for group in read_groups(path)]
        kept = [g for g in groups if self.tests.isdisjoint(map(fingerprint, g))]
        self.skipped[name] = Counter(test_sentence=len(groups) - len(kept))
        return kept

    def add(
        self,
        name: str,
        pairs: list[Pair],
        annotator: Annotator,
        limit: float,
        *,
        both_ways: bool,
        min_overlap: float,
    ) -> None:
        """Add noise to the pairs and align them, until they have given `limit` Docs."""
        start, skipped = len(self.docs), self.skipped.setdefault(name, Counter())
        directions = 2 if both_ways else 1
        bar = progress(None, f"Aligning {name}", min(len(pairs) * directions, limit))
        for batch in minibatch(pairs, size=200):
            if len(self.docs) - start >= limit:
                skipped["over_limit"] += len(batch) * directions
                continue
            noisy = [add_noise(pair, self.rng) for pair in batch]
            align = partial(annotator, noisy, both_ways=both_ways, min_overlap=min_overlap)
            for i, doc in enumerate(self.cache.fetch([noisy, both_ways, min_overlap], align)):
                if isinstance(doc, str) or len(self.docs) - start >= limit:
                    skipped[doc if isinstance(doc, str) else "over_limit"] += 1
                else:
                    if noisy[i // directions] != batch[i // directions]:
                        self.noisy.add(len(self.docs))
                    self.docs.append(doc)
                    self.origins.append(frozenset(map(fingerprint, batch[i // directions])))
            bar.update(len(self.docs) - start - bar.n)
        bar.close()
        self.report[name] = {"examples": len(self.docs) - start, "skipped": dict(+skipped)}
        self.log(f"{name}: {len(self.docs) - start} examples; skipped {dict(+skipped)}")

    def add_rewrites(self, groups: list[RewriteGroup], annotator: Annotator, limit: float) -> None:
        """Add random groups, up to `limit` rewrites in all."""
        shuffled = self.rng.sample(groups, len(groups))
        sizes = accumulate(len(group.rewrites) for group in shuffled)
        chosen = [group for group, size in zip(shuffled, sizes, strict=True) if size <= limit]
        self.docs += annotate_groups(chosen, annotator, self.cache)
        self.origins += [frozenset(map(fingerprint, group.texts)) for group in chosen]
        self.report["rewrites"] = {
            "examples": len(chosen),
            "skipped": dict(+self.skipped["rewrites"]),
        }
        self.log(f"rewrites: {len(chosen)} groups")

    def _dev_from_data(self, indices: list[int]) -> list[int]:
        """Choose Docs that have no noise and no sentence in common, until they cost their share."""
        holders = defaultdict(set)
        for i in indices:
            for sentence in self.origins[i]:
                holders[sentence].add(i)
        dev, lost = list[int](), set[int]()
        for i in indices:
            has_room = len(lost) < _OWN_DEV_SHARE * len(indices) and len(dev) < _MAX_DEV
            if has_room and i not in lost and i not in self.noisy:
                dev.append(i)
                lost.update(*(holders[sentence] for sentence in self.origins[i]))
        return dev

    def split(self, candidates: int = 0) -> tuple[list[int], list[int]]:
        """Return indices for training and development, which share no sentence.

        If `candidates` is given, only so many of the first Docs can be for development.
        """
        indices = self.rng.sample(range(len(self.docs)), len(self.docs))
        dev = self._dev_from_data([i for i in indices if i < candidates])
        dev = dev or indices[: min(_MAX_DEV, max(1, int(_DEV_SHARE * len(indices))))]
        held = {sentence for i in dev for sentence in self.origins[i]}
        return [i for i in indices if held.isdisjoint(self.origins[i])], dev


def prepare(
    data: Path,
    output: Path,
    mix: Mix,
    nlp: Language,
    *,
    written: Path | None = None,
    rewrites: Path | None = None,
    own_dev: bool = False,
    cache: Path | None = None,
    seed: int = 0,
    log: Callable[[str], None] = print,
) -> None:
    """Write `train.spacy`, `dev.spacy` and `meta.json`, which counts what was used and skipped.

    `data` is a file or a folder. `written` is a folder of groups, and `rewrites` one of groups
    with kinds; both are added in proportion to the data's pairs. With `own_dev`, only the data's
    own pairs are held out, so that they can show what training on them has changed.
    `cache` is a folder that keeps alignments for later runs.
    """
    folder, mix = mix.locate(data)
    work = _Preparation(mix.test_sentences(folder), seed, DocCache(cache, nlp), log)
    sources = [source for source in mix.sources if any(folder.glob(source.files))]
    if not sources:
        raise DataError(
            f"'{data}' holds no paraphrases that the mix names. Put .jsonl files in it, with "
            '{"text1": ..., "text2": ...} on each line, or .csv or .tsv files with those columns.'
        )
    if written and not any(written.glob("*.jsonl")):
        raise DataError(f"'{written}' holds no .jsonl file. Name another folder, or none.")
    groups = {s.files: work.read(s.files, folder.glob(s.files)) for s in sources}
    written_groups = work.read("written", written.glob("*.jsonl")) if written else []
    prose = work.read("synthetic", (p for files in mix.plain_text for p in folder.glob(files)))
    public = public_sources(folder, mix.rewritten)
    skipped = work.skipped.setdefault("rewrites", Counter())
    rewrite_groups = list(read_rewrites(rewrites, public, work.tests, skipped)) if rewrites else []
    all_groups = [
        group for source_groups in (*groups.values(), written_groups) for group in source_groups
    ]
    all_groups += [group.texts for group in rewrite_groups]
    work.cache.depend_on(all_groups)  # They give the words' weights.
    annotator = Annotator(nlp, WordEmbedder(), (text for group in all_groups for text in group))

    for source in sources:
        pairs = select(groups[source.files], work.rng, work.skipped[source.files])
        limit = float("inf") if source.pairs is None else source.pairs
        work.add(
            source.files,
            pairs,
            annotator,
            limit,
            both_ways=source.both_ways,
            min_overlap=_MIN_OVERLAP,
        )
    given = len(work.docs)
    if written_groups:
        pairs = select(written_groups, work.rng, work.skipped["written"])
        work.add(
            "written", pairs, annotator, _WRITTEN_SHARE * given, both_ways=False, min_overlap=0
        )
    if rewrite_groups:
        work.add_rewrites(rewrite_groups, annotator, _WRITTEN_SHARE * given)

    texts = sorted({plain(text) for group in prose + written_groups for text in group})
    texts = [
        text for text in texts if text.endswith(".") and MIN_WORDS <= len(text.split()) <= MAX_WORDS
    ]
    texts = work.rng.sample(texts, min(len(texts), _PARSED_PER_EXAMPLE * given))
    pairs = synthesise(list(nlp.pipe(texts, batch_size=64)), work.rng)
    pairs = [pair for pair in pairs if work.tests.isdisjoint(map(fingerprint, pair))]
    work.add(
        "synthetic", pairs, annotator, _SYNTHETIC_SHARE * given, both_ways=False, min_overlap=0
    )

    train, dev = work.split(given if own_dev else 0) if work.docs else ([], [])
    if not train:
        raise DataError(
            f"Too few pairs in '{data}' are usable; the counts above say why. "
            f"Add single sentences of {MIN_WORDS} to {MAX_WORDS} words with close paraphrases."
        )
    meta = {
        "single_file": data.is_file(),
        "distinct_pairs": len({work.origins[i] for i in train}),
        "kinds": dict(Counter(get_target(work.docs[i]).kind for i in train)),
        "sources": work.report,
    }
    write_corpus(output, [work.docs[i] for i in train], [work.docs[i] for i in dev], meta)
    if work.cache.hits:
        log(f"{work.cache.hits} batches of alignments came from {cache}")
    log(f"Wrote {len(train)} training and {len(dev)} development examples to {output}")
