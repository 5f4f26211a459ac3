"""Turning paraphrases into the prepared corpus that SOW and REAP train on.

Changes made to both sides of a pair, which teach REAP to copy what it has never seen.
"""

import random
import re
import string
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ...components.targets import get_target
from ...errors import DataError
from ...runtime.embedder import WordEmbedder
from ...text.typography import plain
from ...text.words import fingerprint
from ..corpora.files import read_groups
from ..corpora.mix import Mix
from ..corpora.prepared import DocCache, progress, write_corpus
from ..corpora.rewrites import Group, public_sources, read_rewrites
from .annotation import MAX_WORDS, Annotator, Pair, select
from .rewrites import annotate_groups
from .synthetic import synthesise

_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*\b")
_NUMBER = re.compile(r"(?<= )\d+(?=[ ?]|\.$)")
_NOUN = re.compile(r"(?<=\bthe )[a-z]{4,}\b")
_SLOTS = ["city", "name", "user", "date", "product", "item", "place", "company", "first_name", "0"]
_SYLLABLES = "ka zu mi rø bé xi ñe vlo ög tch ła qu dra sjö wy nà ek ush ří om".split()
_EMOJI = "😀🙏🎉👍😢🔥🚀✨☕"


def _nonce(rng: random.Random) -> str:
    return "".join(rng.choices(_SYLLABLES, k=rng.randint(2, 4)))


def _code(rng: random.Random) -> str:
    return "".join(rng.choices(string.ascii_lowercase + string.digits, k=rng.randint(3, 7)))


def _for_name(rng: random.Random) -> str:
    slot = rng.choice(_SLOTS)
    return rng.choice(
        [
            f"{{{slot}}}",
            f"{{{slot}}}",
            f"{{{{{slot}}}}}",
            f"[{slot.upper()}]",
            f"<{slot}>",
            rng.choice(["%s", f"%({slot})s", f"${{{slot.upper()}}}"]),
            f"https://{_code(rng)}.example.com/{_code(rng)}?id={rng.randint(1, 999)}",
            f"{_code(rng)}.{_code(rng)}@example.org",
            f"@{slot}_{_code(rng)}",
            _nonce(rng).title(),
            f"{_nonce(rng).title()} {_nonce(rng).title()}",
            f"{_code(rng).title()}{_code(rng).upper()}",
        ]
    )


def _for_number(rng: random.Random) -> str:
    a, b, c = (rng.randint(0, 40) for _ in range(3))
    return rng.choice([f"{a}.{b}", f"v{a}.{b}.{c}", "{count}", "%d", f"{a}{_code(rng).upper()}"])


def _for_noun(rng: random.Random) -> str:
    slot = rng.choice(_SLOTS[:-1])
    return rng.choice(
        [f"{{{slot}}}", f"[{slot.upper()}]", f"`{slot}_{_code(rng)}`", f"**{slot}**", _nonce(rng)]
    )


def _substitute(pair: Pair, rng: random.Random) -> Pair:
    for pattern, invent in ((_NAME, _for_name), (_NUMBER, _for_number), (_NOUN, _for_noun)):
        shared = [w for w in pattern.findall(pair[0]) if all(t.count(w) == 1 for t in pair)]
        if shared:
            old, new = rng.choice(shared), invent(rng)
            pair = pair[0].replace(old, new), pair[1].replace(old, new)
            if rng.random() < 0.7:
                break
    return pair


def _tokenised(text: str) -> str:
    return re.sub(r"(?<=[a-z])(n't|'s|'re|'ll|'ve|'m|'d|[,.?!;:])(?= |$)", r" \1", text.lower())


