"""`find_duplicates` on QQP's last questions: its time, its memory, and what it finds."""

from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from spacy_paraphrase.training.corpora.files import read_rows

from .data import QQP_TEST_ROWS
from .processes import Checkout
from .searching import call_in


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in detect/.")],
    size: Annotated[int, typer.Option(min=100, help="Questions.")] = 20_000,
    checkout: Checkout = None,
) -> None:
    """Only the test rows' labels are counted, because the detector was trained on the others."""
    rows = list(read_rows(data / "detect/qqp-sample.all.jsonl.gz"))[::-1]
    texts = list(dict.fromkeys(text for row in rows for text in row["texts"]))[:size]
    run = call_in(checkout, "find_duplicates", texts)
    groups = run["result"]
    group_of = dict(zip(texts, range(len(texts)), strict=True))
    group_of |= {texts[i]: group[0] for group in groups for i in group}
    together = [
        (len({group_of[text] for text in row["texts"]}) == 1, row["label"])
        for row in rows[:QQP_TEST_ROWS]
        if group_of.keys() >= set(row["texts"])
    ]
    print(
        f"{len(texts)} questions: {run['seconds']:.1f} s",
        f"peak {run['gigabytes']:.2f} GB",
        f"precision {fmean(label for same, label in together if same):.3f}",
        f"recall {fmean(same for same, label in together if label):.3f}",
        f"largest group {max(map(len, groups))}",
        sep=" | ",
    )


if __name__ == "__main__":
    typer.run(main)
