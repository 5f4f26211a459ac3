"""What users get from the shipped parser."""

import json

import penman
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_paraphrase import GraphError
from spacy_paraphrase.amr import merge, read_graph, smatch
from spacy_paraphrase.runtime.weights import SHIPPED_FOLDER

TEXTS = ["The baker did not sell the cake.", "", "It rained. We stayed in Paris."]
GIVEN = "(r / rain-01 :degree (h / heavy))"


@pytest.fixture(scope="module")
def nlp():
    pipeline = spacy.load("en_core_web_sm")
    pipeline.add_pipe("amr_parser")
    return pipeline


def results(docs):
    return [(doc._.amr, doc._.amr_alignments, doc._.amr_status) for doc in docs]


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("The girl wants to sleep.", ["want-01 :arg0 girl", "sleep-01 :arg0 girl"]),
        (
            "Nadia Okoro flew to Lisbon.",
            ["person :name name", "name :op2 okoro", "city :name name"],
        ),
        ("He died on March 3, 1987.", ["date-entity :month 3", "date-entity :year 1987"]),
        ("They paid $2.5 million.", ["monetary-quantity :quant 2500000"]),
        ("She walked for ten minutes.", ["temporal-quantity :unit minute"]),
        ("The door did not open.", ["open-01 :polarity -"]),
        ("You can leave.", ["possible-01 :arg1 leave-11"]),
        ("Who broke the window?", ["break-01 :arg0 amr-unknown"]),
        ("Open the window.", ["open-01 :mode imperative", "open-01 :arg0 you"]),
        ("I bought apples and pears.", ["and :op1 apple", "and :op2 pear"]),
        ("She cried because he lost.", ["cause-01 :arg0 lose-02"]),
        ("If it rains, we will stay.", ["stay-01 :condition rain-01"]),
        ("I read his description of her.", ["describe-01 :arg0 he", "describe-01 :arg1 she"]),
        ("I met the man who built it.", ["build-01 :arg0 man", ":arg1 man"]),
        ("They paid 4 500 000 euros.", ["monetary-quantity :quant 4500000"]),
        ("Nobody phoned the bank.", [":arg0 anyone", "-01 :polarity -"]),
        ("She sold nothing.", ["sell-01 :arg1 anything", "sell-01 :polarity -"]),
        ("The bar is open 24/7.", ["24/7"]),
        ("The trailer was parked by the river.", ["park-01 :location by", "by :op1 river"]),
        ("The trailer was parked by the farmer.", ["park-01 :arg0 farmer"]),
        ("They florbed the wugs.", [":arg1 wug", "-01 :arg0 they"]),
    ],
)
def test_constructions_are_covered(nlp, text, edges):
    found = [" ".join(edge) for edge in merge(nlp(text)._.amr).edges]
    assert [edge for edge in edges if not any(f.endswith(edge) for f in found)] == []


def test_voice_changes_nothing_and_roles_do(nlp):
    texts = ["The dog chased the cat.", "The cat was chased by the dog.", "The cat chased the dog."]
    active, passive, swapped = (doc._.amr for doc in nlp.pipe(texts))
    assert active == passive
    assert smatch(active, swapped).f1 < 1


def test_a_commands_addressee_has_no_token(nlp):
    doc = nlp("Open the window.")
    concepts = {variable: concept for variable, _, concept in doc._.amr_graph.instances()}
    tokens = {concepts[variable]: at for variable, at in doc._.amr_alignments.items()}
    assert tokens == {"open-01": [0], "you": [], "window": [2]}


def test_weights_of_format_1_keep_giving_their_graphs():
    """These graphs are wrong, but a detector that was fitted to such graphs depends on them."""
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("amr_parser", config={"pretrained": str(SHIPPED_FOLDER / "amr-base.safetensors")})
    assert "(n / nobody)" in nlp("Nobody came.")._.amr
    assert "4500000" not in nlp("It cost 4 500 000 euros.")._.amr
    assert ":ARG0 (r / river)" in nlp("The car was parked by the river.")._.amr
    assert nlp("Open the window.")._.amr_alignments["y"] == [0]


def test_a_passive_has_the_actives_graph_and_its_own_tokens(nlp):
    active, passive = nlp.pipe(["A goat kicked the cook.", "The cook was kicked by a goat."])
    assert active._.amr == passive._.amr
    concepts = {variable: concept for variable, _, concept in passive._.amr_graph.instances()}
    words = {concepts[v]: passive[i].text for v, (i,) in passive._.amr_alignments.items()}
    assert (words["goat"], words["kick-01"]) == ("goat", "kicked")


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("The man was unarmed.", ["arm-01"]),
        ("It is unlikely to rain.", ["likely-01"]),
        ("He is insensitive to pain.", ["sensitive-03"]),
        ("The unmodified file is here.", ["modify-01"]),
        ("The change is reversible.", []),
        ("They insure cars.", []),
    ],
)
def test_a_words_spelling_decides_whether_it_is_negated(nlp, text, negated):
    assert [a for a, role, _ in merge(nlp(text)._.amr).edges if role == ":polarity"] == negated


