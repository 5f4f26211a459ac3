"""Training the critic on judged outputs of REAP, and on hard cases."""

import random
from collections.abc import Callable, Sequence

import torch
from spacy.util import minibatch

from ..models.checkers import READS_EDITS, CriticNetwork
from ..models.devices import current_device
from ..models.hub import BaseModel
from ..models.weights import Weights
from .judged import Example, Judged, examples

_BATCH, _POOL = 16, 30
_PEAK_RATE, _WARM_UP = 7e-4, 0.08
_CONTRAST_SHARE, _REHEARSAL_SHARE = 0.2, 0.4  # of the judged examples, drawn anew for each epoch


def _batches(items: list[Example], rng: random.Random) -> list[list[Example]]:
    chunks = minibatch(rng.sample(items, len(items)), _BATCH * _POOL)
    by_length = (sorted(chunk, key=lambda e: len(e.source + e.rewrite.text)) for chunk in chunks)
    batches = [batch for chunk in by_length for batch in minibatch(chunk, _BATCH)]
    return rng.sample(batches, len(batches))


def train_critic(
    judged: Sequence[Judged],
    contrasts: Sequence[Example],
    base: BaseModel,
    *,
    epochs: int,
    seed: int = 0,
    start: Weights | None = None,
    leniency: float = 0.0,
    rehearsed: Sequence[Judged] = (),
    log: Callable[[str], None] = print,
) -> CriticNetwork:
    """`leniency` is added to the trained critic's log-odds. `rehearsed` it has learnt before."""
    rng, batches = random.Random(seed), []
    reads_edits = any(row.edits for row in judged) or bool(start and READS_EDITS in start.settings)
    for _ in range(epochs):
        new, old = (
            [example for row in rows for example in examples(row, rng, reads_edits)]
            for rows in (judged, rehearsed)
        )
        extra = [
            example
            for pool, share in ((contrasts, _CONTRAST_SHARE), (old, _REHEARSAL_SHARE))
            for example in rng.sample(pool, min(len(pool), int(share * len(new))))
        ]
        batches += _batches(new + extra, rng)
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
    network.settings = network.settings | ({READS_EDITS: True} if reads_edits else {})
    network.changed()
    return network
