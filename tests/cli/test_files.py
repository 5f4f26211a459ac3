"""The commands' handling of files, terminals and signals, with a stand-in for the paraphraser."""

import json
import os
import signal
import sys
import tempfile
import warnings
import zlib
from itertools import repeat
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pytest
import spacy

from spacy_paraphrase import ParaphraseStatus, Rewrites
from spacy_paraphrase.cli.augment_task import Augmenting
from spacy_paraphrase.cli.bulk import task
from spacy_paraphrase.cli.bulk.job import Job
from spacy_paraphrase.cli.bulk.migration import results_to_keep
from spacy_paraphrase.cli.inputs import open_source
from spacy_paraphrase.cli.options import Input, Output
from spacy_paraphrase.cli.terminal import printable_warnings
from spacy_paraphrase.paraphrase.dataset import CandidateCopy

COMMAND = ["augment", "in.jsonl", "-o", "out.jsonl", "--batch-size", 1, "--workers", 1]


@pytest.fixture
def fake(monkeypatch):
    """Puts "So " before each text, and moves its spans by `step` tokens. `seen` has the texts."""
    nlp = spacy.blank("en")

    def candidates(docs, **settings):
        for doc in docs:
            pipe.seen.append(doc.text)
            pipe.before(doc.text)
            new = nlp(f"So {doc.text}")
            for key, spans in doc.spans.items():
                new.spans[key] = [new[s.start + pipe.step : s.end + pipe.step] for s in spans]
            yield Rewrites([CandidateCopy(new.text, 1, None, new)], ParaphraseStatus("ok", 1, 1))

    pipe = SimpleNamespace(candidates=candidates, step=1)
    pipe.seen, pipe.before = [], lambda text: None
    monkeypatch.setattr(task, "load_pipeline", lambda name: nlp)
    monkeypatch.setattr(task, "digest", lambda *paths: "")
    monkeypatch.setattr(Augmenting, "paraphraser", lambda *arguments: pipe)
    return pipe


def write_rows(*rows):
    Path("in.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))


def written():
    return [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]


def test_a_copy_whose_span_covers_other_words_is_dropped(cli, fake):
    write_rows(row := {"text": "Fly to Oslo", "entities": [[7, 11, "LOC"]]})
    fake.step = 0
    assert "no_copy: 1" in cli(*COMMAND)[2] and written() == [row]


def test_a_row_with_doubtful_offsets_is_reported_and_kept(cli, fake):
    write_rows(row := {"text": "Fly to Oslo", "verb_start": 0}, {"text": "Go"})
    assert "line 1 has 0 under 'verb_start'" in cli(*COMMAND)[2]
    assert written() == [row, {"text": "Go"}, {"text": "So Go"}]


def test_the_closing_message_counts_guarded_cells(cli, fake):
    _, out, err = cli("augment", stdin="text,sum,change\nGo,=1+1,-5%\n")
    assert out == "text,sum,change\nGo,'=1+1,-5%\nSo Go,'=1+1,-5%\n"
    assert err.endswith("Cells given a ' against spreadsheets: 2\n")
    assert "'" not in cli("augment", "--raw-cells", stdin="text,sum\nGo,=1+1\n")[1]


@pytest.mark.parametrize("command", [["augment"], ["dedupe"], ["generate", "-i"]])
def test_a_workbook_with_macros_is_not_written(cli, command):
    (book := openpyxl.Workbook()).active.append(["text"])
    book.save("in.xlsm")
    assert "Name it .xlsx" in cli(*command, "in.xlsm", "-o", "out.xlsm")[0]


def test_conllu_gets_no_copies_without_trees(cli):
    assert "use `generate`" in cli("augment", stdin="\t".join(["1", "Go", *"_" * 8]))[0]


@pytest.mark.parametrize(
    "data", ["\x1b[2JGo\x9b", "text,a\nGo,\x1b[2J\x9b", '{"text": "\\u001b[2JGo\x9b"}']
)
def test_control_codes_reach_a_pipe_but_not_a_terminal(cli, fake, monkeypatch, data):
    assert "\x9b" in cli("augment", stdin=data)[1]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    shown = cli("augment", stdin=data)[1]
    assert "\\x9b" in shown and not {"\x1b", "\x9b"} & set(shown)


def test_control_codes_in_messages_are_spelt_out(cli):
    assert "\\x1b[2J" in cli("augment", "\x1b[2J.csv")[0]
    with printable_warnings():
        assert "\\x1b[2J" in warnings.formatwarning("\x1b[2J", UserWarning, "a.py", 1)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_cleans_up_as_ctrl_c_does(cli, fake, monkeypatch, tmp_path, stop):
    write_rows({"text": "Go"}, {"text": "Stop"})
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    before = signal.signal(stop, signal.SIG_DFL)
    fake.before = lambda text: text == "Stop" and os.kill(os.getpid(), stop)
    code, _, err = cli(*COMMAND)
    assert signal.signal(stop, before) == signal.SIG_DFL
    assert code == 128 + stop and "Run the same command to go on" in err
    assert not any(scratch.glob("spacy-paraphrase-*")) and not Path("out.jsonl").exists()
    fake.before = lambda text: None
    assert "Going on from 1 " in cli(*COMMAND)[2] and len(written()) == 4


def job_of_0_1_0(cli, monkeypatch, *copies):
    """Leave an unfinished job as that version stored it, with a copy for each row that it took."""

    def stop(self):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Job, "writing", stop)
        cli(*COMMAND)
    stored = json.loads((path := Path("out.jsonl.job/job.json")).read_text())
    del stored["identity"]["readers"]
    path.write_text(json.dumps(stored))
    lines = (f"{json.dumps([{'copies': [copy], 'status': 'ok'}])}\n".encode() for copy in copies)
    path.with_name("results").write_bytes(b"".join(b"%08x %s" % (zlib.crc32(x), x) for x in lines))


