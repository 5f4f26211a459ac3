"""Bracket scores of the trees that are projected from dependencies, against a treebank."""

import gzip
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from nltk import Tree
from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_paraphrase.cli.options import DEFAULT_PIPELINE, PipelineOption, load_pipeline
from spacy_paraphrase.errors import DataError, ParaphraseError, SettingError
from spacy_paraphrase.syntax.constituents import Bracket
from spacy_paraphrase.syntax.dependencies import is_parsed
from spacy_paraphrase.syntax.projection import project_dependencies, reshape
from spacy_paraphrase.syntax.treebank import project_treebank

# evalb's COLLINS.prm
_PUNCTUATION = {",", ":", "``", "''", "."}
_EQUAL = {"PRT": "ADVP"}

_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


class Gold(NamedTuple):
    words: list[str]
    tags: list[str]
    brackets: list[Bracket]


def _brackets(tree: Tree, start: int = 0) -> Iterator[Bracket]:
    if isinstance(tree[0], Tree):
        if tree.label() not in ("TOP", "ROOT", ""):
            yield Bracket(start, start + len(tree.leaves()), re.split("[-=]", tree.label())[0])
        for child in tree:
            yield from _brackets(child, start)
            start += len(child.leaves())


def read_gold(line: str) -> Gold:
    tree = Tree.fromstring(line)
    for node in tree.subtrees():
        has_word = any(isinstance(child, str) for child in node)
        if not len(node) or (has_word and len(node) > 1) or node.label() == "-NONE-":
            raise ValueError(node.label())
    words = [_ESCAPES.get(word, word) for word in tree.leaves()]
    return Gold(words, [tag for _, tag in tree.pos()], list(_brackets(tree)))


def read_trees(path: Path) -> list[Gold]:
    """One tree a line. Function tags are ignored."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(
            path, "rt", encoding="utf-8-sig"
        ) as file:
            lines = list(file)
    except (OSError, EOFError, UnicodeError) as error:
        raise DataError(f"Cannot read '{path}' ({error}). Name a UTF-8 file of trees.") from None
    trees = []
    for number, line in enumerate(lines, 1):
        try:
            trees += [read_gold(line)] if line.strip() else []
        except ValueError:
            raise DataError(
                f"'{path}', line {number}: put one whole tree on each line, with a tag for each "
                "word and no empty elements."
            ) from None
    if not trees:
        raise DataError(f"'{path}' holds no tree. Put one bracketed tree on each line.")
    return trees


def parse(nlp: Language, trees: Iterable[Gold]) -> list[Span]:
    """The treebank's tokens and sentences, with the pipeline's own tags and dependencies."""
    docs = (
        Doc(nlp.vocab, gold.words, sent_starts=[i == 0 for i in range(len(gold.words))])
        for gold in trees
    )
    sentences = [doc[:] for doc in nlp.pipe(docs)]
    if not all(map(is_parsed, sentences)):
        raise SettingError(f"The pipeline has no dependency parser. Name {DEFAULT_PIPELINE}.")
    return sentences


def evalb(brackets: Iterable[Bracket], tags: Sequence[str]) -> list[Bracket]:
    """The brackets as evalb sees them: over the tokens that are no punctuation."""
    kept = [0, *accumulate(tag not in _PUNCTUATION for tag in tags)]
    found = (Bracket(kept[a], kept[b], _EQUAL.get(label, label)) for a, b, label in brackets)
    return [bracket for bracket in found if bracket.start < bracket.end]


_MEASURES: dict[str, Callable[[list[Bracket]], Counter]] = {
    "unlabelled": lambda found: Counter((a, b) for a, b, _ in found),
    "labelled": Counter,
    "spans": lambda found: Counter({(a, b) for a, b, _ in found if b - a > 1}),
}


def score(trees: Iterable[list[Bracket]], golds: Iterable[Gold], measure: str) -> list[float]:
    """Precision, recall and F1 over the brackets of all sentences together."""
    right = proposed = wanted = 0
    for found, gold in zip(trees, golds, strict=True):
        ours, theirs = (_MEASURES[measure](evalb(x, gold.tags)) for x in (found, gold.brackets))
        right += (ours & theirs).total()
        proposed, wanted = proposed + ours.total(), wanted + theirs.total()
    return [right / max(proposed, 1), right / max(wanted, 1), 2 * right / max(proposed + wanted, 1)]


def main(
    trees: Annotated[Path, typer.Argument(help="A file with one bracketed tree a line.")],
    pipeline: PipelineOption = DEFAULT_PIPELINE,
) -> None:
    try:
        golds = read_trees(trees)
        sentences = parse(load_pipeline(pipeline), golds)
    except ParaphraseError as error:
        raise SystemExit(str(error)) from None
    rows: dict[str, list[Any]] = {
        "SOW's projection": [project_dependencies(sentence) for sentence in sentences],
        "treebank projection": [project_treebank(sentence) for sentence in sentences],
        "gold trees, reshaped for SOW": [
            reshape(sentence, gold.brackets)
            for sentence, gold in zip(sentences, golds, strict=True)
        ],
    }
    print(f"{len(golds)} sentences", *(f"{name} P, R, F1" for name in _MEASURES), sep=" | ")
    for name, found in rows.items():
        scores = (score((tree.brackets() for tree in found), golds, m) for m in _MEASURES)
        print(name, *(", ".join(f"{x:.3f}" for x in three) for three in scores), sep=" | ")


if __name__ == "__main__":
    typer.run(main)
