"""The `match` command, and how it and `dedupe` spread and save their work."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
from openpyxl import Workbook, load_workbook

from spacy_paraphrase.cli.bulk.journal import Journal
from spacy_paraphrase.cli.bulk.search_work import SearchWork

ASKED, ENTRY = "How can I change my address?", "How do I change my address?"
FAQ = f"question,line,answer\nWhere is my parcel?,post,Track it.\n{ENTRY},web,=Open() settings.\n"
TEXTS = [
    f"How {verb} I {action} my {thing}?"
    for action in ("change", "cancel")
    for thing in ("order", "booking")
    for verb in ("do", "can")
]


@pytest.fixture
def match(cli, warm):
    """Runs the command on these queries, and an FAQ."""
    Path("faq.csv").write_text(FAQ)

    def run(queries, *options):
        Path("asked.txt").write_text("\n".join(queries))
        return cli("match", "asked.txt", "faq.csv", *options)

    return run


def test_json_has_a_list_for_each_query_with_the_methods_figures(match, detector):
    _, out, err = match([ASKED, "Do cats purr?", "Где посылка?", "go " * 300], "--json")
    rows = list(map(json.loads, out.splitlines()))
    assert [row["status"] for row in rows] == ["ok", "no_match", "unreadable", "too_long"]
    ((best,),) = detector.match([ASKED], [ENTRY])
    assert [row["matches"] for row in rows[1:]] == [[]] * 3
    assert rows[0]["matches"] == [
        {
            "line": 3,
            "text": ENTRY,
            "fields": {"line": "web", "answer": "=Open() settings."},
            "score": pytest.approx(best.score, abs=1e-3),
            "similarity": pytest.approx(best.similarity, abs=1e-3),
        }
    ]
    assert "--threshold" not in err


def test_a_query_gets_its_best_text_unless_a_threshold_asks_for_paraphrases(match):
    moved = ["I have moved to another address."]
    assert match(moved)[1].count("  line ") == 1 and ENTRY in match(moved)[1]
    _, out, err = match(moved, "--threshold", 0.5)
    assert "no match" in out and "leave out --threshold" in err


def test_a_table_has_a_row_for_each_match_with_the_searched_files_columns(match):
    options = "--top-k 2 --min-similarity -1 -o out.csv".split()
    assert match([ASKED, "🎉"], *options)[0] == 0
    head, *rows = csv.reader(Path("out.csv").read_text().splitlines())
    assert head == "text match match_line score similarity match_line_2 match_answer status".split()
    assert [[*row[:3], *row[5:]] for row in rows] == [
        [ASKED, ENTRY, "3", "web", "'=Open() settings.", "ok"],
        [ASKED, "Where is my parcel?", "2", "post", "Track it.", "ok"],
        ["🎉", "", "", "", "", "unreadable"],
    ]


def test_a_workbook_gets_the_other_files_values_as_text(cli, warm):
    book = Workbook()
    for row in (["query"], [ASKED]):
        book.active.append(row)
    book.save("asked.xlsx")
    Path("faq.jsonl").write_text(json.dumps({"text": ENTRY, "answer": "=1+1", "tags": ["a"]}))
    assert cli("match", "asked.xlsx", "faq.jsonl", "-o", "out.xlsx")[0] == 0
    cells = load_workbook("out.xlsx").active[2][5:7]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), ('["a"]', "s")]


def test_queries_come_from_a_pipe_and_control_codes_are_spelt_out(cli, warm):
    Path("faq.txt").write_text(f"{ENTRY}\x1b[0m\n")
    lines = cli("match", "faq.txt", "--threshold", 0, stdin=f"{ASKED}\n")[1].splitlines()
    assert lines[0] == ASKED and lines[1].startswith("  line 1 (score ") and "\\x1b" in lines[1]


def test_each_file_has_its_own_options_and_its_own_bad_rows(match):
    Path("faq.csv").write_text(f"id;title\n1;\n2;{'go ' * 300}\n3;{ENTRY}\n")
    assert "--texts-column" in match([ASKED])[0]
    _, out, err = match([ASKED], "--texts-column", "title")
    assert "line 4 (score" in out
    assert "'faq.csv', line 2 has no text" in err and "'faq.csv', line 3 was left out" in err


def test_files_that_cannot_serve_are_refused(cli, match):
    assert "both the input and the output" in match([ASKED], "-o", "faq.csv", "--overwrite")[0]
    assert Path("faq.csv").read_text() == FAQ
    assert "Give two files" in match([ASKED], "third.txt")[0]
    assert "Only one" in cli("match", "-", "-", stdin=ASKED)[0]
    assert match([])[:2] == (0, "")
    Path("faq.csv").write_text("question\n")
    assert "no text to search" in match([ASKED])[0]


@pytest.mark.parametrize("command", ["dedupe in.txt", "match in.txt in.txt"])
@pytest.mark.parametrize("batches", [1, 3])
def test_a_stopped_search_repeats_no_work(cli, warm, monkeypatch, command, batches):
    Path("in.txt").write_text("\n".join(TEXTS))
    command = [*command.split(), "--batch-size", 4, "--workers", 1, "-o"]
    assert cli(*command, "whole.txt")[0] == 0
    done, work, add = [], SearchWork.__call__, Journal.add
    monkeypatch.setattr(SearchWork, "__call__", lambda worker, x: done.append(x) or work(worker, x))

    def add_and_stop(journal, batch):
        add(journal, batch)
        if len(done) == batches:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "add", add_and_stop)
        assert cli(*command, "out.txt")[0] == 130
    saved = [item for batch in done for item in batch]
    done.clear()
    assert f"Going on from {len(saved)} " in cli(*command, "out.txt")[2]
    assert not any(item in saved for batch in done for item in batch)
    assert Path("out.txt").read_text() == Path("whole.txt").read_text()


def test_a_sentence_that_is_too_long_to_parse_stays_and_is_named(cli, warm):
    long = "Call us, " * 60
    _, out, err = cli("dedupe", stdin=f"{long}now.\n{long}now!\n")
    assert not out and "line 2 was not compared" in err and "too_long: 2" in err


def test_actors_on_ray_give_the_plain_runs_output(cli, warm, monkeypatch):
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    Path("in.txt").write_text("\n".join(TEXTS))
    command = ["dedupe", "in.txt", "--json", "--batch-size", "2"]
    plain = cli(*command, "--workers", 1)[1]
    program = [sys.executable, "-m", "spacy_paraphrase", *command, "--ray", "--workers", "2"]
    done = subprocess.run(program, capture_output=True, text=True, timeout=600)
    assert (done.returncode, done.stdout) == (0, plain) and plain, done.stderr
