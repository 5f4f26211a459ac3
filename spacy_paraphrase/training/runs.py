"""spaCy's training loop, with checkpoints that it can go on from.

`spacy train` takes the same configs, but keeps no optimizer state and deletes the checkpoints in
its output folder as it starts. Here a config may also have sections of overrides: `[fine_tuning]`
applies when training starts from the shipped weights, `[small]` for that size, `[gpu]` on a GPU.
"""

import sys
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example, loop
from spacy.training.initialize import init_nlp
from spacy.util import load_config, registry, resolve_dot_names
from thinc.api import Config, ConfigValidationError, fix_random_seed

from ..errors import SettingError
from ..runtime.devices import use_device
from .checkpoints import PipelineCheckpoint, replace_pipeline, run_digest, set_aside
from .corpora.prepared import read_meta
from .loop import SAVE_EVERY, ProgressTable, Step, resume, run_steps, writing_to
from .packaging.promotion import write_networks

STARTS = ("auto", "shipped", "nothing")


def _corpus_meta(config: Config) -> dict[str, Any]:
    corpus = config.get("paths", {}).get("train")
    if not isinstance(corpus, str):
        raise SettingError("The config names no corpus. Give one as --paths.train.")
    return read_meta(Path(corpus))


def configure(
    path: Path,
    overrides: Mapping[str, Any],
    *,
    start: str,
    base: str = "",
    small: bool = False,
    on_gpu: bool = False,
) -> Config:
    """Return the config with the sections of overrides that apply, and then `overrides`.

    If `start` is "auto", a corpus from a single file fine-tunes the shipped weights, unless `base`
    names another base model.
    """
    if start not in STARTS:
        raise SettingError(f"The start is {start!r}. Give one of {', '.join(STARTS)}.")
    if not path.is_file():
        raise SettingError(f"There is no config '{path}'. Name one, such as configs/sow.cfg.")
    size_overrides = load_config(path).get("small") if small else {}
    if size_overrides is None:
        raise SettingError(f"'{path}' has no section [small]. Leave out --size, or add one.")
    config = load_config(path, size_overrides | dict(overrides), interpolate=True)
    base_overrides = {
        f"components.{name}.model.base": base
        for name, component in config["components"].items()
        if base and component.get("model", {}).get("base", base) != base
    }
    if start == "auto" and not base_overrides and _corpus_meta(config).get("single_file"):
        start = "shipped"
    applies = {"small": small, "fine_tuning": start == "shipped", "gpu": on_gpu}
    section_overrides = {
        k: x for name, on in applies.items() if on for k, x in config.get(name, {}).items()
    }
    config = load_config(path, section_overrides | base_overrides | dict(overrides))
    for section in applies:
        config.pop(section, None)
    return config


class _Run:
    """One run of spaCy's loop. `info` is spaCy's record of the latest step."""

    def __init__(self, nlp: Language) -> None:
        config = nlp.config.interpolate()
        if config["training"]["seed"] is not None:
            fix_random_seed(config["training"]["seed"])
        self.nlp = nlp
        self.training = training = registry.resolve(config["training"], schema=ConfigSchemaTraining)
        names = [training["train_corpus"], training["dev_corpus"]]
        self.corpus, dev = resolve_dot_names(config, names)
        self.evaluate = loop.create_evaluation_callback(nlp, dev, training["score_weights"])
        self.info: Any = {"score": None, "losses": {}}
        self.done: float | None = None

    def _batches(self) -> Iterator[tuple[int, list[Example]]]:
        """Yield each epoch's number with each batch, and set `done` to the share of the run."""
        epochs, max_steps = self.training["max_epochs"], self.training["max_steps"]
        examples = list(self.corpus(self.nlp)) if epochs > 0 else []
        corpus = (lambda nlp: examples) if examples else self.corpus
        batches = loop.create_train_batches(self.nlp, corpus, self.training["batcher"], epochs)
        seen = 0
        for number, (epoch, batch) in enumerate(islice(batches, max_steps or None), 1):
            seen += len(batch)
            shares = [(seen, epochs * len(examples)), (number, max_steps)]
            self.done = max((part / whole for part, whole in shares if whole), default=None)
            yield epoch, batch

    def score(self) -> None:
        """Evaluate the present weights, unless that has been done."""
        if self.info["score"] is None:
            self.info["score"], self.info["other_scores"] = self.evaluate()

    def steps(self, done: int, log_step: Callable[[Any], None]) -> Iterator[Step]:
        """Take the steps after the first `done`. `log_step` is the config's own logger."""
        passed = "dropout accumulate_gradient patience eval_frequency annotating_components".split()
        steps = loop.train_while_improving(
            self.nlp,
            self.training["optimizer"],
            islice(self._batches(), done, None),
            self.evaluate,
            max_steps=0,
            exclude=self.training["frozen_components"],
            before_update=self.training["before_update"],
            **{name: self.training[name] for name in passed},
        )
        earlier = 0.0  # spaCy sums the losses from one evaluation to the next.
        for _, self.info, is_best in steps:
            self.info["step"] += done
            if self.done == 1:
                self.score()
            log_step(None if self.info["score"] is None else self.info)
            total = float(sum(self.info["losses"].values()))
            yield Step(self.info["step"] + 1, self.done, total - earlier, self.info["other_scores"])
            earlier = total if is_best is None else 0.0


