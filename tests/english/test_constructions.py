"""The rules that give each construction, and the tests that confirm it in a parse."""

import random
from typing import get_args

import pytest

from spacy_paraphrase.english.constructions import Construction, confirms, opening_of, versions
from spacy_paraphrase.english.grammar.rearranging import rearrangements
from spacy_paraphrase.text.orders import keep_together
from tests.english.parses import labels_of, misparsed

CONSTRUCTIONS = get_args(Construction)


def table(text):
    return [tuple(line.split(" > ")) for line in text.strip().splitlines()]


REWRITES = table("""
passive > The auditors found two errors. > Two errors were found by the auditors.
passive > He repaired the fence on Sunday. > The fence was repaired by him on Sunday.
passive > The cleaners haven't emptied the bin. > The bin hasn't been emptied by the cleaners.
passive > The clerk won't stamp the form. > The form won't be stamped by the clerk.
passive > The bank should have told the buyers. > The buyers should have been told by the bank.
passive > They're painting the hall. > The hall is being painted by them.
passive > Why did the firm withdraw the book? > Why was the book withdrawn by the firm?
passive > Who wrote this report? > Who was this report written by?
passive > Someone has stolen my bicycle. > My bicycle has been stolen.
passive > The judge delayed the case until May. > The case was delayed until May by the judge.
passive > The queen gave him a medal. > He was given a medal by the queen.
passive > If the sensor detects smoke, we leave. > If smoke is detected by the sensor, we leave.
active > The mural was painted by two students. > Two students painted the mural.
active > The plans aren't approved by the mayor. > The mayor doesn't approve the plans.
active > Has the invoice been paid by the clients? > Have the clients paid the invoice?
active > The pipes could have been damaged by frost. > Frost could have damaged the pipes.
active > The cat is being looked after by a friend. > A friend is looking after the cat.
active > Why was my post removed by the moderators? > Why did the moderators remove my post?
cleft > The auditors found two errors. > It was the auditors who found two errors.
cleft > The humidity spoils the paper. > It is the humidity that spoils the paper.
cleft > I need a holiday. > What I need is a holiday.
cleft > He proposed to her in Rome. > It was in Rome that he proposed to her.
existential > Two letters were lying on the mat. > There were two letters lying on the mat.
existential > Plenty of food will be at the party. > There will be plenty of food at the party.
existential > Are any eggs in the basket? > Are there any eggs in the basket?
existential > A fire broke out in the kitchen. > There was a fire in the kitchen.
existential > The library has a reading room. > There is a reading room in the library.
dative > The teacher gave the boy a pencil. > The teacher gave a pencil to the boy.
dative > Dad built the twins a treehouse. > Dad built a treehouse for the twins.
dative > He showed three models to the buyers. > He showed the buyers three models.
dative > I texted Maya the address. > I texted the address to Maya.
possessive > The singer's voice filled the hall. > The voice of the singer filled the hall.
possessive > The rights of the tenants matter. > The tenants' rights matter.
clause_order > We left because the field was wet. > Because the field was wet, we left.
clause_order > The mason said that the wall could fall. > The wall could fall, the mason said.
clause_order > Bring a torch in case the power fails. > In case the power fails, bring a torch.
""")


@pytest.mark.parametrize(("construction", "source", "expected"), REWRITES)
def test_a_rule_gives_the_construction_and_a_parse_confirms_it(
    parser, construction, source, expected
):
    source = parser(source)[:]
    assert expected in [version.text for version in versions(source, construction)]
    assert confirms(construction, source, parser(expected)[:])
    assert not confirms(construction, source, source)


@pytest.mark.parametrize(
    ("construction", "source"),
    table("""
passive > The baby slept all night.
passive > The mural was painted by two students.
passive > The farm has three barns.
passive > The cook cut himself.
passive > The guard did not see any visitors.
passive > She opened the door and left the house.
passive > How can I pay the bill?
active > The mural was painted in June.
active > The letter was delivered by hand.
active > Prices were raised by 5%.
cleft > Close the gate.
cleft > Nobody answered.
cleft > It was the auditors who found two errors.
cleft > Who broke the window?
existential > The spider is in the bath.
existential > A whale is a mammal.
existential > Many dogs are friendly.
existential > There is a spider in the bath.
existential > My sister has two cats.
dative > We sent the parcel to Paris.
dative > She bought a hat for ten dollars.
dative > He gave it to the boy.
possessive > Her coat was wet.
possessive > The cost of living has risen.
possessive > The rest of the cake is gone.
clause_order > She signed the lease on Tuesday.
clause_order > Ask if the shop is open.
"""),
)
def test_a_sentence_that_does_not_admit_a_construction_has_no_version(parser, construction, source):
    assert versions(parser(source)[:], construction) == []


