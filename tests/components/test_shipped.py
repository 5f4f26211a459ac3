"""What users get from the shipped writer, verifier and judge.

A sentence takes seconds, so the tests share their results, and none depends on one wording.
"""

import random
from statistics import fmean

import numpy as np
import pytest
import spacy
import torch

from spacy_paraphrase.detection.encoder import NLI
from spacy_paraphrase.paraphrase.sizes import SIZES
from spacy_paraphrase.paraphrase.thresholds import MIN_ENTAILMENT, MIN_QUALITY
from spacy_paraphrase.paraphrase.verifier import VERIFIER, entailment_checker, verifier_checker
from spacy_paraphrase.results import KINDS
from spacy_paraphrase.runtime.hub import BaseModel
from spacy_paraphrase.runtime.network import LazyNetwork
from spacy_paraphrase.text.words import DEEP, fingerprint, overlap, realised_tau, word_change

MAYOR = "The mayor opened the new library on Saturday despite the protests."
TEXTS = [
    "If it keeps raining, I will stay at home.",
    MAYOR,
    "How do I cancel my subscription before the trial ends?",
    "Our team fixed the bug after a customer reported it.",
]
CPU = torch.device("cpu")


def paraphraser_with(**config):
    return spacy.blank("en").add_pipe("reap_paraphraser", config=config)


@pytest.fixture(scope="module")
def docs(nlp):
    return list(nlp.pipe(TEXTS))


@pytest.mark.parametrize("text", TEXTS)
def test_outputs_are_distinct_ranked_and_checked(docs, text):
    doc = docs[TEXTS.index(text)]
    found, status = doc._.paraphrases, doc._.paraphrase_status
    assert len({fingerprint(str(p)) for p in found} - {fingerprint(text)}) == len(found) >= 1
    assert [p.score for p in found] == sorted((p.score for p in found), reverse=True)
    for own in found:
        assert MIN_QUALITY <= own.score <= 1 and MIN_ENTAILMENT <= own.meaning <= 1
        assert sorted(own.order) == list(range(len(doc))) and own.kind in KINDS
    code = "ok" if len(found) == 5 else "too_few"
    assert (status.code, status.requested, status.returned) == (code, 5, len(found))


def test_most_sentences_get_a_reordering_and_half_a_deep_rewrite(docs):
    """In the blind pool, too, about half of the sentences get a deep one."""
    reordered = deep = 0
    for doc in docs:
        tokens, texts = [token.text for token in doc], [p.text for p in doc._.paraphrases]
        reordered += any(realised_tau(tokens, x, range(len(doc)))[0] <= 0.7 for x in texts)
        deep += any(overlap(text, doc.text) <= DEEP for text in texts)
    assert reordered >= 3 and deep >= 2 and sum(len(doc._.paraphrases) for doc in docs) >= 14


def test_alone_it_gives_the_same_and_touches_no_random_state_or_other_weights(
    docs, parser, monkeypatch
):
    """The AMR parser's and the detector's weights do not allow commercial use."""

    def states():
        return random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()

    kinds, load, before = set(), LazyNetwork.load, states()
    monkeypatch.setattr(LazyNetwork, "load", lambda *own: kinds.add(own[0].kind) or load(*own))
    assert paraphraser_with(threads=1).paraphrase(parser(TEXTS[0])) == docs[0]._.paraphrases
    assert states() == before and "reap" in kinds and kinds <= {"sow", "reap", "critic"}


def test_another_seed_gives_other_outputs(docs):
    other = paraphraser_with(seed=1)
    assert any(other.paraphrase(doc) != doc._.paraphrases for doc in docs)


def test_novelty_and_style_change_the_wording(parser):
    def written(**config):
        docs = paraphraser_with(n=2, check=False, rules=False, **config).pipe(
            parser.pipe(TEXTS[2:])
        )
        return [(doc.text, p.text) for doc in docs for p in doc._.paraphrases]

    low, medium, high = (
        fmean(word_change(*pair) for pair in written(novelty=level))
        for level in ("low", "medium", "high")
    )
    assert low < min(medium, high)
    casual, formal = (
        fmean(len(word) for _, text in written(style=style) for word in text.split())
        for style in ("casual", "formal")
    )
    assert casual < formal


