"""The verdict and the scores of trials are given, so no test depends on the detector's weights."""
# ruff: noqa: E501

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_paraphrase.components.reading import ReaderPipeline
from spacy_paraphrase.detection.clashes import count_clashes
from spacy_paraphrase.detection.differences import Findings
from spacy_paraphrase.detection.reader import Reader, Source
from spacy_paraphrase.runtime.embedder import StaticVectors


@pytest.fixture(scope="module")
def read(parser):
    return Reader(ReaderPipeline(parser, 1), "amr")


@pytest.fixture(scope="module")
def explain(read):
    def differences(first, second, accepted=False, score=lambda trial: 0.1):
        findings = Findings(*read([Source(first), Source(second)]), StaticVectors())
        return findings.differences(accepted, {trial: score(trial) for trial in findings.trials})

    return differences


def quoted(first, second, differences):
    return [
        (d.kind, d.first and first[slice(*d.first)], d.second and second[slice(*d.second)])
        for d in differences
    ]


DIFFERENT = """
The dog bit the man. | The man bit the dog. | roles | dog bit the man | man bit the dog
The dog bit the man. | The dog was bitten by the man. | roles | dog bit the man | dog was bitten by the man
A red cup on a blue mat | A blue cup on a red mat | roles | red cup on a blue | blue cup on a red
Fly from Oslo to Rome. | Fly from Rome to Oslo. | roles | Oslo to Rome | Rome to Oslo
Convert PDF to Word | Convert Word to PDF | roles | PDF to Word | Word to PDF
Is there a train to Leeds? | Is there a train from Leeds? | roles | Leeds | Leeds
I don't like it. | I like it. | negation | like | like
Nobody signed it. | Somebody signed it. | negation | signed | signed
Archive the ticket. | Reopen the ticket. | action | Archive | Reopen
Call the landlord. | Sue the landlord. | action | Call | Sue
How do I freeze my card? | How do I replace my card? | action | freeze | replace
When does it open? | Where does it open? | question | When | Where
Show orders from last week. | Show orders from next week. | period | last week | next week
What did I earn this year? | What did I earn in two months? | period | this year | two months
It is due on March 3. | It is due on March 5. | period | March 3 | March 5
We sold 12 cars. | We sold twenty cars. | number | 12 | twenty
We sold a dozen cars in two years. | We sold 20 cars in 24 months. | number | a dozen | 20
Book one ticket. | Book two tickets. | number | one | two
The fee is $20. | The fee is €20. | number | $20 | €20
It is -5 degrees. | It is 5 degrees. | number | -5 | 5
Maria Lopez won. | Anna Lopez won. | name | Maria Lopez | Anna Lopez
She moved to Austria. | She moved to Australia. | name | Austria | Australia
We teach C++ here. | We teach C# here. | name | C++ | C#
Call me before lunch. | Call me after lunch. | content | before lunch | after lunch
She sang. | She sang an old song. | content | | old song
How do frogs breathe? | How do frogs breathe in the water? | content | | in the water
Can I vote if I am 16 and I am married? | Can I vote if I am married at 17? | number | 16 | 17
The shop opened. | The shop will open. | wording | opened | will open
Is the tap water safe? | Review the novel (second long edition). | subject | tap water safe | Review the novel
Do cats dream of mice? | Paint the garden fence green. | subject | cats dream of mice | Paint the garden fence green
"""
SAME = """
The dog bit the man. | The man was bitten by the dog.
Tom and Ann sang. | Ann and Tom sang.
Fly from Oslo to Rome. | Fly to Rome from Oslo.
We sold 12 cars. | We sold twelve cars.
It cost $1.50. | It cost 1.5 dollars.
It cost 2 500 000 euros. | It cost 2.5 million euros.
Maria Lopez won. | Lopez won.
The United Nations agreed. | The UN agreed.
Is the F-16 fast? | Is the F 16 fast?
The colour of the e-mail is grey. | The color of this email is gray.
I can't recieve it. | I cannot receive it.
We bought a large sofa. | We purchased a big couch.
How do I log in? | How can you sign in?
Why is the sky blue? | What is the reason that the sky is blue?
She is not happy. | She is unhappy.
It is a non-stop flight. | It is a nonstop flight.
Show the previous month. | Please show last month.
"""


@pytest.mark.parametrize("row", DIFFERENT.strip().splitlines())
def test_the_difference_is_named_and_points_at_its_words(explain, row):
    first, second, kind, a, b = (cell.strip() or None for cell in row.split("|"))
    assert quoted(first, second, explain(first, second)) == [(kind, a, b)]
    assert quoted(second, first, explain(second, first)) == [(kind, b, a)]


