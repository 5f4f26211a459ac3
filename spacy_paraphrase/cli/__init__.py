"""The `spacy-paraphrase` command. Each subcommand imports spaCy and torch only when it runs."""

import sys

import typer

from ..errors import ParaphraseError
from .convert import convert
from .generate import generate
from .preparation import prepare, prepare_amr, prepare_pairs
from .release import assemble, evaluate, package
from .training import promote, train, train_critic

app = typer.Typer(
    help="Rewrite English sentences with control over their syntax, and train the models.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for _command in (generate, prepare, prepare_amr, prepare_pairs, train_critic, promote):
    app.command()(_command)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(train)
for _step in (convert, assemble, evaluate, package):
    app.command()(_step)


def main() -> None:
    try:
        app(prog_name="spacy-paraphrase")
    except ParaphraseError as error:
        sys.exit(f"Error: {error}")
