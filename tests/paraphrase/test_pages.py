"""Which sentences of a page may change, and which rewrites fit there."""

import pytest

from spacy_paraphrase.paraphrase.joining import join_statuses
from spacy_paraphrase.paraphrase.pages import (
    PageFilters,
    protected_spans,
    recurring_stems,
    skip_reason,
)
from spacy_paraphrase.paraphrase.placing import place_spans
from spacy_paraphrase.paraphrase.settings import Settings
from spacy_paraphrase.results import ParaphraseStatus

TERMS = recurring_stems("The server starts. Restart the servers. We merge it, and merging is safe.")
STARTS = "The server starts quickly on most days."


@pytest.mark.parametrize(
    ("source", "text", "fault"),
    [
        (STARTS, "The server boots fast on most days.", None),
        ("Run the tests to check the build.", "To check the build, run the tests.", None),
        ("The file is read by the server.", "The server reads the file.", None),
        (STARTS, "The server start quickly on most days.", "near_copy"),
        (STARTS, "The machine starts quickly on most days.", "term_changed"),
        ("You can merge both lists.", "You can combine both lists.", "term_changed"),
        ("The cache folder grows fast.", "The cache directory grows fast.", "term_changed"),
        (STARTS, "The server starts *fast* on most days.", "markup_changed"),
        ("The cache is always empty.", "The cache always empty.", "content_dropped"),
        ("We tie the rope to a post.", "To a post we tie the rope.", "order_changed"),
        ("We need a new file.", "We want a new file.", "voice_changed"),
        (STARTS, "the server boots fast on most days.", "opening_changed"),
        ("However, the job ends early.", "The job finishes early, however.", "opening_changed"),
        ("The job also ends early.", "The job finishes early.", "reference_changed"),
        ("The tool reads the file.", "The tool reads it.", "reference_changed"),
        ("If the job fails then it stops.", "It stops if the job fails.", "reference_changed"),
        ("You must save the file.", "You should store the file.", "voice_changed"),
        ("Save the file now.", "Please store the file now.", "voice_changed"),
        ("You want a new file.", "You desire a new file.", "voice_changed"),
        (
            "The job ends early.",
            "The job comes to its end well ahead of time.",
            "reference_changed",
        ),
        ("The job ends early.", "The job comes to an end far ahead of time.", "voice_changed"),
        ("The job ends early.", "The job finishes early?", "voice_changed"),
        ("The tool reads the file.", "The file is read by the tool.", "order_changed"),
        ("The tool reads files and folders.", "The tool reads folders and files.", "order_changed"),
        ("The tool does not read all files.", "All files are not seen.", "order_changed"),
        (
            "The job runs, if enabled, at night.",
            "If enabled, the job runs at night.",
            "order_changed",
        ),
        (
            "The tool finds the name in the big table.",
            "The tool finds in the big table the name.",
            "order_changed",
        ),
    ],
)
def test_a_rewrite_must_fit_its_page(parser, source, text, fault):
    assert PageFilters(parser(source)[:], [], TERMS, False, Settings()).fault(text, []) == fault


def test_a_list_item_keeps_its_first_word(parser):
    context = PageFilters(parser("Send money to another person.")[:], [], (), True, Settings())
    assert context.fault("Send funds to somebody else.", []) is None
    assert context.fault("Sending money to somebody else.", []) == "opening_changed"


@pytest.mark.parametrize(
    ("asked", "text", "kind"),
    [
        ({"style": "formal"}, "Users desire a new file.", "formal"),
        ({"style": "casual"}, "Users want a fresh file.", "casual"),
        ({"style": "formal"}, "Users want a fresh file.", "formal"),
        ({"construction": "passive"}, "A new file is wanted by users.", "reorder"),
    ],
)
def test_a_change_is_allowed_only_if_it_was_asked_for(parser, asked, text, kind):
    sentence = parser("Users want a new file.")[:]
    assert PageFilters(sentence, [], (), False, Settings()).fault(text, [], kind)
    assert PageFilters(sentence, [], (), False, Settings(**asked)).fault(text, [], kind) is None


def test_a_mark_must_not_gain_a_neighbour_that_would_change_it(parser):
    context = PageFilters(
        parser("See the guide for more help.")[:], [(8, 13)], (), False, Settings()
    )
    assert context.fault("Read the guide for more help.", [(9, 14)]) is None
    assert context.fault("Read the guide(more help).", [(9, 14)]) == "markup_changed"


@pytest.mark.parametrize(
    ("text", "marks", "expected"),
    [
        ("The server starts at once.", [], None),
        ("`serve` starts it at once.", [(0, 7)], None),
        ("You can ask it to:", [], "fragment"),
        ("Send money to another person", [], "fragment"),
        ("and then it starts the server.", [], "fragment"),
        ("A fast and small server.", [], "fragment"),
        ("Never start the server twice.", [(0, 29)], "markup"),
        ("The sum $a + b$ is shown.", [], "markup"),
        ("It greets {{ user }} at once.", [], "markup"),
    ],
)
def test_only_a_whole_sentence_of_plain_prose_may_change(parser, text, marks, expected):
    assert skip_reason(parser(text)[:], marks, False) == expected


def test_half_a_sentence_stays_wherever_the_parser_cuts(parser):
    doc = parser("We thank Dr. Lee for the help. It was kind of her.")
    assert skip_reason(doc[3:8], [], False) == skip_reason(doc[:8], [], True) == "fragment"
    assert skip_reason(doc[8:], [], True) is None


def test_marks_quotations_and_terms_are_protected(parser):
    doc = parser('Servers say "not now, try later" when the server runs `make`, as the guide says.')
    spans = protected_spans(doc, [(54, 60), (69, 74)], TERMS)
    assert [span.text for span in spans] == ["guide", '"not now, try later"', "server"]


def test_overlapping_spans_are_found_in_a_rewrite():
    source, spans = "Fly to New York today", [(7, 15), (11, 15), (0, 3)]
    assert place_spans(source, spans, "To New York, Fly") == [(3, 11), (7, 11), (13, 16)]
    assert place_spans(source, spans, "Fly to new york") is None


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([3, 1], ParaphraseStatus("ok", 3, 3)),
        ([3, 0, 0], ParaphraseStatus("ok", 3, 3, {"sentence_unchanged": 2})),
        ([2, 0], ParaphraseStatus("too_few", 3, 2, {"sentence_unchanged": 1})),
        ([0, 0], ParaphraseStatus("too_few", 3, 0)),
    ],
)
def test_the_status_of_a_text_agrees_with_its_paraphrases(parser, counts, expected):
    statuses = [ParaphraseStatus("ok" if n == 3 else "too_few", 3, n) for n in counts]
    assert join_statuses(parser("Some text.")[:], statuses) == expected
