"""The terminal sessions in the README and the docs run. `cat` of a new file makes that file."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def gist(text):
    """The first line, and the start of the second: another processor can choose other words."""
    return re.findall(r"\S+", re.sub(r"\d\.\d+.*", "score", "\n".join(text.splitlines()[:2])))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console" in page.read_text()], ids=lambda page: page.name
)
def test_commands_print_what_is_shown(page, cli, warm):
    sessions = "".join(re.findall(r"```console\n(.*?)```", page.read_text(), re.S))
    for step in re.split(r"^\$ ", sessions, flags=re.M)[1:]:
        command, _, shown = step.partition("\n")
        program, *arguments = shlex.split(command)
        if program != "cat":
            code, printed, _ = cli(*arguments)
            assert (code, gist(printed)) == (0, gist(shown))
        elif (file := Path(*arguments)).exists():
            assert file.read_text() == shown
        else:
            file.write_text(shown)
