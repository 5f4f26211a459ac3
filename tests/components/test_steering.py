import copy

import pytest
import spacy

from spacy_paraphrase import OrderError, ParaphraseStatus, SettingError
from tests.fakes import reciting

pytestmark = pytest.mark.usefixtures("fakes")

LEASE = "She signed the lease on Tuesday."


def test_a_spans_order_counts_from_its_start(fakes, parser, paraphraser):
    passive, order = "The cat was chased by the dog.", [3, 4, 2, 0, 1, 5]
    fakes.writer.script = reciting(passive)
    (found,) = paraphraser.paraphrase(
        parser("It was late. The dog chased the cat.")[4:], order=order
    )
    assert (found.text, found.order, found.compliance) == (passive, order, 1)
    assert {prompt.view for prompt in fakes.writer.prompts} == {"the cat chased The dog"}


def test_front_moves_a_span_to_the_start(parser, paraphraser):
    doc = parser("She signed the lease on Tuesday.")
    found = paraphraser.paraphrase(doc, front=doc[4:6], n=2)
    assert (len(found), found.status.code) == (2, "ok")
    assert all(p.text.startswith("On Tuesday") for p in found)
    assert doc._.paraphrase_status.code == "not_processed"


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"order": [0, 1]}, OrderError, "no permutation of 4 tokens.*exactly once"),
        ({"front": 2}, OrderError, "Give words of the text"),
        ({"front": " . "}, OrderError, "Give words of the text"),
        ({"min_quality": 90}, SettingError, "from 0 to 1"),
        ({"min_quality": "high"}, SettingError, "from 0 to 1"),
        ({"min_quality": 0.9, "check": False}, SettingError, "verifier, which does not run"),
        ({"seed": "a"}, SettingError, "whole number"),
        ({"check": "no"}, SettingError, "True or False"),
        ({"quality": 1}, SettingError, "no option `quality`. Choose from: n, .*min_quality"),
        ({"order": [0, 1, 2, 3], "front": "home"}, SettingError, "Give only one"),
        ({"n": 0}, SettingError, "from 1 to 100"),
        ({"novelty": "wild"}, SettingError, '"low", "medium" or "high"'),
        ({"style": "wild"}, SettingError, '"casual" or "formal"'),
        ({"style": "casual", "novelty": "low"}, SettingError, "Give only one"),
    ],
)
def test_bad_arguments_name_the_remedy(parser, paraphraser, arguments, error, message):
    with pytest.raises(error, match=message):
        paraphraser.paraphrase(parser("We went home."), **arguments)


def test_a_span_of_another_doc_cannot_be_fronted(parser, paraphraser):
    with pytest.raises(OrderError, match="same Doc"):
        paraphraser.paraphrase(parser("We went home."), front=parser("We went home.")[2:3])


@pytest.mark.parametrize("front", ["on Tuesday", "ON  tuesday ", "on Tuesday."])
def test_front_can_be_a_string(parser, paraphraser, front):
    doc = parser(LEASE)
    assert paraphraser.paraphrase(LEASE, front=front, n=1) == (
        paraphraser.paraphrase(doc, front=doc[4:6], n=1)
    )


@pytest.mark.parametrize("front", ["on Friday", "ease", "Tuesday. It"])
def test_words_that_no_sentence_has_get_a_status(fakes, paraphraser, front):
    found = paraphraser.paraphrase(f"{LEASE} It was late.", front=front)
    assert (found, found.status) == ([], ParaphraseStatus("front_not_found", 5, 0))
    assert not fakes.writer.calls


def test_an_output_begins_with_the_very_words_of_front(fakes, paraphraser):
    right = "Once the shop cut its prices, sales doubled."
    fakes.writer.script = reciting(
        "The shop cut its prices, and sales doubled.",
        "Once the shop lowered its prices, sales doubled.",
        right,
    )
    text, front = "Sales doubled once the shop cut its prices.", "once the shop cut its prices"
    found = paraphraser.paraphrase(text, front=front, rules=False)
    assert ([p.text for p in found], found.status.dropped["not_fronted"]) == ([right], 2)


def test_a_text_gets_nothing_if_its_fronted_sentence_does(fakes, paraphraser):
    fakes.writer.script = reciting()
    found = paraphraser.paraphrase(f"{LEASE} We went home.", front="went")
    assert (found, found.status.code, found.status.returned) == ([], "too_few", 0)


def test_a_string_gets_what_the_pipeline_gives_it(nlp, paraphraser):
    texts = [LEASE, f"It rained all day. {LEASE} ", "", "x = f(y);"]
    stored = [nlp(text)._.paraphrases for text in texts]
    for found in (map(paraphraser.paraphrase, texts), paraphraser.paraphrase_texts(iter(texts))):
        assert [(x, x.status) for x in found] == [(x, x.status) for x in stored]
    assert [own.status.code for own in stored] == ["ok", "ok", "empty", "not_a_sentence"]
    assert copy.deepcopy(stored[0]).status == stored[0].status


def test_a_string_goes_through_the_earlier_components_only(fakes):
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("span_ruler")
    ruler.add_patterns([{"label": "TERM", "pattern": "lease"}])
    config = {"protect": [{"spans": "ruler"}], "novelty": "medium"}
    paraphraser = nlp.add_pipe("reap_paraphraser", config=config)
    nlp.add_pipe("textcat")  # It has no weights, so it would fail.
    fakes.writer.script = reciting("She signed the contract on Tuesday.")
    assert paraphraser.paraphrase(LEASE).status.dropped["protected_changed"] == 1


def test_one_text_and_several_are_not_mixed_up(paraphraser):
    with pytest.raises(SettingError, match=r"use paraphrase_texts\(\)"):
        paraphraser.paraphrase([LEASE])
    with pytest.raises(SettingError, match=r"use paraphrase\(\)"):
        next(paraphraser.paraphrase_texts(LEASE))


@pytest.mark.parametrize("method", ["paraphrase", "augment"])
def test_a_calls_options_hold_for_that_call_alone(fakes, parser, paraphraser, method):
    def call(**options):
        return getattr(paraphraser, method)(parser(LEASE), n=2, **options)

    strict = call(min_quality=1)
    assert (strict, strict.status.code) == ([], "too_few") and strict.status.dropped["low_quality"]
    read = len(fakes.verifier.pairs)
    assert len(call(check=False)) == 2 and len(fakes.verifier.pairs) == read
    assert call().status.code == "ok" and len(fakes.verifier.pairs) > read

    def costs(**options):
        fakes.writer.calls.clear()
        call(**options)
        return [attempt.copy_cost for attempt in fakes.writer.calls[0][0].attempts]

    assert costs(seed=1) == costs(seed=1) != costs() == costs(seed=0)


def test_configured_options_hold_for_every_call_until_they_are_replaced(parser):
    paraphraser = spacy.blank("en").add_pipe("reap_paraphraser", config={"n": 3, "protect": ["a"]})
    from_config = paraphraser.settings
    paraphraser.configure(n=2, style="formal", protect="lease")
    assert [p.kind for p in paraphraser(parser(LEASE))._.paraphrases] == ["formal"] * 2
    with pytest.raises(SettingError, match="verifier, which does not run"):
        paraphraser.configure(check=False, min_quality=0.9)
    paraphraser.configure()
    assert paraphraser.settings == from_config
