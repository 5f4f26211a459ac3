"""spaCy's training loop, with checkpoints that it can go on from.

`spacy train` takes the same configs, but keeps no optimizer state and deletes the checkpoints in
its output folder as it starts. Here a config may also have two sections of overrides:
`[fine_tuning]` applies when training starts from the shipped weights, and `[gpu]` on a GPU.
"""

import sys
import time
from collections.abc import Callable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import loop
from spacy.training.initialize import init_nlp
from spacy.util import load_config, registry, resolve_dot_names
from thinc.api import Config, ConfigValidationError, fix_random_seed

from ..errors import SettingError, WeightsError
from ..models.devices import use_device
from .checkpoints import Checkpoint, replace_pipeline, run_digest, set_aside
from .corpus import read_meta
from .promotion import write_networks

STARTS = ("auto", "shipped", "nothing")


def _corpus_meta(config: Config) -> dict[str, Any]:
    corpus = config.get("paths", {}).get("train")
    if not isinstance(corpus, str):
        raise SettingError("The config names no corpus. Give one as --paths.train.")
    return read_meta(Path(corpus))


def configure(
    path: Path, overrides: Mapping[str, Any], *, start: str, base: str = "", on_gpu: bool = False
) -> Config:
    """`start` "auto" fine-tunes on a corpus from a single file, unless the base model changes."""
    if start not in STARTS:
        raise SettingError(f"The start is {start!r}. Give one of {', '.join(STARTS)}.")
    if not path.is_file():
        raise SettingError(f"There is no config '{path}'. Name one, such as configs/sow.cfg.")
    config = load_config(path, dict(overrides), interpolate=True)
    bases = {
        f"components.{name}.model.base": base
        for name, component in config["components"].items()
        if base and component.get("model", {}).get("base", base) != base
    }
    if start == "auto" and not bases and _corpus_meta(config).get("single_file"):
        start = "shipped"
    applies = {"fine_tuning": start == "shipped", "gpu": on_gpu}
    chosen = {k: x for name, on in applies.items() if on for k, x in config.get(name, {}).items()}
    config = load_config(path, chosen | bases | dict(overrides))
    for section in applies:
        config.pop(section, None)
    return config


def _run(
    nlp: Language, output: Path, digest: str, save_every: float, log: Callable[[str], None]
) -> None:
    config = nlp.config.interpolate()
    if config["training"]["seed"] is not None:
        fix_random_seed(config["training"]["seed"])
    training = registry.resolve(config["training"], schema=ConfigSchemaTraining)
    corpus, dev = resolve_dot_names(config, [training["train_corpus"], training["dev_corpus"]])
    checkpoint = Checkpoint(output, digest, nlp, training["optimizer"])
    for other in checkpoint.others():
        log(f"Keeping {other}, which is from a run with other data or settings.")
    if done := checkpoint.restore():
        log(f"Going on after step {done}, from {checkpoint.path}")

    batches = loop.create_train_batches(nlp, corpus, training["batcher"], training["max_epochs"])
    evaluate = loop.create_evaluation_callback(nlp, dev, training["score_weights"])
    passed = "dropout accumulate_gradient patience eval_frequency annotating_components".split()
    steps = loop.train_while_improving(
        nlp,
        training["optimizer"],
        islice(batches, done, training["max_steps"] or None),
        evaluate,
        max_steps=0,
        exclude=training["frozen_components"],
        before_update=training["before_update"],
        **{name: training[name] for name in passed},
    )
    with nlp.select_pipes(disable=training["frozen_components"]):
        log_step, close_log = training["logger"](nlp, sys.stdout, sys.stderr)
    saved = time.monotonic()
    info: Any = {"epoch": 0, "step": done, "score": None, "losses": {}, "seconds": 0, "words": 0}
    try:
        for _, info, _ in steps:
            info["step"] += done
            log_step(None if info["score"] is None else info)
            if time.monotonic() - saved >= save_every:
                checkpoint.save(info["step"] + 1)
                saved = time.monotonic()
        if info["score"] is None:
            info["score"], info["other_scores"] = evaluate()
            info["losses"] = dict.fromkeys(checkpoint.pipes, 0.0) | info["losses"]
            log_step(info)
    finally:
        close_log()
    loop.update_meta(training, nlp, info)
    finished = loop.create_before_to_disk_callback(training["before_to_disk"])(nlp)
    replace_pipeline(finished, output / loop.DIR_MODEL_LAST, log)
    files = write_networks([pipe.network for pipe in checkpoint.own.values()], output)
    checkpoint.remove()
    log(f"Wrote {' and '.join(map(str, [output / loop.DIR_MODEL_LAST, *files]))}")


def train(
    config_path: Path,
    output: Path,
    overrides: Mapping[str, Any],
    *,
    start: str = "auto",
    base: str = "",
    gpu_id: int = -1,
    save_every: float = 120,
    log: Callable[[str], None] = print,
) -> None:
    """Write `model-last` and a weight file, and until then a checkpoint `save_every` seconds."""
    use_device(gpu_id)
    try:
        config = configure(config_path, overrides, start=start, base=base, on_gpu=gpu_id >= 0)
        output.mkdir(parents=True, exist_ok=True)
        filled = config.interpolate()
        if absent := _corpus_meta(filled).get("absent"):
            log(f"Nothing to train with {config_path}: {absent}.")
            set_aside(output / loop.DIR_MODEL_LAST, log)
            return
        for name, component in filled["components"].items():
            if "pretrained" in component:
                origins = {None: "nothing", "default": "the shipped weights"}
                weights = component["pretrained"]
                log(f"Training {name} from {origins.get(weights, weights)}")
        _run(init_nlp(config, use_gpu=gpu_id), output, run_digest(config), save_every, log)
    except ConfigValidationError as error:
        raise SettingError(f"Correct '{config_path}' or its overrides: {error}") from None
    except OSError as error:
        if error.errno is None:  # a missing model, which has its own message
            raise
        raise WeightsError(
            f"Training stopped ({error}). Make room in '{output}' or make it writable, and run "
            "the same command again: it goes on from the last checkpoint."
        ) from error
