import csv
import json
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

from spacy_paraphrase.cli.options import Wording
from spacy_paraphrase.english.constructions import Construction
from tests.fakes import reciting

pytestmark = pytest.mark.usefixtures("fakes")

TEXT = "She signed the lease on Tuesday."


def test_each_text_is_printed_with_its_paraphrases(cli):
    text = "The [b] team won the cup after extra time."
    code, out, err = cli("generate", "-n", "2", text, " ")
    source, *paraphrases = out.strip().splitlines()
    assert (code, source, len(paraphrases)) == (0, text, 2)
    assert "status: empty" in err


def test_a_missing_pipeline_says_how_to_install_one(cli):
    message = cli("generate", "--pipeline", "en_absent_sm", "Hello there.")[0]
    assert "python -m spacy download en_core_web_sm" in message


def test_standard_input_gives_what_the_api_gives(cli, warm, paraphraser, parser):
    out = cli("generate", "-n", 2, "--json", "--protect", "the lease", stdin=f"\n{TEXT}\r\n")[1]
    expected = paraphraser.paraphrase(parser(TEXT), n=2, protect=["the lease"])
    assert [p["text"] for p in json.loads(out)["paraphrases"]] == [p.text for p in expected] != []


@pytest.mark.parametrize("command", ["generate", "augment"])
def test_rules_can_be_left_out(cli, warm, fakes, command):
    fakes.writer.script = reciting()
    for options, expected in [([], True), (["--no-rules"], False), (["--rules"], True)]:
        code, out, _ = cli(command, *options, stdin=TEXT)
        assert (code, "On Tuesday, she signed the lease." in out) == (0, expected)


@pytest.mark.parametrize("command", ["generate", "augment"])
@pytest.mark.parametrize(
    ("options", "kind"), [(["--style", "formal"], "formal"), (["--novelty", "high"], "recast")]
)
def test_a_kind_can_be_asked_for(cli, warm, fakes, command, options, kind):
    code, out, _ = cli(command, *options, "--json", stdin=TEXT)
    assert (code, {prompt.kind for prompt in fakes.writer.prompts}) == (0, {kind})
    assert out.count(f'"kind": "{kind}"') == 5 * (command == "generate")


def test_a_steered_text_says_why_it_has_nothing(cli, warm):
    out = cli("generate", "--min-quality", 1, "--front", "on Tuesday", "--json", TEXT)[1]
    assert json.loads(out)["status"] == "too_few" and json.loads(out)["dropped"]["low_quality"]


@pytest.mark.parametrize("command", ["generate", "augment"])
def test_a_construction_can_be_asked_for(cli, warm, fakes, command):
    fakes.writer.script = reciting()
    code, out, err = cli(command, "--construction", "passive", stdin=f"{TEXT}\nThe baby slept.\n")
    assert code == 0 and "The lease was signed by her on Tuesday." in out
    assert "On Tuesday" not in out and (command == "augment" or "not_applicable: 1" in err)


def test_the_options_offer_every_construction():
    offered = get_args(get_args(get_type_hints(Wording)["construction"])[0])
    assert offered == get_args(Construction)


def test_steering(cli, warm, fakes):
    out = cli("generate", "-n", 1, "--json", "--front", "on tuesday", TEXT, "It rained all day.")[1]
    first, second = map(json.loads, out.splitlines())
    assert first["paraphrases"][0]["text"].startswith("On Tuesday")
    assert second["status"] == "front_not_found"
    fakes.writer.script = reciting("The dog pursued the cat.", "The cat was chased by the dog.")
    out = cli("generate", "-n", 1, "--order", "3 4 2 0 1 5", "The dog chased the cat.")[1]
    assert out.splitlines()[1].endswith("The cat was chased by the dog.")
    assert "0=She 1=signed" in cli("generate", "--order", "1 0", TEXT)[0]


def test_a_table_keeps_its_columns_and_its_bad_rows(cli, warm):
    Path("in.csv").write_text(f"id,Text,status\n1,{TEXT},-1\n2,,b\n3,=1+1,@c\n")
    code, out, err = cli("generate", "-i", "in.csv", "-o", "out.csv", "-n", 2, "--no-check")
    header, *rows = csv.reader(Path("out.csv").read_text().splitlines())
    assert header == ["id", "Text", "status", "paraphrase", "score", "status_2", "error"]
    assert [row[:3] for row in rows] == [
        *[["1", TEXT, "-1"]] * 2,
        ["2", "", "b"],
        ["3", "'=1+1", "@c"],
    ]
    assert [row[5] for row in rows] == ["ok", "ok", "bad_row", "not_a_sentence"]
    assert (code, out) == (0, "") and "'in.csv', line 3 has no text" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-n", 0, TEXT], "from 1 to 100"),
        (["--style", "casual", "--novelty", "low", TEXT], "Give only one"),
        (["--min-quality", 90, TEXT], "from 0 to 1"),
        (["--construction", "passive", "--front", "the lease", TEXT], "Leave out --front"),
        (["--order", "a b", TEXT], "tokens' numbers"),
        (["--order", "1 0", TEXT, TEXT], "one text"),
        (["-i", "absent.txt"], "Cannot read 'absent.txt'"),
        (["-i", "in.txt", TEXT], "Give only one"),
        (["-i", "in.txt", "-o", "./in.txt", "--overwrite"], "both the input and the output"),
        (["-i", "in.txt", "-o", "old.txt"], "exists.*--overwrite"),
        (["-i", "in.txt", "-o", "no/new.txt"], "does not exist"),
        (["-i", "in.txt", "-o", "new.pdf"], "extension of .* is unknown"),
        (["-i", "in.txt", "-o", "new.spacy"], "Only `augment` writes"),
        (["-i", "in.txt", "-o", "new.csv", "--json"], "--json does not fit"),
        (["-i", "in.txt", "--html", "old.txt"], "exists"),
        (["-i", "in.txt", "--html", "new.html"], "up to 200 rows"),
    ],
)
def test_what_cannot_work_is_refused_at_once(cli, arguments, message):
    Path("in.txt").write_text(f"{TEXT}\n" * 201)
    Path("old.txt").write_text("kept")
    with pytest.raises(SystemExit, match=message):
        raise SystemExit(cli("generate", "--pipeline", "never_loaded", *arguments)[0])
    assert {p.name for p in Path().iterdir()} == {"in.txt", "old.txt"}
    assert Path("old.txt").read_text() == "kept"


@pytest.mark.parametrize("command", ["generate", "augment"])
def test_a_size_cannot_replace_the_pipelines_own_paraphraser(cli, warm, command):
    assert "has a large paraphraser of its own" in cli(command, "--size", "small", stdin=TEXT)[0]
    assert cli(command, "--size", "large", stdin=TEXT)[0] == 0