@pytest.mark.parametrize("row", SAME.strip().splitlines())
def test_function_words_spellings_and_plain_synonyms_make_no_difference(explain, row):
    first, second = row.split(" | ")
    assert explain(first, second, accepted=True) == explain(second, first, accepted=True) == []


def test_a_reversed_direction_is_called_one(explain):
    (found,) = explain("Move it from savings to checking.", "Move it from checking to savings.")
    assert found.message == (
        'The direction is reversed: "from savings to checking" against "from checking to savings".'
    )


def test_the_trials_drop_rewordings_and_put_the_deciding_difference_first(explain):
    first = "The dreadful film was shown in a tent near the harbor."
    second = "The atrocious film was shown in a barn near the airport."
    scores = {"atrocious": 0.97, "barn": 0.6, "airport": 0.05}
    found = explain(
        first, second, score=lambda t: max(scores.get(x.strip("."), 0) for x in t[1].split())
    )
    assert [words for _, words, _ in quoted(first, second, found)] == ["harbor", "tent"]


def test_both_texts_are_quoted_when_each_has_words_of_its_own(explain):
    first = "Which heavy Norwegian winter boots can I get in the city center today?"
    second = "In the city center today, how many are dentists?"
    found = [
        (a, b) for kind, a, b in quoted(first, second, explain(first, second)) if kind == "content"
    ]
    assert found == [("heavy Norwegian winter boots", None), (None, "dentists")]


WORDS = "the not no 5 -5 $ Ann Bob from to last week dog bit what how ? , - and is big large # one"
TEXTS = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=8)


@settings(max_examples=60)
@given(TEXTS, st.data())
def test_rejected_near_copies_always_have_a_difference_inside_their_texts(explain, words, data):
    changed = list(words)
    changed[data.draw(st.integers(0, len(words) - 1))] = data.draw(st.sampled_from(WORDS.split()))
    first, second = (" ".join(["We saw it", *own]) for own in (words, changed))
    found = explain(first, second, score=lambda trial: 0.99)
    assert bool(found) == (first != second)
    for _, a, b in quoted(first, second, found):
        assert (a or b) and "" not in (a, b)


def test_offsets_count_in_the_texts_as_given(detector, parser):
    first, second = "\n  We  sold\t12 cars .", parser("Hello. We sold 15 cars.")[2:]
    (found,) = detector.compare(first, second).differences
    assert quoted(first, second.text, [found]) == [("number", "12", "15")]
    assert found.message == 'The first text has "12", the second "15".'


def test_a_pipeline_without_a_tagger_gets_differences_too():
    read = Reader(ReaderPipeline(spacy.blank("en"), 1), "amr")
    sides = read([Source("Archive the ticket."), Source("Reopen the ticket.")])
    assert [d.message for d in Findings(*sides, StaticVectors()).differences(False, {})] == [
        'The action is "Archive" in the first text and "Reopen" in the second.'
    ]


@pytest.mark.parametrize(
    ("first", "second", "counts"),
    [
        ("The dog bit the man.", "The man bit the dog.", [1, 0, 0, 0, 0, 0, 0, 0]),
        ("We did not sell 3 cars.", "We sold 4 cars.", [0, 1, 1, 0, 0, 0, 0, 0]),
        ("Maria sang.", "Anna sang an old song in Rome.", [0, 0, 0, 0, 1, 1, 0, 1]),
    ],
)
def test_the_features_count_what_the_graphs_disagree_on(read, first, second, counts):
    assert count_clashes(*read([Source(first), Source(second)])) == counts


@pytest.mark.parametrize(
    ("first", "second", "untrue"),
    [
        ("On June 3, 2019, Lee lost to Ana Ruiz.", "On 3 June 2019, Ana Ruiz Lee lost.", "June"),
        ("On June 3, 2019, Lee lost to Ana Ruiz.", "On 3 June 2019, Ana Ruiz Lee lost.", "Only"),
        (
            "A young Oslo chef fell ill in a hotel.",
            "A young hotel chef in Oslo fell ill.",
            "swapped",
        ),
        (
            "It was made by Tom Hall along with Ann.",
            "It was made by Ann along with Tom Hall.",
            "swap",
        ),
    ],
)
def test_words_that_have_only_moved_are_not_called_new_or_swapped(explain, first, second, untrue):
    differences = explain(first, second)
    assert differences and not any(untrue in x.message for x in differences)


def test_words_that_one_difference_quotes_are_not_reported_again(explain):
    first = "How do I share internet from a PC via USB?"
    found = quoted(first, second := "How do I use PC internet via USB?", explain(first, second))
    assert sum("share" in (words or "") for _, words, _ in found) == 1
