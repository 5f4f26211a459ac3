"""Choosing copies in view of the whole data set."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_paraphrase import ParaphraseStatus, Rewrites
from spacy_paraphrase.paraphrase import classes
from spacy_paraphrase.paraphrase.dataset import CandidateCopy, DataSet
from spacy_paraphrase.text.words import fingerprint
from tests.fakes import bag_of_words


def candidates(n, *texts):
    """Each is a text, or a text with its score and its kind."""
    rated = [(x, 0.9, "reword") if isinstance(x, str) else x for x in texts]
    status = ParaphraseStatus("ok", n, len(texts))
    return Rewrites([CandidateCopy(*own, own[0]) for own in rated], status)


def chosen(originals, *found, embed=bag_of_words):
    data_set = DataSet(embed)
    data_set.add(originals)
    return list(data_set.choose(enumerate(found)))


def on_a_circle(texts):
    """Embed a text as the angle, in degrees, that it ends with."""
    angles = np.radians([float(text.split()[-1]) for text in texts])
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


TEXTS = st.lists(st.sampled_from("pay Pay my card, card bill late now".split()), min_size=1).map(
    " ".join
)
ROWS = st.lists(st.tuples(TEXTS, st.sampled_from(["a", "b", "c", None]), st.lists(TEXTS)))


@given(ROWS, st.integers(1, 3))
def test_every_copy_is_new_and_nearest_to_its_own_class(rows, n):
    found = chosen([row[:2] for row in rows], *(candidates(n, *row[2]) for row in rows))
    prints = [fingerprint(text) for copies in found for text in copies]
    assert len({*prints} - {fingerprint(row[0]) for row in rows}) == len(prints)
    labelled = [row for row in rows if row[1]]
    for (_, label, texts), copies in zip(rows, found, strict=True):
        assert len(copies) <= n and {*copies} <= {*texts}
        for vector in bag_of_words(copies) if label else ():
            nearest = np.argmax(bag_of_words([row[0] for row in labelled]) @ vector)
            assert labelled[nearest][1] == label


@pytest.mark.parametrize("at_a_time", [2, 4096])
def test_a_copy_may_not_cross_to_another_mean_unless_its_source_has(monkeypatch, at_a_time):
    monkeypatch.setattr(classes, "_SLICE", at_a_time)
    originals = [("a 40", "a"), ("a 130", "a"), ("a -30", "a"), ("a -60", "a"), ("b 100", "b")]
    found = [candidates(2, "x 41", "x 60", "x 80"), candidates(2, "y 131")]
    first, second = chosen(originals, *found, embed=on_a_circle)  # The means are at 2 and 100.
    assert (first, first.status.dropped, second) == (["x 41"], {"other_class": 2}, ["y 131"])


def test_a_text_that_is_in_two_classes_gets_no_copies():
    (copies,) = chosen([("pay it", "a"), ("pay it", "b")], candidates(1, "pay it now"))
    assert (copies, copies.status.code, copies.status.dropped) == (
        [],
        "too_few",
        {"other_class": 1},
    )


def test_one_class_needs_no_embedder():
    assert chosen([("pay", "a"), ("go", None)], candidates(1, "pay up"), embed=None) == [["pay up"]]


def test_wording_that_the_class_lacks_wins_over_a_slightly_better_score():
    found = candidates(
        1, ("settle the bill now", 0.9, "reword"), ("clear my invoice", 0.8, "recast")
    )
    assert chosen([("pay it", "a"), ("settle the bill", "a")], found) == [["clear my invoice"]]
    assert chosen([("pay it", "a"), ("settle the bill", None)], found) == [["settle the bill now"]]


def test_one_of_two_copies_is_casual_if_any_candidate_is():
    found = candidates(2, "settle my bill", "clear this invoice", ("pay it pal", 0.5, "casual"))
    assert chosen([("pay it", None)], found) == [["settle my bill", "pay it pal"]]


def test_later_rows_make_up_for_one_that_falls_short():
    data_set = DataSet(bag_of_words)
    data_set.add([("red a", 1), ("red b", 1), *((f"blue {n}", 2) for n in range(6))])
    data_set.balance()
    offered = [["red a c"], [f"red b {n}" for n in range(5)], ["blue sky"]]
    found = list(data_set.choose(enumerate(candidates(5, *own) for own in offered)))
    assert [(len(x), x.status.code) for x in found] == [
        (1, "too_few"),
        (3, "ok"),
        (0, "not_needed"),
    ]
    assert data_set.sizes == {1: 6, 2: 6}


def test_a_class_that_lacks_one_row_is_not_rewritten_whole():
    data_set = DataSet(bag_of_words)
    rows = data_set.add((f"row {n}", n % 2) for n in range(199))
    data_set.balance()
    needed = [row for row in rows if data_set.needs_candidates(row)]
    assert 1 < len(needed) < 20 and all(row % 2 for row in needed)
