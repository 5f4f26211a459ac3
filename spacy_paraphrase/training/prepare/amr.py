"""Turning AMR files into the prepared corpus that the parser trains on."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ...amr.alignment import Problem, anchor, learn_associations
from ...amr.anchored import from_tree, with_cause_frames
from ...amr.reading import read_tree
from ...amr.words import Words
from ...components.targets import set_target_graph
from ...english.grammar.voice import learn_participles
from ...errors import DataError, GraphError
from ...formats.penman import Entry
from ...text.words import fingerprint
from ..corpora.files import read_entries, read_lexicon
from ..corpora.mix import GraphSource, Mix
from ..corpora.prepared import DocCache, progress, stripped, write_corpus
from .amr_corrections import corrected
from .synthetic import moved_adjunct, passive, statement_root

MAX_TOKENS = 80
_DEV_SHARE, _MAX_DEV = 0.05, 300
_WRITTEN_REPEAT = 3  # An epoch shows each of the project's own graphs so often.
_COMMA_GROUPED_NUMBER = re.compile(r"(?<![\d,.])[1-9]\d{0,2}(,\d{3})+(?![\d,]*\d)")


def _select(
    source: GraphSource,
    paths: Iterable[Path],
    used: set[str],
    tests: set[str],
    skipped: Counter[str],
) -> list[Entry]:
    """Return a source's usable entries, and add their sentences to `used`."""
    kept: list[Entry] = []
    for path in sorted(paths):
        for entry in read_entries(path):
            key = fingerprint(entry.sentence)
            try:
                read_tree(entry.graph)
            except GraphError as error:
                if not source.lenient:
                    raise DataError(
                        f"'{path}', graph at line {entry.line}: {error} Repair it, or skip such "
                        "graphs with `lenient: true` in the mix file."
                    ) from None
                skipped["malformed"] += 1
                continue
            faults = {
                "test_sentence": key in tests,
                "excluded": any(entry.fields.get(k) == x for k, x in source.without.items()),
                "duplicate": key in used,
                "length": not key or len(entry.sentence.split()) > MAX_TOKENS,
                "over_limit": len(kept) == source.graphs,
            }
            if reason := next((name for name, applies in faults.items() if applies), None):
                skipped[reason] += 1
            else:
                used.add(key)
                kept.append(entry)
    return kept


def _rewordings(docs: list[Doc]) -> list[tuple[int, str]]:
    """Return rewordings, each after the index of the sentence whose graph it shares.

    They are passives, moved adjuncts, and numbers whose digits are grouped by spaces.
    """
    participles = learn_participles(docs)
    rewordings = []
    for i, doc in enumerate(docs):
        spaced = _COMMA_GROUPED_NUMBER.sub(lambda number: number[0].replace(",", " "), doc.text)
        rewordings += [(i, spaced)] if spaced != doc.text else []
        if (root := statement_root(doc)) is not None:
            moved = next((text for _, text in moved_adjunct(root)), None)
            rewordings += [(i, text) for text in (passive(root, participles), moved) if text]
    return rewordings


def _align(
    train: list[Entry], dev: list[Entry], used: set[str], lexicon: dict[str, Any], nlp: Language
) -> list[Doc]:
    """Return Docs with aligned graphs: those of `train`, their rewordings, and those of `dev`."""
    parsed = nlp.pipe((entry.sentence for entry in train), batch_size=128)
    docs = list(progress(map(stripped, parsed), "Parsing", len(train)))
    reworded = [
        (i, text)
        for i, text in _rewordings(docs)
        if fingerprint(text) not in used or fingerprint(text) == fingerprint(docs[i].text)
    ]
    others = [text for _, text in reworded] + [entry.sentence for entry in dev]
    docs += map(stripped, nlp.pipe(others))
    entries = train + [train[i] for i, _ in reworded] + dev
    graphs = (with_cause_frames(from_tree(read_tree(entry.graph))[0]) for entry in entries)
    problems = [
        Problem(graph, Words.of(doc[:]), lexicon)
        for graph, doc in progress(zip(graphs, docs, strict=True), "Matching words", len(docs))
    ]
    trained = len(entries) - len(dev)
    associations = learn_associations(problems[:trained])
    aligned = [
        (problem.words, anchor(problem, associations))
        for problem in progress(problems, "Aligning", len(docs))
    ]
    # The development graphs are scored as the corpus has them, so they need no correction.
    targets = corrected(aligned[:trained]) + [graph for _, graph in aligned[trained:]]
    for doc, entry, graph in zip(docs, entries, targets, strict=True):
        set_target_graph(doc, entry.graph, graph)
    return docs