@pytest.mark.parametrize(
    "text",
    ["The dog chased the cat.", "A stranger found my wallet.", "The jury praises the singers."],
)
def test_a_flipped_order_gives_the_passive(parser, paraphraser, text):
    doc, order = parser(text), [3, 4, 2, 0, 1, 5]
    (best,) = paraphraser.paraphrase(doc, order=order, n=1, novelty="low")
    assert (best.order, best.compliance) == (order, 1)
    assert best.text.lower().startswith(doc[3:5].text) and f"by {doc[:2].text.lower()}" in best.text


def test_the_writer_copies_placeholders_and_rare_strings(parser):
    strings = [
        ("{city}", "jo@example.org"),
        ("[NAME]", "https://example.org/a?b=1"),
        ("Ørsted-Nyström", "`make all`"),
        ("@jo_b", "v2.1.0"),
        ("McDonagh", "$40 👍🏽"),
    ]
    texts = ["We told {} about {} after the meeting.".format(*pair) for pair in strings]
    docs = paraphraser_with(n=1, check=False, rules=False).pipe(parser.pipe(texts))
    for pair, doc in zip(strings, docs, strict=True):
        (found,) = doc._.paraphrases
        assert [found.text.count(string) for string in pair] == [1, 1]


def test_entailment_must_hold_in_both_directions():
    texts = ["On Monday a tall man left.", "A man left on Monday.", "A tall man stayed on Monday."]
    group = ("A tall man left on Monday.", texts)
    ((same, vaguer, opposite),) = entailment_checker(NLI, CPU, True).both_ways([group], 1)
    assert same > 0.9 and max(vaguer, opposite) < 0.2


SOUND = [
    "Despite the protests, the mayor opened the new library on Saturday.",
    "The protests did not stop the mayor from opening the new library on Saturday.",
]
FAULTY = [
    "On Saturday the protests, the mayor opened despite the new library.",
    "The mayor opened the new library on Saturday because of the protests.",
    "The mayor closed the new library on Saturday despite the protests.",
]


def test_the_verifier_passes_sound_rewrites_even_if_deep_and_no_faulty_one():
    verifier = verifier_checker(VERIFIER, "default", CPU, True)
    sound, faulty = verifier.one_way([(MAYOR, SOUND), (MAYOR, FAULTY)], 1)
    assert min(sound) >= MIN_QUALITY and max(faulty) < 0.2


def test_the_verifiers_int8_scores_are_close_to_float32():
    words = MAYOR.split()
    group = MAYOR, [*SOUND, *FAULTY, *(" ".join(words[:i]) for i in range(4, 11))]
    (quick,), (exact,) = (
        verifier_checker(VERIFIER, "default", CPU, int8).one_way([group], 1)
        for int8 in (True, False)
    )
    assert fmean(abs(a - b) for a, b in zip(quick, exact, strict=True)) < 0.03


def test_the_small_size_writes_checked_paraphrases_without_the_large_models(monkeypatch):
    fetched, fetch = set(), BaseModel.fetch
    monkeypatch.setattr(BaseModel, "fetch", lambda *x: fetched.add(x[0].name) or fetch(*x))
    nlp = spacy.load("en_core_web_sm")
    small = nlp.add_pipe("reap_paraphraser", config={"size": "small", "n": 3})
    docs = list(nlp.pipe(TEXTS))
    assert sum(bool(doc._.paraphrases) for doc in docs) >= 3
    assert all(p.score >= MIN_QUALITY for doc in docs for p in doc._.paraphrases)
    assert SIZES["small"].writer_base.name in fetched and not any("large" in x for x in fetched)
    passive = small.paraphrase("A stranger found my wallet.", construction="passive")
    assert "by a stranger" in passive[0].text
