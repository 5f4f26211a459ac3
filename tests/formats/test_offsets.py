"""Whatever points into a text is moved, or else the row gets no copies."""

import csv
import hashlib
import io
import json

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_paraphrase.formats.base import Reading
from spacy_paraphrase.formats.docbin import Docs

TEXT = "Mira Holt sailed to Oslo in May."
COPY = "Well then Oslo"


@pytest.fixture
def copied(rewrite):
    """Returns a row's copy, or else its fault. The original must come back as it was."""

    def run(fields, text=TEXT):
        line = json.dumps({"text": text, **fields})
        done = rewrite("a.jsonl", line)
        original, *copies = done.text.splitlines()
        assert original == line and len(copies) + len(done.faults) == 1
        return json.loads(copies[0]) if copies else done.faults[0]

    return run


SHAPES = [
    lambda a, b: {"entities": [[a, b, "LOC"]]},
    lambda a, b: {"label": [[a, b, "LOC"]]},
    lambda a, b: {"found": [["Oslo", a, b]]},
    lambda a, b: {"entities": {"LOC": [[a, b]]}},
    lambda a, b: {"target": {"span": [a, b]}},
    lambda a, b: {"marks": [{"start": a, "end": b, "tag": "LOC"}]},
    lambda a, b: {"marks": [{"BeginOffset": a, "EndOffset": b, "Score": 0.5}]},
    lambda a, b: {"marks": [{"startPos": a, "endPos": b - 1, "value": "Oslo"}]},
    lambda a, b: {"marks": [{"offset": a, "length": 4, "category": "LOC"}]},
    lambda a, b: {"aspects": [{"term": "Oslo", "from": str(a), "to": str(b)}]},
    lambda a, b: {
        "notes": [{"label": ["LOC"], "points": [{"start": a, "end": b - 1, "text": "Oslo"}]}]
    },
    lambda a, b: {"a": [{"result": [{"value": {"start": a, "end": b, "text": "Oslo"}}]}]},
    lambda a, b: {"answers": {"text": ["Oslo"], "answer_start": [a]}},
    lambda a, b: {"spans": {"start": [a], "end": [b], "label": ["LOC"]}},
    lambda a, b: {"start": a, "end": b, "place": "Oslo"},
    lambda a, b: {"char_start": a, "char_end": b},
    lambda a, b: {"entities": json.dumps([{"start": a, "end": b}])},
]


@pytest.mark.parametrize("shape", SHAPES)
def test_offsets_move_at_any_depth_and_under_any_key(copied, shape):
    assert copied(shape(20, 24)) == {"text": COPY, **shape(10, 14)}


def test_offsets_that_count_an_emoji_twice_go_on_doing_so(copied):
    spans = [{"start": 3, "end": 10, "text": "🚢 Mira"}, {"start": 14, "end": 18, "text": "Oslo"}]
    spans.append({"start": 0, "end": 2, "text": "Hi"})
    copy = copied({"spans": spans}, "Hi 🚢 Mira of Oslo")
    assert copy["text"] == "Well then Oslo then 🚢 Mira then Hi"
    assert [(span["start"], span["end"]) for span in copy["spans"]] == [
        (20, 27),
        (10, 14),
        (33, 35),
    ]


def test_a_copy_leaves_out_the_space_at_a_span_s_edge(copied):
    copy = copied({"label": [[19, 25, "LOC"]], "a": {"start": 20, "end": 25, "text": "Oslo "}})
    assert copy["label"] == [[10, 14, "LOC"]]
    assert copy["a"] == {"start": 10, "end": 14, "text": "Oslo"}


@pytest.mark.parametrize(
    "fields",
    [
        {"start_time": 0, "end_time": 4, "label": "speech"},
        {"audio": {"start": 0, "end": 4}, "clip": {"start": 0.5, "end": 4.25}},
        {"start": 1700000000, "end": 1700000900, "label": "trip"},
        {
            "labels": [0, 4],
            "index": 0,
            "length": 32,
            "n_tokens": 8,
            "vector": [0, 4, 9, 2],
            "utc_offset": 2,
        },
        {"grades": ["B", "E"], "user_hash": "9f2", "start_date": "2024-03-01"},
        {"context": "It is cold.", "answers": [{"text": "cold", "answer_start": 6}]},
        {"reply": "It is cold.", "spans": [{"text": "cold", "start": 6, "end": 10}]},
    ],
)
def test_other_numbers_stay(copied, fields):
    assert copied(fields) == {"text": "Well", **fields}


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"spans": [{"start": 17, "end": 19, "text": "Oslo"}]}, "its text has 'to' there"),
        ({"entities": [[20, 23, "LOC"]]}, "cuts a word: 'Osl'"),
        ({"entities": [[20, 99, "LOC"]]}, "outside its text"),
        ({"entities": [[19, 20, "LOC"]]}, "no word in it"),
        ({"entities": ["Oslo"]}, "Give it as [start, end, label]"),
        ({"entities": "20:24:LOC"}, "under 'entities'"),
        ({"meta": {"start": 20, "end": 24}}, "under 'start'"),
        ({"meta": {"where": [20, 24]}}, "under 'where'"),
        ({"links": [[0, 9, 20, 24, "visits"]]}, "under 'links'"),
        ({"trigger_start": 10}, "under 'trigger_start'"),
        ({"word_index": 4}, "under 'word_index'"),
        ({"verb": {"position": 2, "form": "sailed"}}, "under 'position'"),
        ({"spans": [{"token_start": 4, "token_end": 4, "label": "LOC"}]}, "under 'token_start'"),
        ({"relations": [{"head": 1, "child": 4}]}, "no `tokens` that fit"),
        ({"words": [*TEXT[:-1].split(), "."]}, "under 'words'"),
        ({"ner_tags": [1, 2, 0, 0, 3, 0, 0]}, "under 'ner_tags'"),
        ({"slots": "B-PER I-PER O O B-LOC O O"}, "under 'slots'"),
        ({"tokens": [{"text": "Mira", "start": 0, "end": 4, "pos": "X"}]}, "tokens with 'pos'"),
    ],
)
def test_what_cannot_be_moved_with_certainty_gets_no_copies(copied, fields, fault):
    assert fault in copied(fields)


