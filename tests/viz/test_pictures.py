import os
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_paraphrase import GraphError, Paraphrase, SettingError, render
from spacy_paraphrase.text.words import complete_order
from spacy_paraphrase.viz.moves import blocks

HOSTILE = "<script>document.title='run'</script><img src=x onerror=alert(1)> & \"q\""
PASSIVE = Paraphrase("The cat was chased by the dog.", 0.9, [3, 4, 2, 0, 1, 5], 1.0)


def having(html, name):
    return [x for x in ElementTree.fromstring(html).iter() if x.get("class") == name]


def test_lines_join_each_word_to_its_new_place(parser):
    html = render(parser("The dog chased the cat."), paraphrases=[PASSIVE])
    words = having(html, "word")
    above, below = ({w.get("x"): w.text.lower() for w in row} for row in (words[:6], words[6:]))
    paths = [link.get("d")[1:].split() for link in having(html, "link")]
    assert [above[d[0]] for d in paths] == [below[d[-2]] for d in paths] and len(paths) == 5
    assert [w.text for w in words if w.get("font-style")] == ["was", "by"]
    assert len(having(html, "moved")) == 3 and ">subject<" in html and ">object<" in html


def test_a_processed_doc_draws_its_own_paraphrases(fakes, nlp):
    doc = nlp("She signed the lease on Tuesday.")
    assert render(doc).count("<svg") == len(doc._.paraphrases) > 0


def test_a_free_rewrite_shows_its_kind_and_boxes_only_the_words_that_it_kept(parser):
    doc, text = parser("Dogs always chased the cat on Monday."), "On Monday, hounds ran after it."
    order = complete_order([token.text for token in doc], text)
    html = render(doc, paraphrases=[Paraphrase(text, 0.8, order, 1.0, kind="casual")])
    assert [label.text for label in having(html, "kind")] == ["casual"]
    gone = [w.text for w in having(html, "word") if w.get("text-decoration") == "line-through"]
    assert gone == ["Dogs", "always", "chased", "the", "cat"]
    assert not having(html, "moved") and "compliance" not in html


def test_a_strings_paraphrases_are_drawn_and_so_is_the_reason_for_none(fakes, paraphraser):
    text = "The baby slept."
    assert render(text, paraphrases=paraphraser.paraphrase(text, n=2)).count("<svg") == 2
    none = paraphraser.paraphrase(text, construction="passive")
    assert "No paraphrases (not_applicable)." in render(text, paraphrases=none)


@given(st.permutations(range(7)))
def test_only_what_changes_places_is_boxed(order):
    boxed = {i for run in blocks(order, range(7)) for i in run}
    crossing = {a for a in order for b in order if (a < b) != (order.index(a) < order.index(b))}
    assert boxed == crossing


def test_graphs_differ_only_where_their_triples_do():
    first = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))"
    same = "(x / want-01 :ARG1 (y / go-02) :ARG0 (z / boy :ARG0-of y))"
    assert not any(having(render(first, same), name) for name in ("alone", "changed", "differs"))
    html = render(first, first.replace("boy", "girl :polarity -"))
    assert len(having(html, "changed")) == 2 and len(having(html, "link")) == 3
    assert [role.text for role in having(html, "differs")] == [":polarity"]


def hostile_pictures(parser):
    doc = parser(HOSTILE)
    doc._.amr = '(a / <b> :<i> "</text><script>alert(1)</script>")'
    paraphrase = Paraphrase(HOSTILE, 1, list(range(len(doc))), 1)
    return [render(doc, paraphrases=[paraphrase]), render(doc, doc), render(doc, doc, page=True)]


def test_text_stays_text(parser):
    for html in hostile_pictures(parser)[:2]:
        elements = list(ElementTree.fromstring(html).iter())
        assert HOSTILE in "".join(elements[0].itertext())
        tags = {element.tag.rpartition("}")[2] for element in elements}
        assert tags <= {"div", "span", "u", "i", "svg", "rect", "path", "text"}


@pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium on the PATH")
def test_a_browser_shows_it_as_text(parser, tmp_path):
    (tmp_path / "a.html").write_text(hostile_pictures(parser)[2])
    flags = "--headless --disable-gpu --no-first-run --disable-background-networking --dump-dom"
    command = ["chromium", *flags.split(), "--host-resolver-rules=MAP * ~NOTFOUND"]
    command += ["--no-sandbox"] if os.geteuid() == 0 else []
    command += [f"--user-data-dir={tmp_path}/profile", (tmp_path / "a.html").as_uri()]
    page = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    assert "<title>spacy-paraphrase" in page and "&lt;script&gt;" in page and "<img" not in page


def test_what_cannot_be_drawn_says_why(parser):
    doc = parser("It rains.")
    with pytest.raises(SettingError, match="nothing to draw"):
        render(doc)
    with pytest.raises(SettingError, match="not this text's"):
        render(doc, paraphrases=[PASSIVE])
    with pytest.raises(SettingError, match="has no graph"):
        render(doc, "(r / rain-01)")
    with pytest.raises(GraphError):
        render("It rains.")
