"""The commands and workflows of project.yml, read without running them."""

import importlib
import re
import shlex
import sys
from pathlib import Path

import pytest
import srsly
import typer
from weasel.util import load_project_config

from spacy_paraphrase import cli
from spacy_paraphrase.cli import quoting

ROOT = Path(__file__).parents[2]
RAW = srsly.read_yaml(ROOT / "project.yml")
CHOICES = {"model_size"}
SPACED = {
    f"vars.{name}": f"C:/My Files/Jo's {name}" if value else value
    for name, value in RAW["vars"].items()
    if isinstance(value, str) and name not in CHOICES
}


def commands(overrides):
    return {own["name"]: own for own in load_project_config(ROOT, overrides=overrides)["commands"]}


def lines(overrides):
    return [line for own in commands(overrides).values() for line in own.get("script", [])]


def received(line, windows, monkeypatch):
    """The arguments that a script's program parses, when weasel has split it for that system."""
    _, flag, module, *arguments = shlex.split(line, posix=not windows)
    assert flag == "-m" and module in ("spacy_paraphrase", "benchmarks.paper")
    monkeypatch.setattr(quoting, "_is_windows", lambda: windows)
    monkeypatch.setattr(sys, "argv", [module, *arguments])
    found = []
    if module == "spacy_paraphrase":
        monkeypatch.setattr(cli, "app", lambda given, prog_name: found.extend(given))
        cli.main()
    else:
        monkeypatch.setattr(typer, "run", lambda main: found.extend(sys.argv[1:]))
        importlib.import_module(module).run()
    return found


@pytest.mark.parametrize("empty", [True, False])
def test_every_script_gets_the_same_whole_paths_under_both_ways_of_splitting(empty, monkeypatch):
    overrides = {key: value or ("" if empty else "C:/My Files/x") for key, value in SPACED.items()}
    for line in lines(overrides):
        arguments = received(line, True, monkeypatch)
        assert arguments == received(line, False, monkeypatch)
        assert sum(x.startswith("C:/My Files/") for x in arguments) == line.count("C:/") > 0


def test_every_script_is_a_command_with_the_options_that_it_takes():
    program = typer.main.get_command(cli.app)
    for _, _, module, name, *arguments in map(shlex.split, lines({})):
        if module == "spacy_paraphrase":
            context = program.commands[name].make_context(name, arguments)
            assert all("." in word for word in context.args if word.startswith("--"))


def test_a_text_keeps_its_quotes_on_windows(monkeypatch):
    line = 'python -m spacy_paraphrase generate "Stop"'
    assert received(line, True, monkeypatch) == ["generate", '"Stop"']


def test_the_survey_is_given_every_variable_of_the_steps_that_it_may_skip():
    raw = {own["name"]: set(re.findall(r"\$\{(.*?)}", str(own))) for own in RAW["commands"]}
    first, *steps = RAW["workflows"]["train"]
    wanted = set().union(*(raw[name] for name in steps[: steps.index("assemble")]))
    assert first == "survey" and raw["survey"] == wanted


def test_one_workflow_makes_every_shipped_file_and_promotes_its_last_stage():
    known, steps = commands({}), RAW["workflows"]["reproduce"]
    made, unused, promoted = set(), set(), {}
    for name in steps:
        read = {"/".join(Path(x).parts[:2]) for x in known[name].get("deps", [])}
        for line in known[name].get("script", []):
            _, _, _, command, source, *rest = shlex.split(line)
            if command == "promote":
                read.add("/".join(Path(source).parts[:2]))
                promoted[rest[-1] if "--name" in rest else Path(source).parts[1]] = name
        assert {x for x in read if x.startswith(("training/", "corpus/prepared"))} <= made, name
        written = {"/".join(Path(x).parts[:2]) for x in known[name].get("outputs", [])}
        assert not written & made, f"{name} replaces an earlier stage"
        made, unused = made | written, unused - read | written
    assert not {x for x in unused if x.startswith("training/")}
    shipped = {path.stem for path in (ROOT / RAW["vars"]["weights"]).glob("*.safetensors")}
    assert shipped - {"amr-base"} <= promoted.keys()
    assert steps.index(promoted["amr"]) < steps.index("fit-hybrid")  # It reads the shipped parser.


def test_reproduce_does_not_take_an_unnamed_small_verifier_as_given():
    assert not (ROOT / commands({})["require-inputs"]["deps"][-1]).exists()


@pytest.mark.parametrize("workflow", ["train", "all"])
def test_training_does_not_touch_the_shipped_weights(workflow):
    known = commands({})
    assert not [x for x in RAW["workflows"][workflow] if RAW["vars"]["weights"] in str(known[x])]
