"""What training changed: each trained part's scores on held-out rows, before and after."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import sqrt
from pathlib import Path
from statistics import stdev
from typing import Any, Literal, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_config

from ...components.extensions import get_reorderings
from ...components.graphs import get_text
from ...components.owners import get_verdict
from ...components.targets import get_target, get_target_graph
from ...detection.pair_docs import read_labelled
from ...paraphrase.sizes import SIZES
from ...paraphrase.verification import DETECTOR
from ...runtime.weights import SHIPPED, load_weights
from ..corpora.prepared import create_reader, read_meta
from ..packaging.assembly import PARSER, REAP, SOW, Parts
from .cases import sample
from .measures import mean, oracle_bleu

FORMAT_VERSION = 1
FEWEST_ROWS = 20  # With fewer, no change counts as shown.
_CONFIDENCE = 0.95
_LOSS = "loss a token"  # This is the one measure in which lower is better.

Change = Literal["better", "worse", "no clear change", "too few rows to tell"]


class _Row(NamedTuple):
    """A held-out text, what the data wants for it, and a component's outputs and scores."""

    text: str
    wanted: str
    outputs: list[str]
    scores: dict[str, float | None]


def _scored(pipe: Any, docs: Sequence[Doc], key: str) -> Iterator[tuple[Doc, float | None]]:
    """Yield each Doc as the component annotates it, with one of its scorer's figures."""
    for doc, predicted in zip(docs, pipe.pipe(doc.copy() for doc in docs), strict=True):
        yield predicted, pipe.score([Example(predicted, doc)]).get(key)


def _in_order(doc: Doc, order: Sequence[int]) -> str:
    return " ".join(doc[i].text for i in order)


def _orders(pipe: Any, docs: Sequence[Doc]) -> Iterator[_Row]:
    """Yield SOW's rows, each with its first order that moves something."""
    for doc, tau in _scored(pipe, docs, "order_tau"):
        moved = [
            _in_order(doc, proposal.order) for proposal in get_reorderings(doc) if proposal.rules
        ]
        yield _Row(doc.text, get_target(doc).text, moved[:1], {"best order's tau": tau})


def _paraphrases(pipe: Any, docs: Sequence[Doc]) -> Iterator[_Row]:
    """Yield the paraphraser's rows, with the outputs that a user gets after all the checks."""
    outputs = list(pipe.paraphrase_texts(doc.text for doc in docs))
    for doc, paraphrases in zip(docs, outputs, strict=True):
        wanted, texts = get_target(doc).text, [paraphrase.text for paraphrase in paraphrases]
        scores = {
            _LOSS: pipe.score([Example(doc, doc)])["paraphrase_loss"],
            "best output's BLEU": oracle_bleu([[wanted]], [texts]),
            "outputs a sentence": len(texts),
        }
        yield _Row(doc.text, wanted, texts, scores)


def _graphs(pipe: Any, docs: Sequence[Doc]) -> Iterator[_Row]:
    """Yield the parser's rows, with each graph on one line."""
    for doc, smatch in _scored(pipe, docs, "amr_smatch"):
        wanted, predicted = (
            " ".join(x.split()) for x in (get_target_graph(doc)[0], get_text(doc) or "")
        )
        yield _Row(doc.text, wanted, [predicted], {"Smatch": smatch})


def _verdicts(pipe: Any, docs: Sequence[Doc]) -> Iterator[_Row]:
    """Yield the detector's rows, for the user's pairs alone.

    Those name a file as their source, unlike the pairs that preparation adds.
    """
    given = [doc for doc in docs if Path(doc.user_data.get("source", "")).suffix]
    names = {0: "different", 1: "the same", None: "no label"}
    for doc, accuracy in _scored(pipe, given, "detection_accuracy"):
        pair = read_labelled(doc, "A development Doc")
        verdict: Any = get_verdict(doc)
        said = f"{names[verdict.is_paraphrase]} ({verdict.score:.2f})"
        text, wanted = f"{pair.first.text} / {pair.second.text}", names[pair.label(pipe.standard)]
        yield _Row(text, wanted, [said], {"accuracy": accuracy})


