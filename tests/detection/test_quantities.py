import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_paraphrase.detection.quantities import find_quantities
from spacy_paraphrase.detection.restating import restate


@pytest.mark.parametrize(
    ("first", "equal", "unequal"),
    [
        ("half a dozen", "6", "a dozen"),
        ("a hundred and ten", "110", "101"),
        ("two point five", "2 1/2", "25"),
        ("$1.5m", "$1,500,000", "$15m"),
        ("a quarter of a million", "250k", "25k"),
        ("two and a half million", "2,500,000", "2 million"),
        ("4 500 000", "4.5 million", "4 500"),
        ("3/4 of it", "75% of it", "1/4 of it"),
        ("three-quarters", "75 per cent", "74%"),
        ("two thirds", "67%", "60%"),
        ("nine out of ten", "90%", "one in ten"),
        ("two years", "24 months", "23 months"),
        ("a year", "365 days", "300 days"),
        ("an hour and a half", "1 hour 30 minutes", "half an hour"),
        ("every fortnight", "every 14 days", "every week"),
        ("five miles", "8km", "5 km"),
        ("5 feet 6 inches", "66 inches", "56 inches"),
        ("½ kg", "500 grams", "501 g"),
        ("1.5 litres", "1500 ml", "150 ml"),
        ("2L", "2000 ml", "2 ml"),
        ("5 grams", "5g", "5G"),
        ("$5 million", "$5M", "$5"),
        ("17:30", "5.30 p.m", "5:30 am"),
        ("a quarter to one", "12:45", "1:15"),
        ("midnight", "12 am", "noon"),
        ("seven in the evening", "19:00", "seven in the morning"),
    ],
)
def test_only_equal_quantities_get_one_spelling(first, equal, unequal):
    assert len(set(restate(first, equal))) == 1
    assert len(set(restate(first, unequal))) == 2


@pytest.mark.parametrize(
    ("texts", "wanted"),
    [
        (("a two-year lease", "for 36 months"), ("a 24-month lease", "for 36 months")),
        (("half the class", "50% of it"), ("50 percent of the class", "50 percent of it")),
        (("Come at 5 p.m.", "Come at 17:00."), ("Come at 5:00 pm.", "Come at 5:00 pm.")),
        (("two years", "two years or so"), None),
        (("two years", "ten miles"), None),
        (("twice a day", "every 12 hours"), None),
        (("nine dollars an hour", "nine dollars a day"), None),
        (("5 in a day", "5 in 24 hours"), ("5 in 24 hours", "5 in 24 hours")),
        (("the red one", "3 of them"), None),
        (("version 1.10", "version 1.2"), None),
    ],
)
def test_restating(texts, wanted):
    assert restate(*texts) == (wanted or texts)


@pytest.mark.parametrize(
    "text",
    ["A380", "007", "1/2/2003", "1.2.3", "21st", "twenty-first", "a third man", "a second try"]
    + ["the second half", "an MS", "٣", "9" * 400, "5G", "5M users", "seat 12H", "on 1/2"],
)
def test_lookalikes_are_no_quantities(text):
    assert not list(find_quantities(text))


def test_a_range_is_two_numbers():
    found = find_quantities("two hundred and six hundred, or ten to five")
    assert [quantity.number for quantity in found] == [200, 600, 10, 5]


@pytest.mark.parametrize(
    ("first", "equal", "unequal"),
    [
        ("2 to 3 hours", "120 to 180 minutes", "2 to 180 minutes"),
        ("1-2 km", "1000-2000 m", "1-2000 m"),
        ("one or two years", "12 or 24 months", "one or 24 months"),
    ],
)
def test_both_ends_of_a_range_are_converted(first, equal, unequal):
    assert len(set(restate(first, equal))) == 1
    assert len(set(restate(first, unequal))) == 2


texts = st.lists(
    st.sampled_from(
        "a and of - . 0 1 1.5 12 3/4 ½ 6:30 zero one twenty half quarter thirds dozen million k "
        "point % hour minutes km mile pm noon past to at in out every $ İ ²".split()
    ),
    max_size=8,
).map(" ".join)


@settings(max_examples=500)
@given(texts, texts)
def test_restating_is_symmetric_and_leaves_identical_texts(first, second):
    assert restate(first, second) == restate(second, first)[::-1]
    assert restate(first, first) == (first, first)


@pytest.mark.parametrize("text", ["2 to 3M users", "4 or 5G", "seat 11 or 12H"])
def test_a_capital_gives_a_range_no_unit(text):
    assert [quantity.unit.name for quantity in find_quantities(text)] == [""]
