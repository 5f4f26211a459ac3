"""The `probe` command."""

import csv
import json
from pathlib import Path

import pytest
import spacy
from spacy.language import Language
from spacy.tokens import DocBin

from tests.fakes import brittle_model, faithful

Language.component("brittle_model", func=brittle_model)

CARD, PLAN, CASH = "I lost my card today.", "I want the gold plan now.", "We need some more cash."
FAILING = [f"Frankly, {CARD}", f"Honestly, {PLAN}"]


@pytest.fixture
def probe(cli, warm, fakes):
    """Runs the command on a brittle pipeline, for which two of nine paraphrases fail."""
    fakes.writer.script = lambda x, number: faithful(x, number) if number < 3 else x.source
    nlp = spacy.blank("en")
    nlp.add_pipe("brittle_model")
    nlp.to_disk("model")
    Path("in.txt").write_text(f"{CARD}\n\n{PLAN}\n{CASH}\n")
    return lambda *more, **given: cli("probe", "-n", 3, "--novelty", "medium", *more, **given)


def test_the_report_is_a_table_or_json_and_a_page(probe):
    code, out, _ = probe("model", "in.txt", "--html", "report.html", "-o", "report.json")
    assert (code, out.splitlines()[0]) == (
        0,
        "Paraphrases that change a prediction: 2 of 9 (22.2%)",
    )
    report = json.loads(Path("report.json").read_text())
    assert report == json.loads(probe("model", "--json", stdin=Path("in.txt").read_text())[1])
    assert report["by_category"]["card"] == {"changed": 1, "total": 3, "rate": 1 / 3}
    assert [(trial["row"], trial["paraphrase"]["text"]) for trial in report["worst"]] == [
        (3, FAILING[1]),
        (1, FAILING[0]),
    ]
    assert "line 3 · reword" in Path("report.html").read_text()


def test_a_limit_sets_the_exit_status(probe):
    assert probe("model", "in.txt", "--fail-above", 0.25)[0] == 0
    code, out, err = probe("model", "in.txt", "--fail-above", 0.2, "-o", "all.csv")
    assert code == 3 and "2 of 9" in out and "above --fail-above 0.2" in err
    rows = list(csv.DictReader(Path("all.csv").read_text().splitlines()))
    assert len(rows) == 9 and not Path("all.csv.job").exists()
    assert [(x["paraphrase"], x["changed"], x["new_prediction"]) for x in rows if x["changed"]] == [
        (FAILING[0], "categories", "cash 0.80"),
        (FAILING[1], "entities", "cash 0.80"),
    ]


@pytest.mark.parametrize("text", ["", "x = f(y);"])
def test_a_limit_is_not_met_by_testing_nothing(probe, text):
    assert "Nothing was tested" in probe("model", "--fail-above", 1, stdin=text)[0]


def test_failures_keep_the_labels_and_the_layout_of_their_rows(probe):
    rows = [
        {"text": CARD, "label": "lost", "entities": [[7, 14, "THING"]]},
        {"text": PLAN, "label": "buy", "entities": [[0, 99, "BROKEN"]]},
        {"text": CASH, "label": "cash", "entities": []},
    ]
    Path("in.json").write_text(json.dumps(rows))
    code, out, err = probe("model", "in.json", "--save", "more.json")
    assert code == 0 and "2 of 9" in out and "could not be carried over: 1" in err
    assert json.loads(Path("more.json").read_text()) == [
        {"text": FAILING[0], "label": "lost", "entities": [[16, 23, "THING"]]}
    ]


def test_failures_of_bare_texts_get_the_pipelines_labels(probe):
    for name in ("more.jsonl", "more.spacy"):
        assert "the pipeline's labels: 2" in probe("model", "in.txt", "--save", name)[2]
    assert list(map(json.loads, Path("more.jsonl").read_text().splitlines())) == [
        {"text": FAILING[0], "cats": {"card": 1, "cash": 0}, "entities": []},
        {"text": FAILING[1], "cats": {"card": 0, "cash": 1}, "entities": [[21, 30, "PLAN"]]},
    ]
    docs = list(DocBin().from_disk("more.spacy").get_docs(spacy.blank("en").vocab))
    assert [(doc.cats["card"], [x.text for x in doc.ents]) for doc in docs] == [
        (1, []),
        (0, ["gold plan"]),
    ]


