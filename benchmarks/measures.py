"""Measures over a set's outputs."""

from collections.abc import Sequence

from spacy.tokens import Doc

from spacy_paraphrase.text.words import fingerprint, realised_tau
from spacy_paraphrase.training.evaluation.measures import mean, oracle_bleu, self_bleu

from .data import Case


def is_long(text: str) -> bool:
    return sum(bool(fingerprint(word)) for word in text.split()) >= 8


def is_reordered(doc: Doc) -> bool:
    tokens = [token.text for token in doc]
    return any(realised_tau(tokens, p.text, range(len(doc)))[0] <= 0.7 for p in doc._.paraphrases)


def measure(cases: Sequence[Case], docs: Sequence[Doc]) -> dict[str, float]:
    references = [case.references for case in cases]
    outputs = [[paraphrase.text for paraphrase in doc._.paraphrases] for doc in docs]
    every = [paraphrase for doc in docs for paraphrase in doc._.paraphrases]
    # An output that was written with no order has its own, with which it complies by definition.
    ordered = [
        paraphrase
        for doc in docs
        for paraphrase in doc._.paraphrases
        if any(paraphrase.order == proposed.order for proposed in doc._.reorderings)
    ]
    prints = [[fingerprint(text) for text in texts] for texts in outputs]
    figures = {
        "outputs": len(every) / len(docs),
        "oracle BLEU": oracle_bleu(references, outputs),
        "first BLEU": oracle_bleu(references, [texts[:1] for texts in outputs]),
        "self-BLEU": self_bleu(outputs),
        "compliance": mean(p.compliance for p in ordered),
        "on new orders": mean(p.compliance for p in ordered if p.order != sorted(p.order)),
        "reordered %": mean(100 * is_reordered(doc) for doc in docs if is_long(doc.text)),
        "copies": sum(
            found.count(fingerprint(doc.text)) for doc, found in zip(docs, prints, strict=True)
        ),
        "duplicates": sum(len(found) - len(set(found)) for found in prints),
    }
    return {name: float("nan") if value is None else value for name, value in figures.items()}
