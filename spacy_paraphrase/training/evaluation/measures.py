"""The SOW-REAP paper's measures, for systems that give several outputs a sentence.

An oracle measure scores each sentence's best output against its references, and so shows quality. A
self measure compares a sentence's outputs with each other, and so shows variety. All are
percentages.

>>> oracle_rouge("1", references=[["we left early"]], outputs=[["we ran", "early we left"]])
100.0
>>> self_wer([["we left at noon", "we left at six"]])
25.0
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import permutations
from statistics import fmean

from rapidfuzz.distance import LCSseq, Levenshtein
from sacrebleu.metrics import BLEU

Texts = Sequence[Sequence[str]]  # These are some texts for each sentence.

_SENTENCE_BLEU = BLEU(effective_order=True)
_WORD = re.compile(r"[^\W_]+")


def mean(values: Iterable[float]) -> float | None:
    """Return the mean, or None if there are no values."""
    values = list(values)
    return fmean(values) if values else None


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _f1(shared: int, first: int, second: int) -> float:
    return 200 * shared / (first + second) if shared else 0.0


def _rouge_n(n: int, output: list[str], reference: list[str]) -> float:
    output_ngrams, reference_ngrams = (
        Counter(zip(*(words[i:] for i in range(n)), strict=False)) for words in (output, reference)
    )
    return _f1(
        (output_ngrams & reference_ngrams).total(), output_ngrams.total(), reference_ngrams.total()
    )


def _rouge_l(output: list[str], reference: list[str]) -> float:
    return _f1(LCSseq.similarity(output, reference), len(output), len(reference))


ROUGE: dict[str, Callable[[list[str], list[str]], float]] = {
    "1": partial(_rouge_n, 1),
    "2": partial(_rouge_n, 2),
    "l": _rouge_l,
}


def oracle_bleu(references: Texts, outputs: Texts) -> float:
    """Return the corpus BLEU of each sentence's best output, or of "" where it has none."""
    best = [
        max(texts or [""], key=lambda text: _SENTENCE_BLEU.sentence_score(text, wanted).score)
        for wanted, texts in zip(references, outputs, strict=True)
    ]
    streams = [
        [wanted[i % len(wanted)] for wanted in references] for i in range(max(map(len, references)))
    ]
    return float(BLEU(force=True).corpus_score(best, streams).score)


def oracle_rouge(kind: str, references: Texts, outputs: Texts) -> float:
    """Return the mean over sentences of the best F1 of any output against any reference."""
    return fmean(
        max((ROUGE[kind](_words(a), _words(b)) for a in texts for b in wanted), default=0.0)
        for wanted, texts in zip(references, outputs, strict=True)
    )


def _pairs(outputs: Texts) -> Iterable[tuple[str, str]]:
    return (pair for texts in outputs for pair in permutations(texts, 2))


def self_bleu(outputs: Texts) -> float | None:
    """Return the mean BLEU over ordered pairs of one sentence's outputs. Lower is more varied."""
    return mean(_SENTENCE_BLEU.sentence_score(a, [b]).score for a, b in _pairs(outputs))


def self_wer(outputs: Texts) -> float | None:
    """Return the mean word error rate over such pairs. Higher is more varied, and can pass 100."""
    pairs = ((_words(a), _words(b)) for a, b in _pairs(outputs))
    return mean(100 * Levenshtein.distance(a, b) / max(1, len(b)) for a, b in pairs)
