import io
import sys

import pytest

from spacy_paraphrase.cli import main
from spacy_paraphrase.cli.bulk import task


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Runs the command in an empty folder. Returns its exit code or error, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["spacy-paraphrase", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def _pipelines():
    return {}


@pytest.fixture
def warm(monkeypatch, _pipelines):
    """Commands share one loaded pipeline. Its settings are put back, as if it were loaded anew."""
    real = task.load_pipeline

    def load(name):
        if name not in _pipelines:
            nlp = _pipelines[name] = real(name)
            for factory in task.FACTORIES:
                nlp.add_pipe(factory)
        nlp = _pipelines[name]
        paraphraser = nlp.get_pipe("reap_paraphraser")
        paraphraser.configure()
        return nlp

    monkeypatch.setattr(task, "load_pipeline", load)
