"""`construction` in the component, around a fake writer."""

import pytest
import spacy
from spacy.tokens import Span

from spacy_paraphrase import ParaphraseStatus, SettingError
from tests.fakes import reciting

pytestmark = pytest.mark.usefixtures("fakes")

TEXT, PASSIVE = "The auditors found two errors.", "Two errors were found by the auditors."
REWORDED = "Two mistakes were spotted by the auditors."


def texts(found):
    return {own.text for own in found}


def attempts(fakes):
    return [attempt for (task,) in fakes.writer.calls for attempt in task.attempts]


@pytest.mark.parametrize("check", [True, False])
def test_reap_gets_the_order_and_only_outputs_with_the_construction_pass(fakes, paraphraser, check):
    fakes.writer.script = reciting("The auditors spotted two mistakes.", REWORDED)
    found = paraphraser.paraphrase(TEXT, construction="passive", check=check)
    assert texts(found) == {PASSIVE, REWORDED} and found[0].order == [3, 4, 2, 0, 1, 5]
    assert (found.status.code, found.status.dropped["construction_missing"]) == ("too_few", 1)
    asked = {(attempt.prompt.view, attempt.start) for attempt in attempts(fakes)}
    assert asked == {("two errors found The auditors", "Two errors")}
    assert {prompt.kind for prompt in fakes.writer.prompts} == {"reorder", "reword", "recast"}


@pytest.mark.parametrize("option", [{"rules": False}, {"style": "formal"}, {"novelty": "medium"}])
def test_a_rules_own_text_is_left_out_without_rules_or_for_another_kind(fakes, paraphraser, option):
    fakes.writer.script = reciting(REWORDED)
    assert texts(paraphraser.paraphrase(TEXT, construction="passive", **option)) == {REWORDED}


def test_a_rules_text_must_pass_the_verifier_and_is_not_outranked_for_its_plainness(
    fakes, paraphraser
):
    fakes.writer.script = reciting(TEXT, REWORDED)  # The second request is for a rewording.
    for score, expected in [(0.88, PASSIVE), (0.1, REWORDED)]:
        fakes.verifier.scores = {PASSIVE: score, REWORDED: 0.89}
        assert texts(paraphraser.paraphrase(TEXT, construction="passive", n=1)) == {expected}


def test_only_a_rules_text_for_a_named_construction_has_the_lower_floor(fakes, paraphraser):
    fakes.writer.script = reciting(TEXT, REWORDED)
    fakes.verifier.scores = {PASSIVE: 0.65, REWORDED: 0.65}
    assert texts(paraphraser.paraphrase(TEXT, construction="passive")) == {PASSIVE}
    assert not paraphraser.paraphrase(TEXT, construction="passive", min_quality=0.75)
    assert texts(paraphraser.paraphrase(TEXT)).isdisjoint({PASSIVE, REWORDED})


@pytest.mark.parametrize(
    ("construction", "source", "expected"),
    [
        ("cleft", "Maria laughed.", "It was Maria who laughed."),
        ("existential", "A fire broke out.", "There was a fire."),
    ],
)
def test_a_construction_is_no_near_copy_and_no_loss_of_content(
    fakes, paraphraser, construction, source, expected
):
    fakes.writer.script = reciting()
    assert texts(paraphraser.paraphrase(source, construction=construction)) == {expected}


def test_a_rough_draft_is_never_an_output(fakes, paraphraser):
    fakes.writer.script = reciting(mended := "There are three bakeries on our street.")
    found = paraphraser.paraphrase("Our street has three bakeries.", construction="existential")
    assert texts(found) == {mended}


def test_a_sentence_that_does_not_admit_it_says_so_and_stays(fakes, paraphraser):
    found = paraphraser.paraphrase("The baby slept.", construction="passive")
    assert (found, found.status) == ([], ParaphraseStatus("not_applicable", 5, 0))
    assert not fakes.writer.calls
    fakes.writer.script = reciting()
    found = paraphraser.paraphrase(f"The baby slept. {TEXT}", construction="passive", n=1)
    assert (texts(found), found.status.code) == ({f"The baby slept. {PASSIVE}"}, "ok")
    assert found.status.dropped["not_applicable"] == 1


def test_a_start_is_shown_as_its_source_is(fakes, paraphraser):
    link = "https://example.org/a/long/path"
    paraphraser.paraphrase(f"We moved the files to {link} 🎉🎉 today.", front=f"to {link} 🎉🎉")
    assert {attempt.start for attempt in attempts(fakes)} == {"To {name} 😀"}


def test_copies_have_the_construction_and_their_labels(fakes, nlp, paraphraser):
    fakes.writer.script = reciting()
    doc, other = nlp.make_doc("Maria painted the fence."), nlp.make_doc("The baby slept.")
    doc.ents = [Span(doc, 0, 1, "PAINTER")]
    (copy,), none = paraphraser.augment_docs([doc, other], construction="passive")
    assert copy.text == "The fence was painted by Maria." and copy.ents[0].start == 5
    assert (none, none.status.code) == ([], "not_applicable")


def test_it_can_be_the_components_setting(fakes):
    fakes.writer.script = reciting()
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("reap_paraphraser", config={"construction": "passive"})
    assert texts(nlp(TEXT)._.paraphrases) == {PASSIVE}


def test_it_needs_a_parser_for_the_source_and_for_the_outputs(parser):
    paraphraser = spacy.blank("en").add_pipe("reap_paraphraser")
    for text, message in [(TEXT, "needs a text with tags"), (parser(TEXT), "has no parser")]:
        with pytest.raises(SettingError, match=message):
            paraphraser.paraphrase(text, construction="passive")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"construction": "past"}, 'Give one of "passive", .*"clause_order"'),
        ({"construction": "passive", "front": "two errors"}, "Give only one"),
        ({"construction": "passive", "order": range(6)}, "Give only one"),
    ],
)
def test_bad_arguments_name_the_remedy(paraphraser, arguments, message):
    with pytest.raises(SettingError, match=message):
        paraphraser.paraphrase(TEXT, **arguments)
