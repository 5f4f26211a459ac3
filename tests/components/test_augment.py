from collections import Counter
from itertools import count, islice

import pytest
import spacy
from spacy.tokens import DocBin, Span

from spacy_paraphrase import SettingError
from tests.fakes import reciting

pytestmark = pytest.mark.usefixtures("fakes")

BLANK = spacy.blank("en")


def gold(text, *ents):
    doc = BLANK(text)
    doc.set_ents([Span(doc, *ent) for ent in ents])
    return doc


def labelled(spans):
    return Counter((span.text, span.label_, span.kb_id_) for span in spans)


def test_a_gold_doc_keeps_its_labels_and_is_not_changed(paraphraser):
    doc = gold(
        "Book a cheap flight to New York for my sister on Friday.",
        (2, 3, "PRICE"),
        (5, 7, "CITY"),
        (11, 12, "DAY"),
    )
    doc.cats = {"book": 1.0, "cancel": 0.0}
    doc.spans["sc"] = [Span(doc, 4, 7, "GOAL"), Span(doc, 5, 7, "CITY", kb_id="Q60")]
    doc.spans["sc"].attrs["by"] = "rule"
    doc.spans["none"] = []
    before = doc.to_bytes()
    copies = paraphraser.augment(doc, n=3)
    assert 0 < len(copies) == len({copy.text for copy in copies} - {doc.text}) <= 3
    for copy in copies:
        assert labelled(copy.ents) == labelled(doc.ents)
        assert labelled(copy.spans["sc"]) == labelled(doc.spans["sc"])
        assert (copy.spans["sc"].attrs, list(copy.spans["none"])) == ({"by": "rule"}, [])
        assert copy.cats == doc.cats and copy.cats is not doc.cats
        assert copy.has_annotation("ENT_IOB", require_complete=True)
    assert doc.to_bytes() == before


def test_a_repeated_text_keeps_the_label_of_its_place(paraphraser):
    doc = gold("I want to fly from Paris to Paris tomorrow.", (5, 6, "FROM"), (7, 8, "TO"))
    copies = paraphraser.augment(doc)
    assert copies
    for copy in copies:
        leads = {ent.label_: copy[ent.start - 1].lower_ for ent in copy.ents}
        assert leads["FROM"] in ("from", "of") and leads["TO"] in ("to", "into")


def test_token_annotation_is_left_unset(parser, paraphraser):
    doc = parser("Ana flew to Rome because the train was full.")
    copy = paraphraser.augment(doc)[0]
    assert labelled(copy.ents) == labelled(doc.ents) != Counter()
    assert not any(copy.has_annotation(name) for name in ("TAG", "POS", "DEP", "LEMMA", "MORPH"))


def test_predicted_entities_are_not_passed_off_as_gold(paraphraser):
    copy = paraphraser.augment(BLANK("Ana flew to Rome because the train was full."))[0]
    assert not copy.has_annotation("ENT_IOB")


def test_spans_survive_in_several_sentences_and_across_them(paraphraser):
    doc = gold("Hallo Welt!\n\nWe met Bo in Oslo last week. She left Oslo because it rained.")
    doc.set_ents([Span(doc, i, i + 1, doc[i].text.upper()) for i in (1, 6, 8, 14)])
    doc.spans["wide"] = [Span(doc, 10, 13, "BRIDGE")]
    copies = paraphraser.augment(doc)
    assert copies
    for copy in copies:
        assert labelled(copy.ents) == labelled(doc.ents)
        assert labelled(copy.spans["wide"]) == labelled(doc.spans["wide"])


def test_a_stream_gives_what_single_calls_give(paraphraser):
    docs = [gold("Play some jazz in the kitchen.", (2, 3, "GENRE")), gold(""), gold("Oslo")]
    streamed = [[copy.text for copy in copies] for copies in paraphraser.augment_docs(iter(docs))]
    assert streamed == [[copy.text for copy in paraphraser.augment(doc)] for doc in docs]
    assert list(map(bool, streamed)) == [True, False, False]


def test_a_string_is_refused(paraphraser):
    with pytest.raises(SettingError, match="takes a Doc"):
        paraphraser.augment("We went home.")