def _train(
    config: Config, output: Path, gpu_id: int, save_every: float, log: Callable[[str], None]
) -> None:
    """Train from the last checkpoint, if there is one, and write the results.

    A logger that the config names takes the place of the progress table.
    """
    has_logger = "logger" in config["training"]
    nlp = init_nlp(config, use_gpu=gpu_id)
    run = _Run(nlp)
    checkpoint = PipelineCheckpoint(output, run_digest(config), nlp, run.training["optimizer"])
    done = resume(checkpoint, log)
    scores = [name for name, weight in run.training["score_weights"].items() if weight is not None]
    table = ProgressTable(scores, _ignore if has_logger else log)
    log_step, close_log = _ignore, _ignore
    if has_logger:
        with nlp.select_pipes(disable=run.training["frozen_components"]):
            log_step, close_log = run.training["logger"](nlp, sys.stdout, sys.stderr)
    try:
        run_steps(run.steps(done, log_step), checkpoint, table, save_every)
    finally:
        close_log()
    run.score()
    loop.update_meta(run.training, nlp, run.info)
    finished = loop.create_before_to_disk_callback(run.training["before_to_disk"])(nlp)
    replace_pipeline(finished, output / loop.DIR_MODEL_LAST, log)
    files = write_networks([pipe.network for pipe in checkpoint.network_pipes.values()], output)
    checkpoint.remove()
    log(f"Wrote {' and '.join(map(str, [output / loop.DIR_MODEL_LAST, *files]))}")


def _ignore(*arguments: Any) -> None:
    pass


def train(
    config_path: Path,
    output: Path,
    overrides: Mapping[str, Any],
    *,
    start: str = "auto",
    base: str = "",
    small: bool = False,
    gpu_id: int = -1,
    save_every: float = SAVE_EVERY,
    log: Callable[[str], None] = print,
) -> None:
    """Train a config's components, and write `model-last` and their weight files into `output`.

    Until then, a checkpoint is saved every `save_every` seconds.
    """
    use_device(gpu_id)
    try:
        config = configure(
            config_path, overrides, start=start, base=base, small=small, on_gpu=gpu_id >= 0
        )
        filled = config.interpolate()
        with writing_to(output):
            if absent := _corpus_meta(filled).get("absent"):
                log(f"Nothing to train with {config_path}: {absent}.")
                set_aside(output / loop.DIR_MODEL_LAST, log)
                return
            for name, component in filled["components"].items():
                if "pretrained" in component:
                    origins = {None: "nothing", "default": "the shipped weights"}
                    weights = component["pretrained"]
                    log(f"Training {name} from {origins.get(weights, weights)}")
            _train(config, output, gpu_id, save_every, log)
    except ConfigValidationError as error:
        raise SettingError(f"Correct '{config_path}' or its overrides: {error}") from None
