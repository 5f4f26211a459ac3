"""The benchmarks of `match` and `dedupe`, as commands on a tiny data folder."""

import pytest
import srsly
import typer
from typer.testing import CliRunner

from benchmarks import deletion, matching
from benchmarks.deletion import Outcome, best_setting

OPENINGS = ["How do I", "How can I", "Help me", "I want to", "I need to", "Can I", "Please"]
INTENTS = {"password": "reset my password", "parcel": "track my parcel"}


@pytest.fixture
def run(tmp_path, detector, monkeypatch):
    """Runs a benchmark's command on one set with two intents, and returns what it printed."""
    rows = [{"text": f"{x} {text}", "label": k} for k, text in INTENTS.items() for x in OPENINGS]
    (tmp_path / "downstream").mkdir()
    srsly.write_gzip_jsonl(tmp_path / "downstream/tiny.jsonl.gz", rows)

    def invoke(benchmark):
        monkeypatch.setattr(benchmark, "INTENT_TESTS", ["tiny"])
        monkeypatch.setattr(benchmark, "load_detector", lambda: detector)
        app = typer.Typer()
        app.command()(benchmark.main)
        return CliRunner().invoke(app, [str(tmp_path)], catch_exceptions=False).output

    return invoke


def test_matching_reports_the_cosine_and_the_best_match(run):
    printed = run(matching)
    assert "4 queries | cosine: right 100.0%" in printed and "top_k=1: right 100.0%" in printed


def test_deletion_reports_dedupe_beside_the_cosine(run):
    printed = run(deletion)
    assert "tiny, 14 rows | dedupe: " in printed and printed.count(" 0 wrong") == 3
    assert "100 near copies merged" in printed


def test_the_best_setting_drops_most_within_the_bound():
    outcomes = {"few": Outcome(500, 2), "many": Outcome(900, 9), "risky": Outcome(2000, 39)}
    assert best_setting(outcomes) == "many" and best_setting({"one": Outcome(1, 0)}) is None
