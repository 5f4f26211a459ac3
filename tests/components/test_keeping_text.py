"""What comes through the paraphraser unchanged, even if the writer is careless."""

import re

import pytest
import spacy

from spacy_paraphrase import SettingError
from tests.fakes import spoiling

pytestmark = pytest.mark.usefixtures("fakes")

MARKDOWN = """# Setup

Restart the server after you change the port.

```sh
echo "we left because it rained"
```

| The price rose last year. | 3 |
|---|---|

1. Open [the guide](https://example.org/a) before you begin.
> The old key stops working when you create a new one.
"""


@pytest.mark.parametrize(
    "string",
    [
        *("{city}", "[NAME]", "%s", "https://example.org/a?b=1", "jo@example.org", "`make all`"),
        *("Ørsted-Nyström", "McDonagh", '"head office"', "@jo_b"),
    ],
)
def test_placeholders_and_rare_strings_are_copied(fakes, nlp, string):
    fakes.writer.script = spoiling(string, string[:-1])
    found = nlp(f"We sent the signed report to {string} after the meeting.")._.paraphrases
    assert found and all(p.text.count(string) == 1 for p in found)


@pytest.mark.parametrize("string", ["3.5", "$40", "v2.1.0", "12 March 2021", "👍🏽"])
def test_numbers_dates_and_emoji_are_copied(fakes, nlp, string):
    fakes.writer.script = spoiling(string, string[:-1])
    found = nlp(f"The clerk wrote {string} on the form before we left.")._.paraphrases
    assert found and all(p.text.count(string) == 1 for p in found)


def test_lower_case_stays_lower_case(nlp):
    found = nlp("can i fly from paris to rome on monday")._.paraphrases
    assert found and all(p.text.islower() and p.text[-1].isalpha() for p in found)


@pytest.mark.parametrize(
    ("start", "end"), [('"', "."), ("", '."'), ("", '".'), ("", "”."), ("", '"!'), ("", '").')]
)
def test_a_lone_quotation_mark_stays_at_its_edge(nlp, start, end):
    found = nlp(f"{start}The village came out in the morning to greet us{end}")._.paraphrases
    shape = rf"{start}\w[\w ,]+\w{re.escape(end)}"
    assert found and all(re.fullmatch(shape, p.text) for p in found)


@pytest.mark.parametrize("end", ["", "."])
def test_an_inch_mark_stays_with_its_number(fakes, nlp, end):
    fakes.writer.script = spoiling('12"', "12")
    found = nlp(f'On Monday the carpenter cut the board to 12"{end}')._.paraphrases
    assert found and all('12"' in p.text for p in found)


def test_layout_and_typography_are_kept(nlp):
    doc = nlp("  We don’t open on Sundays.\n\n- The walk takes 5\u00a0minutes if you hurry.\n")
    assert doc._.paraphrases
    for paraphrase in doc._.paraphrases:
        first, second = paraphrase.text.split("\n\n- ")
        assert first.startswith("  ") and second.endswith("\n")
        assert "'" not in first and "5 minutes" not in second
        assert sorted(paraphrase.order) == list(range(len(doc)))


def test_repeated_spaces_between_sentences_are_kept(nlp):
    found = nlp("We left because it rained.   The  bus came late today.")._.paraphrases
    assert found and all(".   " in p.text for p in found)


def test_markdown_keeps_its_structure(fakes, nlp):
    fakes.writer.script = spoiling("{name}", "the guide")
    found = nlp(MARKDOWN)._.paraphrases
    assert found
    for paraphrase in found:
        pairs = list(zip(MARKDOWN.split("\n"), paraphrase.text.split("\n"), strict=True))
        changed = {i for i, (old, new) in enumerate(pairs) if old != new}
        assert changed and changed <= {2, 11, 12}
        assert pairs[11][1].startswith("1. ") and pairs[12][1].startswith("> ")
        assert "[the guide](https://example.org/a)" in pairs[11][1]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Der Zug kommt heute leider eine Stunde später.", "not_english"),
        ("Bitte senden Sie die Rechnung noch einmal.", "not_english"),
        ("Vă rugăm să trimiteți factura din nou.", "not_english"),
        ("Nous avons mangé dans un petit restaurant.", "not_english"),
        ("Поезд сегодня опаздывает на час.", "not_english"),
        ("for (i = 0; i < n; i++) { x[i] = 0; }", "not_a_sentence"),
        ("SELECT name FROM users WHERE id = 3", "not_a_sentence"),
        ("Quarterly Sales Report", "not_a_sentence"),
        ("https://example.org/a", "not_a_sentence"),
    ],
)
def test_other_text_is_left_alone_with_a_reason(nlp, text, code):
    doc = nlp(text)
    assert (doc._.paraphrases, doc._.paraphrase_status.code) == ([], code)


@pytest.mark.parametrize("text", ["Quarterly sales report", "cheap flights to rome"])
def test_a_fragment_is_rewritten(nlp, text):
    assert nlp(text)._.paraphrase_status.code == "ok"


def test_protect_takes_terms_patterns_spans_and_groups(fakes, parser, paraphraser):
    fakes.writer.script = spoiling("purchase a large", "buy a big")
    doc = parser("I want to purchase a large bag before the shop closes.")
    doc.spans["terms"] = [doc[3:7]]
    wanted = "purchase a large bag"
    assert not all(wanted in p.text for p in paraphraser.paraphrase(doc, novelty="high"))
    for protect in (wanted, re.compile("pur.*bag"), doc[3:7], doc.spans["terms"]):
        found = paraphraser.paraphrase(doc, novelty="high", protect=protect)
        assert found and all(wanted in p.text for p in found)
    own = spacy.blank("en").add_pipe("reap_paraphraser", config={"protect": [{"spans": "terms"}]})
    assert {wanted in p.text for p in own(doc)._.paraphrases} == {True}


@pytest.mark.parametrize("protect", [3, [" "], {"regex": "("}, {"tokens": [{"NO": 1}]}, b"x"])
def test_a_bad_protect_entry_is_refused(parser, paraphraser, protect):
    with pytest.raises(SettingError, match="`protect` has"):
        paraphraser.paraphrase(parser("We went home."), protect=protect)


def test_a_name_that_opens_the_sentence_keeps_its_capital_when_it_moves(nlp):
    texts = [p.text for p in nlp("Pfizer raised its prices last year.")._.paraphrases]
    assert any(not text.startswith("Pfizer") for text in texts)
    assert all("Pfizer" in text for text in texts)
