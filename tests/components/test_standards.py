"""The two standards, their thresholds, and the stages that a pair goes through."""

import copy
import pickle
from dataclasses import replace

import numpy as np
import pytest
import spacy

from spacy_paraphrase import DataError, ParaphraseWarning, SettingError, WeightsError
from spacy_paraphrase.detection.classifier import FULL, ONE_WAY, SCREEN
from spacy_paraphrase.detection.encoder import PairNetwork
from spacy_paraphrase.detection.reader import Reader, Source

NAME = "amr_paraphrase_detector"
SAME = [("the red car", "The red car."), ("big old dog", "Big old dog!"), ("we left", "We left.")]
NEAR = [("the red car", "the red van"), ("big old dog", "big old cat"), ("we all left", "we left")]
APART = [("the red car", "a blue van"), ("big old dog", "tiny cat"), ("we left", "you stay")]
ROWS = [
    {"text1": first, "text2": second, "strict": strict, "loose": loose}
    for pairs, strict, loose in ((SAME, 1, 1), (NEAR, 0, 1), (APART, 0, 0))
    for first, second in pairs * 5
]
OVERLAP = {"method": "pagerank_lsa", "features": ["word_overlap"], "c": 100.0}


def added(**config):
    return spacy.blank("en").add_pipe(NAME, config=config)


@pytest.fixture
def fitted():
    detector = added(**OVERLAP)
    for standard in ("strict", "loose"):
        detector.fit(ROWS, standard=standard)
    return detector


def test_a_call_takes_its_own_standard_and_threshold(fitted):
    doc, other = fitted.nlp(NEAR[0][0]), NEAR[0][1]
    assert not fitted.compare(doc, other).is_paraphrase and not doc._.is_paraphrase(other)
    assert fitted.compare_pairs(NEAR, standard="loose")[0].is_paraphrase
    assert doc._.is_paraphrase(other, standard="loose") and doc._.is_paraphrase(other, threshold=0)
    assert doc._.paraphrase_score(other, standard="loose") > doc._.paraphrase_score(other)
    assert (fitted.standard, fitted.threshold) == ("strict", 0.5)


def test_each_standard_has_a_threshold_that_is_saved_until_it_is_fitted_anew(fitted):
    fitted.threshold = 0.7
    loose = fitted.calibrate(ROWS, standard="loose")
    loaded = added(**OVERLAP, standard="loose").from_bytes(fitted.to_bytes())
    assert (loaded.threshold, loaded.threshold_for("strict")) == (loose, 0.7) and loose != 0.5
    assert loaded.compare_pairs(NEAR) == fitted.compare_pairs(NEAR, standard="loose")
    assert loaded.digest != fitted.digest
    loaded.fit(ROWS)
    assert (loaded.threshold, loaded.threshold_for("strict")) == (0.5, 0.7)


def test_a_standard_that_was_not_fitted_asks_for_a_fit():
    detector = added(**OVERLAP)
    detector.fit(ROWS)
    with pytest.raises(WeightsError, match="fit.*standard='loose'"):
        detector.compare(*NEAR[0], standard="loose")


def test_wrong_settings_and_labels_are_refused(fitted):
    with pytest.raises(SettingError, match='"strict" or "loose"'):
        added(standard="exact")
    for settings in ({"standard": "Strict"}, {"standard": ["loose"]}, {"threshold": 2}):
        with pytest.raises(SettingError, match=next(iter(settings))):
            fitted.compare_pairs(NEAR, **settings)
    with pytest.raises(DataError, match="row 0 is a strict paraphrase but no loose one"):
        fitted.fit([ROWS[0] | {"loose": 0}])


def test_released_weights_keep_one_scale_and_say_so(released):
    detector = spacy.load("pipeline").get_pipe(NAME)
    with pytest.warns(ParaphraseWarning, match="same scores under both"):
        assert detector.compare(*NEAR[0], standard="loose") == detector.compare(*NEAR[0])
    assert detector.threshold_for("loose") == 0.4


class Scores:
    """Stands in for a classifier, and scores a pair by its second text."""

    def __init__(self, **scores):
        self.scores = scores

    def probabilities(self, pairs):
        return np.array([self.scores[pair.second.text] for pair in pairs])


def test_the_encoder_and_the_parser_see_only_pairs_in_doubt(detector, monkeypatch):
    read = []

    def log_odds(self, pairs, threads):
        read.extend(pairs)
        return np.zeros((len(pairs), 2))

    monkeypatch.setattr(PairNetwork, "log_odds", log_odds)
    cascade = [
        (SCREEN, Scores(cat=0.001, dog=0.999, fox=0.5)),
        (ONE_WAY, Scores(dog=0.95, fox=0.5)),
        (FULL, Scores(fox=0.6)),
    ]
    judge = replace(detector.judge(), cascades={"strict": cascade})
    pairs = [(Source(text), Source("ant")) for text in ("cat", "dog", "fox", "ant")]
    assert judge.scores(pairs) == [0.001, 0.95, 0.6, 1.0]
    assert read == [("ant", "dog"), ("ant", "fox"), ("fox", "ant")]
    assert set(judge.reader.known) == {Source("ant"), Source("fox")}


def test_a_loose_score_is_never_below_the_strict_one(detector, monkeypatch):
    pairs = [(Source("ant"), Source(text)) for text in ("cat", "dog")]
    cascades = {
        "strict": [(SCREEN, Scores(cat=0.9, dog=0.1))],
        "loose": [(SCREEN, Scores(cat=0.4, dog=0.8))],
    }
    judge = replace(detector.judge("loose"), cascades=cascades)
    assert judge.scores(pairs) == [0.9, 0.8]
    assert replace(judge, standard="strict").scores(pairs) == [0.9, 0.1]

    def log_odds(self, pairs, threads):
        return np.array([[0.0, -3.0] if "cat" in pair else [-3.0, 0.0] for pair in pairs])

    monkeypatch.setattr(PairNetwork, "log_odds", log_odds)
    assert replace(judge, cascades={}).scores(pairs) == [0.5, 0.5]


def test_a_clear_verdict_is_explained_when_it_is_read_or_copied(detector, monkeypatch):
    batches, analyse = [], Reader._analyse

    def counted(self, sources, docs):
        batches.append(len(sources))
        return analyse(self, sources, docs)

    monkeypatch.setattr(Reader, "_analyse", counted)
    cascades = {"strict": [(SCREEN, Scores(**{"Book 6 seats.": 0.0, "Go.": 0.0}))]}
    judge = replace(detector.judge(), cascades=cascades)
    first, second = judge.verdicts([("Book 4 seats.", "Book 6 seats."), ("Go.", "Come.")])
    assert (first.is_paraphrase, first.status, batches) == (False, "ok", [])
    stored = pickle.dumps(second)
    assert len(stored) < 1000 and pickle.loads(stored) == copy.copy(second) == second
    assert [d.kind for d in first.differences] == ["number"] and 0 < first.smatch < 1
    assert batches == [4] and not hasattr(first, "reasons")
