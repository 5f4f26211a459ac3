"""Fine-tuning on pairs of one domain, by the command that users run: its cost, and what it moves.

The domain is scripture, whose wording is easy to recognise and which the writer has never learnt.
"""

import json
import os
import random
import resource
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import srsly
import typer

from spacy_paraphrase.text.words import fingerprint, pieces
from spacy_paraphrase.training.corpora.files import read_groups
from spacy_paraphrase.training.evaluation.comparison import judge_change
from spacy_paraphrase.training.evaluation.measures import mean
from spacy_paraphrase.training.prepare.paraphrases import skip_reason

from .data import test_sentences
from .processes import ROOT

_DOMAIN = "pairs/bible-pd.train.groups.jsonl.gz"
_MOST_WORDS = 25  # Most users' sentences are no longer.


def domain_pairs(data: Path, count: int) -> list[list[str]]:
    """Return a fixed choice of verses, each in its first two translations."""
    banned = test_sentences(data)
    pairs = [group[:2] for group in read_groups(data / _DOMAIN)]
    random.Random(0).shuffle(pairs)
    chosen = []
    for pair in pairs:
        is_short = max(len(text.split()) for text in pair) <= _MOST_WORDS
        if is_short and not skip_reason(*pair) and banned.isdisjoint(map(fingerprint, pair)):
            chosen.append(pair)
            banned.update(map(fingerprint, pair))
            if len(chosen) == count:
                break
    return chosen


def share_of_new_words(source: str, outputs: Sequence[str], known: set[str]) -> float | None:
    """Return the share of `known` words among those that the outputs add to the source."""
    own = set(pieces(source))
    return mean(word in known for text in outputs for word in pieces(text) if word not in own)


def _fresh_project(folder: Path, configs: Path) -> None:
    """Copy the project, so that no step is skipped and no alignment comes from a cache."""
    shutil.rmtree(folder, ignore_errors=True)
    made = shutil.ignore_patterns("prepared*", "cache", "public")
    shutil.copytree(ROOT / "corpus", folder / "corpus", ignore=made)
    shutil.copytree(configs, folder / "configs")
    shutil.copy(ROOT / "project.yml", folder)


def _print_domain_measures(rows: list[dict[str, Any]], pairs: list[list[str]]) -> None:
    held = {fingerprint(row["text"]) for row in rows}
    learnt = [pair for pair in pairs if held.isdisjoint(map(fingerprint, pair))]
    vocabulary = {word for pair in learnt for text in pair for word in pieces(text)}
    measures = {
        "new words that the training pairs have": [vocabulary] * len(rows),
        "new words that the held-out paraphrase has": [set(pieces(x["wanted"])) for x in rows],
    }
    for name, words in measures.items():
        both = list(zip(rows, words, strict=True))
        before, after = (
            [share_of_new_words(row["text"], row[when] or [], known) for row, known in both]
            for when in ("before", "after")
        )
        shares = [mean(x for x in own if x is not None) for own in (before, after)]
        old, new = ("none" if share is None else f"{share:.1%}" for share in shares)
        print(f"{name} | before {old} | after {new} | {judge_change(before, after)}")


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the corpora in pairs/.")],
    size: Annotated[Literal["large", "small"], typer.Option(help="The paraphraser's.")] = "large",
    pairs: Annotated[int, typer.Option(min=10, help="How many to fine-tune on.")] = 500,
    configs: Annotated[Path, typer.Option(help="The training configs.")] = ROOT / "configs",
) -> None:
    folder, chosen = ROOT / f"training/fine-tuning-{size}", domain_pairs(data, pairs)
    _fresh_project(folder, configs)
    srsly.write_jsonl(folder / "pairs.jsonl", [{"text1": a, "text2": b} for a, b in chosen])
    command = f"-m spacy project run train . --vars.data pairs.jsonl --vars.model_size {size}"
    start, env = time.monotonic(), os.environ | {"PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, *command.split()], cwd=folder, env=env, check=True)
    minutes, usage = (time.monotonic() - start) / 60, resource.getrusage(resource.RUSAGE_CHILDREN)
    gigabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    print(
        f"\n{size}, {len(chosen)} pairs | minutes {minutes:.1f}",
        f"| processor minutes {(usage.ru_utime + usage.ru_stime) / 60:.1f} | GB {gigabytes:.1f}",
    )
    report: Any = srsly.read_json(folder / "metrics/report.json")
    _print_domain_measures(report["parts"]["reap_paraphraser"]["rows"], chosen)
    weights = folder / "training/reap/reap.safetensors"
    config = json.dumps({"size": size, "pretrained": str(weights)})
    words = ["write", f"tuned-{size}", str(data), "--split", "dev", "--config", config]
    print(f"For its soundness on other text: python -m benchmarks.blind {shlex.join(words)}")


if __name__ == "__main__":
    typer.run(main)
