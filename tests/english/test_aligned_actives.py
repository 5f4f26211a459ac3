"""The active sentence that the AMR parser reads for a passive one."""

import random

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_paraphrase.amr.words import Words
from spacy_paraphrase.english.grammar.voice.aligned import in_active_voice


@pytest.mark.parametrize(
    ("passive", "active"),
    [
        ("The vase was broken by the children.", "The children broke the vase."),
        ("We were rescued by them.", "They rescued us."),
        ("The cups are washed by my aunt.", "My aunt washes the cups."),
        ("The tenant was not told by the owner.", "The owner did not tell the tenant."),
        ("The tenant was never told by the owner.", "The owner never told the tenant."),
        ("The king has been warned by the twins.", "The twins have warned the king."),
        ("The lambs were being guarded by the dog.", "The dog was guarding the lambs."),
        ("The deal must be signed by Maria.", "Maria must sign the deal."),
        ("The box was picked up by a man.", "A man picked up the box."),
        ("She said that the car was sold by a friend.", "She said that a friend sold the car."),
    ],
)
def test_it_is_read_as_the_active_sentence_is(parser, passive, active):
    read, _ = in_active_voice(parser(passive)[:])
    assert Words.of(read) == Words.of(parser(active)[:])


@pytest.mark.parametrize(
    "text",
    [
        "The vase was broken.",
        "The letter was written by hand.",
        "The price was cut by 5%.",
        "The tram was hit by a truck in the park.",
        "John was bitten by his dog.",
        "The boy was hurt by himself.",
        "He was seen by a guard and fled.",
        "I met the man who was bitten by a dog.",
    ],
)
def test_a_sentence_that_could_change_its_meaning_stays(parser, text):
    sentence = parser(text)[:]
    assert in_active_voice(sentence) == (sentence, list(range(len(sentence))))


def test_a_question_keeps_its_auxiliary_in_front(parser):
    read, _ = in_active_voice(parser("Has the cake been eaten by the dog?")[:])
    assert read.text == "Has the dog eaten the cake?"


def test_a_sentence_without_a_parse_stays():
    # The tokenizer merges the smiley's marks, which leaves the tokens' tree edges out of date.
    sentence = spacy.blank("en")('"The vase was broken by them :)", he said. (I don\'t.)')[:]
    assert in_active_voice(sentence)[0] is sentence


def test_names_keep_their_spelling_and_tokens_their_places(parser):
    sentence = list(parser("It rained. Skype was bought by eBay.").sents)[1]
    read, places = in_active_voice(sentence)
    assert (read.text, places) == ("eBay bought Skype.", [4, 2, 0, 5])


PHRASES = st.sampled_from(
    ["the dog", "New York", "him", "Ann and I", "(a) cat", "what", "the king of Spain", "\n"]
)
VERBS = st.sampled_from(["was seen by", "isn't being sold by", "'s been hit today by", "and", ","])


@given(st.lists(st.tuples(PHRASES, VERBS, PHRASES), min_size=1, max_size=3))
def test_only_be_and_by_are_left_out(parser, clauses):
    for sentence in parser(" and ".join(map(" ".join, clauses))).sents:
        read, places = in_active_voice(sentence)
        assert len(read) == len(places) == len(set(places))
        assert {t.lemma_ for i, t in enumerate(sentence) if i not in places} <= {"be", "by"}


def test_a_faulty_parse_loses_no_word(parser):
    sound, rng, changed = (
        parser("Today the king has not been warned by the twins here."),
        random.Random(0),
        0,
    )
    labels = "aux auxpass nsubjpass agent pobj neg prt conj det".split()
    choices = {"deps": labels, "tags": "VB VBD VBZ VBN MD NN PRP".split()}
    for _ in range(1000):
        parse = {"deps": [t.dep_ for t in sound], "tags": [t.tag_ for t in sound]}
        parse |= {"heads": [t.head.i for t in sound], "lemmas": [t.lemma_ for t in sound]}
        for key in rng.choices(["deps", "tags"], k=3):
            parse[key][rng.randrange(len(sound))] = rng.choice(choices[key])
        parse["ents"] = [rng.choice(["O", "O", "B-ORG"]) for _ in sound]
        doc = Doc(parser.vocab, [t.text for t in sound], **parse)
        read, places = in_active_voice(doc[:])
        changed += read.doc is not doc
        assert len(Words.of(read)) == len(set(places)) >= len(doc) - 2
    assert changed > 100
