"""Scoring a pipeline's paraphraser, AMR parser and detector.

Generation is scored twice: as users get it, after all the checks, and as the paper does it, with
REAP's raw outputs for each kind of order.
"""

from collections.abc import Callable, Mapping, Sequence
from math import isnan
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from tqdm import tqdm

from ...components.annotators import pipes_made_by
from ...components.targets import has_target_graph
from ...detection.pair_docs import is_pair
from ...errors import DataError, SettingError
from ...paraphrase.thresholds import MIN_ENTAILMENT
from ...paraphrase.verification import DETECTOR
from ...text.words import fingerprint
from ..corpora.prepared import create_reader, read_meta
from .cases import Case, read_cases, sample
from .measures import ROUGE, Texts, mean, oracle_bleu, oracle_rouge, self_bleu, self_wer
from .trials import SYSTEMS, Output, Trials

_BATCH = 32

Section = dict[str, Any]
Row = dict[str, Any]


class _Component(NamedTuple):
    """A component that its own scorer evaluates. `command` prepares the Docs that it `suits`."""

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
    """Return the oracle measures of each case's texts."""
    references = [case.references for case in cases]
    rouge = {f"oracle_rouge_{kind}": oracle_rouge(kind, references, texts) for kind in ROUGE}
    return {"oracle_bleu": oracle_bleu(references, texts), **rouge}


def measure(cases: Sequence[Case], outputs: Sequence[Sequence[Output]]) -> Section:
    """Return the paper's measures of each case's outputs.

    Variety counts only the outputs that are not rejected, or nonsense would score best.
    """
    kept = [
        [output.text for output in case_outputs if not output.rejected] for case_outputs in outputs
    ]
    every = [
        (case, output)
        for case, case_outputs in zip(cases, outputs, strict=True)
        for output in case_outputs
    ]
    return _quality(
        cases, [[output.text for output in case_outputs] for case_outputs in outputs]
    ) | {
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
        "empty": mean(100 * (not paraphrases) for paraphrases in texts),
    }


def _score_generation(nlp: Language, data: Path, size: int, n: int) -> tuple[Section, list[Row]]:
    """Return the report's section on generation, and a row of outputs for each sentence."""
    trials = Trials(nlp, n)
    chosen, available, skipped = read_cases(nlp, data, size)
    cases = [case for case in chosen if trials.fits(case.doc)]
    skipped["too_long"] += len(chosen) - len(cases)
    if not cases:
        raise DataError(f"The sentences of '{data}' are too long for REAP. Give single sentences.")
    trial_outputs, returned = [], []
    with tqdm(total=len(cases), desc="Paraphrasing", unit="sentence", disable=None) as progress:
        for batch in minibatch(cases, _BATCH):
            trial_outputs += trials([case.doc for case in batch])
            paraphrased = trials.paraphraser.paraphrase_texts(case.doc.text for case in batch)
            returned += [[paraphrase.text for paraphrase in rewrites] for rewrites in paraphrased]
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
        "orders": {
            system: measure(cases, [by_system[system] for by_system in trial_outputs])
            for system in SYSTEMS
        },
    }
    rows = [
        {"text": case.doc.text, "references": case.references, "returned": texts}
        | {system: [output._asdict() for output in by_system[system]] for system in SYSTEMS}
        for case, by_system, texts in zip(cases, trial_outputs, returned, strict=True)
    ]
    return section, rows


def _score_component(nlp: Language, kind: _Component, data: Path, size: int) -> Section:
    """Return the report's section on a component, with its scores as percentages."""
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
    wanted = {key.partition("_")[2]: scores[key] for key in kind.scores}
    return {"data": str(data), "size": len(examples), "available": len(every)} | {
        name: None if score is None or isnan(score) else 100 * score  # AUC needs both classes.
        for name, score in wanted.items()
    }


def _why_empty(nlp: Language, path: Path) -> str | None:
    """Return why a prepared file has nothing to score, or None if it has something."""
    if path.suffix != ".spacy":
        return None
    if not path.exists() and (absent := read_meta(path).get("absent")):
        return str(absent)
    return None if list(create_reader(path, 1)(nlp)) else f"'{path}' is empty."


def evaluate(
    nlp: Language, files: Mapping[str, Path], *, size: int = 0, n: int = 10
) -> tuple[dict[str, Section], list[Row]]:
    """Return the scores, and for each sentence a row with all its outputs.

    `files` has the data for any of "generation", "parser" and "detector".
    """
    lacking = {part: reason for part, path in files.items() if (reason := _why_empty(nlp, path))}
    results = {
        part: _score_component(nlp, kind, files[part], size)
        for part, kind in _COMPONENTS.items()
        if part in files and part not in lacking
    }
    rows: list[Row] = []
    if "generation" in files and "generation" not in lacking:
        results["generation"], rows = _score_generation(nlp, files["generation"], size, n)
    return results | {"passed_over": lacking}, rows