@pytest.mark.parametrize(
    ("construction", "source", "output"),
    table("""
passive > Bees pollinate many crops. > There are many crops that bees pollinate.
active > The pipes were damaged by frost. > The pipes suffered damage from frost.
cleft > The auditors found two errors. > It is a fact that the auditors found two errors.
cleft > The auditors found two errors. > It is clear that the auditors found two errors.
existential > A spider is in the bath. > A spider is over there in the bath.
dative > The clerk showed the map to the guests. > The guests were shown the map by the clerk.
dative > The clerk gave the map to the guests. > The clerk provided the guests with the map.
possessive > France's largest port is busy. > The largest port in France is busy.
clause_order > We left on Monday because it rained. > On Monday, we left because it rained.
clause_order > We left because it rained. > The rain forced our departure.
"""),
)
def test_another_change_is_not_taken_for_the_construction(parser, construction, source, output):
    assert not confirms(construction, parser(source)[:], parser(output)[:])


@pytest.mark.parametrize(
    ("construction", "source", "opening"),
    table("""
cleft > The auditors found two errors. > It was the auditors
existential > I think a wasp is under the table. > I think there
dative > The salesman showed three models to the buyers. > The salesman showed the buyers
possessive > They measured the depth of the lake. > They measured the lake's
"""),
)
def test_an_opening_reaches_just_into_the_construction(parser, construction, source, opening):
    sentence = parser(source)[:]
    assert opening_of(versions(sentence, construction)[0], sentence) == opening


def test_a_word_that_changes_its_form_keeps_a_place_in_the_order(parser):
    sentence = parser("They have eaten it.")[:]
    (version,) = versions(sentence, "passive")
    assert (version.text, version.order) == ("It has been eaten by them.", [3, 1, 2, 0, 4])


def test_a_joint_subject_with_me_is_plural(parser):
    (version,) = versions(parser("The dog chases me and Ann.")[:], "passive")
    assert version.text.endswith("and Ann are chased by the dog.")


@pytest.mark.parametrize(
    ("text", "passives"),
    [
        (
            "They aren't going to close the library.",
            ["The library isn't going to be closed by them."],
        ),
        ("The driver has to sign the receipts.", ["The receipts have to be signed by the driver."]),
        ("Our club needs to win the final.", ["The final needs to be won by our club."]),
        ("She is going to Paris to buy a dress.", []),
        ("Who has to sign the form?", []),
        ("The driver has to sign the form and leave.", []),
    ],
)
def test_a_passive_reaches_through_going_to_and_has_to(parser, text, passives):
    assert [version.text for version in versions(parser(text)[:], "passive")] == passives


def test_a_risky_move_is_made_only_when_it_is_asked_for(parser):
    sentence = parser("He repaired the fence.")[:]
    assert versions(sentence, "passive") and not rearrangements(sentence)


def test_a_pronoun_that_would_precede_its_noun_is_left_to_the_writer(parser):
    (version,) = versions(parser("The tenant lost her keys.")[:], "passive")
    assert version.is_rough and version.order == [3, 4, 2, 0, 1, 5]


def check(sentence, other, rng):
    glued = {i for i in range(1, len(sentence)) if rng.random() < 0.1}
    for construction in CONSTRUCTIONS:
        assert confirms(construction, sentence, other) in (True, False)
        for version in versions(sentence, construction, glued):
            assert sorted(version.order) == list(range(len(sentence)))
            assert keep_together(version.order, glued) == version.order
            assert all(sentence[i - 1 : i + 1].text in version.text for i in glued)
            assert version.text.startswith(opening_of(version, sentence))


def test_odd_text_and_wrong_parses_give_permutations_that_keep_glued_stretches(parser):
    rng, odd = random.Random(0), [*'",;()?.-', "\n", "'s", "n't", "and", "by", "to", "🙂", "if"]
    texts = [text.split() for _, *pair in REWRITES for text in pair]
    for words in texts[::2]:
        words.insert(rng.randint(0, len(words)), rng.choice(odd))
    docs = list(parser.pipe(map(" ".join, texts)))
    labels = labels_of(docs)
    for doc in docs * 3:
        wrong = misparsed(doc, labels, rng.randint(0, 2), rng)
        check(wrong[:], doc[:], rng)
        check(doc[rng.randint(0, 1) : len(doc) - rng.randint(0, 2)], wrong[:], rng)
