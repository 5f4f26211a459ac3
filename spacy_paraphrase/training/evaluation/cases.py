"""The sentences that generation is evaluated on, each with its references and its true order."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple, TypeVar

from spacy.language import Language
from spacy.tokens import Doc

from ...components.base import NetworkPipe
from ...components.targets import Target, get_target, has_target, set_targets
from ...errors import DataError, SettingError
from ...runtime.embedder import WordEmbedder
from ...syntax.dependencies import order_from_alignment
from ...text.typography import plain
from ...text.words import align_words, fingerprint, kind_of
from ..corpora.files import means_the_same, read_rows
from ..corpora.prepared import create_reader

_MAX_CHARACTERS = 500  # A longer text might not fit the 512 positions of the alignment's encoder.

_Item = TypeVar("_Item")


class Case(NamedTuple):
    """A parsed sentence and its reference paraphrases, the first of which is the Doc's target."""

    doc: Doc
    references: list[str]


def sample(items: Sequence[_Item], size: int) -> list[_Item]:
    """Return `size` of the items, the same ones every time. A `size` of 0 takes all."""
    return random.Random(0).sample(items, size) if 0 < size < len(items) else list(items)


def _groups(path: Path, skipped: Counter[str]) -> Iterator[list[str]]:
    """Yield each usable row's first text, followed by the others that a person wrote."""
    for row in read_rows(path):
        is_paraphrase = means_the_same(row, path)
        human = row.get("human", [True] * len(row["texts"]))
        if not isinstance(human, list) or [*map(type, human)] != [bool] * len(row["texts"]):
            place = f"'{path}', line {row['line']}"
            raise DataError(f'{place}: "human" must list true or false for each of the texts.')
        texts = [plain(text) for text in compress(row["texts"], [True, *human[1:]])]
        if not is_paraphrase:
            skipped["no_paraphrase"] += 1
        elif len(texts) < 2:
            skipped["no_reference"] += 1
        elif not all(map(fingerprint, texts)):
            skipped["no_words"] += 1
        elif max(map(len, texts)) > _MAX_CHARACTERS:
            skipped["too_long"] += 1
        else:
            yield texts


def _annotated(nlp: Language, groups: list[list[str]]) -> Iterator[Case]:
    """Yield the cases. The true order comes from `prepare`'s alignment, without its filters."""
    network_pipes = [name for name, pipe in nlp.pipeline if isinstance(pipe, NetworkPipe)]
    sources = nlp.pipe((texts[0] for texts in groups), disable=network_pipes)
    embedder = None
    for source, (_, *references) in zip(sources, groups, strict=True):
        if not source.has_annotation("DEP"):
            raise SettingError(
                "The pipeline has no dependency parser, which the orders need. Evaluate the one "
                "that `assemble` writes, or give the dev.spacy that `prepare` writes."
            )
        embedder = embedder or WordEmbedder()
        target = nlp.make_doc(references[0])
        left, right = embedder([source, target])
        links = align_words([t.text for t in source], [t.text for t in target], left @ right.T)
        order = order_from_alignment(source[:], links)
        set_targets(source, [Target(target.text, order, kind_of(source.text, target.text))])
        yield Case(source, references)


def read_cases(nlp: Language, path: Path, size: int) -> tuple[list[Case], int, Counter[str]]:
    """Return up to `size` cases, how many the file has, and why its other rows give none."""
    skipped = Counter[str]()
    if path.suffix == ".spacy":
        docs = [example.reference for example in create_reader(path)(nlp)]
        if not all(map(has_target, docs)):
            raise DataError(
                f"'{path}' holds no paraphrases. Give the dev.spacy that `prepare` writes, or a "
                "file of pairs."
            )
        docs = [doc for doc in docs if get_target(doc).order]
        return [Case(doc, [get_target(doc).text]) for doc in sample(docs, size)], len(docs), skipped
    groups = list(_groups(path, skipped))
    if not groups:
        raise DataError(
            f"'{path}' holds no sentence with a paraphrase (skipped: {dict(skipped)}). Give a file "
            "of pairs or groups."
        )
    return list(_annotated(nlp, sample(groups, size))), len(groups), skipped
