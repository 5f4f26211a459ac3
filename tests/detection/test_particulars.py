import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_paraphrase.detection.limits import is_readable
from spacy_paraphrase.detection.particulars import differing_particular

# Each frame takes the words of the row in turn.
DIFFERENT = [
    ("number", "Send {} boxes.", "40|400|4.5|four|a dozen|some|½"),
    ("number", "It is {} outside.", "5|-5|5%|$5|€5|.5|-$5"),
    ("number", "It is {} outside.", "5|−5"),
    ("number", "Find rows where x {} 5.", "=|!=|<"),
    ("number", "Book it for {}.", "1/2|2/4|8/9|9/10"),
    ("number", "I need {} more.", "2 gb|2 mb|2 kg|2 lb"),
    ("number", "Go to the {} floor.", "first|second|twelfth|thirteenth|21st|top"),
    ("number", "Change it from {}.", "3 to 8|8 to 3"),
    ("number", "I paid {}.", "once|twice"),
    (
        "number",
        "Open {} now.",
        "RX-100|RX-101|rx-1|qx-1|v1.2.3|v1.2.4|aB3x|Ab3X|2031-04-05|2031-05-04",
    ),
    ("identifier", "Write to {} now.", "ann@a.example|ann@b.example|@ann|#ann|Anna|Anne|someone"),
    (
        "identifier",
        "Open {} now.",
        "a.txt|a.csv|/etc/hosts|/etc/fstab|max_size|min_size|getId|setId",
    ),
    (
        "identifier",
        "Do you have it in {}?",
        "S|M|XS|UTC|CET|C++|C#|plan b|plan c|grün|grün ähnlich",
    ),
    ("identifier", "Run it with {}.", "--force|--quiet"),
    ("date", "It is due {}.", "today|tomorrow|on monday|on Tue|in may|in March|soon"),
    ("date", "Show {}.", "last week|next week|this week|this month|the daily plan"),
    ("date", "Move it from {}.", "Monday to Friday|Friday to Monday"),
    ("negation", "I {} like it.", "do|do not|do not never"),
    ("negation", "It {} work.", "does|doesnt"),
    ("negation", "Tea {} milk.", "with|without"),
    ("negation", "Please {} my card.", "lock|unlock"),
    ("negation", "Please {} alerts.", "enable|disable"),
    ("negation", "How do I {} it?", "activate|deactivate"),
    ("negation", "It is {}.", "useful|useless"),
    ("emoji", "Nice one {}", "|🎉|💀|🎉🎉|:)|:(|🇫🇷|🇩🇪|👋🏻|👋🏿|да|нет"),
]


@pytest.mark.parametrize(("kind", "frame", "words"), DIFFERENT)
def test_texts_that_differ_in_a_particular_are_told_apart(kind, frame, words):
    texts = [frame.format(word) for word in words.split("|")]
    found = {(a, b): differing_particular(a, b) for a in texts for b in texts if a != b}
    assert [pair for pair, own in found.items() if own is None] == []
    assert found[texts[0], texts[1]] == kind


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I waited two hours.", "My wait was 120 minutes."),
        ("Send twelve boxes.", "Please send 12 boxes."),
        ("I can't log in.", "I cannot sign in."),
        ("What's my PIN?", "what is my pin"),
        ("May I come on Friday?", "Can I come on Fri?"),
        ("It may rain.", "It might rain."),
        ("Where can I get one?", "Where can I get it?"),
        ("Order AB-12 is late 🙁", "🙁 There is a delay with order AB-12."),
        ("There is a $3 extra fee.", "There is an extra $3 fee."),
    ],
)
def test_rewordings_that_keep_their_particulars_pass(first, second):
    assert differing_particular(first, second) is differing_particular(second, first) is None


@given(st.text(max_size=30), st.text(max_size=30))
def test_any_text_agrees_with_itself_and_the_order_is_no_matter(first, second):
    assert differing_particular(first, first) is None
    assert differing_particular(first, second) == differing_particular(second, first)


def test_readable_text_is_mostly_latin():
    assert all(map(is_readable, ["ok 👍👍👍", "42", "Crème brûlée", "The α particle"]))
    assert not any(map(is_readable, ["👍", "1️⃣", "?!", "मेरा PIN कहाँ है", "٤٢"]))
