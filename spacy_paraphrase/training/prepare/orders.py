"""Making SOW's corpus from natural reorderings, and from how well REAP realised each move.

A reordering that was read as sound is learnt like the corpus's own. Where one was read as faulty,
SOW learns to leave alone the phrases that it moved.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ...components.targets import Target
from ...runtime.embedder import WordEmbedder
from ...sow.abstraction import KEEP, Rewrite
from ...text.words import kind_of
from ..corpora.judged import Example, read_judged
from ..corpora.mix import Mix
from ..corpora.prepared import progress, write_corpus
from ..corpora.rewrites import is_for_development, public_sources, read_rewrites
from .annotation import Annotator, training_doc

_JUDGED_REPEATS = 3  # The labelled outputs are few beside the corpus's reorderings.


def _taught(source: Doc, aligned: Target, is_sound: bool) -> Target | None:
    """Return what SOW is to learn from an aligned reordering, or None if nothing moved."""
    moved = [rewrite.pair for rewrite in aligned.rewrites if rewrite.move != KEEP]
    if not moved or is_sound:
        return aligned if moved else None
    kept = [Rewrite(pair, KEEP, ()) for pair in moved]
    return Target(source.text, list(range(len(source))), "reorder", kept)


def order_docs(examples: Sequence[Example], annotator: Annotator) -> Iterator[Doc]:
    """Yield a training Doc for each reordering in which a move is found."""
    for batch in minibatch(progress(examples, "Aligning reorderings", len(examples)), size=200):
        parsed = annotator.parse(text for x in batch for text in (x.source, x.text))
        for source, text, label in batch:
            doc, aligned = parsed[source].doc, annotator.align(parsed[source], parsed[text])
            if isinstance(aligned, Target) and (target := _taught(doc, aligned, bool(label))):
                yield training_doc(doc, [target])


def prepare_orders(
    rewrites: Path,
    judged: Sequence[Path],
    data: Path,
    output: Path,
    mix: Mix,
    nlp: Language,
    log: Callable[[str], None] = print,
) -> None:
    """Write `train.spacy`, `dev.spacy` and `meta.json`. `data` holds the public sources.

    Only the outputs that keep the source's words count, as another's fault may lie in its words.
    """
    public, tests = public_sources(data, mix.rewritten), mix.test_sentences(data)
    natural = [
        Example(group.source, group.rewrites["reorder"], 1)
        for group in read_rewrites(rewrites, public, tests, Counter())
        if "reorder" in group.rewrites
    ]
    realised = [
        x
        for folder in judged
        for x in read_judged(folder, public, tests)
        if kind_of(x.source, x.text) == "reorder" and not is_for_development(x.source)
    ]
    texts = (text for x in natural + realised for text in (x.source, x.text))
    annotator = Annotator(nlp, WordEmbedder(), texts)
    docs, outputs = (list(order_docs(examples, annotator)) for examples in (natural, realised))
    train = [doc for doc in docs if not is_for_development(doc.text)] + outputs * _JUDGED_REPEATS
    random.Random(0).shuffle(train)
    dev = [doc for doc in docs if is_for_development(doc.text)]
    write_corpus(output, train, dev, {"natural": len(docs), "judged": len(outputs)})
    log(f"Wrote {len(docs)} natural and {len(outputs)} labelled reorderings to {output}")