def test_a_job_of_0_1_0_keeps_its_results(cli, fake, monkeypatch):
    write_rows({"text": "Go"}, {"text": ""}, {"text": "To Oslo", "label": [[3, 7, "X"]]}, "Sit")
    job_of_0_1_0(cli, monkeypatch, ["Leave", []], ["Oslo it is", [[0, 4]]])
    fake.seen.clear()
    assert cli(*COMMAND)[0] == 0 and fake.seen == ["Sit"]
    assert written()[1::3] == [{"text": "Leave"}, {"text": "Oslo it is", "label": [[0, 4, "X"]]}]


@pytest.mark.parametrize(
    ("labels", "saved"),
    [
        ({"label": [[2, 7, "X"]]}, []),  # it was a bad row
        ({"a": [{"b": {"start": 3, "end": 7, "text": "Oslo"}}]}, [["Oslo it is", []]]),
        ({"verb_start": 0}, [["Oslo it is", []]]),  # it is a bad row now
    ],
)
def test_a_job_of_0_1_0_is_redone_from_a_row_that_reads_otherwise(
    cli, fake, monkeypatch, labels, saved
):
    write_rows({"text": "Go"}, {"text": "To Oslo", **labels}, {"text": "Sit"})
    job_of_0_1_0(cli, monkeypatch, ["Leave", []], *saved, ["Rest", []])
    assert "are redone" in cli(*COMMAND)[2]
    texts = [row["text"] for row in written() if "Oslo" not in row["text"]]
    assert texts == ["Go", "Leave", "Sit", "So Sit"] and "Oslo it is" not in str(written())


@pytest.mark.parametrize(
    ("name", "data", "options", "kept"),
    [
        ("a.csv", 'text,a\nGo,"x\r\ny"\n,b\nSit,c\nRun,d', {}, 3),
        ("a.csv", 'text\nGo\n"Sit\r\ndown"\nRun', {}, 1),
        ("a.csv", "text,a\nGo,b\nSit," + "c" * 140_000, {}, 1),
        ("a.csv", "Go\nSit\nRun, now", {"no_header": True}, 2),
        ("a.conll", "-DOCSTART- O\n\nGo O\n\n# a\nSit O\n\n\tRun O\n", {}, 2),
        ("a.conll", "Go O\n\nSit O x\ndown O y\n", {}, 1),
        ("a.jsonl", '"Go"\n["Sit", {}]\n"Run"', {}, 1),
    ],
    ids=range(7),
)
def test_results_are_kept_while_rows_read_as_in_0_1_0(tmp_path, name, data, options, kept):
    (tmp_path / name).write_bytes(data.encode())
    with open_source(Input(tmp_path / name, **options), Output()) as source:
        items = [(r, r.fields if r.row and not r.fault else None) for r in source]
        assert results_to_keep(source, items, repeat({"status": "ok"})) == kept
