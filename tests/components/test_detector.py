"""The shipped detector's verdicts."""

from itertools import combinations

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_paraphrase import (
    DataError,
    ParaphraseWarning,
    SettingError,
    TextError,
    Verdict,
    WeightsError,
)
from spacy_paraphrase.detection.encoder import PairNetwork
from spacy_paraphrase.detection.reader import Reader

NAME = "amr_paraphrase_detector"
SAME = ("The committee rejected the plan.", "The plan was turned down by the committee.")
OTHER = ("The committee rejected the plan.", "The committee did not reject the plan.")


def added(**config):
    nlp = spacy.blank("en")
    return nlp.add_pipe(NAME, config=config)


@pytest.mark.parametrize(
    ("first", "second", "wanted"),
    [
        (*SAME, True),
        (*OTHER, False),
        ("If it keeps raining, I will stay at home.", "I'm staying in if the rain goes on.", True),
        ("The dog chased the cat.", "The cat chased the dog.", False),
        ("He left because she cried.", "She cried because he left.", False),
        ("Book a table for 4.", "Book a table for 6.", False),
        ("The lease runs for two years.", "It is a lease of 24 months.", True),
        ("The lease runs for two years.", "It is a lease of 36 months.", False),
        ("Send the file to Maria.", "Send the file to Anna.", False),
        ("It rained. We stayed in.", "It was raining. We stayed indoors.", True),
        ("It rained all day. We stayed in.", "It rained all day. We went out.", False),
        ("The sky is blue.", "Invoices are due on Friday.", False),
    ],
)
def test_verdicts(detector, first, second, wanted):
    verdict = detector.compare(first, second)
    assert (verdict.status, verdict.is_paraphrase) == ("ok", wanted)
    assert 0 < verdict.score < 1 and 0 <= verdict.smatch <= 1


def test_the_papers_three_sentences_are_paraphrases(detector):
    from benchmarks.detection import CURMUDGEON

    assert all(v.is_paraphrase for v in detector.compare_pairs(combinations(CURMUDGEON, 2)))


texts = st.lists(
    st.sampled_from(
        "the cat not Ann 12 saw . ? ( ) ’s `` '' é 🙂 [SEP] \" one - half hour".split()
    ),
    min_size=1,
    max_size=8,
).map(" ".join)


@settings(max_examples=20)
@given(texts, texts)
def test_scores_are_symmetric_and_blind_to_spaces(detector, first, second):
    verdict = detector.compare(first, second)
    turned = detector.compare(f" {second}\n", first.replace(" ", "  "))
    assert (verdict.score, verdict.smatch) == (turned.score, turned.smatch)
    for difference in verdict.differences:
        for text, place in ((first, difference.first), (second, difference.second)):
            assert place is None or 0 <= place[0] < place[1] <= len(text)


@pytest.mark.parametrize("method", ["hybrid", "amr", "pagerank_lsa"])
def test_each_preset_ships_and_accepts_identical_texts(method):
    same, there, back = added(method=method).compare_pairs([("?", " ?"), SAME, SAME[::-1]])
    assert same == Verdict(1.0, True, 1.0)
    assert 0 < there.score == back.score < 1


def test_the_fast_preset_needs_no_encoder():
    detector = added(method="amr", model={"base": "./absent"})
    passive = detector.compare("The dog chased the cat.", "The cat was chased by the dog.")
    assert passive.is_paraphrase and not detector.compare(*OTHER).is_paraphrase


def test_a_text_that_restating_would_make_too_long_is_compared_as_given():
    first = "It took 2h" + ", and so on" * 36 + " too."
    assert added(method="amr").compare(first + " " + "x" * (1499 - len(first)), "9 min").score < 0.5


@pytest.mark.parametrize("method", ["hybrid", "amr"])
def test_a_score_does_not_depend_on_its_batch(detector, method):
    detector = detector if method == "hybrid" else added(method=method)
    batch = detector.compare_pairs([OTHER, ("A much longer sentence. " * 5, "Short."), SAME])
    assert batch[2].score == pytest.approx(detector.compare(*SAME).score, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (" \n", "empty"),
        ("word " * 201, "too_long"),
        ("x" * 2_000_000, "too_long"),
        ("a-" * 200, "too_long"),
        ("Look: " + "ﷺ" * 200, "too_long"),
        ("\ud800", "invalid"),
        (float("nan"), "invalid"),
    ],
    ids=range(7),
)
def test_a_bad_text_is_an_error_alone_and_a_flag_in_a_batch(detector, text, status):
    with pytest.raises(TextError, match="The second text") as caught:
        detector.compare("Fine.", text)
    assert caught.value.status == status
    flagged, fine = detector.compare_pairs([(text, "Fine."), SAME])
    assert flagged == Verdict(None, None, None, status) and fine.is_paraphrase


