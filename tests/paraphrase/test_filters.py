"""The tests that need no model, on outputs written for them."""

import pytest

from spacy_paraphrase.paraphrase.candidates import Rejection
from spacy_paraphrase.paraphrase.filters import FILTERS, Output, Source, filter_output, first_fault
from spacy_paraphrase.paraphrase.plan import Plan, Request
from spacy_paraphrase.paraphrase.protection import protection_rules
from spacy_paraphrase.paraphrase.sentences import Sentence, find_sentences
from spacy_paraphrase.reap.decoders import Hypothesis
from spacy_paraphrase.runtime.loading import english_tokenizer


@pytest.fixture
def examine(parser):
    def examine(source, output, protect=None, finished=True):
        doc = parser(source)
        (sentence,) = find_sentences(doc[:], protection_rules(protect), [doc[:]])
        found = filter_output(
            Source(Plan(sentence, 1)), Request("reword"), Hypothesis(output, -0.1, finished)
        )
        return found.reason if isinstance(found, Rejection) else found.paraphrase.text

    return examine


@pytest.mark.parametrize(
    ("source", "good", "bad", "reason"),
    [
        (
            "The road flooded because the drain collapsed.",
            "The drain collapsed, so the road flooded.",
            "The drain collapsed because the road flooded.",
            "relation_reversed",
        ),
        (
            "We ate dinner after the guests arrived.",
            "The guests arrived before we ate dinner.",
            "After we ate dinner, the guests arrived.",
            "relation_reversed",
        ),
        (
            "The alarm rings if the door opens.",
            "If the door opens, the alarm rings.",
            "If the alarm rings, the door opens.",
            "relation_reversed",
        ),
        (
            "She moved the files from the laptop to the server.",
            "She moved the files to the server from the laptop.",
            "She moved the files from the server to the laptop.",
            "relation_reversed",
        ),
        (
            "The nurse thanked the driver.",
            "The driver was thanked by the nurse.",
            "The driver thanked the nurse.",
            "roles_swapped",
        ),
        (
            "Has the parcel left the depot?",
            "Did the parcel leave the depot?",
            "The parcel has left the depot.",
            "mood_changed",
        ),
        (
            "List the shops open on the square.",
            "Name the shops that are open on the square.",
            "The shops open on the square are listed.",
            "mood_changed",
        ),
        ("We opened an account.", "We set up an account.", "We set up a account.", "wrong_article"),
        ("We hired a van.", "We rented a van.", "We rented an van.", "wrong_article"),
        ("Book a table now.", "Reserve a table now.", "Book a booking now.", "repetition"),
        ("Can I get the bill.", "May I have the bill.", "I can get the bill.", "mood_changed"),
        (
            "Close the gate before dark.",
            "Before dark, close the gate.",
            "The gate is closed before dark.",
            "mood_changed",
        ),
        (
            "We met at the old stone harbour wall near the fish market after dinner.",
            "After dinner, we met at the old stone harbour wall near the fish market.",
            "After dinner, it was there that we all met with each other.",
            "content_dropped",
        ),
        ("I can't find the key.", "I can't locate the key.", "I cannot find my key.", "near_copy"),
        (
            "We planted seven trees by the pond.",
            "By the pond, we planted seven trees.",
            "We planted some trees by the pond.",
            "number_changed",
        ),
        (
            "The captain signed the contract.",
            "The contract was signed by the captain.",
            "The contract was signed by captain Smith.",
            "name_added",
        ),
    ],
)
def test_a_change_of_meaning_is_named_and_a_true_rewrite_passes(examine, source, good, bad, reason):
    assert (examine(source, good), examine(source, bad)) == (good, reason)


@pytest.mark.parametrize(
    ("source", "output", "wanted"),
    [
        ("we met anna in rome", "In Rome, we met Anna.", "in rome, we met anna"),
        ("WE CLOSE AT NOON!", "At noon, we close.", "AT NOON, WE CLOSE!"),
        ("We met at the café today.", "Today we met at the cafe.", "Today we met at the café."),
        ("We don’t open today.", "Today we don't open.", "Today we don’t open."),
        ("we do n't open today .", "Today, we don't open.", "today , we do n't open ."),
        ("We close at noon.”", "At noon, we close.", "At noon, we close.”"),
        ("“We close at noon.", 'At noon, "we close.', "“At noon, we close."),
        (
            "It's at Mill Lane in East Port Hope.",
            "It lies at Mill Lane in East Port Hope.",
            "It lies at Mill Lane in East Port Hope.",
        ),
        ("My iPhone broke today.", "Today my IPhone broke.", "Today my iPhone broke."),
    ],
)
def test_an_output_is_written_like_its_source(examine, source, output, wanted):
    assert examine(source, output) == wanted


@pytest.mark.parametrize(
    "protect",
    ["Gold Plan", {"regex": r"gold \w+"}, {"tokens": [{"LOWER": "gold"}, {"LOWER": "plan"}]}],
)
def test_protected_text_must_come_through(examine, protect):
    source, changed = "We offer the gold plan today.", "Today we offer the golden plan."
    assert examine(source, changed) == changed
    assert examine(source, changed, protect) == "protected_changed"


def test_an_unfinished_output_is_cut_off(examine):
    assert examine("We close at noon.", "At noon we close", finished=False) == "cut_off"


@pytest.mark.parametrize(
    ("source", "output", "wanted"),
    [
        ("How do I pay the bill?", "Tell me how to pay the bill.", "Tell me how to pay the bill."),
        ("Send me the bill.", "Could you mail me the bill?", "Could you mail me the bill?"),
        ("close the gate", "The gate has to be closed.", "the gate has to be closed"),
        ("Close the gate.", "The gate is to be closed.", "The gate is to be closed."),
        ("The shop closes at noon.", "Does the shop close at noon?", "mood_changed"),
        ("Send the parcel today.", "The parcel was sent today.", "mood_changed"),
    ],
)
def test_a_request_may_change_its_form_but_stays_a_request(examine, source, output, wanted):
    assert examine(source, output) == wanted


def fault(source, text):
    """Return why a text is dropped, given a source with no parse and no anchors."""
    plan = Plan(Sentence(english_tokenizer()(source)[:], []), 1)
    return first_fault(Source(plan), Output(text, text))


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


def test_a_new_filter_needs_only_its_place_in_the_table(examine, monkeypatch):
    source, output = "We left the party early.", "We departed from the party early."
    assert examine(source, output) == output
    monkeypatch.setitem(FILTERS, "too_stiff", lambda source, output: "departed" in output.text)
    assert examine(source, output) == "too_stiff"


@pytest.mark.parametrize(
    ("source", "written", "expected"),
    [
        ("What is the card fee?", "Please state the card fee", "Please state the card fee."),
        ("What is the card fee?", "Tell me the card fee?", "Tell me the card fee."),
        ("what is the card fee", "Please state the card fee", "please state the card fee"),
        ("Show the card fee.", "Could you list the card fee.", "Could you list the card fee?"),
        ("Any card fee?", "Please can I see the card fee?", "Please can I see the card fee?"),
        ("Please show the fee?", "Please list the fee?", "Please list the fee?"),
        (
            "Dr. Lee ran the class.",
            "The class was run by Dr. Lee.",
            "The class was run by Dr. Lee.",
        ),
        ("We paid for one hour.", "We paid for one hour in a euro coin.", None),
        ("We like plan A best.", "For us, plan A is best.", None),
        ("Link my card to other cards.", "Tie my card to another card.", None),
    ],
)
def test_marks_titles_and_articles_are_right_for_the_new_text(examine, source, written, expected):
    assert examine(source, written) == (expected or written)
