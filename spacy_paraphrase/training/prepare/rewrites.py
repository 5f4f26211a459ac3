"""Turning groups of rewrites into training Docs: one for each source, with all its targets."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ...components.targets import Target
from ...errors import DataError
from ...results import Kind
from ...runtime.embedder import WordEmbedder
from ..corpora.mix import Mix
from ..corpora.prepared import DocCache, progress, write_corpus
from ..corpora.rewrites import RewriteGroup, is_for_development, public_sources, read_rewrites
from .annotation import Annotator, training_doc

_ALIGNED_SHARE = 0.07  # Every reordering gets a word order, and so does this share of the rest.


def _is_aligned(kind: Kind, text: str) -> bool:
    """Say whether a rewrite gets a word order. The answer is the same in every run."""
    return kind == "reorder" or random.Random(f"align {text}").random() < _ALIGNED_SHARE


def _annotate(groups: Sequence[RewriteGroup], annotator: Annotator) -> Iterator[Doc]:
    aligned = [x for group in groups for kind, x in group.rewrites.items() if _is_aligned(kind, x)]
    parsed = annotator.parse([group.source for group in groups] + aligned)
    for source, rewrites in groups:
        targets = []
        for kind, text in rewrites.items():
            result = (
                annotator.align(parsed[source], parsed[text]) if _is_aligned(kind, text) else None
            )
            target = result if isinstance(result, Target) else Target(text, None, kind)
            targets.append(replace(target, kind=kind))
        yield training_doc(parsed[source].doc, targets)


def annotate_groups(
    groups: Sequence[RewriteGroup], annotator: Annotator, cache: DocCache
) -> list[Doc]:
    """Return a training Doc for each group."""
    docs: list = []
    for batch in minibatch(progress(groups, "Aligning rewrites", len(groups)), size=200):
        docs += cache.fetch(batch, partial(_annotate, batch, annotator))
    return docs


def prepare_rewrites(
    folders: Sequence[Path],
    data: Path,
    output: Path,
    mix: Mix,
    nlp: Language,
    *,
    cache: Path | None = None,
    log: Callable[[str], None] = print,
) -> None:
    """Write `train.spacy`, `dev.spacy` and `meta.json`. `data` holds the public sources."""
    public, tests = public_sources(data, mix.rewritten), mix.test_sentences(data)
    skipped: Counter[str] = Counter()
    groups = [g for folder in folders for g in read_rewrites(folder, public, tests, skipped)]
    if not groups:
        raise DataError(
            f"No rewrites are usable ({dict(skipped)}). For those of public sentences, run "
            "`spacy project assets` and `convert-assets`, and name corpus/public as the data."
        )
    random.Random(0).shuffle(groups)
    store = DocCache(cache, nlp)
    store.depend_on(groups)  # They give the words' weights.
    texts = (text for group in groups for text in group.texts)
    docs = annotate_groups(groups, Annotator(nlp, WordEmbedder(), texts), store)
    train = [doc for doc in docs if not is_for_development(doc.text)]
    dev = [doc for doc in docs if is_for_development(doc.text)]
    write_corpus(output, train, dev, {"skipped": dict(skipped)})
    log(f"Wrote {len(train)} training and {len(dev)} development groups to {output}")
    log(f"Skipped {dict(skipped)}")
