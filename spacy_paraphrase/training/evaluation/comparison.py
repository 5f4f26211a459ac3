"""What training changed: each trained part on held-out rows, before and after.

A comparison of the parts before and after training, as text for the terminal.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import sqrt
from pathlib import Path
from statistics import stdev
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_config

from ...components.extensions import get_reorderings
from ...components.graphs import get_text
from ...components.meaning import DETECTOR
from ...components.owners import get_verdict, read_labelled
from ...components.targets import get_target, get_target_graph
from ...paraphrase.sizes import SIZES
from ...runtime.weights import SHIPPED, load_weights
from ..corpora.prepared import create_reader, read_meta
from ..packaging.assembly import PARSER, REAP, SOW, Parts
from .cases import sample
from .scoring import mean, oracle_bleu

FORMAT_VERSION = 1
FEWEST_ROWS = 20  # With fewer, no change counts as shown.
_CONFIDENCE = 0.95
_LOSS = "loss a token"  # This is the one measure in which lower is better.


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
    for doc, tau in _scored(pipe, docs, "order_tau"):
        moved = [_in_order(doc, own.order) for own in get_reorderings(doc) if own.rules]
        yield _Row(doc.text, get_target(doc).text, moved[:1], {"best order's tau": tau})


def _paraphrases(pipe: Any, docs: Sequence[Doc]) -> Iterator[_Row]:
    """The outputs are those that a user gets, after all the checks."""
    found = list(pipe.paraphrase_texts(doc.text for doc in docs))
    for doc, paraphrases in zip(docs, found, strict=True):
        wanted, texts = get_target(doc).text, [own.text for own in paraphrases]
        scores = {
            _LOSS: pipe.score([Example(doc, doc)])["paraphrase_loss"],
            "best output's BLEU": oracle_bleu([[wanted]], [texts]),
            "outputs a sentence": len(texts),
        }
        yield _Row(doc.text, wanted, texts, scores)


def _graphs(pipe: Any, docs: Sequence[Doc]) -> Iterator[_Row]:
    for doc, smatch in _scored(pipe, docs, "amr_smatch"):
        wanted, found = (
            " ".join(x.split()) for x in (get_target_graph(doc)[0], get_text(doc) or "")
        )
        yield _Row(doc.text, wanted, [found], {"Smatch": smatch})


def _verdicts(pipe: Any, docs: Sequence[Doc]) -> Iterator[_Row]:
    """A pair of the data names its file as its source, unlike those that preparation adds."""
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
    return next(own["pretrained"] for own in components if own.get("factory") == part)


def _start_of(trained: Path, part: str) -> str | None:
    """The detector's SVMs are fitted over a tuned encoder, so its start is the encoder's."""
    start = _pretrained(trained, part)
    if part != DETECTOR or start is None or start == SHIPPED:
        return start
    encoder = Path(start).with_name(trained.name)
    return _pretrained(encoder, part) if encoder.is_dir() else None


def judge_change(
    before: Sequence[float | None], after: Sequence[float | None], *, lower_is_better: bool = False
) -> str:
    """Say whether the rows' scores changed by more than chance would, by a paired t-test."""
    from scipy.stats import t

    changes = [b - a for a, b in zip(before, after, strict=True) if a is not None and b is not None]
    if len(changes) < FEWEST_ROWS:
        return "too few rows to tell"
    change, error = sum(changes) / len(changes), stdev(changes) / sqrt(len(changes))
    if abs(change) <= error * t.ppf((1 + _CONFIDENCE) / 2, len(changes) - 1):
        return "no clear change"
    return "better" if (change < 0) == lower_is_better else "worse"


def _section(before: list[_Row] | None, after: list[_Row]) -> dict[str, Any]:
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


_EXAMPLES, _OUTPUTS = 3, 2  # rows for each part, and outputs for each of those


def _examples(part: str, rows: list[dict[str, Any]]) -> Iterator[str]:
    """The rows whose outputs changed come first, whether for better or worse."""
    yield f"{part}, on {min(_EXAMPLES, len(rows))} of {len(rows)} held-out rows:"
    for row in sorted(rows, key=lambda row: row["before"] == row["after"])[:_EXAMPLES]:
        yield from [f"  {row['text']}", f"    yours   {row['wanted']}"]
        for when in ("before", "after"):
            if row[when] is not None:
                for i, output in enumerate(row[when][:_OUTPUTS] or ["(nothing)"]):
                    yield f"    {'' if i else when:6}  {output}"
    yield ""


def _table(parts: Mapping[str, Any]) -> Iterator[str]:
    lines = [["part", "measure", "rows", "before", "after", ""]]
    for part, section in parts.items():
        for i, (name, own) in enumerate(section["measures"].items()):
            means = ("-" if own[x] is None else f"{own[x]:.3f}" for x in ("before", "after"))
            change = own["change"] or "nothing to compare with"
            lines.append(["" if i else part, name, str(own["rows"]), *means, change])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, "<<>>><", widths, strict=True)
        yield "  ".join(f"{cell:{side}{width}}" for cell, side, width in cells).rstrip()


def describe(parts: Mapping[str, Any]) -> Iterator[str]:
    """Yield the lines: a few outputs of each part, the table, and what it cannot tell."""
    if not parts:
        yield "No part of the pipeline was trained on this data."
        return
    for part, section in parts.items():
        if section["rows"] and part != SOW:  # Bare orders are hard to read, and REAP's show them.
            yield from _examples(part, section["rows"])
    yield from _table(parts)
    few = {part: n for part, own in parts.items() if (n := len(own["rows"])) < FEWEST_ROWS}
    if few:
        counts = ", ".join(f"{n} for {part}" for part, n in few.items())
        yield ""
        yield f"The data is too small to tell whether training helped. Held-out rows: {counts}."
        yield f"It takes {FEWEST_ROWS}, for which you need some 300 pairs or 400 graphs."