def test_repeated_and_nested_spans_keep_their_order(paraphraser):
    doc = gold("We flew from New York to New York because the train was full.")
    spans = [(6, 8, "TO"), (2, 8, "TRIP"), (3, 5, "FROM"), (4, 5, "PART"), (6, 8, "TO")]
    spans += [(9, 11, "CAUSE"), (1, 2, "VERB")]
    doc.spans["sc"] = [Span(doc, *span) for span in spans]
    (copies,) = paraphraser.augment_docs([doc])
    assert any(copy.spans["sc"][5].start < copy.spans["sc"][0].start for copy in copies)
    for copy in copies:
        found, wanted = copy.spans["sc"], doc.spans["sc"]
        assert [(x.text, x.label_) for x in found] == [(x.text, x.label_) for x in wanted]
        assert [x.start - found[1].start for x in list(found)[:5]] == [4, 0, 1, 2, 4]


def test_a_style_reaches_the_writer(fakes, paraphraser):
    assert paraphraser.augment(gold("Play some jazz in the kitchen."), style="formal")
    assert {prompt.kind for prompt in fakes.writer.prompts} == {"formal"}


def intent(text, name):
    doc = BLANK(text)
    doc.cats = {own: float(own == name) for own in ("order", "card")}
    return doc


def texts(found):
    return [[copy.text for copy in copies] for copies in found]


@pytest.mark.parametrize("collect", [list, tuple, lambda docs: DocBin(docs=docs)])
def test_a_collection_is_seen_whole_whatever_the_batches(fakes, paraphraser, collect):
    fakes.writer.script = reciting("My parcel is late.", "My package is overdue.")
    docs = collect([BLANK("My order is delayed."), BLANK("my parcel is late")])
    first, second = paraphraser.augment_docs(docs, batch_size=1)
    assert texts([first, second]) == [["My package is overdue."], []]
    assert (first.status.dropped["in_data_set"], second.status.dropped["in_data_set"]) == (1, 1)


def test_an_endless_stream_is_read_a_batch_at_a_time_and_repeats_nothing(paraphraser):
    read = count()
    stream = (BLANK("My order is delayed.") for _ in read)
    found = texts(islice(paraphraser.augment_docs(stream, n=1, batch_size=1), 2))
    assert next(read) == 2 and found[0] and found[1] and found[0] != found[1]


def test_a_copy_stays_in_the_class_of_its_cats(fakes, paraphraser):
    fakes.writer.script = reciting("My card is blocked now.", "My order is overdue.")
    docs = [intent("My order is delayed.", "order"), intent("My card is blocked.", "card")]
    copies = next(paraphraser.augment_docs(docs))
    assert texts([copies]) == [["My order is overdue."]] and copies[0].cats == docs[0].cats
    assert copies.status.dropped["other_class"] == 1


def test_balancing_rewrites_only_the_small_classes(fakes, paraphraser):
    docs = [intent(f"My order of {n} chairs is late.", "order") for n in range(2, 5)]
    docs.append(intent("The bank has blocked this card.", "card"))
    found = list(paraphraser.augment_docs(docs, balance=True))
    assert [(len(x), x.status.code) for x in found] == [(0, "not_needed")] * 3 + [(2, "ok")]
    assert {prompt.source for prompt in fakes.writer.prompts} == {docs[-1].text}
    assert list(map(len, paraphraser.augment_docs(docs, class_size=5))) == [1, 1, 0, 4]
    with pytest.raises(SettingError, match="a list or a DocBin"):
        next(paraphraser.augment_docs(iter(docs), balance=True))
    with pytest.raises(SettingError, match="no classes"):
        next(paraphraser.augment_docs([BLANK("We left.")], balance=True))


def test_a_single_word_is_an_example_like_any_other_unless_it_is_protected(paraphraser):
    assert paraphraser.paraphrase("refund").status.code == "not_a_sentence"
    assert paraphraser.augment(BLANK("refund"))
    assert paraphraser.augment(gold("refund", (0, 1, "TOPIC"))).status.code == "not_a_sentence"


def test_a_fragment_has_a_lower_floor_unless_one_is_given(fakes, paraphraser):
    fakes.writer.script = reciting("Status of my parcel.")
    fakes.verifier.scores = {"Status of my parcel": 0.6}
    assert texts([paraphraser.augment(BLANK("status of my order"))]) == [["status of my parcel"]]
    assert not paraphraser.augment(BLANK("status of my order"), min_quality=0.75)
    fakes.writer.script = reciting("My parcel is late.")
    fakes.verifier.scores = {"My parcel is late": 0.6}
    assert paraphraser.augment(BLANK("my order is late")).status.dropped["low_quality"] == 1
