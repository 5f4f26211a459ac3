"""`dedupe` keeps every row whose label no other row carries on."""

import csv
import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin, Span

ASKED, ASKED_AGAIN = "How do I change my address?", "How can I change my address?"


@pytest.fixture
def dedupe(cli, warm):
    """Returns what is kept of a file's content, and the messages."""

    def run(name, content, *options):
        Path(name).write_text(content)
        code, _, err = cli("dedupe", name, "-o", f"out.{name}", "--overwrite", *options)
        assert code == 0, code
        return Path(f"out.{name}").read_text(), err

    return run


@pytest.mark.parametrize("column", ["intent", "answer", "tags", "faq_label_id", "department"])
def test_rows_with_other_labels_stay_and_are_reported(dedupe, column):
    content = f"id,text,{column}\n1,{ASKED},a\n2,{ASKED_AGAIN},b\n"
    kept, err = dedupe("in.csv", f"{content}3,{ASKED},b\n4,{ASKED_AGAIN},a\n")
    assert kept == content
    assert "line 3 conflicts with line 2" in err and f"read from: {column}." in err


@pytest.mark.parametrize("column", ["id", "Unnamed: 0", "created_at", "author", "_input_hash"])
def test_bookkeeping_is_no_label(dedupe, column):
    content = f"{column},text\n7,{ASKED}\n"
    assert dedupe("in.csv", f"{content}8,{ASKED_AGAIN}\n")[0] == content


def test_an_id_that_several_texts_share_is_a_label(dedupe):
    content = f"id,text\n1,{ASKED}\n1,I have moved house.\n2,{ASKED}\n"
    assert dedupe("in.csv", content)[0] == content


def test_serial_numbers_under_any_name_are_no_label(dedupe):
    rows = "".join(f"C-{n},{ASKED}\n" for n in range(12))
    assert dedupe("in.csv", f"case,text\n{rows}")[0] == f"case,text\nC-0,{ASKED}\n"


def test_the_label_columns_can_be_chosen(cli, dedupe):
    first = f"text,channel,intent\n{ASKED},mail,move\n"
    content = f"{first}{ASKED},chat,move\n{ASKED},chat,profile\n"
    assert dedupe("in.csv", content)[0] == content
    assert dedupe("in.csv", content, "--label", "intent")[0] == f"{first}{ASKED},chat,profile\n"
    assert dedupe("in.csv", content, "--no-labels")[0] == first
    assert "one of: channel, intent" in cli("dedupe", "in.csv", "--label", "topic")[0]
    assert "no columns to choose" in cli("dedupe", "--no-labels", stdin=ASKED)[0]


def test_mark_gives_the_kept_row_the_score_against_it_and_the_conflict(cli, dedupe, detector):
    content = f"text,intent\n{ASKED},move\n{ASKED_AGAIN},move\n{ASKED},move\n{ASKED},other\n"
    rows = list(csv.reader(dedupe("in.csv", content, "--mark")[0].splitlines()))
    score = round(detector.compare(ASKED, ASKED_AGAIN).score, 4)
    assert float(rows[2][3]) == pytest.approx(score, abs=2e-4)
    assert [row[2:] for row in rows] == [
        ["duplicate_of", "duplicate_score", "conflicts_with"],
        ["", "", ""],
        ["2", rows[2][3], ""],
        ["2", "1.0", ""],
        ["", "", "2"],
    ]
    shown = json.loads(cli("dedupe", "in.csv", "--json")[1])
    assert (shown["lines"], shown["scores"]) == ([2, 3, 4], [None, float(rows[2][3]), 1])


def test_no_list_of_examples_is_left_empty(dedupe):
    def intent(name, *examples):
        return f"- intent: {name}\n  examples: |\n" + "".join(f"    - {x}\n" for x in examples)

    marked = "How do I change my [address](field)?"
    others = intent("profile", ASKED_AGAIN), intent("move", ASKED)
    kept, err = dedupe(
        "in.yml", "".join(["nlu:\n", intent("move", ASKED, ASKED_AGAIN, marked), *others])
    )
    assert kept == "".join(["nlu:\n", intent("move", ASKED, marked), *others])
    assert "duplicates: 1" in err and "conflicts: 2" in err


def test_spans_count_by_their_words_and_labels_and_not_their_offsets(dedupe):
    def row(text, label):
        start = text.index("address")
        return (
            json.dumps(
                {"text": text, "spans": [{"start": start, "end": start + 7, "label": label}]}
            )
            + "\n"
        )

    rows = [row(ASKED, "field"), row(ASKED_AGAIN, "field"), row(ASKED_AGAIN, "place")]
    assert dedupe("in.jsonl", "".join(rows))[0] == rows[0] + rows[2]


def test_label_studios_choices_count_and_its_bookkeeping_does_not(dedupe):
    def task(n, choice):
        result = [{"id": f"r{n}", "type": "choices", "value": {"choices": [choice]}}]
        return {
            "id": n,
            "data": {"text": ASKED},
            "annotations": [{"id": n, "lead_time": n, "result": result}],
        }

    tasks = [task(1, "move"), task(2, "move"), task(3, "profile")]
    assert json.loads(dedupe("in.json", json.dumps(tasks))[0]) == tasks[::2]


def test_tags_count_in_conll(dedupe):
    person, place = (f"Visit O\nParis B-{tag}\n\n" for tag in ("PER", "LOC"))
    assert dedupe("in.conll", person + place + person)[0] == person + place


def test_cats_and_entities_count_in_a_docbin(cli, warm):
    nlp = spacy.blank("en")
    docs = [nlp(ASKED) for _ in range(4)]
    docs[1].cats, docs[2].ents = {"move": 1.0}, [Span(docs[2], 5, 6, "field")]
    DocBin(docs=docs).to_disk("in.spacy")
    assert cli("dedupe", "in.spacy", "-o", "out.spacy")[0] == 0
    kept = DocBin().from_disk("out.spacy").get_docs(nlp.vocab)
    assert [(len(doc.cats), len(doc.ents)) for doc in kept] == [(0, 0), (1, 0), (0, 1)]


def test_rows_that_the_models_cannot_take_stay_and_are_counted(cli, dedupe):
    content = f"Где мой заказ?\nГде моя карта?\nGo {'🙂' * 600}\n"
    kept, err = dedupe("in.txt", f"{content}Где мой заказ?\n")
    assert kept == content and "unreadable: 3" in err and "line 3 was not compared" in err
    assert json.loads(cli("compare", "🎉", "💀", "--json")[1])["status"] == "unreadable"
    assert "not compared: a text is in another script" in cli("compare", "🎉", "💀")[1]
