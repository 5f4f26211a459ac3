import gzip
from pathlib import Path

import pytest

from spacy_paraphrase import DataError
from spacy_paraphrase.detection.labelled import labelled_pair
from spacy_paraphrase.training.corpora.files import (
    labelled_loosely,
    read_entries,
    read_groups,
    read_lexicon,
)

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


@pytest.mark.parametrize("folder", ["written", "contrasts"])
def test_the_written_corpus_is_read_whole(folder):
    paths = list((Path(__file__).parents[3] / "corpus" / folder).glob("*.jsonl"))
    assert paths
    for path in paths:
        groups = [group for group in read_groups(path) if len(group) > 1]
        assert len(groups) >= len(path.read_bytes().splitlines()), path


def test_amr_files_are_read_with_their_fields(tmp_path):
    text = "# Title\n\n# ::id 1 ::x\n# ::snt A :: b\n(a / b\n :mod 1)\n# ::snt C\n(c / d)"
    (tmp_path / "a.amr").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert list(read_entries(tmp_path / "a.amr")) == [
        ("(a / b\n :mod 1)", {"id": "1", "x": "", "snt": "A :: b"}, 5),
        ("(c / d)", {"snt": "C"}, 8),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(a / b)", "line 1: the graph has no sentence"),
        ("# ::snt A\n# ::snt B\n(a / b)", "no graph for the sentence 'A'"),
        ("# ::snt A\n(a / b)\n# ::snt B", "no graph for the sentence 'B'"),
    ],
)
def test_a_sentence_and_its_graph_need_each_other(tmp_path, text, message):
    (tmp_path / "a.amr").write_text(text)
    with pytest.raises(DataError, match=message):
        list(read_entries(tmp_path / "a.amr"))


def test_lexicons_map_words_to_frames(tmp_path):
    (tmp_path / "a").write_text("ability\tn\table-01\nVERBALIZE cook TO person :ARG0-of cook-01\n")
    assert read_lexicon([tmp_path / "a"]) == {"ability": {"able-01"}, "cook": {"cook-01"}}


@pytest.mark.parametrize(
    ("second", "loose", "strict"),
    [
        ("The company closed its plant.", 1, 1),
        ("The firm shut its plant in Ohio on Monday, blaming costs.", 1, 0),
        ("The company closed the factory.", 1, None),
        ("The firm opened a plant.", 0, 0),
    ],
)
def test_a_loose_label_gives_a_strict_one_only_where_the_words_show_it(second, loose, strict):
    pair = labelled_loosely(labelled_pair(("The firm shut its plant.", second, loose), "A row"))
    assert (pair.strict, pair.loose) == (strict, loose)
