import random

import pytest
import spacy
from spacy.tokens import Doc

from spacy_paraphrase.english.grammar.rearranging import rearrangements
from spacy_paraphrase.text.orders import keep_together
from tests.english.parses import labels_of, misparsed

REWRITES = [
    tuple(line.split(" > "))
    for line in """\
We left because the field was wet. > Because the field was wet, we left.
We left because the field was wet. > The field was wet, so we left.
If the light turns red, how do I get in? > How do I get in if the light turns red?
What is the average score for each team? > For each team, what is the average score?
water the ferns on friday > On friday, water the ferns
However, the printer still works. > The printer, however, still works.
We fly from Oslo to Lima. > We fly to Lima from Oslo.
Please close the gate. > Close the gate, please.
The coach said that the pitch was too wet. > The pitch was too wet, the coach said.
The pitch was too wet, the coach said. > According to the coach, the pitch was too wet.
The plan, the mayor said, will save money. > The mayor said that the plan will save money.
"The bridge is safe," the engineer said. > The engineer said, "The bridge is safe."
The engineer said, "The bridge is safe." > "The bridge is safe," the engineer said.
The soup was cold, but the bread was fresh. > Although the soup was cold, the bread was fresh.
Although the soup was cold, the bread was fresh. > The soup was cold, but the bread was fresh.
The shop sells apples, pears and plums. > The shop sells plums, pears and apples.
The storm broke the old pier. > The old pier was broken by the storm.
Did the storm damage the roof? > Was the roof damaged by the storm?
The mural was painted by two students. > Two students painted the mural.
Canberra is the capital of Australia. > The capital of Australia is Canberra.
Canberra is the capital of Australia. > Canberra is Australia's capital.
We checked the museum's address. > We checked the address of the museum.
It is hard to learn a new language. > Learning a new language is hard.
Tomatoes are easy to grow. > It is easy to grow tomatoes.
The teacher gave the boy a pencil. > The teacher gave a pencil to the boy.
She turned the radio off. > She turned off the radio.
Which drawer are the spoons in? > In which drawer are the spoons?
How many bridges are there in Venice? > What is the number of bridges in Venice?
How many legs does a spider have? > A spider has how many legs?
Which river has the longest bridge? > Which is the river that has the longest bridge?
What is the height of the north tower? > For the north tower, what is the height?
Founded in 1902, the club owns a stadium. > The club, founded in 1902, owns a stadium.
Maria waved when the train arrived. > When the train arrived, Maria waved.
French cooks use butter when they fry eggs. > When French cooks fry eggs, they use butter.
I called the bank after I landed in the U.S. > After I landed in the U.S., I called the bank.
After lunch, we watched "Up." > We watched "Up" after lunch.
When the bell rang,  the class (all twelve) left! > The class (all twelve) left when the bell rang!
""".splitlines()
]
SOURCES = list(dict.fromkeys(source for source, _ in REWRITES))


def texts(sentence, glued=()):
    return [rewrite.text for rewrite in rearrangements(sentence, glued)]


@pytest.mark.parametrize(("source", "expected"), REWRITES)
def test_a_construction_is_rewritten(parser, source, expected):
    assert expected in texts(parser(source)[:])


@pytest.mark.parametrize(
    "source",
    [
        "Anna and Ben scored 4 and 7 respectively.",
        "She put the keys in the drawer.",
        "She opened the door and left the house.",
        "The guard did not move until dawn.",
        "Nobody said that the pitch was wet.",
        "Every guest brought a gift.",
        "The letter was delivered by hand.",
        "If the light turns red, how do I reset it?",
        "A whale is a mammal.",
        'He shouted "stop when the bell rang.',
    ],
)
def test_a_move_that_would_change_the_sense_is_refused(parser, source):
    assert texts(parser(source)[:]) == []


