"""The before and after that ends a fine-tuning run."""

import random

import pytest

from spacy_paraphrase.training.evaluation.comparison import judge_change
from spacy_paraphrase.training.evaluation.reports import describe_comparison


def noise(seed, count=40):
    rng = random.Random(seed)
    return [rng.gauss(0, 1) for _ in range(count)]


def test_a_change_is_judged_row_by_row():
    before = [10 * x for x in noise(0)]  # The rows differ far more than training changes them.
    after = [x + 1 + y for x, y in zip(before, noise(1), strict=True)]
    assert judge_change(before, after) == "better"
    assert judge_change(before, after, lower_is_better=True) == judge_change(after, before)
    assert judge_change(after, before) == "worse"
    assert judge_change(before, before) == "no clear change"
    assert judge_change(before, after[:19] + [None] * 21) == "too few rows to tell"


def test_chance_is_seldom_taken_for_a_change():
    found = [judge_change(noise(i), noise(1000 + i)) for i in range(200)]
    assert found.count("no clear change") == pytest.approx(190, abs=8)


def test_the_text_shows_changed_rows_first_and_says_what_it_cannot_tell():
    same = {"text": "We left.", "wanted": "We went.", "before": ["We quit."], "after": ["We quit."]}
    changed = same | {"text": "It broke.", "before": [], "after": ["It failed.", "It died.", "No."]}
    measure = {"rows": 4, "before": 1.5, "after": 1.25, "change": "too few rows to tell"}
    part = {"measures": {"loss a token": measure}, "rows": [same, same, same, changed]}
    lines = list(describe_comparison({"reap_paraphraser": part}))
    assert lines[:6] == [
        "reap_paraphraser, on 3 of 4 held-out rows:",
        "  It broke.",
        "    yours   We went.",
        "    before  (nothing)",
        "    after   It failed.",
        "            It died.",
    ]
    assert "reap_paraphraser  loss a token     4   1.500  1.250  too few rows to tell" in lines
    assert "too small to tell" in lines[-2] and "4 for reap_paraphraser" in lines[-2]
    part["rows"] *= 5
    assert "too small" not in "".join(describe_comparison({"reap_paraphraser": part}))
