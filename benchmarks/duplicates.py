"""`find_duplicates` on QQP's last questions: its time, its memory, and what it finds."""

import resource
import time
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import spacy
import typer

from spacy_paraphrase.detection.duplicates import DUPLICATE_SIMILARITY
from spacy_paraphrase.detection.matching import CANDIDATES, shortlist
from spacy_paraphrase.training.files import read_rows

from .data import QQP_TEST_ROWS


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in detect/.")],
    size: Annotated[int, typer.Option(help="Questions. A tenth as many are timed too.")] = 20_000,
) -> None:
    """Only the test rows' labels are counted, because the detector was trained on the others."""
    rows = list(read_rows(data / "detect/qqp-sample.all.jsonl.gz"))[::-1]
    questions = list(dict.fromkeys(text for row in rows for text in row["texts"]))
    nlp = spacy.load("en_core_web_sm")
    detector: Any = nlp.add_pipe("amr_paraphrase_detector")
    detector.find_duplicates(["Is loading timed?", "Is the loading timed?"])
    seconds = []
    for count in (size // 10, size):
        texts, start = questions[:count], time.perf_counter()
        groups = detector.find_duplicates(texts)
        seconds.append(time.perf_counter() - start)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        print(
            f"{len(texts)} questions: {seconds[-1]:.0f} s, peak {peak:.2f} GB, {len(groups)} groups"
        )

        index = {text: i for i, text in enumerate(texts)}
        known = [
            (*(index[text] for text in row["texts"]), row["label"])
            for row in rows[:QQP_TEST_ROWS]
            if index.keys() >= set(row["texts"])
        ]
        near = shortlist(detector.embedder(texts), None, CANDIDATES, DUPLICATE_SIMILARITY)
        group_of = {i: group[0] for group in groups for i in group}
        together = [(group_of.get(a, a) == group_of.get(b, b), label) for a, b, label in known]
        print(
            f"  in a shortlist {fmean(b in near[a] or a in near[b] for a, b, x in known if x):.3f}",
            f"precision {fmean(label for same, label in together if same):.3f}",
            f"recall {fmean(same for same, label in together if label):.3f}",
            f"largest group {max(map(len, groups))}",
            sep=" | ",
            flush=True,
        )
    print(f"time ratio {seconds[1] / seconds[0]:.1f}")


if __name__ == "__main__":
    typer.run(main)
