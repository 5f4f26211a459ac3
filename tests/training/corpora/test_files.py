import gzip
from pathlib import Path

import pytest

from spacy_paraphrase import DataError
from spacy_paraphrase.training.corpora.files import read_groups
from spacy_paraphrase.training.corpora.mix import HeldOut, Mix

ROWS = '{"texts": ["a", "é"]}\r\n\n{"text1": "b", "text2": "c"}\n'
ROWS += '{"text1": "d", "text2": "e", "label": 0}'


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl", ROWS.encode("utf-8-sig")),
        ("a.jsonl", ROWS.encode("utf-16")),
        ("a.jsonl.gz", gzip.compress(ROWS.encode())),
    ],
)
def test_groups_and_pairs_are_read(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert list(read_groups(tmp_path / name)) == [["a", "é"], ["b", "c"], ["d"], ["e"]]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.jsonl", b'{"texts": []}\n{"texts": [', "line 2 is not JSON"),
        ("a.jsonl", b'["a", "b"]', "line 1 does not hold sentences"),
        ("a.jsonl", b'{"text1": "a"}', "line 1 does not hold sentences"),
        ("a.jsonl", b'{"text1": "a", "text2": "b", "label": "yes"}', "Use the number 1"),
        ("a.jsonl", b'{"text": "\\ud800"}', "surrogate"),
        ("a.jsonl", ROWS.encode("cp1252"), "Save it as UTF-8"),
        ("a.jsonl.gz", gzip.compress(ROWS.encode())[:-12], "Cannot read"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(DataError, match=message):
        list(read_groups(tmp_path / name))


@pytest.mark.parametrize(
    "text",
    ["", "[", "- a", "sources: [{file: a}]", "sources: []\nextra: 1", "sources: [{files: 1}]"],
)
def test_a_bad_mix_is_refused(tmp_path, text):
    (tmp_path / "mix.yml").write_text(text)
    with pytest.raises(DataError, match="Start from a copy of configs/mix.yml"):
        Mix.read(tmp_path / "mix.yml")


@pytest.mark.parametrize("name", ["test.amr", "test.amr.txt", "test.penman", "TEST.AMR"])
def test_a_test_set_may_be_any_file_of_graphs(tmp_path, name):
    (tmp_path / name).write_text("# ::snt It rains.\n(r / rain-01)\n")
    assert Mix([], [], [HeldOut(name)]).test_sentences(tmp_path) == {"itrains"}


@pytest.mark.parametrize("folder", ["written", "contrasts"])
def test_the_written_corpus_is_read_whole(folder):
    paths = list((Path(__file__).parents[3] / "corpus" / folder).glob("*.jsonl"))
    assert paths
    for path in paths:
        groups = [group for group in read_groups(path) if len(group) > 1]
        assert len(groups) >= len(path.read_bytes().splitlines()), path
