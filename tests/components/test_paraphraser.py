"""The component around a fake writer. test_shipped.py has the real one."""

import pytest
import spacy

from spacy_paraphrase import ParaphraseWarning
from spacy_paraphrase.reap.codecs import make_prompt
from spacy_paraphrase.text.words import fingerprint, realised_tau
from tests.fakes import reciting

pytestmark = pytest.mark.usefixtures("fakes")

TEXTS = [
    "If it keeps raining, I will stay at home.",
    "The mayor opened the new library on Saturday despite the protests.",
    "How do I cancel my subscription before the trial ends?",
    "Our team fixed the bug after a customer reported it.",
]


@pytest.fixture
def docs(fakes, nlp):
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


@pytest.mark.parametrize(
    ("setting", "kind"), [({"novelty": "high"}, "recast"), ({"style": "casual"}, "casual")]
)
def test_a_kind_can_be_set_for_the_component_or_for_a_call(parser, paraphraser, setting, kind):
    doc, own = parser(TEXTS[0]), spacy.blank("en").add_pipe("reap_paraphraser", config=setting)
    assert own(doc)._.paraphrases == paraphraser.paraphrase(doc, **setting)
    assert {p.kind for p in doc._.paraphrases} == {kind}
    assert {p.kind for p in own.paraphrase(doc, style="formal")} == {"formal"}


def test_a_docs_entries_join_its_sentences(nlp):
    doc = nlp(" ".join(TEXTS[:2]))
    first, second = (sentence._.paraphrases[0] for sentence in doc.sents)
    assert doc._.paraphrases[0].text == f"{first} {second}"
    assert doc._.paraphrases[0].order == first.order + [i + len(first.order) for i in second.order]


def test_a_stream_is_read_a_batch_at_a_time(nlp):
    texts = iter(TEXTS * 1000)
    assert next(nlp.pipe(texts, batch_size=2))._.paraphrases
    assert len(list(texts)) > 3980


def test_sows_orders_are_asked_for_and_without_rules_every_text_is_the_writers(fakes, docs):
    fakes.writer.script = reciting()

    def found(**config):
        paraphraser = spacy.blank("en").add_pipe("reap_paraphraser", config=config)
        return [p for doc in docs for p in paraphraser.paraphrase(doc)]

    assert found() and not found(rules=False)
    views = {make_prompt(d[:], x.order, "reorder").view for d in docs for x in d._.reorderings}
    assert set() < {prompt.view for prompt in fakes.writer.prompts if prompt.ordered} <= views
