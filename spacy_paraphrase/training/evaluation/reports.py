"""Presenting results: an evaluation as JSON and Markdown, and a comparison as terminal text."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import srsly

from ...errors import SettingError
from ..packaging.assembly import SOW
from .comparison import FEWEST_ROWS

FORMAT_VERSION = 2

# A comparison shows so many rows for each part, and so many outputs for each of those.
_SHOWN_ROWS, _SHOWN_OUTPUTS = 3, 2

_COLUMNS = {
    "oracle_bleu": "oracle BLEU",
    "oracle_rouge_1": "ROUGE-1",
    "oracle_rouge_2": "ROUGE-2",
    "oracle_rouge_l": "ROUGE-L",
    "rejected": "rejected %",
    "copies": "copies %",
    "self_bleu": "self-BLEU",
    "self_wer": "self-WER",
    "compliance": "compliance",
}
_ROWS = {
    "source": "source order",
    "random": "random orders",
    "sow": "SOW's orders",
    "true": "true order",
}


def _cell(scores: Mapping[str, Any], key: str) -> str:
    return "–" if scores.get(key) is None else f"{scores[key]:.{3 if key == 'compliance' else 1}f}"


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _extent(section: Mapping[str, Any], unit: str) -> str:
    """Say how much of which file a section was measured on."""
    return f"{section['size']:,} of {section['available']:,} {unit} of `{section['data']}`"


def _generation_table(generation: Mapping[str, Any]) -> Iterator[str]:
    yield from [_line(["", *_COLUMNS.values()]), "|---" + "|--:" * len(_COLUMNS) + "|"]
    rows = {_ROWS[system]: scores for system, scores in generation["orders"].items()}
    first = {"copy of the source": generation["copy"], "returned": generation["returned"]}
    for name, scores in (first | rows).items():
        yield _line([name, *(_cell(scores, key) for key in _COLUMNS)])


def _paragraphs(results: Mapping[str, Any]) -> Iterator[str]:
    if generation := results.get("generation"):
        returned = generation["returned"]
        yield (
            f"{_extent(generation, 'sentences')}. The paraphraser returned "
            f"{returned['outputs']:.1f} outputs a sentence, and none for {returned['empty']:.0f}%. "
            f"Each kind of order has {generation['outputs']}, unchecked."
        )
        if skipped := generation["skipped"]:
            yield f"Skipped: {', '.join(f'{reason} {n}' for reason, n in skipped.items())}."
        yield "\n".join(_generation_table(generation))
    if parser := results.get("parser"):
        yield f"Parser, on {_extent(parser, 'graphs')}: Smatch {_cell(parser, 'smatch')}."
    if detector := results.get("detector"):
        accuracy, f1, auc = (_cell(detector, key) for key in ("accuracy", "f1", "auc"))
        yield f"Detector, on {_extent(detector, 'pairs')}: accuracy {accuracy}, F1 {f1}, AUC {auc}."
    for part, reason in results["passed_over"].items():
        yield f"{part.title()}: passed over. {reason}"


def check_paths(output: Path, rows: Path | None, inputs: Iterable[Path]) -> None:
    """Refuse outputs that cannot be written or would replace an input, before any work is done."""
    if output.suffix != ".json":
        raise SettingError(f"'{output}' does not end in .json. Name a file such as metrics.json.")
    taken = {path.resolve() for path in inputs}
    for path in [output, output.with_suffix(".md"), *([rows] if rows else [])]:
        if path.resolve() in taken:
            raise SettingError(f"'{path}' is named twice, and would be lost. Name another output.")
        taken.add(path.resolve())
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            is_new = not path.exists()
            path.open("a").close()
            if is_new:
                path.unlink()
        except OSError as error:
            raise SettingError(f"Cannot write '{path}' ({error}). Name another file.") from None


def write_json(output: Path, results: Mapping[str, Any], version: int) -> None:
    """Write results under the version of their format."""
    content = json.dumps({"version": version, **results}, indent=2, allow_nan=False)
    output.write_text(content + "\n", encoding="utf-8")


def write_report(
    results: Mapping[str, Any], output: Path, rows: Iterable[Any], rows_file: Path | None
) -> str:
    """Write the results as JSON, and beside that as Markdown, which is also returned."""
    table = "\n\n".join(_paragraphs(results)) + "\n"
    write_json(output, results, FORMAT_VERSION)
    output.with_suffix(".md").write_text(table, encoding="utf-8")
    if rows_file:
        srsly.write_jsonl(rows_file, rows)
    return table


def _examples(part: str, rows: list[dict[str, Any]]) -> Iterator[str]:
    """Yield a few rows' lines. Those whose outputs changed, for better or worse, come first."""
    yield f"{part}, on {min(_SHOWN_ROWS, len(rows))} of {len(rows)} held-out rows:"
    for row in sorted(rows, key=lambda row: row["before"] == row["after"])[:_SHOWN_ROWS]:
        yield from [f"  {row['text']}", f"    yours   {row['wanted']}"]
        for when in ("before", "after"):
            if row[when] is not None:
                for i, output in enumerate(row[when][:_SHOWN_OUTPUTS] or ["(nothing)"]):
                    yield f"    {'' if i else when:6}  {output}"
    yield ""


def _comparison_table(parts: Mapping[str, Any]) -> Iterator[str]:
    lines = [["part", "measure", "rows", "before", "after", ""]]
    for part, section in parts.items():
        for i, (name, measure) in enumerate(section["measures"].items()):
            means = (
                "-" if measure[x] is None else f"{measure[x]:.3f}" for x in ("before", "after")
            )
            change = measure["change"] or "nothing to compare with"
            lines.append(["" if i else part, name, str(measure["rows"]), *means, change])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, "<<>>><", widths, strict=True)
        yield "  ".join(f"{cell:{side}{width}}" for cell, side, width in cells).rstrip()


def describe_comparison(parts: Mapping[str, Any]) -> Iterator[str]:
    """Yield the lines of a comparison: a few outputs of each part, the table, and its limits."""
    if not parts:
        yield "No part of the pipeline was trained on this data."
        return
    for part, section in parts.items():
        if section["rows"] and part != SOW:  # Bare orders are hard to read, and REAP's show them.
            yield from _examples(part, section["rows"])
    yield from _comparison_table(parts)
    few = {part: n for part, result in parts.items() if (n := len(result["rows"])) < FEWEST_ROWS}
    if few:
        counts = ", ".join(f"{n} for {part}" for part, n in few.items())
        yield ""
        yield f"The data is too small to tell whether training helped. Held-out rows: {counts}."
        yield f"It takes {FEWEST_ROWS}, for which you need some 300 pairs or 400 graphs."
