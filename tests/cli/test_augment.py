"""Each format comes back as it was, with copies whose labels fit."""

import datetime
import json
import re
from pathlib import Path

import openpyxl
import pytest
import yaml
from spacy.tokens import DocBin
from spacy.training.converters import conll_ner_to_docs

TEXT = "Ann Lee flew to Paris on Monday."
ENTITIES = [[0, 7, "PER"], [16, 21, "LOC"]]
NAMED = [("Ann Lee", "PER"), ("Paris", "LOC")]
RASA = """\
version: "3.1"
nlu:
# Travel
- intent: fly
  examples: |
    - [Ann Lee](PER) flew to [Paris]{"entity": "LOC", "role": "to"} on Monday.

- lookup: cities
  examples: |
    - The city of Paris is large.
- intent: again
  examples:
  - text: |
      [Ann Lee](PER) went back to [Paris](LOC:paris) last week.
    metadata:
      mood: calm
  # the end
responses: {}
"""


@pytest.fixture
def augment(cli, warm, fakes):
    def run(name, text=None, *options):
        if text is not None:
            Path(name).write_text(text)
        code, _, run.err = cli(
            "augment", name, "-o", f"new.{name}", "-n", 2, "--no-check", *options
        )
        assert code == 0
        return Path(f"new.{name}")

    return run


def test_json_lines_in_the_styles_of_spacy_prodigy_and_doccano(augment):
    spans = [{"start": a, "end": b, "label": c, "token_start": 0} for a, b, c in ENTITIES]
    rows = [
        {"text": TEXT, "entities": ENTITIES, "meta": {"id": 7}},
        {"text": TEXT, "spans": spans, "tokens": [{"text": "Ann"}]},
        {"text": TEXT, "label": ENTITIES},
    ]
    bad = ["{oops", json.dumps({"text": TEXT, "entities": [[0, 99, "X"]]})]
    lines = augment("a.jsonl", "\n".join([*map(json.dumps, rows), *bad])).read_text().splitlines()
    assert lines[-2:] == bad and "line 4 is not JSON" in augment.err and "line 5 has" in augment.err
    written = [json.loads(line) for line in lines[:-2]]
    assert written[::3] == rows and len({row["text"] for row in written}) == 7
    for row in written:
        kept = row.get("entities") or row.get("label") or [[*s.values()][:3] for s in row["spans"]]
        assert [(row["text"][a:b], label) for a, b, label in kept] == NAMED
    assert written[1]["meta"] == {"id": 7} and "token" not in str(written[4])


@pytest.mark.parametrize(("first", "last", "alone"), ["BIB", "III", "BLU"])
def test_conll_keeps_its_scheme_and_columns(augment, first, last, alone):
    tags = [f"{first}-PER", f"{last}-PER", "O", "O", f"{alone}-LOC", "O", "O", "O"]
    words = TEXT.replace(".", " .").split()
    text = "-DOCSTART- -X- O\n\n" + "".join(
        f"{w} X{w} {t}\n" for w, t in zip(words, tags, strict=True)
    )
    written = augment("a.conll", f"{text}\nBroken X\nline\n").read_text()
    assert written.startswith(text) and written.endswith("Broken X\nline\n\n")
    assert written.count(f"Ann XAnn {first}-PER\nLee XLee {last}-PER\n") == 3
    docs = conll_ner_to_docs(written[18 : written.index("Broken")], n_sents=0, no_print=True)
    (doc,) = docs
    assert sorted((e.text, e.label_) for e in doc.ents) == sorted(NAMED * 3)
    assert "line 12 starts a sentence" in augment.err


def test_rasa_gains_lines_and_loses_none(augment):
    written = augment("nlu.yml", RASA).read_text()
    lines = iter(written.splitlines())
    assert all(line in lines for line in RASA.splitlines())
    fly, lookup, again = yaml.safe_load(written)["nlu"]
    examples = fly["examples"].splitlines()
    assert len(set(examples)) == 3 and len(lookup["examples"].splitlines()) == 1
    assert all(re.match(r"- .*\[Paris]\{.*\"to\"}", x) and "[Ann Lee](PER)" in x for x in examples)
    assert [x["metadata"] for x in again["examples"]] == [{"mood": "calm"}] * 3
    assert all("[Paris](LOC:paris)" in x["text"] for x in again["examples"])


def test_a_docbin_keeps_entities_categories_and_user_data(augment, parser):
    doc = parser.make_doc(TEXT)
    doc.ents, doc.cats = [doc.char_span(*entity) for entity in ENTITIES], {"fly": 1.0}
    doc.user_data["id"] = 7
    DocBin(docs=[doc], store_user_data=True).to_disk("a.spacy")
    docs = DocBin(store_user_data=True).from_disk(augment("a.spacy", None, "--only-new"))
    assert len(docs) == 2
    for new in docs.get_docs(parser.vocab):
        assert sorted((e.text, e.label_) for e in new.ents) == NAMED and new.text != TEXT
        assert (new.cats, new.user_data) == (doc.cats, {"id": 7})


def test_a_workbook_keeps_its_types_and_gains_no_formula(augment):
    book, day = openpyxl.Workbook(), datetime.datetime(2024, 2, 1)
    for row in (["Export"], [], ["Utterance", "when", "note", "entities"]):
        book.active.append(row)
    book.active.append([TEXT, day, "=cmd()", str([tuple(entity) for entity in ENTITIES])])
    book.active["C4"].data_type = "s"
    book.save("a.xlsx")
    _, _, header, *rows = openpyxl.load_workbook(augment("a.xlsx")).active.rows
    assert [cell.value for cell in header] == ["Utterance", "when", "note", "entities"]
    assert [(r[1].value, r[2].value, r[2].data_type) for r in rows] == [(day, "=cmd()", "s")] * 3
    assert [(rows[2][0].value[a:b], c) for a, b, c in json.loads(rows[2][3].value)] == NAMED


def test_another_format_is_refused(cli):
    Path("a.yml").write_text(RASA)
    assert "the same extension" in cli("augment", "a.yml", "-o", "b.csv")[0]
