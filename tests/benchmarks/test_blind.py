"""The sheet for blind reading, and the figures from its labels."""

import pytest

from benchmarks.blind.reading import figures, pooled, read_answers, sheet
from spacy_paraphrase import DataError

RAIN, LATE = "We stayed at home because it rained.", "The bus came late."
SHALLOW, DEEP = "We remained at home because it rained.", "The rain kept us indoors."
TWIN, WRONG = "The rain kept us inside.", "We went out."


def test_the_pool_has_each_text_once_and_does_not_show_who_wrote_it():
    first, second = ({RAIN: [f"{name} {i}" for i in range(9)] + [DEEP], LATE: []} for name in "ab")
    pool = pooled([first, second])
    assert pool.keys() == {RAIN} and sorted(pool[RAIN]) == sorted({*first[RAIN], *second[RAIN]})
    assert pool == pooled([second, first]) and pool[RAIN] != sorted(pool[RAIN])


def test_answers_are_matched_to_the_sheet_by_number():
    pool = {RAIN: [SHALLOW, DEEP], LATE: [WRONG]}
    assert sheet(pool).split("\n") == [
        *(f"SOURCE {RAIN}", f"1.1 {SHALLOW}", f"1.2 {DEEP}", ""),
        *(f"SOURCE {LATE}", f"2.1 {WRONG}", ""),
    ]
    assert read_answers(pool, "Labels:\n2.1 w (another event)\n1.2 d\n1.1  s\n") == {
        (RAIN, SHALLOW): "sound",
        (RAIN, DEEP): "doubtful",
        (LATE, WRONG): "wrong",
    }


@pytest.mark.parametrize(
    "answers", ["1.1 s", "1.1 s\n1.2 x", "1.1 s\n1.2 we went out", "1.1 s\n11.2 s"]
)
def test_a_text_without_a_label_is_named(answers):
    with pytest.raises(DataError, match="Text 1.2 has no label"):
        read_answers({RAIN: [SHALLOW, DEEP]}, answers)


def test_a_deep_text_is_sound_and_far_from_the_source_and_from_those_before_it():
    labels = {(RAIN, text): "sound" for text in (SHALLOW, DEEP, TWIN)} | {(RAIN, WRONG): "wrong"}
    assert figures({RAIN: [SHALLOW, DEEP, TWIN, WRONG], LATE: []}, labels) == {
        "returned": 2,
        "with one %": 50,
        "sound %": 75,
        "doubtful %": 0,
        "wrong %": 25,
        "sound": 1.5,
        "sound and deep": 0.5,
    }


def test_a_system_that_returns_nothing_scores_zero():
    assert set(figures({RAIN: []}, {}).values()) == {0}
