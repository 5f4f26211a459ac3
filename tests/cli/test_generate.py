import sys

import pytest

from spacy_paraphrase.cli import main


def run(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["spacy-paraphrase", *arguments])
    with pytest.raises(SystemExit) as stop:
        main()
    return stop.value.code


def test_each_text_is_printed_with_its_paraphrases(monkeypatch, capsys):
    text = "The [b] team won the cup after extra time."
    assert run(monkeypatch, "generate", "-n", "2", text, " ") == 0
    output = capsys.readouterr()
    source, *paraphrases = output.out.strip().splitlines()
    assert (source, len(paraphrases)) == (text, 2)
    assert "status: empty" in output.err


def test_a_missing_pipeline_says_how_to_install_one(monkeypatch):
    message = run(monkeypatch, "generate", "--pipeline", "en_absent_sm", "Hello there.")
    assert "python -m spacy download en_core_web_sm" in message