@pytest.mark.parametrize("listed", [True, False])
def test_prodigy_s_relations_and_token_numbers_cover_the_same_words(copied, listed):
    doc = spacy.blank("en")(TEXT)
    tokens = [{"text": t.text, "start": t.idx, "end": t.idx + len(t), "id": t.i} for t in doc]
    person = {"start": 0, "end": 9, "token_start": 0, "token_end": 1, "label": "PER"}
    place = {"start": 20, "end": 24, "token_start": 4, "token_end": 4, "label": "LOC"}
    relation = {"head": 1, "child": 4, "head_span": person, "child_span": place, "label": "TO"}
    row = {"spans": [person, place], "relations": [relation, {"head": 2, "child": 1}]}
    copy = copied(row | ({"tokens": tokens} if listed else {}))
    assert copy["text"] == "Well then Oslo then sailed then Mira Holt"
    person |= {"start": 32, "end": 41, "token_start": 6, "token_end": 7}
    place |= {"start": 10, "end": 14, "token_start": 2, "token_end": 2}
    assert copy["spans"] == [person, place]
    assert copy["relations"] == [relation | {"head": 7, "child": 2}, {"head": 4, "child": 7}]
    if listed:
        assert [token["text"] for token in copy["tokens"]] == copy["text"].split()
        assert copy["tokens"][7] == {"text": "Holt", "start": 37, "end": 41, "id": 7}
    else:
        assert "tokens" not in copy


def test_tokens_that_do_not_fit_are_left_to_prodigy(copied):
    span = {"start": 20, "end": 24, "label": "LOC"}
    copy = copied({"tokens": [{"text": "Mira"}], "spans": [span | {"token_start": 9}]})
    assert copy == {"text": COPY, "spans": [span | {"start": 10, "end": 14}]}


def test_a_copy_has_none_of_its_source_s_hashes(copied):
    digest = hashlib.sha256(TEXT.encode()).hexdigest()
    row = {"_input_hash": 1, "_task_hash": 2, "meta": {"key": digest, "md5": "a", "by": "Ann"}}
    assert copied(row) == {"text": "Well", "meta": {"by": "Ann"}}


def test_offsets_count_a_line_end_in_a_cell_and_a_guard(rewrite):
    table = (
        'text,entities\r\n"Hi.\r\nTo Oslo","[[8,12,""X""]]"\r\n=Oslo (old),"[(1, 5, \'X\')]"\r\n'
    )
    rows = list(csv.reader(io.StringIO(rewrite("a.csv", table).text, newline="")))[1:]
    assert rows[0] == ["Hi.\r\nTo Oslo", '[[8,12,"X"]]'] and rows[2][0] == "'=Oslo (old)"
    assert [text[slice(*json.loads(spans)[0][:2])] for text, spans in rows] == ["Oslo"] * 4


def test_a_docbin_s_user_data_is_searched_too(tmp_path):
    docs = list(spacy.blank("en").pipe([TEXT] * 3))
    docs[0].user_data |= {"id": 7, ("._.", "_task_hash", None, None): 5}
    docs[1].user_data["gold"] = [(20, 24, "LOC")]
    docs[2].user_data["._.", "rel", None, None] = {(0, 4): {"TO": 1.0}}
    DocBin(docs=docs, store_user_data=True).to_disk(tmp_path / "a.spacy")
    plain, *pointing = source = Docs(tmp_path / "a.spacy", "a", Reading())
    assert source.copy(plain, source.example(plain)["doc"]).raw.user_data == {"id": 7}
    for record in pointing:
        with pytest.raises(ValueError, match="in its user_data"):
            source.example(record)