@pytest.mark.parametrize(
    ("source", "wrong"),
    [
        ("The road reopened a day after the river fell.", "After the river fell,"),
        ("The council met late on Monday.", "On Monday,"),
        ("The bakery opens at six on Saturday.", "At six,"),
        ("The nurse filled the basin with warm water.", "With warm water,"),
        ("You can collect the permit in person.", "In person,"),
        ("We waited until the tide turned.", "Until the tide turned,"),
        ("Is it wise to swim after lunch?", "After lunch,"),
        ("She sold the farm in 1990, which her sons regretted.", "In 1990, which"),
        ("The stove gives enough heat to warm the hut.", "To warm"),
        ("Under the bridge lived an old troll.", "Lived an"),
        ("Shut the window, the room is freezing.", "freezing shut"),
        ("Founded in 1902, the club owns a small stadium.", "stadium, founded"),
        ("Founded in 1902, the club built a small stadium.", "was built by"),
        ("The new boiler burns less gas than the old one.", "burned by"),
        ("The guide warned the hikers about the cliff.", "hikers about the cliff was"),
        ("The bus was late, so she took a taxi.", "The bus took"),
        ("The museum will close in May, its director said.", "Its director"),
        ("The firm said that sales had fallen and added that it would cut jobs.", "jobs, the firm"),
        ("Print the total cost and the number of guests.", "cost of guests"),
        ("We dragged the piano up three floors.", "dragged up"),
        ("The town's own survey was ignored.", "own survey of"),
        ("What are the causes of rust on old pipes?", "For rust"),
    ],
)
def test_a_move_that_a_parse_only_seems_to_allow_is_not_made(parser, source, wrong):
    assert [text for text in texts(parser(source)[:]) if wrong in text] == []


@pytest.mark.parametrize(
    ("word", "tag", "pos", "entity", "moved"),
    [
        ("Zorvex", "NN", "NOUN", "O", "Zorvex"),
        ("Grace", "NNP", "PROPN", "B-PERSON", "Grace"),
        ("Poverty", "NNP", "PROPN", "O", "poverty"),
        ("Fog", "NN", "NOUN", "B-GPE", "fog"),
        ("Seismologists", "NNS", "NOUN", "B-NORP", "seismologists"),
    ],
)
def test_only_a_name_keeps_its_capital_however_it_is_tagged(word, tag, pos, entity, moved):
    doc = Doc(
        spacy.blank("en").vocab,
        words=[word, "returned", "last", "week"],
        lemmas=[word.lower(), "return", "last", "week"],
        tags=[tag, "VBD", "JJ", "NN"],
        pos=[pos, "VERB", "ADJ", "NOUN"],
        heads=[1, 1, 3, 1],
        deps=["nsubj", "ROOT", "amod", "npadvmod"],
        ents=[entity, "O", "O", "O"],
    )
    assert texts(doc[:]) == [f"Last week, {moved} returned"]


def test_the_more_reliable_rewrite_comes_before_the_one_that_moves_more(parser):
    rewrites = texts(parser("The soup was cold, but the bread was fresh.")[:])
    assert rewrites[0] == "Although the soup was cold, the bread was fresh."
    assert "The bread was fresh, although the soup was cold." in rewrites


def test_a_span_counts_its_order_from_its_own_start(parser):
    _, sentence = parser("It was late. We left because the field was wet.").sents
    orders = {made.text: made.order for made in rearrangements(sentence)}
    assert orders["Because the field was wet, we left."] == [2, 3, 4, 5, 6, 0, 1, 7]


def test_a_glued_stretch_keeps_its_case_and_is_never_cut(parser):
    sentence = parser("The ferry stops when the wind rises.")[:]
    assert texts(sentence, {1}) == ["When the wind rises, The ferry stops."]
    assert texts(sentence, {3}) == []


def test_text_without_a_parse_gives_nothing():
    assert rearrangements(spacy.blank("en")("We left because it rained.")[:]) == []


def check(sentence, rng):
    glued = {i for i in range(1, len(sentence)) if rng.random() < 0.1}
    rewrites = rearrangements(sentence, glued)
    assert rewrites == rearrangements(sentence, glued)
    assert len({rewrite.text for rewrite in rewrites}) == len(rewrites) <= 8
    for order, text, *_ in rewrites:
        assert sorted(order) == list(range(len(sentence)))
        assert keep_together(order, glued) == order
        assert all(sentence[i - 1 : i + 1].text in text for i in glued)


def test_odd_text_gives_permutations_that_keep_glued_stretches(parser):
    rng = random.Random(0)
    odd = [*'",;()?.-', "\n", " ", "'s", "and", "please", "because", "🙂", "{name}", "said"]
    sources = ["", " ", "...", '""', ", , ,", *SOURCES]
    for source in SOURCES * 6:
        words = source.split()
        words.insert(rng.randint(0, len(words)), rng.choice(odd))
        sources.append(" ".join(words))
    for doc in parser.pipe(sources):
        check(doc[:], rng)
        check(doc[rng.randint(0, 2) : len(doc) - rng.randint(0, 2)], rng)


def test_a_wrong_parse_never_raises(parser):
    rng = random.Random(0)
    docs = list(parser.pipe(SOURCES))
    labels = labels_of(docs)
    for doc in docs * 30:
        wrong = misparsed(doc, labels, 2, rng)
        check(wrong[:], rng)
