"""Training the critic on judged outputs of REAP, and on hard cases."""

import json
import random
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from spacy.util import minibatch

from ..errors import DataError
from ..models.checkers import CriticNetwork
from ..models.devices import current_device
from ..models.hub import BaseModel
from ..models.weights import Weights
from .files import read_lines, read_rows

Example = tuple[str, str, int]

_BATCH, _POOL = 16, 30
_PEAK_RATE, _WARM_UP = 7e-4, 0.08
_CONTRAST_SHARE = 0.2  # of the judged examples, drawn anew for each epoch


def _judged(line: str) -> list[Example]:
    row = json.loads(line)
    source, lists = row["source"], [row["bad"], row["good"]]
    if not all(isinstance(own, list) for own in lists):
        raise ValueError("`good` or `bad` is no list")
    if not all(text.strip().encode() for text in (source, *lists[0], *lists[1])):
        raise ValueError("a text is empty")
    return [(source, text, label) for label, own in enumerate(lists) for text in own]


def read_judged(folder: Path) -> list[Example]:
    """A line holds a `source` and lists of its `good` and `bad` rewrites."""
    examples: list[Example] = []
    for path in sorted(folder.glob("*.jsonl")):
        for number, line in read_lines(path):
            try:
                examples += _judged(line)
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
                raise DataError(
                    f"'{path}', line {number} is no judged row ({error}). Each line must be "
                    '{"source": "...", "good": ["..."], "bad": ["..."]}.'
                ) from None
    if len({label for _, _, label in examples}) < 2:
        raise DataError(f"'{folder}' needs .jsonl files with both good and bad rewrites.")
    return examples


def read_contrasts(folder: Path) -> list[Example]:
    return [
        (row["texts"][0], row[key][1], label)
        for path in sorted(folder.glob("*.jsonl"))
        for row in read_rows(path)
        for label, key in enumerate(["contrast", "texts"])
    ]


def _batches(examples: list[Example], rng: random.Random) -> list[list[Example]]:
    chunks = minibatch(rng.sample(examples, len(examples)), _BATCH * _POOL)
    by_length = (sorted(chunk, key=lambda e: len(e[0] + e[1])) for chunk in chunks)
    batches = [batch for chunk in by_length for batch in minibatch(chunk, _BATCH)]
    return rng.sample(batches, len(batches))


def train_critic(
    judged: list[Example],
    contrasts: Sequence[Example],
    base: BaseModel,
    *,
    epochs: int,
    seed: int = 0,
    start: Weights | None = None,
    leniency: float = 0.0,
    log: Callable[[str], None] = print,
) -> CriticNetwork:
    """`leniency` is added to the trained critic's log-odds."""
    rng, batches = random.Random(seed), []
    for _ in range(epochs):
        extra = rng.sample(contrasts, min(len(contrasts), int(_CONTRAST_SHARE * len(judged))))
        batches += _batches(judged + extra, rng)
    torch.manual_seed(seed)
    network = CriticNetwork(base).to(current_device())
    if start:
        network.load(start)
        network.ready()
    else:
        network.start({"rank": network.rank})
    trained = [parameter for parameter in network.train().parameters() if parameter.requires_grad]
    optimizer, losses = torch.optim.AdamW(trained, betas=(0.9, 0.98)), []
    for step, batch in enumerate(batches, 1):
        done = step / (len(batches) + 1)
        optimizer.param_groups[0]["lr"] = _PEAK_RATE * min(done / _WARM_UP, 1 - done)
        loss = network(batch).mean()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % 50 == 0 or step == len(batches):
            log(f"step {step} of {len(batches)}: loss {sum(losses) / len(losses):.3f}")
            losses.clear()
    model = network.layers.get_base_model()
    model.classifier.bias.data[model.config.label2id["entailment"]] += leniency
    network.changed()
    return network
