"""Graphs are given where a test is about the comparison, and parsed where it is about the whole."""

import pytest
import spacy

from spacy_paraphrase.detection.differences import find_differences
from spacy_paraphrase.pipeline.reading import Reader, Source


def quoted(first, second, differences):
    return [
        (d.kind, d.first and first[slice(*d.first)], d.second and second[slice(*d.second)])
        for d in differences
    ]


@pytest.mark.parametrize(
    ("first", "second", "wanted"),
    [
        (
            "The dog bit the man.",
            "The man bit the dog.",
            [("roles", "dog bit the man", "man bit the dog")],
        ),
        ("The dog bit the man.", "The man was bitten by the dog.", []),
        (
            "Fly from Oslo to Rome.",
            "Fly from Rome to Oslo.",
            [("roles", "Oslo to Rome", "Rome to Oslo")],
        ),
        ("I don't like it.", "I like it.", [("negation", "like", "like")]),
        ("We sold 12 cars.", "We sold twenty cars.", [("number", "12", "twenty")]),
        ("We sold 12 cars.", "We sold twelve cars.", []),
        ("It cost $1.50.", "It cost $1.5.", []),
        ("We sold 100 cars.", "We sold 1 car.", [("number", "100", "1")]),
        ("Maria Lopez won.", "Anna Lopez won.", [("name", "Maria Lopez", "Anna Lopez")]),
        ("Maria Lopez won.", "Lopez won.", []),
        ("The United Nations agreed.", "The UN agreed.", []),
        ("Tom and Ann sang.", "Ann and Tom sang.", []),
        ("She sang.", "She sang an old song.", [("content", None, "old song")]),
    ],
)
def test_differences_point_at_the_words(detector, first, second, wanted):
    assert quoted(first, second, detector.compare(first, second).differences) == wanted
    mirrored = [(kind, b, a) for kind, a, b in wanted]
    assert quoted(second, first, detector.compare(second, first).differences) == mirrored


def test_offsets_count_in_the_texts_as_given(detector, parser):
    first, second = "\n  We  sold\t12 cars .", parser("Hello. We sold 15 cars.")[2:]
    (found,) = detector.compare(first, second).differences
    assert quoted(first, second.text, [found]) == [("number", "12", "15")]
    assert found.message == 'The first text has "12", the second "15".'


def test_a_reversed_edge_of_given_graphs_is_a_swap():
    read = Reader(spacy.blank("en"), "amr", 1)
    first, second = read(
        [
            Source("stay if rain", "(s / stay-01 :condition (r / rain-01))"),
            Source("rain if stay", "(r / rain-01 :condition (s / stay-01))"),
        ]
    )
    assert [d.message for d in find_differences(first, second)] == [
        '"stay" and "rain" have swapped roles.'
    ]


def test_quantities_are_quoted_as_given_and_equal_ones_make_no_difference(detector):
    first, second = "We sold a dozen cars in two years.", "We sold 20 cars in 24 months."
    found = detector.compare(first, second).differences
    assert quoted(first, second, found) == [("number", "dozen", "20")]