def add_noise(pair: Pair, rng: random.Random) -> Pair:
    """Now and then, put in a placeholder or a rare string, or write both sides more casually."""
    if rng.random() < 0.16:
        pair = _substitute(pair, rng)
    first, second = pair
    style = rng.random()
    if style < 0.02:
        return _tokenised(first), _tokenised(second)
    if style < 0.04:
        return first.lower(), second.lower()
    if style < 0.07:
        return first.lower().rstrip(".?!"), second.lower().rstrip(".?!")
    if style < 0.10:
        return first.rstrip(".?!"), second.rstrip(".?!")
    if style < 0.105:
        emoji = rng.choice(_EMOJI)
        return f"{first} {emoji}", f"{second} {emoji}"
    return pair


# Added examples, as a multiple of the examples that the data folder gave.
_WRITTEN_SHARE, _SYNTHETIC_SHARE = 1.6, 0.25
_DEV_SHARE, _OWN_DEV_SHARE, _MAX_DEV = 0.04, 0.1, 300


class _Preparation:
    def __init__(
        self, tests: set[str], seed: int, cache: DocCache, log: Callable[[str], None]
    ) -> None:
        self.tests, self.cache, self.log = tests, cache, log
        self.rng = random.Random(seed)
        self.docs: list[Doc] = []
        self.origins: list[frozenset[str]] = []  # each Doc's two sentences, before noise
        self.noisy: set[int] = set()  # the Docs whose sentences noise has changed
        self.report: dict[str, dict[str, object]] = {}
        self.skipped: dict[str, Counter[str]] = {}

    def read(self, name: str, paths: Iterable[Path]) -> list[list[str]]:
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

    def add_rewrites(self, groups: list[Group], annotator: Annotator, limit: float) -> None:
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

    def _own_dev(self, indices: list[int]) -> list[int]:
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

    def split(self, own: int = 0) -> tuple[list[int], list[int]]:
        """Return indices for training and development, which share no sentence.

        If `own` is given, only so many of the first Docs can be for development.
        """
        indices = self.rng.sample(range(len(self.docs)), len(self.docs))
        dev = self._own_dev([i for i in indices if i < own])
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
    extra = work.read("written", written.glob("*.jsonl")) if written else []
    prose = work.read("synthetic", (p for files in mix.plain_text for p in folder.glob(files)))
    public, skipped = (
        public_sources(folder, mix.rewritten),
        work.skipped.setdefault("rewrites", Counter()),
    )
    kinded = list(read_rewrites(rewrites, public, work.tests, skipped)) if rewrites else []
    every = [group for found in (*groups.values(), extra) for group in found]
    every += [group.texts for group in kinded]
    work.cache.depend_on(every)  # they give the words' weights
    annotator = Annotator(nlp, WordEmbedder(), (text for group in every for text in group))

    for source in sources:
        pairs = select(groups[source.files], work.rng, work.skipped[source.files])
        limit = float("inf") if source.pairs is None else source.pairs
        work.add(source.files, pairs, annotator, limit, both_ways=source.both_ways, min_overlap=0.7)
    given = len(work.docs)
    if extra:
        pairs = select(extra, work.rng, work.skipped["written"])
        work.add(
            "written", pairs, annotator, _WRITTEN_SHARE * given, both_ways=False, min_overlap=0
        )
    if kinded:
        work.add_rewrites(kinded, annotator, _WRITTEN_SHARE * given)

    texts = sorted({plain(text) for group in prose + extra for text in group})
    texts = [text for text in texts if text.endswith(".") and 3 <= len(text.split()) <= MAX_WORDS]
    texts = work.rng.sample(texts, min(len(texts), 4 * given))
    pairs = synthesise(list(nlp.pipe(texts, batch_size=64)), work.rng)
    pairs = [pair for pair in pairs if work.tests.isdisjoint(map(fingerprint, pair))]
    work.add(
        "synthetic", pairs, annotator, _SYNTHETIC_SHARE * given, both_ways=False, min_overlap=0
    )

    train, dev = work.split(given if own_dev else 0) if work.docs else ([], [])
    if not train:
        raise DataError(
            f"Too few pairs in '{data}' are usable; the counts above say why. "
            f"Add single sentences of 3 to {MAX_WORDS} words with close paraphrases."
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
