"""The sheet of a page's changes, and the figures from its labels."""

import pytest

from benchmarks.pages import QUESTION, figures, read_answers, sheet
from spacy_paraphrase import DataError

CHANGES = [("It is big.", "It is large."), ("It stays.", None), ("We left.", "We went.")]
SENTENCES = [{"sentence": old, "paraphrase": new, "score": 0.87} for old, new in CHANGES]
PAGES = [{"text": "# Title\n\nThe lines.\n", "rows": [{"line": 3, "sentences": SENTENCES}]}]


def test_the_sheet_has_each_change_in_its_context_and_no_score():
    context = "  | # Title\n  | \n  | The lines."
    assert sheet(PAGES) == (
        f"{QUESTION}\nITEM 1\n{context}\nOLD It is big.\nNEW It is large.\n"
        f"\nITEM 2\n{context}\nOLD We left.\nNEW We went.\n"
    )


def test_labels_hold_no_text_and_give_the_share_reverted():
    labels = read_answers(PAGES, "2 revert (another verb)\n1. keep\n")
    assert all(int(key, 16) for key in labels) and [*labels.values()] == ["keep", "revert"]
    assert figures(PAGES, labels) == {"sentences": 3, "changed": 2, "reverted": 1, "reverted %": 50}


def test_no_figure_comes_from_a_part_of_the_sheet():
    with pytest.raises(DataError, match="Item 2 has no label"):
        read_answers(PAGES, "1 keep\n12 keep")
    with pytest.raises(DataError, match="2 changes have no label"):
        figures(PAGES, {})
