import json

import pytest

from spacy_paraphrase.cli.inputs import open_source
from spacy_paraphrase.cli.options import Input, Output
from spacy_paraphrase.formats.row_classes import RowClasses


def studio(choice, name):
    span = {"value": {"start": 0, "end": 3, "text": "Ann", "labels": [name]}}
    return {"annotations": [{"result": [span, {"value": {"choices": [choice]}}]}]}


@pytest.mark.parametrize(
    ("first", "alike", "other"),
    [
        ({"intent": "a", "note": "x"}, {"intent": "a ", "note": "y"}, {"intent": "b", "note": "x"}),
        ({"label": 0, "id": 1}, {"label": 0, "id": 2}, {"label": 1, "id": 3}),
        ({"labels": ["a", "b"]}, {"labels": ["b", "a"]}, {"labels": ["a"]}),
        ({"labels": [0, 1]}, {"labels": [0, 1]}, {"labels": [1, 0]}),
        ({"cats": {"end_call": 1}}, {"cats": {"end_call": 0.9}}, {"cats": {"end_call": 0.0}}),
        ({"y": "a", "label": [[0, 3, "X"]]}, {"y": "a", "label": []}, {"y": "b", "label": []}),
        (studio("a", "X"), studio("a", "Y"), studio("b", "X")),
        ({"desk": "a"}, {"desk": "a"}, {"desk": "b"}),
    ],
)
def test_rows_of_one_class_are_told_from_others(tmp_path, first, alike, other):
    rows = [
        {"text": f"Ann has {n}"} | row for n, row in enumerate([first, alike, other, other, {}])
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with open_source(Input(tmp_path / "a.jsonl"), Output()) as source:
        classes = list(map(RowClasses(source), source))
    assert classes[0] == classes[1] != classes[2] and None not in classes[:4] and classes[4] is None


def test_entities_and_remarks_are_no_classes(tmp_path):
    rows = [{"text": "Ann", "label": [[0, 3, name]], "remark": name} for name in "ABCD"]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with open_source(Input(tmp_path / "a.jsonl"), Output()) as source:
        assert RowClasses(source).columns == []
        assert len(set(map(RowClasses(source, ["remark"]), source))) == 4
