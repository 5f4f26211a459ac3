"""Measures over a set's outputs."""

from collections.abc import Sequence
from itertools import permutations
from statistics import fmean

from sacrebleu.metrics import BLEU
from spacy.tokens import Doc

from spacy_paraphrase.syntax.words import fingerprint, realised_tau

from .data import Case

_SENTENCE_BLEU = BLEU(effective_order=True)


def _mean(values: Sequence[float]) -> float:
    return fmean(values) if values else float("nan")


def oracle_bleu(cases: Sequence[Case], outputs: Sequence[Sequence[str]]) -> float:
    """Corpus BLEU of each sentence's best output. A sentence with none counts as an empty one."""
    best = [
        max(texts or [""], key=lambda t: _SENTENCE_BLEU.sentence_score(t, case.references).score)
        for case, texts in zip(cases, outputs, strict=True)
    ]
    streams = [
        [case.references[i % len(case.references)] for case in cases]
        for i in range(max(len(case.references) for case in cases))
    ]
    return float(BLEU(force=True).corpus_score(best, streams).score)


def is_long(text: str) -> bool:
    return sum(bool(fingerprint(word)) for word in text.split()) >= 8


def is_reordered(doc: Doc) -> bool:
    tokens = [token.text for token in doc]
    return any(realised_tau(tokens, p.text, range(len(doc)))[0] <= 0.7 for p in doc._.paraphrases)


def measure(cases: Sequence[Case], docs: Sequence[Doc]) -> dict[str, float]:
    outputs = [[paraphrase.text for paraphrase in doc._.paraphrases] for doc in docs]
    every = [paraphrase for doc in docs for paraphrase in doc._.paraphrases]
    long = [doc for doc in docs if is_long(doc.text)]
    prints = [[fingerprint(text) for text in texts] for texts in outputs]
    pairs = [pair for texts in outputs for pair in permutations(texts, 2)]
    return {
        "outputs": len(every) / len(docs),
        "oracle BLEU": oracle_bleu(cases, outputs),
        "first BLEU": oracle_bleu(cases, [texts[:1] for texts in outputs]),
        "self-BLEU": _mean([_SENTENCE_BLEU.sentence_score(a, [b]).score for a, b in pairs]),
        "compliance": _mean([p.compliance for p in every]),
        "on new orders": _mean([p.compliance for p in every if p.order != sorted(p.order)]),
        "reordered %": 100 * _mean([is_reordered(doc) for doc in long]),
        "copies": sum(
            found.count(fingerprint(doc.text)) for doc, found in zip(docs, prints, strict=True)
        ),
        "duplicates": sum(len(found) - len(set(found)) for found in prints),
    }
