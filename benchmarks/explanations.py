"""Whether the detector's explanations help: a sheet for a blind reader, and the labels' shares."""

import random
import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import spacy
import srsly
import typer

from spacy_paraphrase.errors import DataError
from spacy_paraphrase.training.corpora.files import read_rows
from spacy_paraphrase.training.corpora.rewrites import source_key

from .data import detection_sets

LABELS = {"h": "helps", "n": "noise", "m": "misleads"}
PAIRS_A_SET = 10
INSTRUCTIONS = """\
Each item has two texts, a program's verdict on whether they mean the same, and its explanation: the
differences that it found, the most important first. Judge the explanation and not the verdict. Read
the two texts first, decide for yourself how they differ, and then give one label.

h  helps: someone who wants to know how the texts differ learns it. The first line is a real
   difference that matters, and most of the lines are real. An explanation with no difference helps
   only if the texts have none that matters.
n  noise: nothing in it is false, but it does not help. It leads with, or mostly lists, synonyms,
   spellings, function words or scraps of a rewording, or it leaves out the difference that matters.
m  misleads: it says something untrue of the texts, such as a negation, a swap of roles, or a detail
   that the other text is said to lack and has, so that a reader who trusted it would be wrong.

Answer with one line for each item: its code, a space and the letter, such as "0a1b2c3d h".
"""

_SEED = 1  # The pairs of seed 0 have guided the code, so they test it no longer.
_STORE = Path(__file__).with_name("explanation_labels.jsonl")
_ANSWER = re.compile(r"^\W*([0-9a-f]{8})\W+([hnm])\b", re.MULTILINE)

app = typer.Typer(help=__doc__, pretty_exceptions_enable=False)
Data = Annotated[Path, typer.Argument(help="The folder of public test sets.")]
Split = Annotated[str, typer.Option(help="test, or dev for tuning.")]
Seed = Annotated[int, typer.Option(help="Another seed draws other pairs.")]


def draw_pairs(data: Path, split: str, seed: int) -> list[list[str]]:
    """Return real pairs, as many from each of five sets. The splits share no set's rows."""
    if split not in ("test", "dev"):
        raise typer.BadParameter("--split is test or dev.")

    def read(name: str) -> list[Any]:
        return list(read_rows(data / "detect" / f"{name}.jsonl.gz"))

    tests, others = detection_sets(data)
    if split == "test":
        tweets = [row for row in read("multipit-expert") if row["split"] == "test"]
        sets = [*tests.values(), read("sts16"), tweets]
    else:
        sets = [*others.values(), read("sugarcrepe-pp"), others["QQP"]]
    rng = random.Random(seed)
    pairs = [row["texts"] for rows in sets for row in rng.sample(rows, PAIRS_A_SET)]
    return rng.sample(pairs, len(pairs))


def items(pairs: list[list[str]], detector: Any) -> dict[str, str]:
    """Return what the reader sees of each pair, under a hash of it."""
    shown = {}
    for (first, second), verdict in zip(pairs, detector.compare_pairs(pairs), strict=True):
        answer = "the same" if verdict.is_paraphrase else "not the same"
        lines = [f"- {difference.message}" for difference in verdict.differences]
        item = [f"first:   {first}", f"second:  {second}", f"verdict: {answer}"]
        text = "\n".join([*item, *(lines or ["- (no difference)"])])
        shown[source_key(text)[:8]] = text
    return shown


def read_answers(answers: str) -> dict[str, str]:
    """Return the labels by code, from lines such as "0a1b2c3d h"."""
    if not (found := _ANSWER.findall(answers)):
        raise DataError('No line is an answer. Write each as a code and h, n or m: "0a1b2c3d h".')
    return {code: LABELS[letter] for code, letter in found}


def _stored() -> dict[str, str]:
    rows: Any = srsly.read_jsonl(_STORE) if _STORE.exists() else []
    return {row["key"]: row["label"] for row in rows}


def _explained(data: Path, split: str, seed: int) -> dict[str, str]:
    detector = spacy.load("en_core_web_sm").add_pipe("amr_paraphrase_detector")
    return items(draw_pairs(data, split, seed), detector)


@app.command()
def sheet(data: Data, split: Split = "test", seed: Seed = _SEED) -> None:
    """Print the instructions, and each explanation that has no stored label."""
    labels = _stored()
    waiting = (f"{k}\n{x}\n" for k, x in _explained(data, split, seed).items() if k not in labels)
    print(INSTRUCTIONS, *waiting, sep="\n")


@app.command()
def label(answers: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Store a reader's answers. A label holds for as long as its item stays the same."""
    given = read_answers(answers.read_text("utf-8"))
    srsly.write_jsonl(_STORE, ({"key": k, "label": x} for k, x in (_stored() | given).items()))
    print(f"Stored {len(given)} labels.")


@app.command()
def report(data: Data, split: Split = "test", seed: Seed = _SEED) -> None:
    """Print the share of each label among the explanations that the detector gives now."""
    labels, keys = _stored(), list(_explained(data, split, seed))
    counts = Counter(labels.get(key, "unread") for key in keys)
    shares = (f"{x} {100 * counts[x] / len(keys):.0f}%" for x in (*LABELS.values(), "unread"))
    print(f"{len(keys)} explanations", *shares, sep=" | ")


if __name__ == "__main__":
    app()
