"""The detector among Docs, other components, other pipelines and other processes."""

import gc
import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_paraphrase import NoDetectorError

NAME = "amr_paraphrase_detector"
ACTIVE, PASSIVE = "The dog chased the cat.", "The cat was chased by the dog."


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe(NAME, config={"method": "amr", **config})
    return nlp


def through_docbin(doc, vocab):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(vocab))


def test_docs_spans_and_strings_agree(detector):
    score = detector.compare(ACTIVE, PASSIVE).score
    doc, span = detector.nlp(ACTIVE), detector.nlp(f"Look! {PASSIVE}")[2:]
    assert doc._.paraphrase_score(PASSIVE) == span._.paraphrase_score(doc) == score
    assert doc._.is_paraphrase(span) is True and doc._.paraphrase_verdict is None


def test_an_amr_parser_in_the_pipeline_changes_nothing():
    nlp = pipeline()
    alone = nlp.get_pipe(NAME).compare(ACTIVE, "A cat ran.")
    nlp.add_pipe("amr_parser", first=True)
    assert nlp.get_pipe(NAME).compare(ACTIVE, "A cat ran.") == alone


def test_two_pipelines_do_not_cross():
    first, second = pipeline(), pipeline()
    docs = [first(ACTIVE), second(ACTIVE)]
    first.get_pipe(NAME).threshold = 1.0
    assert [doc._.is_paraphrase(PASSIVE) for doc in docs] == [False, True]
    copy = pickle.loads(pickle.dumps(first))
    copy.get_pipe(NAME).threshold = 0.1
    assert copy(ACTIVE)._.is_paraphrase(PASSIVE) and not first(ACTIVE)._.is_paraphrase(PASSIVE)


def test_a_stored_doc_finds_an_equal_detector_or_says_that_there_is_none():
    doc = through_docbin(pipeline(threshold=0.123)(ACTIVE), spacy.blank("en").vocab)
    gc.collect()
    other = pipeline(threshold=0.321)
    with pytest.raises(NoDetectorError, match="not loaded"):
        doc._.is_paraphrase(PASSIVE)
    other.get_pipe(NAME).threshold = 0.123
    assert doc._.is_paraphrase(PASSIVE)
    with pytest.raises(NoDetectorError, match="add_pipe"):
        other.make_doc(ACTIVE)._.paraphrase_score(PASSIVE)


def test_pair_docs_survive_workers_docbins_and_joining():
    nlp = pipeline()
    detector = nlp.get_pipe(NAME)
    rows = [("We sold 12 cars. ", " We sold 15 cars."), (ACTIVE, ""), (ACTIVE, PASSIVE)]
    inputs = [detector.make_pair(*row) for row in rows] + [ACTIVE]
    docs = [through_docbin(d, nlp.vocab) for d in nlp.pipe(inputs, n_process=2, batch_size=1)]
    wanted = [detector.compare_pairs([row])[0] for row in rows]
    assert [doc._.paraphrase_verdict for doc in docs] == [*wanted, None]
    joined = Doc.from_docs([docs[2], docs[3]])
    assert joined._.paraphrase_verdict is None and joined[-6:]._.is_paraphrase(PASSIVE)


def test_comparing_generates_nothing():
    nlp = pipeline()
    nlp.add_pipe("reorder_sow", first=True)
    nlp.add_pipe("reap_paraphraser", config={"model": {"base": "./absent"}}, before=NAME)
    detector = nlp.get_pipe(NAME)
    assert detector.compare(ACTIVE, PASSIVE).is_paraphrase
    (doc,) = nlp.pipe([detector.make_pair(ACTIVE, PASSIVE)])
    assert doc._.paraphrase_verdict.is_paraphrase
    assert (doc._.paraphrases, doc._.reorderings) == ([], [])
