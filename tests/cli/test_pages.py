"""`generate` on a document."""

import csv
import json
from pathlib import Path

import pytest

from spacy_paraphrase.text.typography import conventional

PAGE = """\
# Brew the tea

The kettle gets very hot, as the [safety
notes](notes.md) say. Nobody knows the reason.

You can ask the very kind robot to:

1. Pour a very large cup
2. Fetch some very fresh `milk` from the shop.

```sh
# the kettle gets very hot.
make tea
```
"""
REWORDED = PAGE.replace(
    "very hot, as the [safety\nnotes](notes.md) say. Nobody knows the reason.",
    "extremely hot, as the\n[safety notes](notes.md) say. Nobody\nknows the reason.",
).replace("very fresh", "extremely fresh")


@pytest.fixture(autouse=True)
def writer(fakes, warm, cli):
    fakes.writer.script = lambda x, _: conventional(x.source.replace("very", "extremely"), ".")
    Path("page.md").write_text(PAGE)
    return fakes.writer


def test_a_page_is_written_back_with_its_prose_reworded(cli, writer):
    code, out, err = cli("generate", "-i", "page.md", "-o", "new.md", "--no-rules")
    assert (code, out, Path("new.md").read_text()) == (0, "", REWORDED)
    assert "Sentences: 5, reworded: 2, fragment: 2, no_safe_rewrite: 1" in err
    assert {prompt.source for prompt in writer.prompts} == {
        "The kettle gets very hot, as the safety notes say.",
        "Nobody knows the reason.",
        "Fetch some very fresh `milk` from the shop.",
    }


def test_a_page_is_recognised_in_a_pipe_unless_a_list_is_asked_for(cli):
    code, out, err = cli("generate", "--no-rules", stdin=PAGE)
    assert (code, out) == (0, REWORDED) and "is read as md" in err
    _, out, err = cli("generate", "--json", stdin=PAGE)
    assert json.loads(out.splitlines()[0])["text"] == "# Brew the tea" and "--format md" in err
    assert cli("generate", "--format", "txt", stdin=PAGE)[1].startswith("# Brew the tea\n\nThe ket")


def test_a_plain_document(cli):
    text = "  The soup was very cold. The bread\nwas very dry.\n"
    out = cli("generate", "--format", "prose", "--no-rules", stdin=text)[1]
    assert out == "  The soup was extremely cold. The\nbread was extremely dry.\n"


def test_the_changes_can_be_listed_for_review(cli):
    assert cli("generate", "-i", "page.md", "-o", "changes.csv", "--no-rules")[0] == 0
    rows = list(csv.DictReader(Path("changes.csv").read_text().splitlines()))
    assert [(row["line"], row["status"]) for row in rows] == [
        *[("3", "reworded"), ("3", "no_safe_rewrite"), ("6", "fragment")],
        *[("8", "fragment"), ("9", "reworded")],
    ]
    first = json.loads(cli("generate", "-i", "page.md", "--json")[1].splitlines()[0])
    assert first["sentences"][0]["paraphrase"] == rows[0]["paraphrase"] != ""
    assert first["sentences"][1]["dropped"]["copy"]


def test_a_page_needs_a_surer_rewrite_than_a_sentence(cli, fakes):
    fakes.verifier.scores["The soup was extremely cold."] = 0.8
    arguments, text = ["generate", "--format", "md"], "The soup was very cold.\n"
    assert cli(*arguments, stdin=text)[1] == text
    assert "extremely" in cli(*arguments, "--min-quality", 0.7, stdin=text)[1]
    assert "extremely" in cli(*arguments, "--no-check", stdin=text)[1]


def test_a_rewrite_that_does_not_fit_gives_way_to_the_next(cli, writer, fakes):
    texts = ["The pot gets very hot.", "The kettle gets extremely hot."]
    writer.script = lambda _, number: texts[number % 2]
    fakes.verifier.scores = dict(zip(texts, [0.99, 0.9], strict=True))
    page = "# Kettles\nThe kettle gets very hot."
    out = cli("generate", "--format", "md", "--novelty", "medium", stdin=page)[1]
    assert out == f"# Kettles\n{texts[1]}"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-n", 3], "written back once. Leave out -n"),
        (["--front", "tea", "--html", "a.html"], "Leave out --front and --html"),
        (["--column", "text"], "options that are for tables"),
        (["-o", "page.md", "--overwrite"], "both the input and the output"),
        (["-o", "new.pdf"], "is unknown"),
    ],
)
def test_what_cannot_work_is_refused_at_once(cli, writer, arguments, message):
    assert message in cli("generate", "-i", "page.md", *arguments)[0]
    assert (writer.calls, Path("page.md").read_text()) == ([], PAGE)
