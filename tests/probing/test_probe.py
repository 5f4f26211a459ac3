"""`probe`, on a pipeline whose failures are known."""

import pytest
import spacy
from spacy.language import Language
from spacy.tokens import Span

from spacy_paraphrase import SettingError, probe, render
from spacy_paraphrase.probing.report import Prediction, ProbeReport, Rate, Trial
from spacy_paraphrase.probing.running import ProbedPipeline
from tests.fakes import brittle_model, faithful, spoiling

Language.component("brittle_model", func=brittle_model)

CARD, PLAN, CASH = "I lost my card today.", "I want the gold plan now.", "We need some more cash."
OPTIONS = {"n": 3, "novelty": "medium"}


@pytest.fixture
def model(fakes):
    """The writer's first three outputs, which are the best, begin with an adverb each."""
    fakes.writer.script = lambda x, number: faithful(x, number) if number < 3 else x.source
    nlp = spacy.blank("en")
    nlp.add_pipe("brittle_model")
    return nlp


def test_the_rates_count_each_change_once(model, paraphraser):
    report = probe(model, iter([CARD, PLAN, CASH, "x = f(y);"]), paraphraser, **OPTIONS)
    assert (report.rate, report.paraphrases, report.texts) == (2 / 9, Rate(2, 9), Rate(2, 3))
    assert report.by_kind == {"reword": Rate(2, 9)}
    assert report.by_category == {"card": Rate(1, 3), "cash": Rate(0, 6)}
    assert (report.by_entity, report.untested) == ({"PLAN": Rate(1, 3)}, {"not_a_sentence": 1})
    assert [(trial.row, trial.changed) for trial in report.worst] == [
        (1, ["entities"]),
        (0, ["categories"]),
    ]
    assert "card            1         3   33.3%" in str(report)
    assert "-> cash 0.80, [gold plan](PLAN)" in str(report)
    assert len(probe(model, [CARD, PLAN], paraphraser, worst=1, **OPTIONS).worst) == 1


def test_a_failure_has_its_docs_labels_or_else_the_pipelines(model, paraphraser):
    doc = model.make_doc(CARD)
    doc.cats, doc.ents = {"lost": 1.0}, [Span(doc, 2, 4, "THING")]
    first, second = probe(model, [doc, PLAN], paraphraser, **OPTIONS).failures
    assert (first.text, first.cats) == ("Frankly, I lost my card today.", {"lost": 1.0})
    assert [(x.text, x.label_) for x in (*first.ents, *second.ents)] == [
        ("my card", "THING"),
        ("gold plan", "PLAN"),
    ]
    assert (second.text, second.cats) == (f"Honestly, {PLAN}", {"card": 0.0, "cash": 1.0})


@pytest.mark.parametrize("text", [PLAN, "Gold plan is what I want."])
def test_a_paraphrase_without_an_entitys_words_is_not_held_against_the_pipeline(
    model, paraphraser, fakes, text
):
    fakes.writer.script = lambda x, number: spoiling("old plan", "old deal")(x, number + 2)
    report = probe(model, [text], paraphraser, **OPTIONS)
    assert report.paraphrases.total and report.rate == 0


def test_an_entitys_letters_inside_another_word_do_not_stand_for_it(model, paraphraser, fakes):
    fakes.writer.script = lambda x, number: spoiling("old plan", "old planning")(x, number + 2)
    report = probe(model, ["Gold plan is what I want."], paraphraser, **OPTIONS)
    assert report.paraphrases.total and report.rate == 0


def test_each_classifier_decides_by_its_own_rule():
    nlp = spacy.blank("en")
    for label in "ab":
        (nlp.get_pipe if label == "b" else nlp.add_pipe)("textcat").add_label(label)
    nlp.add_pipe("textcat_multilabel", config={"threshold": 0.2}).add_label("c")
    nlp.add_pipe("reap_paraphraser")
    doc, model = nlp.make_doc("x"), ProbedPipeline(nlp)
    doc.cats = {"a": 0.3, "b": 0.4, "c": 0.25, "d": 0.45, "e": 0.6}
    assert model.categories(doc) == {"b": 0.4, "c": 0.25, "e": 0.6}
    doc.cats = {"x": 0.3, "y": 0.3, "z": 0.4}
    assert (model.categories(doc), model.disabled) == ({"z": 0.4}, ["reap_paraphraser"])


def test_a_pipeline_that_predicts_nothing_has_no_rate():
    report, nothing = ProbeReport(), Prediction("Some text.", {}, [])
    report.add([Trial(0, nothing, nothing, "reword", 0.9, 0)], "ok")
    assert report.rate is None and "nothing was tested" in str(report)


def test_the_picture_marks_what_changed_and_escapes_the_text():
    report, text = ProbeReport(), "<script> in Paris"
    before = Prediction(text, {"<b>": 0.9}, [(12, 17, "<i>")])
    report.add([Trial(7, before, Prediction(f"Yes {text}", {}, []), "recast", 0.9, 0.8)], "ok")
    html = render(report, jupyter=False)
    assert "&lt;script&gt;" in html.replace("</i></u>", "") and "<script" not in html
    assert "<u><i>Yes</i></u>" in html and "text 7 · recast" in html and "100.0%" in html
    assert html.count("&lt;b&gt;") == html.count("&lt;i&gt;") == 2


def test_bad_arguments_name_their_remedy(model, paraphraser):
    tagger = spacy.blank("en")
    tagger.add_pipe("sentencizer")
    for arguments, message in [
        ((tagger, [CARD], paraphraser), "neither categories nor entities"),
        (("en_core_web_sm", [CARD], paraphraser), "spacy.load"),
        ((model, CARD, paraphraser), "several texts"),
        ((model, [None], paraphraser), "string or a Doc"),
        ((model, [CARD], model), "reap_paraphraser"),
    ]:
        with pytest.raises(SettingError, match=message):
            probe(*arguments)
