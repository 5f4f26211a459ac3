"""JSON, tagged words and Rasa's YAML are written back in the layout that they came in."""

import json

import pytest

ROWS = [{"text": "Go home."}, {"text": "Stay é."}]
WITH_COPIES = [ROWS[0], {"text": "Well"}, ROWS[1], {"text": "Well"}]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.txt"])
@pytest.mark.parametrize("indent", [None, 2, "\t"])
def test_an_array_keeps_its_layout(rewrite, name, indent):
    def dumps(rows):
        return json.dumps(rows, indent=indent, ensure_ascii=False) + "\n"

    assert rewrite(name, dumps(ROWS)).text == dumps(WITH_COPIES)


def test_an_array_s_rows_keep_their_spelling_and_their_shape(rewrite):
    done = rewrite(
        "a.json",
        '[{"text":"Go.","n":1.50},\n"Stay.",\n7,\n["To Oslo", {"entities": [[3, 7, "X"]]}]\n]',
    )
    assert done.text == (
        '[{"text":"Go.","n":1.50},\n{"text": "Well", "n": 1.5},\n"Stay.",\n"Well",\n7,\n'
        '["To Oslo", {"entities": [[3, 7, "X"]]}],\n'
        '["Well then Oslo", {"entities": [[10, 14, "X"]]}]\n]\n'
    )
    assert done.faults == ['is no object. Write it as {"text": ...}.']


@pytest.mark.parametrize(
    ("key", "column"), [("text", None), ("body", "body"), ("body", "data.body")]
)
def test_label_studio_s_export_is_read_and_written(rewrite, key, column):
    def task(text, start):
        value = {"start": start, "end": start + 4, "text": "Oslo", "labels": ["LOC"]}
        return {"id": 3, "data": {key: text}, "annotations": [{"result": [{"value": value}]}]}

    done = rewrite("a.json", json.dumps([task("To Oslo.", 3)]), column=column and [column])
    assert json.loads(done.text) == [task("To Oslo.", 3), task("Well then Oslo", 10)]


@pytest.mark.parametrize(
    ("sentence", "copy"),
    [
        (
            "# id = a O\n1\tTo\tO\t-\n2\tOslo\tB-LOC\tann\n",
            "1\tWell\tO\t_\n2\tthen\tO\t_\n3\tOslo\tB-LOC\tann\n",
        ),
        ("\tTo O\n\tOslo B-LOC\n", "\tWell O\n\tthen O\n\tOslo B-LOC\n"),
        ("# checked by team B\nTo O\nOslo S-LOC\n", "Well O\nthen O\nOslo S-LOC\n"),
        ("# O\nTo\tO\nOslo\tB-LOC\n", "Well\tO\nthen\tO\nOslo\tB-LOC\n"),
        ("To O ADP\nOslo B-LOC PROPN\n", "Well O _\nthen O _\nOslo B-LOC PROPN\n"),
        ("O To\nB-LOC Oslo\n", "O Well\nO then\nB-LOC Oslo\n"),
        ("To B-PP O\nOslo B-NP I-LOC\n", "Well _ O\nthen _ O\nOslo B-NP I-LOC\n"),
        ("To O O\nOslo B-ORG O\n", "Well O O\nthen O O\nOslo B-ORG O\n"),
        ("d7 0 To O\nd7 1 Oslo B-LOC\n", "d7 0 Well O\nd7 1 then O\nd7 2 Oslo B-LOC\n"),
    ],
)
def test_conll_keeps_its_tags_in_their_column(rewrite, sentence, copy):
    done = rewrite("a.conll", sentence)
    assert (done.texts, done.text) == (["To Oslo"], f"{sentence}\n{copy}\n")


def test_a_word_of_conll_may_start_like_a_comment(rewrite):
    assert rewrite("a.conll", "#fun O\nat O\n# O\n1 O\n").texts == ["#fun at # 1"]


def test_a_column_of_heads_gets_no_copies(rewrite):
    done = rewrite("a.conll", "1 To 2 O\n2 Oslo 0 B-LOC\n")
    assert "numbers in column 3" in done.faults[0] and "Well" not in done.text


@pytest.mark.parametrize("name", ["a.iob", "a.txt"])
def test_spacy_s_iob_has_a_sentence_on_each_line(rewrite, name):
    done = rewrite(name, "To|O Oslo|B-LOC\n\nSee|VB|O a|b|NN|I-X\nNo tags\n")
    assert done.text == (
        "To|O Oslo|B-LOC\nWell|O then|O Oslo|B-LOC\n\n"
        "See|VB|O a|b|NN|I-X\nWell|_|O then|_|O a|b|NN|I-X\nNo tags\n"
    )
    assert done.texts == ["To Oslo", "See a|b"] and len(done.faults) == 1


@pytest.mark.parametrize("name", ["a.conllu", "a.conll", "a"])
def test_conllu_is_a_source_of_text(rewrite, name):
    def word(number, form, remark="_"):
        return "\t".join([number, form, *"_" * 7, remark]) + "\n"

    stated = f"# text = Go, now.\n{word('1', 'Go')}\n"
    spelt = word("1-2", "Don't") + word("1", "Do") + word("2", "n't") + word("2.1", "you")
    spelt += word("3", "go", "SpaceAfter=No") + word("4", "!") + "\n"
    done = rewrite(name, stated + spelt, copies=False)
    assert (done.texts, done.text) == (["Go, now.", "Don't go!"], stated + spelt)


def test_a_rasa_copy_leaves_out_the_space_at_an_entity_s_edge(rewrite):
    original = "nlu:\n- intent: go\n  examples: |\n    - to [Oslo ](city)now\n"
    assert rewrite("a.yml", original).text == f"{original}    - Well then [Oslo](city)\n"
