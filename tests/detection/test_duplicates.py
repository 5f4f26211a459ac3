import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_paraphrase import ParaphraseWarning, SettingError
from spacy_paraphrase.detection.duplicates import group, look_up, shortlist
from spacy_paraphrase.pipeline import reading

QUESTIONS = [
    "How do I reset my password?",
    "Where is the nearest train station?",
    "How can I reset my password?",
    "How do I reset my router?",
    "Where can I find the closest train station?",
    " How do I  reset my password?",
    "Bananas are rich in potassium.",
]


@given(st.lists(st.integers(0, 4), max_size=12))
def test_a_perfect_judge_gives_the_classes_and_sees_no_pair_twice(classes):
    seen, places = [], range(len(classes))

    def judge(pairs):
        seen.extend(pairs)
        return [1.0 if classes[a] == classes[b] else None for a, b in pairs]

    found = group([{j: 0.9 for j in places if j != i} for i in places], judge)
    assert sorted(found) == sorted([i for i in places if classes[i] == c] for c in set(classes))
    assert len(seen) == len(set(seen))


def test_the_shortlist_keeps_to_its_size_and_its_floor():
    angles = np.array([0.0, 0.1, 0.3, 0.6, 3.0])
    vectors = np.column_stack([np.cos(angles), np.sin(angles)])
    assert [*map(list, shortlist(vectors, None, 2, 0.5)[::4])] == [[1, 2], []]
    assert [*map(list, shortlist(vectors, vectors[:1], 10, 0.9))] == [[0, 1, 2]]


def test_a_text_goes_on_past_near_copies_and_stops_at_a_distant_miss():
    near = [{1: 0.99, 2: 0.7, 3: 0.6, 4: 0.5}, {}, {}, {}, {}]

    def accept(pairs):
        return [0.9 if other in (2, 4) else None for _, other in pairs]

    assert look_up(near, accept) == {(0, 2): 0.9}
    assert sorted(group(near, accept)) == [[0, 2], [1], [3], [4]]


def test_duplicates_are_grouped_and_each_text_is_parsed_once(detector, monkeypatch):
    parsed, analyse = [], reading.analyse
    monkeypatch.setattr(reading, "analyse", lambda d, *a: parsed.append(d.text) or analyse(d, *a))
    assert detector.find_duplicates(iter(QUESTIONS)) == [[0, 2, 5], [1, 4]]
    assert len(parsed) == len(set(parsed)) and QUESTIONS[-1] not in parsed


def test_queries_are_looked_up(detector):
    found = detector.match(["Do cats purr?", "How can I reset my password?"], QUESTIONS)
    assert [[match.index for match in row] for row in found] == [[], [2, 0, 5]]
    assert found[1][0].score == 1 > found[1][1].score


def test_unusable_texts_are_named_and_the_rest_go_on(detector):
    with pytest.warns(ParaphraseWarning) as caught:
        assert detector.find_duplicates(["", "Hi.", None, "x " * 500, "Hi.", ""]) == [[1, 4]]
    assert [str(w.message).split(" was")[0][-6:] for w in caught] == ["[0, 5]", "at [2]", "at [3]"]


def test_small_collections(detector):
    assert detector.find_duplicates([]) == detector.find_duplicates(["One."]) == []
    assert (detector.match([], ["One."]), detector.match(["One."], [])) == ([], [[]])
    with pytest.raises(SettingError, match="one text"):
        detector.find_duplicates("Not a list.")
