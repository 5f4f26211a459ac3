from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_paraphrase import ParaphraseWarning, SettingError
from spacy_paraphrase.detection import duplicates, matching, reader
from spacy_paraphrase.detection.judge import Judge

QUESTIONS = [
    "How do I reset my password?",
    "Where is the nearest train station?",
    "How can I reset my password?",
    "How do I reset my router?",
    "Where can I find the closest train station?",
    " How do I  reset my password?",
    "Bananas are rich in potassium.",
]


def unit_vectors(angles):
    return np.column_stack([np.cos(angles), np.sin(angles)])


@given(st.lists(st.integers(0, 4), max_size=12))
def test_a_perfect_judge_gives_the_classes_and_sees_no_pair_twice(classes):
    seen, places = [], range(len(classes))

    def judge(pairs):
        seen.extend(pairs)
        return [1.0 if classes[a] == classes[b] else None for a, b in pairs]

    vectors = unit_vectors(np.zeros(len(classes)))
    found = duplicates.find_duplicates(vectors, [None] * len(classes), judge, 10, 1)
    wanted = ([i for i in places if classes[i] == c] for c in set(classes))
    assert found.groups() == sorted(group for group in wanted if len(group) > 1)
    assert len(seen) == len(set(seen))


@given(st.lists(st.tuples(st.integers(0, 30), st.booleans()), max_size=20), st.integers(1, 7))
def test_a_dropped_row_matches_a_kept_one_of_its_label_in_any_blocks(rows, block):
    """The judge accepts neighbours on a line, so a chain could link its two ends."""
    places, labels = [place for place, _ in rows], [label for _, label in rows]

    def judge(pairs):
        return [0.95 if abs(places[a] - places[b]) <= 2 else None for a, b in pairs]

    arguments = unit_vectors(np.array(places) / 50), labels, judge, 20, 0.5
    found = duplicates.find_duplicates(*arguments)
    kept = [i for i in range(len(rows)) if i not in found.dropped]
    for row, match in found.dropped.items():
        assert match.index in kept and match.index < row and labels[match.index] == labels[row]
        assert judge([(match.index, row)]) == [match.score]
    assert not any(
        judge([(a, b)])[0] for a in kept for b in kept if a < b and labels[a] == labels[b]
    )
    assert all(labels[row] != labels[match.index] for row, match in found.conflicts.items())
    with patch.multiple(duplicates, STRIP=block, _BLOCK=2 * block, _LINKS=10):
        assert duplicates.find_duplicates(*arguments) == found


def test_a_group_may_be_larger_than_a_shortlist():
    vectors = unit_vectors(np.arange(600) / 10_000)
    found = duplicates.find_duplicates(vectors, [0] * 600, lambda pairs: [1] * len(pairs), 2, 0.9)
    assert found.groups() == [list(range(600))]


def test_the_graph_finds_the_groups_of_the_exact_search(monkeypatch):
    random = np.random.default_rng(0)
    classes = random.integers(400, size=1000)
    vectors = random.normal(size=(400, 32))[classes] + random.normal(0, 0.05, size=(1000, 32))
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype("f")
    arguments = vectors, [None] * 1000, lambda pairs: [1.0] * len(pairs), 10, 0.9
    exact = duplicates.find_duplicates(*arguments).groups()
    assert len(exact) == sum(np.bincount(classes) > 1)
    monkeypatch.setattr(matching, "EXACT_LIMIT", 0)
    monkeypatch.setattr(duplicates, "_BLOCK", 1)
    assert duplicates.find_duplicates(*arguments).groups() == exact


def test_duplicates_are_grouped_and_each_text_is_parsed_once(detector, monkeypatch):
    parsed, analyse = [], reader.analyse
    monkeypatch.setattr(reader, "analyse", lambda d, *a: parsed.append(d.text) or analyse(d, *a))
    assert detector.find_duplicates(iter(QUESTIONS), min_similarity=0.8) == [[0, 2, 5], [1, 4]]
    assert len(parsed) == len(set(parsed)) and QUESTIONS[-1] not in parsed


def test_unusable_texts_are_named_and_the_rest_go_on(detector):
    with pytest.warns(ParaphraseWarning) as caught:
        assert detector.find_duplicates(["", "Hi.", None, "x " * 500, "Hi.", ""]) == [[1, 4]]
    assert [str(w.message).split(" was")[0][-6:] for w in caught] == ["[0, 5]", "at [2]", "at [3]"]


def test_small_collections(detector):
    assert detector.find_duplicates([]) == detector.find_duplicates(["One."]) == []
    assert (detector.match([], ["One."]), detector.match(["One."], [])) == ([], [[]])
    with pytest.raises(SettingError, match="one text"):
        detector.find_duplicates("Not a list.")


def test_deleting_takes_more_than_a_verdict(detector, monkeypatch):
    pair = QUESTIONS[0:3:2]
    monkeypatch.setattr(Judge, "scores", lambda self, compared: [0.85] * len(compared))
    assert detector.compare(*pair).is_paraphrase and detector.find_duplicates(pair) == []
    assert detector.find_duplicates(pair, threshold=0.8) == [[0, 1]]
    monkeypatch.setattr(Judge, "scores", lambda self, compared: [0.93] * len(compared))
    assert detector.find_duplicates(pair) == [[0, 1]]
    monkeypatch.setitem(detector.cfg, "threshold", 0.95)
    assert detector.find_duplicates(pair) == []


def test_punctuation_does_not_hide_a_short_duplicate(detector):
    assert detector.find_duplicates(["cheers", "good night", "Cheers!!"]) == [[0, 2]]


def test_other_particulars_are_not_merged_at_any_threshold(detector):
    tickets = [f"Ticket QX-{n} is still open, so please close it." for n in (7101, 7102, 7101)]
    assert detector.find_duplicates(tickets, threshold=0, min_similarity=-1) == [[0, 2]]


def test_unreadable_text_matches_only_its_equal(detector):
    texts = [
        "Где мой заказ?",
        "Где моя карта?",
        "🎉",
        "💀",
        "Где мой  заказ?",
        "🎉",
        "Yes 🎉",
        "Yes 💀",
    ]
    assert detector.find_duplicates(texts, threshold=0, min_similarity=-1) == [[0, 4], [2, 5]]
    found = detector.match(["Где моя карта?", "🙈", "Yes 💀"], texts)
    assert [[match.index for match in row] for row in found] == [[1], [], [7]]


def test_texts_with_other_labels_are_conflicts(detector):
    texts = [*QUESTIONS[0:3:2], QUESTIONS[2], "🎉", "🎉", QUESTIONS[0]]
    labels = [["login", "faq"], ["billing"], ["billing"], "joy", "irony", ["faq", "login"]]
    with pytest.warns(ParaphraseWarning, match=r"\[\(0, 1\), \(3, 4\)\].*different labels"):
        assert detector.find_duplicates(texts, labels=labels) == [[0, 5], [1, 2]]
    assert detector.find_duplicates(["Hi.", "Hi."], labels=np.array([np.nan] * 2)) == [[0, 1]]
    with pytest.raises(SettingError, match="1 `labels` for 6 texts"):
        detector.find_duplicates(texts, labels=["one"])
    with pytest.raises(SettingError, match="`threshold` is 90"):
        detector.find_duplicates(texts, threshold=90)
