import pytest
import spacy

from spacy_paraphrase import SettingError, WeightsError

pytestmark = pytest.mark.usefixtures("fakes")

GOOD = "The gardener trimmed the hedge before the guests arrived."
LONG = "We bought " + "a red pen and " * 75 + "a book."


@pytest.mark.parametrize("text", ["", " ", "\n\t\u00a0", "...", "***\n"])
def test_text_without_words_gives_an_empty_list(nlp, paraphraser, text):
    doc = nlp(text)
    assert doc._.paraphrases == doc._.reorderings == paraphraser.paraphrase(doc) == []
    assert doc._.paraphrase_status.code == "empty"


@pytest.mark.parametrize("text", [LONG, "See " + "x" * 5000, "Read the word " + "龘" * 470])
def test_an_overlong_sentence_is_flagged_and_the_batch_goes_on(nlp, text):
    long, good = nlp.pipe([text, GOOD])
    assert (long._.paraphrases, long._.paraphrase_status.code) == ([], "too_long")
    assert good._.paraphrase_status.code == "ok"


def test_an_overlong_sentence_stays_as_it_is_in_its_doc(nlp):
    doc = nlp(f"{LONG}\n\n{GOOD}")
    assert len(doc._.paraphrases) == 5
    assert all(p.text.startswith(f"{LONG}\n\n") for p in doc._.paraphrases)
    assert doc._.paraphrase_status.code == "too_long"


def test_a_shortfall_has_its_reasons(parser):
    paraphraser = spacy.blank("en").add_pipe("reap_paraphraser", config={"n": 60})
    doc = paraphraser(parser("Who is it?"))
    status = doc._.paraphrase_status
    assert (status.code, status.requested) == ("too_few", 60)
    assert status.returned == len(doc._.paraphrases) < 60
    assert status.dropped["duplicate"]


@pytest.mark.parametrize(
    ("name", "config"),
    [
        ("reap_paraphraser", {"n": 0}),
        ("reap_paraphraser", {"threads": -1}),
        ("reap_paraphraser", {"max_tokens": 1000}),
        ("reorder_sow", {"k": 0}),
    ],
)
def test_a_setting_out_of_range_is_refused_at_once(name, config):
    with pytest.raises(SettingError, match="Give a whole number"):
        spacy.blank("en").add_pipe(name, config=config)


@pytest.mark.parametrize(("setting", "value"), [("size", "huge"), ("style", "polite")])
def test_a_misspelt_choice_is_refused_at_once(setting, value):
    with pytest.raises(ValueError, match=setting):
        spacy.blank("en").add_pipe("reap_paraphraser", config={setting: value})


@pytest.mark.parametrize("name", ["reorder_sow", "reap_paraphraser"])
def test_damaged_or_absent_weights_name_the_remedy(parser, tmp_path, name):
    (tmp_path / "weights").write_bytes(b"damaged")
    for pretrained, message in ((str(tmp_path / "weights"), "Restore"), (None, "initialize")):
        component = spacy.blank("en").add_pipe(name, config={"pretrained": pretrained})
        with pytest.raises(WeightsError, match=message):
            component(parser(GOOD))
