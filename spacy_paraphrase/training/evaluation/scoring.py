"""Scoring a pipeline: generation, as users get it and as the paper does it, and the other parts.

The paper's measures of several outputs a sentence, each from 0 to 100.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import permutations
from math import isnan
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein
from sacrebleu.metrics import BLEU
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from tqdm import tqdm

from ...components.annotators import pipes_made_by
from ...components.meaning import DETECTOR, MIN_ENTAILMENT
from ...components.owners import is_pair
from ...components.targets import has_target_graph
from ...errors import DataError, SettingError
from ...text.words import fingerprint
from ..corpora.prepared import create_reader, read_meta
from .cases import Case, read_cases, sample
from .trials import SYSTEMS, Output, Trials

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


_BATCH = 32

Section = dict[str, Any]
Row = dict[str, Any]


class _Component(NamedTuple):
    """`command` prepares the Docs that it `suits`."""

    factory: str
    command: str
    suits: Callable[[Doc], bool]
    scores: list[str]


_COMPONENTS = {
    "parser": _Component("amr_parser", "prepare-amr", has_target_graph, ["amr_smatch"]),
    "detector": _Component(
        DETECTOR, "prepare-pairs", is_pair, ["detection_accuracy", "detection_f1", "detection_auc"]
    ),
}


def _quality(cases: Sequence[Case], texts: Texts) -> Section:
    references = [case.references for case in cases]
    rouge = {f"oracle_rouge_{kind}": oracle_rouge(kind, references, texts) for kind in ROUGE}
    return {"oracle_bleu": oracle_bleu(references, texts), **rouge}


def measure(cases: Sequence[Case], outputs: Sequence[Sequence[Output]]) -> Section:
    """Variety counts only what is not rejected, or nonsense would score best."""
    kept = [[output.text for output in own if not output.rejected] for own in outputs]
    every = [(case, output) for case, own in zip(cases, outputs, strict=True) for output in own]
    return _quality(cases, [[output.text for output in own] for own in outputs]) | {
        "rejected": mean(100 * output.rejected for _, output in every),
        "copies": mean(100 * (fingerprint(o.text) == fingerprint(c.doc.text)) for c, o in every),
        "self_bleu": self_bleu(kept),
        "self_wer": self_wer(kept),
        "compliance": mean(o.compliance for _, o in every if o.compliance is not None),
    }


def _as_returned(cases: Sequence[Case], texts: Texts) -> Section:
    """Measure what the paraphraser gives a user. A sentence with no output scores nothing."""
    return _quality(cases, texts) | {
        "self_bleu": self_bleu(texts),
        "self_wer": self_wer(texts),
        "outputs": mean(map(len, texts)),
        "empty": mean(100 * (not own) for own in texts),
    }


def _generation(nlp: Language, data: Path, size: int, n: int) -> tuple[Section, list[Row]]:
    trials = Trials(nlp, n)
    chosen, available, skipped = read_cases(nlp, data, size)
    cases = [case for case in chosen if trials.fits(case.doc)]
    skipped["too_long"] += len(chosen) - len(cases)
    if not cases:
        raise DataError(f"The sentences of '{data}' are too long for REAP. Give single sentences.")
    found, returned = [], []
    with tqdm(total=len(cases), desc="Paraphrasing", unit="sentence", disable=None) as progress:
        for batch in minibatch(cases, _BATCH):
            found += trials([case.doc for case in batch])
            paraphrased = trials.paraphraser.paraphrase_texts(case.doc.text for case in batch)
            returned += [[paraphrase.text for paraphrase in own] for own in paraphrased]
            progress.update(len(batch))
    section = {
        "data": str(data),
        "size": len(cases),
        "available": available,
        "skipped": dict(+skipped),
        "outputs": n,
        "judge": {"model": trials.paraphraser.judges.base.name, "min_entailment": MIN_ENTAILMENT},
        "copy": _quality(cases, [[case.doc.text] for case in cases]),
        "returned": _as_returned(cases, returned),
        "orders": {system: measure(cases, [own[system] for own in found]) for system in SYSTEMS},
    }
    rows = [
        {"text": case.doc.text, "references": case.references, "returned": texts}
        | {system: [output._asdict() for output in own[system]] for system in SYSTEMS}
        for case, own, texts in zip(cases, found, returned, strict=True)
    ]
    return section, rows


def _component(nlp: Language, kind: _Component, data: Path, size: int) -> Section:
    if not (pipes := pipes_made_by(nlp, {kind.factory})):
        raise SettingError(
            f"The pipeline has no {kind.factory}. Name the one that `assemble` writes."
        )
    every = list(create_reader(data)(nlp))
    if not all(kind.suits(example.reference) for example in every):
        raise DataError(
            f"'{data}' does not suit {kind.factory}. Give the dev.spacy of `{kind.command}`."
        )
    examples = sample(every, size)
    for example, doc in zip(examples, pipes[0].pipe(e.predicted for e in examples), strict=True):
        example.predicted = doc
    scores = pipes[0].score(examples)
    found = {key.partition("_")[2]: scores[key] for key in kind.scores}
    return {"data": str(data), "size": len(examples), "available": len(every)} | {
        name: None if score is None or isnan(score) else 100 * score  # AUC needs both classes
        for name, score in found.items()
    }


def _lack(nlp: Language, path: Path) -> str | None:
    """Why a prepared file has nothing to score, if the training data gave it nothing."""
    if path.suffix != ".spacy":
        return None
    if not path.exists() and (absent := read_meta(path).get("absent")):
        return str(absent)
    return None if list(create_reader(path, 1)(nlp)) else f"'{path}' is empty."


def evaluate(
    nlp: Language, files: Mapping[str, Path], *, size: int = 0, n: int = 10
) -> tuple[dict[str, Section], list[Row]]:
    """The scores, and for each sentence a row with all its outputs.

    `files` has the data for any of "generation", "parser" and "detector".
    """
    lacking = {part: reason for part, path in files.items() if (reason := _lack(nlp, path))}
    results = {
        part: _component(nlp, kind, files[part], size)
        for part, kind in _COMPONENTS.items()
        if part in files and part not in lacking
    }
    rows: list[Row] = []
    if "generation" in files and "generation" not in lacking:
        results["generation"], rows = _generation(nlp, files["generation"], size, n)
    return results | {"passed_over": lacking}, rows
