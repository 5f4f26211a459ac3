from types import SimpleNamespace

import pytest

from benchmarks.explanations import items, read_answers
from spacy_paraphrase import DataError, Difference, Verdict


def shown(*messages):
    found = [Difference("content", message, None, None) for message in messages]
    detector = SimpleNamespace(compare_pairs=lambda pairs: [Verdict(0.1, False, 0.5, "ok", found)])
    return items([["It rains.", "It snows."]], detector)


def test_an_items_code_changes_with_its_explanation():
    (code, text), (other, silent) = *shown("Rain, snow.").items(), *shown().items()
    assert code != other
    assert text.endswith("verdict: not the same\n- Rain, snow.")
    assert silent.endswith("- (no difference)")


def test_answers_are_read_by_code():
    answers = "My labels:\n0a1b2c3d h\n- ffffffff: m because it is false\n"
    assert read_answers(answers) == {"0a1b2c3d": "helps", "ffffffff": "misleads"}
    with pytest.raises(DataError, match="No line is an answer"):
        read_answers("1 h")
