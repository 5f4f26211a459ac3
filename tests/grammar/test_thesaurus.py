from collections import Counter
from pathlib import Path

import pytest
import spacy

from spacy_paraphrase.grammar import thesaurus
from spacy_paraphrase.grammar.thesaurus import substitutions


@pytest.fixture(scope="module")
def offered():
    nlp = spacy.load("en_core_web_sm")

    def offered(text, fixed=()):
        doc = nlp(text)
        found = substitutions(doc[:], fixed)
        return {(doc[own.tokens.start : own.tokens.stop].text, own.text) for own in found}

    return offered


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("She bought a coat.", "bought", "purchased"),
        ("He is buying a coat.", "buying", "purchasing"),
        ("The companies merged.", "companies", "firms"),
        ("Most people agree.", "people", "individuals"),
        ("How do I pay?", "How do I", "how can I"),
    ],
)
def test_a_substitute_is_inflected_to_fit(offered, text, old, new):
    assert (old, new.lower()) in {(a, b.lower()) for a, b in offered(text)}


@pytest.mark.parametrize(
    ("phrase", "kind", "tag", "wanted"),
    [
        ("really like", "v", "VBZ", "really likes"),
        ("rely on", "v", "VBD", "relied on"),
        ("reply to", "v", "VBZ", "replies to"),
        ("head of state", "n", "NNS", "heads of state"),
        ("phone call", "n", "NNS", "phone calls"),
    ],
)
def test_a_phrase_is_inflected_at_its_head(phrase, kind, tag, wanted):
    assert thesaurus._inflected(phrase, kind, tag) == wanted


def test_a_verb_is_not_parted_from_its_particle(offered):
    assert "bought" not in dict(offered("They bought their rivals out."))


def test_fixed_tokens_are_left(offered):
    assert "bought" not in dict(offered("She bought a coat.", {1}))


def test_an_opening_phrase_is_replaced_only_at_the_start(offered):
    assert "Please tell me" in dict(offered("Please tell me the time."))
    assert "please tell me" not in dict(offered("If it is late, please tell me the time."))


def test_every_entry_is_well_formed_and_listed_once():
    lines = Path(thesaurus.__file__).with_suffix(".txt").read_text("utf-8").splitlines()
    rows = [line.split(" ; ") for line in lines if not line.startswith("#")]
    assert max(Counter((kind, head.lower()) for kind, head, _ in rows).values()) == 1
    for kind, head, others in rows:
        assert kind in set("vnarxs")
        assert all(other.lstrip("?").strip() not in ("", head) for other in others.split(", "))


def test_text_with_no_parse_is_read_where_the_tokenizer_has_merged_marks():
    doc = spacy.blank("en")('He wrote "fine :)", but it rained. (I don\'t.)')
    assert "yet" in {own.text for own in substitutions(doc[:])}
