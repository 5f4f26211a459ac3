import pytest

from spacy_paraphrase import OrderError, SettingError


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("The dog chased the cat.", "The cat was chased by the dog."),
        ("A stranger found my wallet.", "My wallet was found by a stranger."),
        ("The jury praises the singers.", "The singers are praised by the jury."),
    ],
)
def test_a_flipped_order_gives_the_passive(parser, paraphraser, text, wanted):
    best = paraphraser.paraphrase(parser(text), order=[3, 4, 2, 0, 1, 5])[0]
    assert (best.text, best.order, best.compliance) == (wanted, [3, 4, 2, 0, 1, 5], 1)


def test_a_spans_order_counts_from_its_start(parser, paraphraser):
    doc = parser("It was late. The dog chased the cat.")
    best = paraphraser.paraphrase(doc[4:], order=[3, 4, 2, 0, 1, 5])[0]
    assert best.text == "The cat was chased by the dog."


def test_front_moves_a_span_to_the_start(parser, paraphraser):
    doc = parser("She signed the lease on Tuesday.")
    found = paraphraser.paraphrase(doc, front=doc[4:6], n=2)
    assert found
    assert all(p.text.startswith("On Tuesday") for p in found)
    assert doc._.paraphrase_status.code == "not_processed"


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"order": [0, 1]}, OrderError, "no permutation of 4 tokens.*exactly once"),
        ({"front": "home"}, OrderError, "Give a slice of the same Doc"),
        ({"order": [0, 1, 2, 3], "front": "home"}, SettingError, "Give only one"),
        ({"n": 0}, SettingError, "from 1 to 100"),
        ({"novelty": "wild"}, SettingError, '"low", "medium" or "high"'),
    ],
)
def test_bad_arguments_name_the_remedy(parser, paraphraser, arguments, error, message):
    with pytest.raises(error, match=message):
        paraphraser.paraphrase(parser("We went home."), **arguments)


def test_a_span_of_another_doc_cannot_be_fronted(parser, paraphraser):
    with pytest.raises(OrderError, match="same Doc"):
        paraphraser.paraphrase(parser("We went home."), front=parser("We went home.")[2:3])


def test_a_string_is_refused(paraphraser):
    with pytest.raises(SettingError, match=r"Pass nlp\(text\)"):
        paraphraser.paraphrase("We went home.")
