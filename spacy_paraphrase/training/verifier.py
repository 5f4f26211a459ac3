"""Training the verifier on labelled outputs of REAP, and calibrating it on held-out ones."""

import hashlib
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path

import torch
from spacy.util import minibatch

from ..paraphrase.verifier import Checker, VerifierNetwork
from ..runtime.devices import current_device
from ..runtime.hub import BaseModel
from ..runtime.weights import Weights
from .checkpoints import TorchCheckpoint
from .corpora.judged import Example
from .corpora.rewrites import source_key
from .loop import SAVE_EVERY, ProgressTable, Step, resume, run_steps, writing_to
from .packaging.promotion import write_networks

# Each epoch draws so many other examples for each judged one.
SOUND_SHARE, CONTRAST_SHARE, REHEARSAL_SHARE, EDITED_SHARE = 0.15, 0.06, 0.1, 0.4

_BATCH = 16
_POOL = 60  # So many batches' examples are sorted by length together.
_RUN = 4  # So many rewrites of one source stay together.
_PEAK_RATE, _WARM_UP = 4e-4, 0.06
_MAX_GRADIENT_NORM, _ADAM_BETAS = 1.0, (0.9, 0.98)
_UNTUNED_SHARE = 1 / 3  # This share of the layers, from the lowest, gets no adapter.
_HELD_EVERY = 8  # One source in so many is held out.
_FEWEST_HELD = 20  # Calibration needs so many held-out examples of each label.

Log = Callable[[str], None]


def is_held_out(example: Example) -> bool:
    """Say whether an example is kept from training. All of a source's examples go together."""
    return int(source_key(example.source)[:8], 16) % _HELD_EVERY == 0


def _held_out(judged: Sequence[Example]) -> list[Example]:
    """Return the examples for calibration. Where they are too few, all are trained on instead."""
    held = [example for example in judged if is_held_out(example)]
    sound = sum(example.label for example in held)
    return held if min(sound, len(held) - sound) >= _FEWEST_HELD else []


def _batches(items: list[Example], rng: random.Random) -> list[list[Example]]:
    """Make batches of similar length, from short runs of one source's most alike rewrites.

    Where two texts of a batch differ in little but their label, the gradient points at the fault.
    """
    by_source = groupby(sorted(items), key=lambda example: example.source)
    runs = [run for _, rewrites in by_source for run in minibatch(rewrites, _RUN)]
    batches = []
    for pool in minibatch(rng.sample(runs, len(runs)), _POOL * _BATCH // _RUN):
        pool.sort(key=lambda run: max(len(x.source + x.text) for x in run))
        batches += minibatch((example for run in pool for example in run), _BATCH)
    return rng.sample(batches, len(batches))


def _steps(
    network: VerifierNetwork,
    optimizer: torch.optim.Optimizer,
    batches: Sequence[list[Example]],
    first: int,
) -> Iterator[Step]:
    """Learn from the batches, from the one at the index `first`."""
    network.train()
    for step, batch in enumerate(batches[first:], first + 1):
        done = step / (len(batches) + 1)
        optimizer.param_groups[0]["lr"] = _PEAK_RATE * min(done / _WARM_UP, 1 - done)
        loss = network(batch).mean()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(optimizer.param_groups[0]["params"], _MAX_GRADIENT_NORM)
        optimizer.step()
        optimizer.zero_grad()
        yield Step(step, step / len(batches), loss.item())
    network.changed()


def _calibration(network: VerifierNetwork, held: Sequence[Example], log: Log) -> list[float]:
    """Fit Platt's slope and intercept to the log-odds of the model as the paraphraser runs it."""
    from scipy.special import logit
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import roc_auc_score

    if not held:
        log("There are too few rewrites to hold some out, so the verifier is not calibrated.")
        return [1.0, 0.0]
    labels = [example.label for example in held]
    checker = Checker(network.frozen(), network.tokenizer, network.int8)
    odds = logit(checker.one_way([(x.source, [x.text]) for x in held], threads=0))
    log(f"AUC {roc_auc_score(labels, odds[:, 0]):.3f} on {len(held)} held-out rewrites")
    fitted = LogisticRegression().fit(odds, labels)
    return [round(float(fitted.coef_[0, 0]), 4), round(float(fitted.intercept_[0]), 4)]


def train_verifier(
    judged: Sequence[Example],
    mixed_in: Sequence[tuple[Sequence[Example], float]],
    base: BaseModel,
    output: Path,
    *,
    epochs: int,
    seed: int = 0,
    start: Weights | None = None,
    leniency: float = 0.0,
    save_every: float = SAVE_EVERY,
    log: Log = print,
) -> None:
    """Train and calibrate the verifier, and write its weight file into `output`.

    `mixed_in` has other kinds of example, each with how many to draw for each judged one.
    `leniency` is added to the log-odds, which are then no longer calibrated. A checkpoint is saved
    every `save_every` seconds.
    """
    rng, batches = random.Random(seed), []
    held = _held_out(judged)

    def trainable(examples: Sequence[Example]) -> list[Example]:
        return [example for example in examples if not (held and is_held_out(example))]

    main_examples = trainable(judged)
    pools = [(trainable(pool), share) for pool, share in mixed_in]
    for _ in range(epochs):
        epoch = list(main_examples)
        for pool, share in pools:
            epoch += rng.sample(pool, min(len(pool), int(share * len(main_examples))))
        batches += _batches(epoch, rng)
    torch.manual_seed(seed)
    network = VerifierNetwork(base, int8=True).to(current_device())
    if start:
        network.load(start)
        network.ready()
    else:
        untuned = int(_UNTUNED_SHARE * base.config().get("num_hidden_layers", 0))
        network.start({"rank": network.rank, "untuned_layers": untuned})
    trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(trained, betas=_ADAM_BETAS)
    recipe = repr((batches, base, seed, start and start.checksum()))
    checkpoint = TorchCheckpoint(
        output, hashlib.sha256(recipe.encode()).hexdigest()[:12], optimizer
    )
    with writing_to(output):
        steps = _steps(network, optimizer, batches, resume(checkpoint, log))
        run_steps(steps, checkpoint, ProgressTable([], log), save_every)
    slope, intercept = _calibration(network, held, log)
    if (folder := Path(base.name).expanduser()).is_dir():  # It must be found from anywhere.
        base = BaseModel(str(folder.resolve()))
    shape = {key: network.settings.get(key, 0) for key in ("rank", "untuned_layers")}
    settings = shape | {"base": asdict(base), "calibration": [slope, intercept + leniency]}
    network.load(Weights(network.kind, network.weights().tensors, settings))
    log(f"Wrote {write_networks([network], output)[0]}")
    checkpoint.remove()
