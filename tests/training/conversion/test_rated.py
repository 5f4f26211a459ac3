"""Ratings on a scale become labels."""


def test_sts_pairs_with_a_score_are_labelled(converted):
    rows = [(row["text1"], row["label"], row["source"]) for row in converted.rows("detect/sts16")]
    assert rows == [("Why wax skis?", 1, "question-question"), ('"Oil it.', 0, "answer-answer")]


def test_a_parabank_paraphrase_needs_both_meaning_and_grammar(converted):
    rows = converted.rows("judged/parabank-eval")
    assert {(row["text1"], row["group"]) for row in rows} == {("It's cold outside.", 7)}
    assert [(r["text2"], r["label"], r["score"], r["grammar"], r["raters"]) for r in rows] == [
        ("It is cold out.", 1, 80, 2, 2),
        ("Outside cold is.", 0, 95, 1.5, 2),
        ("It is warm out.", 0, 20, 2, 1),
    ]


def test_multipit_is_detokenised(converted):
    (row,) = converted.rows("detect/multipit-expert")
    assert (row["text1"], row["text2"], row["label"]) == ("Snow, at last!", "It is snowing.", 1)
