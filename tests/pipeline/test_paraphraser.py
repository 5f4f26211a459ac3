"""What users get from the shipped weights."""

import random

import numpy as np
import pytest
import spacy
import torch

from spacy_paraphrase import ParaphraseWarning
from spacy_paraphrase.syntax.words import fingerprint, realised_tau, word_change

TEXTS = [
    "If it keeps raining, I will stay at home.",
    "The mayor opened the new library on Saturday despite the protests.",
    "How do I cancel my subscription before the trial ends?",
    "Our team fixed the bug after a customer reported it.",
]


@pytest.fixture(scope="module")
def docs(nlp):
    return list(nlp.pipe(TEXTS))


@pytest.mark.parametrize("text", TEXTS)
def test_outputs_are_distinct_ranked_and_reordered(docs, text):
    doc = docs[TEXTS.index(text)]
    found = doc._.paraphrases
    assert len({fingerprint(str(p)) for p in found} - {fingerprint(text)}) == len(found) == 5
    assert [p.score for p in found] == sorted((p.score for p in found), reverse=True)
    assert all(0 <= p.score <= 1 and sorted(p.order) == list(range(len(doc))) for p in found)
    tokens = [token.text for token in doc]
    assert min(realised_tau(tokens, p.text, range(len(doc)))[0] for p in found) <= 0.7
    status = doc._.paraphrase_status
    assert (status.code, status.requested, status.returned) == ("ok", 5, 5)


def test_alone_it_gives_the_same_result(docs):
    alone = spacy.load("en_core_web_sm")
    alone.add_pipe("reap_paraphraser")
    assert [alone(text)._.paraphrases for text in TEXTS] == [doc._.paraphrases for doc in docs]


def test_a_blank_pipeline_keeps_the_order_and_warns_once():
    blank = spacy.blank("en")
    blank.add_pipe("reap_paraphraser", config={"n": 2})
    with pytest.warns(ParaphraseWarning, match="no dependency parse") as caught:
        docs = [blank(text) for text in TEXTS[:2]]
    assert len(caught) == 1
    for doc in docs:
        assert [p.order for p in doc._.paraphrases] == [list(range(len(doc)))] * 2


def test_global_random_state_is_untouched():
    def states():
        return random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()

    fresh = spacy.load("en_core_web_sm")
    before = states()
    fresh.add_pipe("reorder_sow")
    fresh.add_pipe("reap_paraphraser", config={"backend": "torch", "n": 2, "seed": 7})
    assert fresh(TEXTS[0])._.paraphrases == fresh(TEXTS[0])._.paraphrases != []
    assert states() == before


def test_another_seed_gives_other_outputs(docs):
    other = spacy.load("en_core_web_sm")
    other.add_pipe("reap_paraphraser", config={"seed": 1})
    assert any(other(doc.text)._.paraphrases != doc._.paraphrases for doc in docs)


def test_novelty_sets_how_many_words_reap_changes(parser):
    paraphraser = spacy.blank("en").add_pipe("reap_paraphraser", config={"check": False})

    def change(level):
        found = [(d.text, paraphraser.paraphrase(d, novelty=level)) for d in parser.pipe(TEXTS)]
        return np.mean([word_change(text, p.text) for text, outputs in found for p in outputs])

    assert change("low") < change("medium") < change("high")


def test_a_docs_entries_join_its_sentences(nlp):
    doc = nlp(" ".join(TEXTS[:2]))
    first, second = (sentence._.paraphrases[0] for sentence in doc.sents)
    assert doc._.paraphrases[0].text == f"{first} {second}"
    assert doc._.paraphrases[0].order == first.order + [i + len(first.order) for i in second.order]


def test_a_stream_is_read_a_batch_at_a_time(nlp):
    texts = iter(TEXTS * 1000)
    assert next(nlp.pipe(texts, batch_size=2))._.paraphrases
    assert len(list(texts)) > 3980


def test_without_rules_every_order_is_one_of_sows(docs):
    def has_foreign_order(**config):
        paraphraser = spacy.blank("en").add_pipe("reap_paraphraser", config=config)
        return any(
            p.order not in [own.order for own in doc._.reorderings]
            for doc in docs
            for p in paraphraser.paraphrase(doc)
        )

    assert has_foreign_order(check=False)
    assert not has_foreign_order(check=False, rules=False)
