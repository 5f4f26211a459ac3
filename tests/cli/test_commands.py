"""`compare`, `dedupe`, `amr`, `smatch`, `download` and `info`, with the shipped weights."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_paraphrase.cli import installation
from spacy_paraphrase.cli.bulk import task
from spacy_paraphrase.cli.bulk.job import Job
from spacy_paraphrase.detection.judge import Judge

CHASE = ["The dog chased the cat.", "The cat chased the dog.", "The cat was chased by the dog."]


def test_help_imports_nothing_heavy():
    code = "import sys, spacy_paraphrase.cli; print({'spacy', 'torch', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_compare_gives_the_verdict_with_its_differences(cli, warm):
    out = cli("compare", *CHASE[:2], "--html", "pair.html")[1]
    assert "  not paraphrases (score 0.0" in out and "have swapped roles" in out
    assert Path("pair.html").read_text().count('class="differs"') == 4
    assert "The second text is empty" in cli("compare", CHASE[0], " ")[0]
    assert "two texts" in cli("compare", CHASE[0])[0]
    assert "a detector of its own" in cli("compare", *CHASE[:2], "--method", "amr")[0]


def test_a_file_of_pairs_gives_the_api_s_scores(cli, warm, detector):
    pairs = [CHASE[:2], CHASE[::2], [CHASE[0], "word " * 300]]
    rows = ["Quality\t#1 String\t#2 String", *("\t".join(["1", *pair]) for pair in pairs)]
    Path("pairs.tsv").write_text("\n".join(rows))
    out = cli("compare", "-i", "pairs.tsv", "--json", "--html", "pairs.html")[1]
    rows = [json.loads(line) for line in out.splitlines()]
    assert [row["score"] for row in rows[:2]] == pytest.approx(
        [verdict.score for verdict in detector.compare_pairs(pairs[:2])], abs=1e-4
    )
    assert [(row["Quality"], row["is_paraphrase"]) for row in rows] == [
        ("1", False),
        ("1", True),
        ("1", None),
    ]
    assert "Not compared: too_long" in Path("pairs.html").read_text()


def test_dedupe_shows_groups_and_writes_the_rest(cli, warm):
    assert json.loads(cli("dedupe", "--json", stdin="\n".join(CHASE))[1])["lines"] == [1, 3]
    Path("in.csv").write_text(f"n;question\n1;{CHASE[0]}\n2;\n3;{CHASE[1]}\n4;{CHASE[2]}\n")
    assert "duplicates: 1" in cli("dedupe", "in.csv", "-o", "kept.csv")[2]
    assert Path("kept.csv").read_text() == f"n;question\n1;{CHASE[0]}\n2;\n3;{CHASE[1]}\n"
    cli("dedupe", "in.csv", "-o", "all.csv", "--mark")
    marks = [line.split(";")[2] for line in Path("all.csv").read_text().splitlines()]
    assert marks == ["duplicate_of", "", "", "", "2"]


def test_a_stopped_dedupe_scores_no_pair_twice(cli, warm, monkeypatch):
    Path("in.txt").write_text("\n".join(CHASE))

    def stop(*arguments, **settings):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Job, "writing", stop)
        assert cli("dedupe", "in.txt", "-o", "out.txt")[0] == 130
    monkeypatch.setattr(Judge, "compare", stop)
    assert cli("dedupe", "in.txt", "-o", "out.txt")[0] == 0
    assert Path("out.txt").read_text().splitlines() == CHASE[:2]


def test_amr_writes_a_file_that_smatch_reads(cli, warm):
    cli("amr", *CHASE[::2], "-o", "ours.amr")
    assert Path("ours.amr").read_text().startswith(f"# ::snt {CHASE[0]}\n(c / chase-01\n")
    gold = "(c / chase-01 :ARG0 (d / dog) :ARG1 (x / cat))\n"
    Path("gold.amr").write_text(gold + gold.replace("cat", "rat"))
    out = cli("smatch", "ours.amr", "gold.amr", "--each", "--json", "--html", "both.html")[1]
    assert [json.loads(line)["f1"] for line in out.splitlines()] == [1, 0.8333, 0.9167]
    assert Path("both.html").read_text().count('class="changed"') == 2


def test_smatch_reports_a_bad_graph_and_goes_on(cli):
    Path("a").write_text('(a / one :op ")")\n\n# ::id 2\n(b / two\n\n(c / three\n\n  :mod 1)\n')
    Path("b").write_text('\ufeff(a / one :op ")")\r\n(b / two)\r\n(c / three :mod 1)')
    code, out, err = cli("smatch", "a", "b")
    assert (code, out) == (0, "pairs 2  left_out 1  precision 1.000  recall 1.000  f1 1.000\n")
    assert "'a', the graph from line 4" in err and "never closed" in err
    assert "holds 1 graphs and 'b' 3" in cli("smatch", "-", "b", stdin="(a / one)")[0]


def test_info_shows_what_download_fetched(cli, warm, fakes, monkeypatch):
    monkeypatch.setattr(installation, "load_pipeline", task.load_pipeline)
    code, out, _ = cli("download")
    facts = json.loads(cli("info", "--json")[1])
    fetched = [name for name in facts["base_models"] if f"{name}: " in out]
    assert code == 0 and len(fetched) == len(out.splitlines())
    assert all(facts["base_models"][name].endswith(" MB") for name in fetched)
    assert [name.partition("/")[2] for name in fetched] == [
        "flan-t5-large",
        "nli-deberta-v3-large",
        "nli-deberta-v3-xsmall",
        "all-MiniLM-L6-v2",
    ]
    assert "not downloaded" not in facts["base_models"].values()
    assert len(facts["weights"]) == 10 and all(
        " MB, checksum" in x for x in facts["weights"].values()
    )
