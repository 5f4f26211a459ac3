"""Keeping a project's workflow from starting the steps for which the data has nothing.

A workflow has no conditions, but it passes over a step that `project.lock` shows as done. So what
such a step would do, which is to note that its corpus is absent or to set an older model aside, is
done here, and the step is entered there. With `--force` it starts after all, and does the same.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from spacy.training.loop import DIR_MODEL_LAST
from weasel.cli.run import update_lockfile
from weasel.util import load_project_config

from .checkpoints import set_aside
from .corpora.mix import GRAPHS, LABELLED, PARAPHRASES, Mix, absence
from .corpora.prepared import write_absence

_CORPORA = {PARAPHRASES: "prepared", GRAPHS: "prepared_amr", LABELLED: "prepared_pairs"}


def skip_idle_steps(
    project: Path, overrides: Mapping[str, Any], log: Callable[[str], None]
) -> None:
    """Mark as done the steps of the workflow `train` that have no data.

    `overrides` are the variables that the run was given.
    """
    config = load_project_config(project, overrides=dict(overrides))
    variables = config["vars"] | {key.removeprefix("vars."): x for key, x in overrides.items()}
    commands = {command["name"]: command for command in config["commands"]}
    data, mix = project / str(variables["data"]), Mix.read(project / str(variables["mix"]))
    reasons = {kind: absence(data, mix, kind) for kind in _CORPORA}
    for kind, reason in reasons.items():
        if reason is None:
            continue
        corpus, skipped = project / str(variables[_CORPORA[kind]]), []
        for step in map(commands.__getitem__, config["workflows"]["train"]):
            deps, outputs = (
                [project / x for x in step.get(key, [])] for key in ("deps", "outputs")
            )
            if outputs == [corpus]:
                write_absence(corpus, reason)
            elif corpus in deps and [path.name for path in outputs] == [DIR_MODEL_LAST]:
                outputs[0].parent.mkdir(parents=True, exist_ok=True)
                set_aside(outputs[0], log)
            else:
                continue
            update_lockfile(project, step)
            skipped.append(step["name"])
        log(f"{reason}, so these steps will be skipped: {', '.join(skipped)}.")
    if not any(reasons.values()):
        log("No step is skipped for lack of data.")