_RUNNERS: dict[str, Callable[[Any, Sequence[Doc]], Iterator[_Row]]] = {
    SOW: _orders,
    REAP: _paraphrases,
    PARSER: _graphs,
    DETECTOR: _verdicts,
}


def _pretrained(trained: Path, part: str) -> str | None:
    """Return the `pretrained` with which a part's training began, or None if it had none."""
    components = load_config(trained / "config.cfg", interpolate=True)["components"].values()
    return next(
        settings["pretrained"] for settings in components if settings.get("factory") == part
    )


def _start_of(trained: Path, part: str) -> str | None:
    """Return the weights that a part started from, or None if it was trained from nothing.

    The detector's SVMs are fitted over a tuned encoder, so its start is the encoder's.
    """
    start = _pretrained(trained, part)
    if part != DETECTOR or start is None or start == SHIPPED:
        return start
    encoder = Path(start).with_name(trained.name)
    return _pretrained(encoder, part) if encoder.is_dir() else None


def judge_change(
    before: Sequence[float | None], after: Sequence[float | None], *, lower_is_better: bool = False
) -> Change:
    """Say whether the rows' scores changed by more than chance would, by a paired t-test.

    >>> judge_change([0.5, 0.6] * 10, [0.7, 0.9] * 10)
    'better'
    """
    from scipy.stats import t

    changes = [b - a for a, b in zip(before, after, strict=True) if a is not None and b is not None]
    if len(changes) < FEWEST_ROWS:
        return "too few rows to tell"
    change, error = sum(changes) / len(changes), stdev(changes) / sqrt(len(changes))
    if abs(change) <= error * t.ppf((1 + _CONFIDENCE) / 2, len(changes) - 1):
        return "no clear change"
    return "better" if (change < 0) == lower_is_better else "worse"


def _section(before: list[_Row] | None, after: list[_Row]) -> dict[str, Any]:
    """Return one part's measures and rows. `before` is None if it had no starting weights."""
    measures = {}
    for name in after[0].scores if after else ():
        old, new = ([row.scores[name] for row in rows] for rows in (before or [], after))
        measures[name] = {
            "rows": sum(score is not None for score in new),
            "before": mean(score for score in old if score is not None),
            "after": mean(score for score in new if score is not None),
            "change": judge_change(old, new, lower_is_better=name == _LOSS) if before else None,
        }
    rows = [
        {"text": row.text, "wanted": row.wanted}
        | {"before": before[i].outputs if before else None, "after": row.outputs}
        for i, row in enumerate(after)
    ]
    return {"measures": measures, "rows": rows}


def compare(nlp: Language, parts: Parts, files: Mapping[str, Path], size: int) -> dict[str, Any]:
    """Return the measures and the rows' outputs for each of an assembled pipeline's trained parts.

    `files` has each part's development corpus, of which the paraphraser gets `size` rows. The
    starting weights are loaded into `nlp`, so that no two writers are in memory together.
    """
    docs = {
        part: [example.reference for example in create_reader(files[part])(nlp)]
        for part in _RUNNERS
        if part in parts and part in files and not read_meta(files[part]).get("absent")
    }
    if REAP in docs:
        docs[REAP] = sample(docs[REAP], size)

    def run(part: str) -> list[_Row]:
        return list(_RUNNERS[part](nlp.get_pipe(part), docs[part]))

    starts = {part: start for part in docs if (start := _start_of(parts[part], part))}
    after = {part: run(part) for part in docs}
    for part, start in starts.items():
        pipe: Any = nlp.get_pipe(part)
        shipped = SIZES[pipe.size].writer if part == REAP else pipe.network.name
        pipe.network.load(load_weights(start, pipe.network.kind, shipped))
    return {part: _section(run(part) if part in starts else None, after[part]) for part in docs}
