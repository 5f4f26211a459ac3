"""A token's negation agrees with its spelling, whatever the network chose."""

import numpy as np
import pytest

from spacy_paraphrase.amr.anchored import Node
from spacy_paraphrase.amr.decoding import connect
from spacy_paraphrase.amr.inventory import Inventory
from spacy_paraphrase.amr.negation import settled
from spacy_paraphrase.amr.words import Words

SEEN = {"armed": "arm-01", "modified": "modify-01", "wrapped": "wrap-01", "come": "come-01"}
SEEN |= {"income": "income", "sensitivity": "sensitive-03", "valuable": "value-02"}
INVENTORY = Inventory(
    dict.fromkeys(["roles", "bundles", "labels", "features"], [])
    | {"by_word": {word: {label: 1} for word, label in SEEN.items()}}
    | {"by_lemma": {}, "rules": [(0, "", "")]}
)


@pytest.mark.parametrize(
    ("text", "chosen", "wanted"),
    [
        ("He is unarmed", "arm-01", "arm-01 =-"),
        ("It is unmodified", "modified =-", "modify-01 =-"),
        ("I saw his insensitivity", "insensitivity", "sensitive-03 =-"),
        ("I am unsure", "unsure =-", "sure =-"),
        ("I am unsure", "unsure", "unsure"),
        ("It is reversible", "reverse-01 =-", "reverse-01"),
        ("It is discernible", "discernible =-", "discernible"),
        ("They disembarked", "embark-01", "disembark-01"),
        ("It is uneven", "uneven-02 =-", "even-02 =-"),
        ("It is tasteless", "taste-01 =-", "taste-01 =-"),
        ("It is invaluable", "value-02", "value-02"),
        ("I have an income", "income", "income"),
        ("This is the gift that she unwrapped", "wrap-01 =-", "unwrap-01"),
        ("I don t", "=-", "=-"),
        ("Take plan T", "=-", "t"),
    ],
)
def test_the_last_word_is_settled(parser, text, chosen, wanted):
    words, (label, *bundle) = Words.of(parser(text)[:]), chosen.split()
    label, bundle = settled(words, len(words) - 1, label, bundle, INVENTORY)
    assert [label, *bundle] == wanted.split()


def test_an_affix_negates_its_own_word():
    nodes = [Node("leave-11", (0,)), Node("arm-01", (1,)), Node("=-", (1,), secondary=True)]
    edges = np.zeros((3, 3, 2))
    edges[0, 1, 0], edges[0, 2, 1], edges[1, 2, 0] = 0.9, 0.9, 0.6
    edges[1, 2, 1] = 0.05
    graph = connect(nodes, edges, np.array([1.0, 0, 0]), [":manner", ":polarity"])
    assert graph.edges == [(0, ":manner", 1), (1, ":polarity", 2)]