def test_a_rows_number_is_no_label(probe):
    Path("in.csv").write_text(f"id,text\n1,{CARD}\n2,{CASH}\n")
    assert "the pipeline's labels: 1" in probe("model", "in.csv", "--save", "more.jsonl")[2]
    assert json.loads(Path("more.jsonl").read_text())["cats"] == {"card": 1, "cash": 0}


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("in.csv", f"text,intent\n{CASH},a\n{CARD},b\n", f'text,intent\n"{FAILING[0]}",b\n'),
        (
            "in.yml",
            "nlu:\n- intent: a\n  examples: |\n    - I lost my [card](thing) today.\n",
            "nlu:\n- intent: a\n  examples: |\n    - Frankly, I lost my [card](thing) today.\n",
        ),
        (
            "in.conll",
            "I O\nlost O\nmy O\ncard B-X\n\n",
            "Frankly O\n, O\nI O\nlost O\nmy O\ncard B-X\n\n",
        ),
    ],
)
def test_failures_are_saved_in_the_format_of_the_input(probe, name, data, expected):
    Path(name).write_text(data)
    assert probe("model", name, "--save", f"more-{name}")[0] == 0
    assert Path(f"more-{name}").read_text() == expected


def test_failures_of_a_docbin_are_a_docbin(probe):
    doc = spacy.blank("en")(CARD)
    doc.cats, doc.spans["sc"] = {"lost": 1.0}, [doc[3:4]]
    DocBin(docs=[doc]).to_disk("in.spacy")
    assert probe("model", "in.spacy", "--save", "more.spacy")[0] == 0
    (copy,) = DocBin().from_disk("more.spacy").get_docs(doc.vocab)
    assert (copy.text, copy.cats, copy.spans["sc"][0].text) == (FAILING[0], doc.cats, "card")


def test_a_stopped_job_goes_on_only_with_the_same_pipeline(probe, fakes):
    script, arguments = fakes.writer.script, ["model", "in.txt", "-o", "r.txt", "--batch-size", 1]

    def stopping(prompt, number):
        if prompt.source == CASH:
            raise KeyboardInterrupt
        return script(prompt, number)

    fakes.writer.script = stopping
    assert probe(*arguments)[0] == 130
    fakes.writer.script, fakes.writer.calls = script, []
    Path("model/new").write_text("weights")
    assert "differs from this one in: model" in probe(*arguments)[0]
    Path("model/new").unlink()
    assert "2 of 9" in probe(*arguments, "--save", "more.jsonl")[1]
    assert {prompt.source for prompt in fakes.writer.prompts} == {CASH}
    assert Path("more.jsonl").read_text().count("\n") == 2 and "2 of 9" in Path("r.txt").read_text()


def test_a_pipeline_may_bring_its_own_code(probe):
    config = Path("model/config.cfg")
    config.write_text(config.read_text().replace("brittle_model", "from_a_file"))
    assert "Name its file with --code" in probe("model", "in.txt")[0]
    Path("own.py").write_text(
        "import spacy\nfrom tests.fakes import brittle_model\n"
        "spacy.Language.component('from_a_file', func=brittle_model)\n"
    )
    assert "2 of 9" in probe("model", "in.txt", "--code", "own.py")[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent", "in.txt"], "neither installed nor"),
        (["blank:en", "in.txt"], "neither categories nor entities"),
        (["model", "in.txt", "--fail-above", 5], "such as 0.05"),
        (["model", "in.txt", "--fail-above", "nan"], "such as 0.05"),
        (["model", "in.txt", "--save", "more.csv"], "has no labels"),
        (["model", "in.txt", "--save", "in.txt", "--overwrite"], "are one file"),
        (["model", "in.txt", "--save", "no/more.spacy"], "does not exist"),
        (["model", "in.txt", "-o", "more.spacy"], "written with --save"),
        (["model", "in.txt", "--html", "page.txt"], "ends in .html"),
    ],
)
def test_what_cannot_work_is_refused_at_once(probe, fakes, arguments, message):
    assert message in probe(*arguments)[0]
    assert not fakes.writer.calls and {path.name for path in Path().iterdir()} == {
        "in.txt",
        "model",
    }
