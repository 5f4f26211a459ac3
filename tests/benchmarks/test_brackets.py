import pytest

from benchmarks.brackets import read_gold, read_trees, score
from spacy_paraphrase import DataError
from spacy_paraphrase.syntax.constituents import Bracket

TREE = "(TOP (S (NP (PRP We)) (VP (VBP want) (S (VP (TO to) (VP (VB go))))) (. .)))"


@pytest.mark.parametrize(
    ("measure", "precision", "recall"),
    [("unlabelled", 3 / 4, 3 / 6), ("labelled", 2 / 4, 2 / 6), ("spans", 2 / 3, 2 / 3)],
)
def test_scores_match_a_count(measure, precision, recall):
    found = [Bracket(0, 5, "S"), Bracket(0, 1, "NP"), Bracket(0, 2, "S"), Bracket(2, 4, "PP")]
    wanted = [precision, recall, 2 * precision * recall / (precision + recall)]
    assert score([found], [read_gold(TREE)], measure) == pytest.approx(wanted)


def test_a_file_from_windows_is_read(tmp_path):
    path = tmp_path / "trees"
    path.write_bytes(f"\ufeff{TREE}\r\n\r\n{TREE}".encode())
    assert read_trees(path) == [read_gold(TREE)] * 2


@pytest.mark.parametrize("line", [TREE[:-1], "(S)", "(S We (VP (VB go)))", "(S (NP (-NONE- *)))"])
def test_a_bad_tree_is_named_by_its_line(tmp_path, line):
    path = tmp_path / "trees"
    path.write_text(f"{TREE}\n{line}\n")
    with pytest.raises(DataError, match="line 2"):
        read_trees(path)