def test_nodes_record_their_tokens(nlp):
    doc = nlp("It rained. We stayed in New York.")
    for text in (doc, list(doc.sents)[1]):
        graph, alignments = text._.amr_graph, text._.amr_alignments
        words = {c: [text[i].text for i in alignments[v]] for v, _, c in graph.instances()}
        assert (words["stay-01"], words["name"]) == (["stayed"], ["New", "York"])
        marks = penman.surface.alignments(graph)
        assert {triple[0]: list(mark.indices) for triple, mark in marks.items()} == alignments
    assert doc._.amr.startswith("(m / multi-sentence")


PIECES = (
    '"\\ ( ) / :op1 ~ # @x =5 - Ann not 3.5 twenty 名前 🎉 a and . \n \u00a0 \u200b \u2028 \x00'
)


@given(st.lists(st.sampled_from([*PIECES.split(" "), " ", " ", " "]), max_size=25) | st.text())
def test_any_text_gives_a_valid_graph_with_anchors(nlp, parts):
    doc = nlp("".join(parts))
    graph = read_graph(doc._.amr)
    assert set(doc._.amr_alignments) == graph.variables()
    unaligned = {c for v, _, c in graph.instances() if not doc._.amr_alignments[v]}
    assert unaligned <= {"amr-empty", "i", "you", "we"}


def test_it_works_on_a_blank_pipeline():
    blank = spacy.blank("en")
    blank.add_pipe("amr_parser")
    edges = set(merge(blank(TEXTS[0])._.amr).edges)
    assert edges >= {("sell-01", ":polarity", "-"), ("sell-01", ":arg1", "cake")}


def test_an_overlong_sentence_is_flagged_and_the_batch_goes_on(nlp):
    text = "We bought " + 'a "red" pen and ' * 60 + "a book"
    whole = Doc(nlp.vocab, words=text.split(), sent_starts=[True] + [False] * 243)
    long, good = nlp.get_pipe("amr_parser").pipe([whole, nlp.make_doc(TEXTS[0])])
    assert (long._.amr_status.code, good._.amr_status.code) == ("too_long", "ok")
    assert json.loads(read_graph(long._.amr).attributes()[0].target) == text


def test_a_users_graphs_are_kept(nlp):
    doc = nlp.make_doc(TEXTS[2])
    assert (doc._.amr, doc._.amr_status.code) == (None, "not_processed")
    doc[:3]._.amr = GIVEN
    assert doc._.amr is None
    first, second = nlp(doc).sents
    assert (first._.amr, first._.amr_status.code, second._.amr_status.code) == (
        GIVEN,
        "given",
        "ok",
    )
    assert {"heavy", "stay-01"} <= set(merge(doc._.amr).labels)

    doc._.amr = penman.decode(GIVEN)
    assert smatch(nlp(doc)._.amr, GIVEN).f1 == 1
    doc._.amr = None
    assert nlp(doc)._.amr == nlp(TEXTS[2])._.amr


def test_a_malformed_graph_is_refused_and_the_old_one_stays(nlp):
    doc = nlp(TEXTS[0])
    before = doc._.amr
    with pytest.raises(GraphError, match="column 16"):
        doc._.amr = '(n / name :op1 "Al)'
    assert doc._.amr == before


def test_results_survive_batches_workers_saving_and_docbins(nlp, tmp_path):
    wanted = results(map(nlp, TEXTS))
    assert [status.code for _, _, status in wanted] == ["ok", "empty", "ok"]
    assert results(nlp.pipe(TEXTS)) == results(nlp.pipe(TEXTS, n_process=2, batch_size=1)) == wanted
    nlp.to_disk(tmp_path)
    gone = {"components": {"amr_parser": {"pretrained": "no/such/file"}}}
    assert results(spacy.load(tmp_path, config=gone).pipe(TEXTS)) == wanted
    data = DocBin(docs=nlp.pipe(TEXTS), store_user_data=True).to_bytes()
    assert results(DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab)) == wanted


def test_alignments_follow_merged_tokens(nlp):
    doc = nlp("New York grew.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert doc._.amr_alignments[doc._.amr_graph.top] == [1]


def test_list_numbers_are_no_gap_in_a_graph(nlp):
    assert {"eat-01", "sleep-01"} <= set(merge(nlp("1. We eat.\n2. We sleep.\n")._.amr).labels)
