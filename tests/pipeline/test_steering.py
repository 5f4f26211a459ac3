import pytest

from spacy_paraphrase import OrderError, SettingError
from tests.fakes import reciting

pytestmark = pytest.mark.usefixtures("fakes")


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


def test_a_string_is_refused(paraphraser):
    with pytest.raises(SettingError, match=r"Pass nlp\(text\)"):
        paraphraser.paraphrase("We went home.")
