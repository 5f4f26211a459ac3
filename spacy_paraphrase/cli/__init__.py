"""The `spacy-paraphrase` command.

Each subcommand is a function that is listed in `_PANELS`. Its docstring and its options' help are
what --help shows. It imports spaCy and torch only when it runs, so that --help is quick.
bulk/__init__.py says how to add a command that works through a file.
"""

import sys
from typing import Any

import typer

from ..errors import ParaphraseError
from .amr import amr, smatch
from .augment import augment
from .compare import compare
from .dedupe import dedupe
from .generate import generate
from .installation import download, info
from .match import match
from .preparation import convert, prepare, prepare_amr, prepare_pairs, prepare_rewrites, survey
from .probe import probe
from .quoting import unquoted
from .signals import stopping_cleanly
from .terminal import printable, printable_warnings
from .training import (
    assemble,
    blend_encoder,
    evaluate,
    package,
    promote,
    report,
    train,
    train_critic,
)

_STEPS = "Steps of `spacy project run train`"
_PANELS: dict[str, list[Any]] = {
    "Texts and files": [generate, compare, dedupe, match, augment, probe, amr, smatch],
    "Installation": [download, info],
    _STEPS: [
        convert,
        survey,
        prepare,
        prepare_rewrites,
        prepare_amr,
        prepare_pairs,
        train,
        train_critic,
        blend_encoder,
        assemble,
        report,
        evaluate,
        package,
        promote,
    ],
}
_OVERRIDES = {"allow_extra_args": True, "ignore_unknown_options": True}

app = typer.Typer(
    help="Paraphrase English text, compare meanings, and augment training data.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for _panel, _commands in _PANELS.items():
    for _command in _commands:
        _settings = _OVERRIDES if _command in (train, survey) else None
        app.command(rich_help_panel=_panel, context_settings=_settings)(_command)


def _arguments() -> list[str]:
    """Return the program's arguments. A training step's are unquoted; in a text, quotes count."""
    steps = [step.__name__.replace("_", "-") for step in _PANELS[_STEPS]]
    arguments = sys.argv[1:]
    return unquoted(arguments) if arguments and arguments[0] in steps else arguments


def main() -> None:
    """Run the command, and turn an expected error into a message without a traceback."""
    try:
        with stopping_cleanly(), printable_warnings():
            app(_arguments(), prog_name="spacy-paraphrase")
    except ParaphraseError as error:
        sys.exit(f"Error: {printable(str(error))}")
    except OSError as error:
        remedy = "Check the path, its permissions and the room on the disk."
        sys.exit(f"Error: {printable(str(error))}. {remedy}")
