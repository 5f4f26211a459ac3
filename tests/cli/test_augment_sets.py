"""`augment` sees the whole file."""

import csv
import json
from pathlib import Path

import pytest

from spacy_paraphrase.cli.bulk.journal import Journal
from tests.fakes import reciting

pytestmark = pytest.mark.usefixtures("warm", "fakes")

ROWS = """\
text,intent
My order is delayed.,order
=x[1] = {2};,order
My parcel is late.,order
,order
My card is blocked.,card
"""


def rows(name):
    return list(csv.reader(Path(name).read_text().splitlines()))[1:]


@pytest.fixture
def file(cli, fakes):
    fakes.writer.script = reciting("My parcel is late.", "My card is frozen.", "My order is slow.")
    Path("in.csv").write_text(ROWS)


def test_copies_are_new_to_the_file_and_stay_in_their_class(cli, file):
    code, _, err = cli("augment", "in.csv", "-o", "out.csv", "--only-new", "--batch-size", 1)
    assert (code, rows("out.csv")) == (
        0,
        [["My order is slow.", "order"], ["My card is frozen.", "card"]],
    )
    assert (
        "classes were read from: intent" in err and "Classes: 2, of 1 to 3 rows, now 2 to 4" in err
    )
    assert "line 4 got no copy (in_data_set): 'My parcel is late.'" in err and "no_copy: 2" in err
    assert "frozen.,order" in cli("augment", "in.csv", "--no-labels")[1]


def test_the_report_lists_each_row_without_a_copy(cli, file):
    assert "got no copy" not in cli("augment", "in.csv", "--report", "none.csv")[2]
    assert [row[:4] for row in rows("none.csv")] == [
        ["'=x[1] = {2};", "order", "3", "not_a_sentence"],
        ["My parcel is late.", "order", "4", "in_data_set"],
        ["", "order", "5", "bad_row"],
    ]
    cli("augment", "in.csv", "--report", "none.jsonl")
    detail = json.loads(Path("none.jsonl").read_text().splitlines()[1])["detail"]
    assert detail.startswith("in_data_set: 1, other_class: 1")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--report", "in.csv", "--overwrite"], "Name another report"),
        (["--report", "a.html"], "Name a .csv"),
        (["--label", "topic"], "one of: intent"),
        (["--balance", "--no-labels"], "no classes to balance"),
    ],
)
def test_bad_options_are_refused_before_any_work(cli, fakes, file, options, message):
    assert message in cli("augment", "in.csv", *options)[0] and not fakes.writer.calls


@pytest.mark.parametrize("options", [[], ["--class-size", 8]])
def test_a_stopped_job_writes_the_same_file_in_any_batches(cli, monkeypatch, options):
    lines = ["My order is late.,order"] * 3 + [f"I lost {n} bank cards.,card" for n in range(2, 8)]
    Path("in.csv").write_text("\n".join(["text,intent", *lines]))
    command, add = ["augment", "in.csv", "-n", 2, "--workers", 1, *options], Journal.add
    whole = cli(*command)[1]

    def add_and_stop(journal, batch):
        add(journal, batch)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "add", add_and_stop)
        cli(*command, "-o", "out.csv", "--batch-size", 2)
    assert "in: balance" in cli(*command, "-o", "out.csv", "--balance")[0]
    assert "Going on from 2 " in cli(*command, "-o", "out.csv", "--batch-size", 3)[2]
    assert Path("out.csv").read_text() == whole and len(rows("out.csv")) > len(lines)


def test_balancing_leaves_the_largest_class_alone(cli, fakes):
    lines = [f"My order of {n} chairs is late.,order" for n in range(2, 6)]
    data = "\n".join(["text,intent", *lines, "The bank blocked this card.,card"])
    _, out, err = cli("augment", "--balance", stdin=data)
    assert (out.count(",order"), out.count(",card")) == (4, 4) and "not_needed: 4" in err
    assert not any("order" in prompt.source for prompt in fakes.writer.prompts)
