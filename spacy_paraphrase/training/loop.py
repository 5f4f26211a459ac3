"""The loop that every trained part shares: it saves checkpoints, and prints a table of progress."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from ..errors import WeightsError
from .checkpoints import Checkpoint

SAVE_EVERY = 120  # This is the default number of seconds between checkpoints.

_HEADINGS = {
    "paraphrase_bleu": "BLEU",
    "paraphrase_compliance": "compliance",
    "paraphrase_loss": "loss",
    "order_tau": "order tau",
    "order_recall": "order recall",
    "amr_smatch": "Smatch",
    "amr_concepts": "concepts",
    "amr_names": "names",
    "amr_negation": "negation",
    "amr_roles": "roles",
    "detection_accuracy": "accuracy",
    "detection_f1": "F1",
    "detection_auc": "AUC",
}
_PROGRESS_HEADINGS = ["step", "done", "time", "training loss"]
_MIN_COLUMN_WIDTH = 7


class Step(NamedTuple):
    """A finished step, counted from 1. `done` is the share of the run, where that is known."""

    number: int
    done: float | None
    loss: float
    scores: Mapping[str, float | None] | None = None


class ProgressTable:
    """A table that prints each row as it comes.

    A row's loss is the mean over the steps since the row before.
    """

    def __init__(self, scores: Iterable[str], log: Callable[[str], None]) -> None:
        self.scores, self.log, self.start = list(scores), log, time.monotonic()
        self.headings = [*_PROGRESS_HEADINGS, *(_HEADINGS.get(name, name) for name in self.scores)]
        self.losses: list[float] = []
        if self.scores:
            log("The columns after the bar are measured on the development data.")
        self._line(self.headings)

    def _line(self, cells: list[str]) -> None:
        widths = (max(_MIN_COLUMN_WIDTH, len(heading)) for heading in self.headings)
        padded = [cell.rjust(width) for cell, width in zip(cells, widths, strict=False)]
        if len(padded) > len(_PROGRESS_HEADINGS):
            padded.insert(len(_PROGRESS_HEADINGS), "|")
        self.log("  ".join(padded))

    def add_loss(self, loss: float) -> None:
        """Count a step's loss towards the next row."""
        self.losses.append(loss)

    def add_row(self, step: Step) -> None:
        """Print the row of a step whose loss has been added."""
        cells = [
            str(step.number),
            "" if step.done is None else f"{step.done:.0%}",
            str(timedelta(seconds=int(time.monotonic() - self.start))),
            f"{sum(self.losses) / len(self.losses):.3f}",
        ]
        if step.scores is not None:
            scores = map(step.scores.get, self.scores)
            cells += ["-" if score is None else f"{score:.3f}" for score in scores]
        self._line(cells)
        self.losses.clear()


def resume(checkpoint: Checkpoint, log: Callable[[str], None]) -> int:
    """Restore the run's state if it was stopped before, and return how many steps are done."""
    for other in checkpoint.others():
        log(f"Keeping {other}, which is from a run with other data or settings.")
    if done := checkpoint.restore():
        log(f"Going on after step {done}, from {checkpoint.path}")
    return done


def run_steps(
    steps: Iterable[Step], checkpoint: Checkpoint, table: ProgressTable, save_every: float
) -> None:
    """Take the steps. Each checkpoint and each evaluation gets a row, and so does the last step."""
    saved = time.monotonic()
    for step in steps:
        table.add_loss(step.loss)
        is_due = time.monotonic() - saved >= save_every
        if is_due or step.scores is not None or step.done == 1:
            table.add_row(step)
        if is_due:
            checkpoint.save(step.number)
            saved = time.monotonic()


@contextmanager
def writing_to(output: Path) -> Iterator[None]:
    """Make the run's folder, and give a failure to write there its remedy."""
    try:
        output.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        if error.errno is None:  # This is a missing model, which has its own message.
            raise
        raise WeightsError(
            f"Training stopped ({error}). Make room in '{output}' or make it writable, and run "
            "the same command again: it goes on from the last checkpoint."
        ) from error
