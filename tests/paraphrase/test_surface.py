import pytest

from spacy_paraphrase.paraphrase.filters import fault

SOURCE = "Send 3 boxes to {city} on Monday."


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("On Monday, send 3 boxes to {city}.", None),
        ("send 3 boxes to {city}, on monday", "copy"),
        ("", "length_changed"),
        ("Send 3 {city}.", "length_changed"),
        ("On Monday, send 3 boxes to the city.", "literal_changed"),
        ("To {city}, send 3 boxes to {city} on Monday.", "literal_changed"),
        ("On Monday, send 3 b\ufffdxes to {city}.", "literal_changed"),
        ('On Monday, send 3 "boxes" to {city}.', "quotes_changed"),
        ("On Monday, send 4 boxes to {city}.", "number_changed"),
        ("On Monday, don't send 3 boxes to {city}.", "negation_changed"),
        ("On Sunday, send 3 boxes to {city}.", "name_lost"),
        ("On Monday, send 3 boxes of boxes to {city}.", "repetition"),
    ],
)
def test_surface_faults_have_names(text, reason):
    assert fault(SOURCE, text) == reason


def test_a_title_has_no_names_to_lose():
    assert fault("How To Fix Slow Laptops", "How To Repair Slow Laptops") is None


def test_half_a_pair_of_brackets_is_neither_lost_nor_gained():
    source = "The van (a Ford) broke down."
    assert fault(source, "The van (a Ford broke down early.") == "quotes_changed"
    assert fault(source, "The van, a Ford, has broken down.") is None
