"""The terminal sessions in the README and the docs run. `cat` of a new file makes that file."""

import re
import shlex
from pathlib import Path

import pytest

from tests.manual import PAGES, assert_as_shown, assert_as_shown_but_for_wording

WRITING_COMMANDS = ("generate", "augment")


def unchanging_text(arguments):
    """Return the input that a command must repeat. Of a page, that is only the headings."""
    lines = list(arguments)
    for path in (path for path in Path().iterdir() if path.name in arguments):
        is_page = path.suffix == ".md"
        lines += [x for x in path.read_text().splitlines() if not is_page or x.startswith("#")]
    return "\n".join(lines)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console" in page.read_text()], ids=lambda page: page.name
)
def test_commands_print_what_is_shown(page, cli, warm):
    sessions = "".join(re.findall(r"```console\n(.*?)```", page.read_text(), re.S))
    for step in re.split(r"^\$ ", sessions, flags=re.M)[1:]:
        command, _, shown = step.partition("\n")
        program, *arguments = shlex.split(command)
        if program == "cat" and Path(*arguments).exists():
            assert Path(*arguments).read_text() == shown
        elif program == "cat":
            Path(*arguments).write_text(shown)
        else:
            code, printed, _ = cli(*arguments)
            assert code == 0
            if arguments[0] in WRITING_COMMANDS:
                assert_as_shown_but_for_wording(printed, shown, unchanging_text(arguments))
            else:
                assert_as_shown(printed, shown)
