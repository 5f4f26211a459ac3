"""SOW with the shipped weights."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_paraphrase.sow.search import OrderSearch, shipped_network
from spacy_paraphrase.syntax.constituents import Constituent, phrase

TEXTS = [
    "If it keeps raining, I will stay at home.",
    "The storm destroyed the old pier last winter.",
    "Mail {first_name} at jo@example.org before the well-known shop closes.",
]
WORDS = "the dog saw a cat because we left on Monday , and if it rains {x} . ? not".split()


@pytest.fixture(scope="module")
def search():
    return OrderSearch(shipped_network())


def arranged(search, doc):
    return [
        " ".join(doc[i].lower_ for i in r.order if not doc[i].is_punct) for r in search([doc[:]])[0]
    ]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=20))
def test_orders_are_distinct_ranked_permutations(parser, search, words):
    doc = parser(" ".join(words))
    found, source = search([doc[:]])[0], list(range(len(doc)))
    assert all(sorted(r.order) == source and len(r.rules) <= 3 for r in found)
    assert len({tuple(r.order) for r in found}) == len(found) <= 10
    assert [r.score for r in found] == sorted((r.score for r in found), reverse=True)
    assert [r.order for r in found if not r.rules] == [source]


def test_clauses_swap(parser, search):
    assert "i will stay at home if it keeps raining" in arranged(search, parser(TEXTS[0]))[:3]


def test_objects_and_adjuncts_come_first(parser, search):
    orders = arranged(search, parser(TEXTS[1]))
    assert "last winter the storm destroyed the old pier" in orders
    assert "the old pier destroyed the storm last winter" in orders


def test_placeholders_and_compounds_stay_whole(parser, search):
    doc = parser(TEXTS[2])
    for reordering in search([doc[:]])[0]:
        text = "".join(doc[i].text for i in reordering.order)
        assert "{first_name}" in text and "well-known" in text


def test_neither_batch_nor_cache_changes_a_result(parser, search):
    sentences = [doc[:] for doc in parser.pipe(TEXTS)]
    alone = [OrderSearch(shipped_network())([sentence])[0] for sentence in sentences]
    assert search(sentences) == alone == search(sentences)


def test_another_parser_can_supply_the_constituents(parser):
    def halves(sentence):
        leaves = [Constituent(t.tag_, i, i + 1) for i, t in enumerate(sentence)]
        return phrase("S", [phrase("SBAR", leaves[:3]), phrase("S", leaves[3:])])

    doc = parser("When it rains we read books")
    orders = arranged(OrderSearch(shipped_network(), parser=halves), doc)
    assert "we read books when it rains" in orders