def test_too_many_subwords_are_refused_before_any_model_runs(detector, monkeypatch):
    monkeypatch.delattr(Reader, "_analyse")
    monkeypatch.delattr(PairNetwork, "log_odds")
    with pytest.raises(TextError, match="first text is over.*512 subword tokens"):
        detector.compare("🙂" * 1500, "Fine.")
    assert detector.compare_pairs([("Fine.", "Go " + "🙂" * 600)])[0].status == "too_long"
    with pytest.warns(ParaphraseWarning, match=r"at \[0, 1\] was left out"):
        assert detector.find_duplicates(["Go " + "🙂" * 600, "Go " + "🙂" * 601]) == []


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("電車は何時ですか", "これはいくらですか"),
        ("Πού είναι το δέμα μου;", "Where is my parcel?"),
        ("🎉", "💀"),
        (":)", ":("),
        ("What a day 🎉", "What a day 💀"),
        ("The sign on the door says 入口", "The sign on the door says 出口"),
    ],
)
def test_what_the_models_cannot_read_gets_a_status_and_no_score(detector, first, second):
    unread = Verdict(None, None, None, "unreadable")
    assert detector.compare(first, second) == detector.compare_pairs([(second, first)])[0] == unread
    assert detector.compare(first, f" {first}").score == 1
    doc = detector.nlp(first)
    assert doc._.is_paraphrase(second) is False
    with pytest.raises(TextError, match="cannot read"):
        doc._.paraphrase_score(second)


def test_english_with_an_emoji_or_a_foreign_word_is_still_scored(detector):
    pairs = [(f"{SAME[0]} 🎉", SAME[1]), ("Zoë visited 北京 in May.", "In May, Zoë visited 北京.")]
    assert [verdict.is_paraphrase for verdict in detector.compare_pairs(pairs)] == [True, True]


def test_a_row_that_is_no_pair_is_named(detector):
    with pytest.raises(SettingError, match="Row 1"):
        detector.compare_pairs([SAME, "ab"])


def test_a_graph_that_the_user_set_is_used(detector):
    first, second = (detector.nlp(text) for text in OTHER)
    first._.amr = second._.amr = "(x / same-01)"
    assert detector.compare(first, second).smatch == 1 > detector.compare(*OTHER).smatch


def test_calibration_moves_the_threshold_and_is_saved(tmp_path):
    detector = added(method="amr")
    rows = [OTHER, ("The sky is blue.", "Invoices are due on Friday.")]
    rows.sort(key=lambda row: detector.compare(*row).score)
    rows = [(*row, label) for label, row in enumerate(rows)]
    assert not detector.compare(*rows[1][:2]).is_paraphrase
    threshold = detector.calibrate(rows, precision=1)
    detector.nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path).get_pipe(NAME)
    assert loaded.threshold == threshold < 0.5
    assert [loaded.compare(*row[:2]).is_paraphrase for row in rows] == [False, True]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([(*SAME, 1), (*OTHER, 1)], "from row 0 to row 1 have the label 0"),
        ([(*SAME, 1), (*OTHER, "no")], "row 1 has the label 'no'"),
        ([(*SAME, 1), ("", "Text.", 0)], "row 1 lacks a text"),
        ([(*SAME, 1), ("word " * 300, "Text.", 0)], "row 1 is over the limit"),
        ([SAME], "row 0 is no labelled pair"),
        ([], "no labelled pairs"),
    ],
)
def test_bad_labelled_rows_are_named(detector, rows, message):
    with pytest.raises(DataError, match=message):
        detector.calibrate(rows)
    assert detector.threshold == 0.5


def test_settings_that_the_weights_lack_ask_for_a_fit():
    with pytest.raises(WeightsError, match="detector.fit"):
        added(method="amr", kernel="poly").compare(*SAME)
