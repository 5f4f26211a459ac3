import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_paraphrase import Match, ParaphraseWarning, SettingError
from spacy_paraphrase.detection import matching, search
from spacy_paraphrase.detection.matching import Index, look_up

FAQ = [
    "How do I reset my password?",
    "Where is the nearest train station?",
    "How can I reset my password?",
    "How do I reset my router?",
    " How do I  reset my password?",
]


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype("f")


def indices(found):
    return [[match.index for match in row] for row in found]


@pytest.mark.parametrize("limit", [0, 100], ids=["graph", "exact"])
def test_an_index_keeps_to_its_rows_its_size_and_its_floor(monkeypatch, limit):
    monkeypatch.setattr(matching, "EXACT_LIMIT", limit)
    angles = np.array([0.0, 0.1, 0.3, 0.3, 0.6, 3.0])
    vectors = unit(np.column_stack([np.cos(angles), np.sin(angles)]))
    index = Index(vectors, len(vectors))
    assert index.nearest(vectors[:1], 2, -1) == [{}]
    index.add([0, 2, 3, 4])
    assert [*map(list, index.nearest(vectors[::5], 2, 0.5))] == [[0, 2], []]
    assert index.nearest(vectors[:1], 10, 0.9) == [
        pytest.approx({0: 1, 2: np.cos(0.3), 3: np.cos(0.3)}, abs=1e-5)
    ]


def test_the_graph_is_built_alike_each_time_and_misses_little(monkeypatch):
    vectors, queries = np.split(unit(np.random.default_rng(0).normal(size=(3200, 64))), [3000])

    def search():
        index = Index(vectors, len(queries))
        index.add(range(len(vectors)))
        return index.nearest(queries, 10, -1)

    exact = search()
    monkeypatch.setattr(matching, "EXACT_LIMIT", 0)
    found = search()
    recall = np.mean([len(a.keys() & b.keys()) for a, b in zip(exact, found, strict=True)]) / 10
    assert 0.9 < recall < 1 and search() == found


def test_a_query_goes_on_past_near_copies_and_stops_at_a_distant_miss():
    def accept(pairs):
        return [0.9 if text in (2, 4) else None for _, text in pairs]

    assert look_up([{1: 0.99, 2: 0.7, 3: 0.6, 4: 0.5}, {}], accept) == [[Match(2, 0.9, 0.7)], []]


def test_the_score_and_the_cosine_both_count_in_the_ranking():
    near = [{0: 0.99, 1: 0.9}, {2: 0.85, 3: 0.4}]
    scores = [0.01, 0.97, 0.3, 0.6]
    assert indices(look_up(near, lambda pairs: [scores[j] for _, j in pairs])) == [[1, 0], [2, 3]]


@given(
    st.lists(st.tuples(st.floats(0.3, 1), st.none() | st.floats(0, 1)), max_size=8),
    st.integers(1, 4),
)
def test_top_k_gives_the_start_of_the_whole_list(texts, top_k):
    texts.sort(key=lambda text: -text[0])
    near = [{i: similarity for i, (similarity, _) in enumerate(texts)}]

    def accept(pairs):
        return [texts[j][1] for _, j in pairs]

    assert look_up(near, accept, top_k)[0] == look_up(near, accept)[0][:top_k]


def test_a_text_that_cannot_reach_the_top_is_not_judged():
    judged = []
    look_up([{0: 0.95, 1: 0.6}], lambda pairs: judged.extend(pairs) or [0.9] * len(pairs), 1)
    assert judged == [(0, 0)]


def test_queries_are_looked_up(detector):
    queries = ["Do cats purr?", FAQ[2]]
    found = detector.match(queries, FAQ)
    assert indices(found) == [[], [2, 0, 4]]
    assert found[1][0] == Match(2, 1, 1) and found[1][1].score < 1
    assert indices(detector.match(queries, FAQ, top_k=2, threshold=0.5)) == [[], [2, 0]]
    assert indices(detector.match(queries, FAQ, threshold=1)) == [[], [2]]


def test_top_k_ranks_texts_that_are_no_paraphrases(detector):
    query = ["My router keeps dropping the connection."]
    assert detector.match(query, FAQ) == [[]]
    (found,) = detector.match(query, FAQ, top_k=4, candidates=1, min_similarity=-1)
    assert len(found) == 4 and found[0].index == 3 and found[0].score < detector.threshold
    assert indices(detector.match([*query, "Do cats purr?"], FAQ, top_k=1)) == [[3], []]


def test_a_text_that_cannot_be_judged_does_not_end_the_search(detector):
    texts = ["My router is slow 😀", "The internet at home is sluggish."]
    found = detector.match(["The wifi router keeps dropping 😡"], texts, top_k=1, min_similarity=0)
    assert indices(found) == [[1]]


def test_a_near_copy_with_swapped_roles_ranks_below_a_rewording(detector):
    texts = ["The landlord owes the tenant money.", "The tenant is in debt to the landlord."]
    (found,) = detector.match(["The tenant owes the landlord money."], texts, threshold=0)
    assert indices([found]) == [[1, 0]] and found[0].similarity < found[1].similarity


@pytest.mark.parametrize(
    "setting",
    [
        {"top_k": 0},
        {"top_k": 2.5},
        {"threshold": 50},
        {"min_similarity": "high"},
        {"standard": "exact"},
    ],
)
def test_a_bad_setting_is_named(detector, setting):
    with pytest.raises(SettingError, match=f"`{next(iter(setting))}` is"):
        detector.match([], [], **setting)


def test_renewing_the_judge_changes_nothing_and_forgets_no_status(detector, monkeypatch):
    whole = indices(detector.match(FAQ, FAQ))
    monkeypatch.setattr(search, "_MEMORY", 0)
    with pytest.warns(ParaphraseWarning, match=r"`queries` at \[5\]"):
        assert indices(detector.match([*FAQ, ""], FAQ)) == [*whole, []]
