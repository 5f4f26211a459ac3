"""Jobs that release 0.1.0 left unfinished go on. See stored/README.md."""

import json
from pathlib import Path

import pytest

from spacy_paraphrase.detection.judge import Judge


@pytest.fixture
def go_on(cli, warm, fakes, released, monkeypatch):
    """Runs a command again. Returns the first result in its journal, and its output's lines."""
    monkeypatch.chdir("jobs")

    def run(command):
        output = Path(command.split()[-1])
        journal = Path(f"{output}.job")
        (stored,) = json.loads((journal / "results").read_bytes()[9:])
        code, _, err = cli(*command.split())
        assert code == 0 and "Going on from 1 " in err and not journal.exists()
        return stored, output.read_text().splitlines()

    return run


@pytest.mark.parametrize(
    "command",
    [
        "generate -i texts.txt -n 2 -o generate.jsonl",
        "amr -i texts.txt -o amr.jsonl",
        "compare -i pairs.tsv -o compare.jsonl",
    ],
)
def test_a_job_keeps_its_first_result_and_adds_the_second(go_on, command):
    stored, lines = go_on(command)
    first, second = map(json.loads, lines)
    assert {name: first[name] for name in stored} == stored
    assert second.keys() >= stored.keys() and "We left" in json.dumps(second)


def test_a_job_from_before_styles_does_not_go_on_in_one(cli, released, monkeypatch):
    monkeypatch.chdir("jobs")
    command = "generate -i texts.txt -n 2 -o generate.jsonl --style casual"
    assert "differs from this one in: style" in cli(*command.split())[0]


def test_augment_keeps_its_copies(go_on):
    stored, lines = go_on("augment labelled.jsonl -n 2 -o augment.jsonl")
    rows = list(map(json.loads, lines))
    assert rows[1:3] == [
        {"text": text, "entities": [[*span, "city"]]} for text, (span,) in stored["copies"]
    ]
    assert rows[3] == {"text": "We left early.", "entities": []}


def test_dedupe_uses_its_scores(go_on, monkeypatch):
    monkeypatch.delattr(Judge, "compare")
    _, lines = go_on("dedupe questions.txt -o dedupe.txt")
    assert lines == ["How do I reset my password?", "Where is my order?"]