def prepare_amr(
    data: Path,
    output: Path,
    mix: Mix,
    nlp: Language,
    *,
    written: Path | None = None,
    cache: Path | None = None,
    seed: int = 0,
    log: Callable[[str], None] = print,
) -> None:
    """Write `train.spacy`, `dev.spacy` and `meta.json`, which counts what was used and skipped.

    The `.amr` files under the folder `written` are mixed into the training graphs.
    """
    folder, mix = mix.locate(data)
    rng, tests, used = random.Random(seed), mix.test_sentences(folder), set[str]()
    dev: list[Entry] = []
    train: list[tuple[Entry, int]] = []
    report = {}
    for source in sorted(mix.graphs, key=lambda source: not source.dev):
        if paths := list(folder.glob(source.files)):
            skipped = Counter[str]()
            entries = _select(source, paths, used, tests, skipped)
            if source.dev:
                dev += rng.sample(entries, min(len(entries), _MAX_DEV))
            else:
                train += [(entry, source.repeat) for entry in entries]
            report[source.files] = {"graphs": len(entries), "skipped": dict(skipped)}
            log(f"{source.files}: {len(entries)} graphs; skipped {dict(skipped)}")
    if len(train) < 2:
        raise DataError(
            f"'{data}' holds fewer than 2 usable graphs. Give .amr files in which each "
            "PENMAN graph follows a line such as `# ::snt It rains.`"
        )
    rng.shuffle(train)
    if not dev:
        dev = [train.pop()[0] for _ in range(min(_MAX_DEV, max(1, int(_DEV_SHARE * len(train)))))]

    if written:
        skipped, source = Counter[str](), GraphSource("**/*.amr")
        entries = _select(source, written.glob(source.files), used, tests, skipped)
        if not entries:
            raise DataError(f"'{written}' has no new graphs. Name a folder of .amr files.")
        train += [(entry, _WRITTEN_REPEAT) for entry in entries]
        report["written"] = {"graphs": len(entries), "skipped": dict(skipped)}
        log(f"{written}: {len(entries)} graphs; skipped {dict(skipped)}")

    lexicons = [path for files in mix.lexicons for path in folder.glob(files)]
    lexicon, entries = read_lexicon(lexicons), [entry for entry, _ in train]
    inputs = [entries, dev, sorted(used | tests), {k: sorted(x) for k, x in lexicon.items()}]
    store = DocCache(cache, nlp)
    docs: list[Any] = store.fetch(inputs, lambda: _align(entries, dev, used | tests, lexicon, nlp))
    if store.hits:
        log(f"The alignments came from {cache}")
    reworded = len(docs) - len(train) - len(dev)
    repeats = [repeat for _, repeat in train] + [1] * reworded
    train_docs, dev_docs = docs[: len(repeats)], docs[len(repeats) :]
    repeated = [doc for doc, count in zip(train_docs, repeats, strict=True) for _ in range(count)]
    rng.shuffle(repeated)
    meta = {"single_file": data.is_file(), "reworded": reworded, "sources": report}
    write_corpus(output, repeated, dev_docs, meta)
    log(f"Wrote {len(repeated)} training and {len(dev)} development examples to {output}")
