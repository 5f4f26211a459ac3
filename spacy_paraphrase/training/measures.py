"""The paper's measures of several outputs a sentence, each from 0 to 100."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import permutations
from statistics import fmean

from rapidfuzz.distance import LCSseq, Levenshtein
from sacrebleu.metrics import BLEU

Texts = Sequence[Sequence[str]]  # some texts for each sentence

_SENTENCE_BLEU = BLEU(effective_order=True)
_WORD = re.compile(r"[^\W_]+")


def mean(values: Iterable[float]) -> float | None:
    values = list(values)
    return fmean(values) if values else None


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _f1(shared: int, first: int, second: int) -> float:
    return 200 * shared / (first + second) if shared else 0.0


def _rouge_n(n: int, output: list[str], reference: list[str]) -> float:
    ours, theirs = (
        Counter(zip(*(words[i:] for i in range(n)), strict=False)) for words in (output, reference)
    )
    return _f1((ours & theirs).total(), ours.total(), theirs.total())


def _rouge_l(output: list[str], reference: list[str]) -> float:
    return _f1(LCSseq.similarity(output, reference), len(output), len(reference))


ROUGE: dict[str, Callable[[list[str], list[str]], float]] = {
    "1": partial(_rouge_n, 1),
    "2": partial(_rouge_n, 2),
    "l": _rouge_l,
}


def oracle_bleu(references: Texts, outputs: Texts) -> float:
    """Corpus BLEU of each sentence's best output. A sentence with none counts as an empty one."""
    best = [
        max(texts or [""], key=lambda text: _SENTENCE_BLEU.sentence_score(text, wanted).score)
        for wanted, texts in zip(references, outputs, strict=True)
    ]
    streams = [
        [wanted[i % len(wanted)] for wanted in references] for i in range(max(map(len, references)))
    ]
    return float(BLEU(force=True).corpus_score(best, streams).score)


def oracle_rouge(kind: str, references: Texts, outputs: Texts) -> float:
    """The mean over sentences of the best F1 that any output has against any reference."""
    return fmean(
        max((ROUGE[kind](_words(a), _words(b)) for a in texts for b in wanted), default=0.0)
        for wanted, texts in zip(references, outputs, strict=True)
    )


def _pairs(outputs: Texts) -> Iterable[tuple[str, str]]:
    return (pair for texts in outputs for pair in permutations(texts, 2))


def self_bleu(outputs: Texts) -> float | None:
    """The mean over all ordered pairs of one sentence's outputs. Lower is more varied."""
    return mean(_SENTENCE_BLEU.sentence_score(a, [b]).score for a, b in _pairs(outputs))


def self_wer(outputs: Texts) -> float | None:
    """Word error rate over the same pairs. Higher is more varied, and it can pass 100."""
    pairs = ((_words(a), _words(b)) for a, b in _pairs(outputs))
    return mean(100 * Levenshtein.distance(a, b) / max(1, len(b)) for a, b in pairs)
