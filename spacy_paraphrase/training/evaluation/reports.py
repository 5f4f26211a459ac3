"""An evaluation's results on disk: JSON with a format version, and the same as Markdown."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import srsly

from ...errors import SettingError

FORMAT_VERSION = 2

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
    return f"{section['size']:,} of {section['available']:,} {unit} of `{section['data']}`"


def _table(generation: Mapping[str, Any]) -> Iterator[str]:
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
        yield "\n".join(_table(generation))
    if parser := results.get("parser"):
        yield f"Parser, on {_extent(parser, 'graphs')}: Smatch {_cell(parser, 'smatch')}."
    if detector := results.get("detector"):
        accuracy, f1, auc = (_cell(detector, key) for key in ("accuracy", "f1", "auc"))
        yield f"Detector, on {_extent(detector, 'pairs')}: accuracy {accuracy}, F1 {f1}, AUC {auc}."
    for part, reason in results["passed_over"].items():
        yield f"{part.title()}: passed over. {reason}"


def check_paths(output: Path, rows: Path | None, inputs: Iterable[Path]) -> None:
    """Before the work, so that none of it is lost to a wrong path."""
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
    """Write the JSON, and the table beside it as .md. Returns the table."""
    table = "\n\n".join(_paragraphs(results)) + "\n"
    write_json(output, results, FORMAT_VERSION)
    output.with_suffix(".md").write_text(table, encoding="utf-8")
    if rows_file:
        srsly.write_jsonl(rows_file, rows)
    return table
