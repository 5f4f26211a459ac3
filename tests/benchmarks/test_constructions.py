"""The benchmark of named constructions, from its sentences to its figures."""

import re
from typing import get_args

import pytest
import srsly
from typer.testing import CliRunner

from benchmarks.constructions import __main__ as benchmark
from benchmarks.constructions.reading import CODES, figures
from spacy_paraphrase.english.constructions import Construction
from tests.fakes import reciting


def test_each_construction_has_40_test_sentences_that_development_lacks():
    test, dev = (srsly.read_yaml(benchmark._HERE / x / "sources.yml") for x in ("test", "dev"))
    assert {name: len(set(own)) for name, own in test.items()} == dict.fromkeys(
        get_args(Construction), 40
    )
    assert not set().union(*test.values()) & set().union(*dev.values())


def test_a_source_succeeds_only_with_one_text_that_both_has_it_and_is_sound():
    answers = {"a": ["ys", "yw"], "b": ["yd", "ys"], "c": ["ns", "yd"], "d": []}
    labels = {(source, code): CODES[code] for source, own in answers.items() for code in own}
    assert list(figures(answers, labels).values()) == pytest.approx(
        [50, 25, 75, 500 / 6, 50, 200 / 6, 100 / 6, 1.5]
    )


def test_outputs_go_to_a_sheet_and_its_answers_to_the_report(fakes, tmp_path, monkeypatch):
    def run(*arguments):
        return CliRunner().invoke(benchmark.app, arguments, catch_exceptions=False).output

    fakes.writer.script = reciting()
    monkeypatch.setattr(benchmark, "_HERE", tmp_path)
    (tmp_path / "test").mkdir()
    sources = {"passive": ["The storm broke the pier.", "We went home."]}
    srsly.write_yaml(tmp_path / "test/sources.yml", sources)
    assert run("write") == "passive | with an output 1 | not_applicable 1\n"
    assert re.findall(r"^(?:SOURCE|\d).*", run("sheet"), re.MULTILINE) == [
        "SOURCE [passive] The storm broke the pier.",
        "1.1 The pier was broken by the storm.",
    ]
    (tmp_path / "answers.txt").write_text("1.1 ys\n")
    run("label", str(tmp_path / "answers.txt"))
    assert run("report").startswith("passive | with a sound one that has it % 50 |")
