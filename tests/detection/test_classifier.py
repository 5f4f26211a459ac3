from types import SimpleNamespace

import numpy as np
import pytest
import spacy
from sklearn.preprocessing import StandardScaler

from spacy_paraphrase import DataError, SettingError
from spacy_paraphrase.components.reading import ReaderPipeline
from spacy_paraphrase.detection.analysis import Comparison
from spacy_paraphrase.detection.classifier import Classifier, Svm, estimator, feature_table
from spacy_paraphrase.detection.features import GROUPS
from spacy_paraphrase.detection.labelled import best_threshold, measure
from spacy_paraphrase.detection.lsa import Lsa
from spacy_paraphrase.detection.reader import Reader, Source
from spacy_paraphrase.detection.recipes import Recipe, make_recipe

LSA = ("lsa_sum", "lsa_difference")


def pair(*graphs):
    sources = [Source(text, graph) for text, graph in graphs]
    return Comparison(*Reader(ReaderPipeline(spacy.blank("en"), 1), "amr")(sources))


SEE = ("boy sees", "(s / see-01 :ARG0 (b / boy))")
RUN = ("boy runs", "(r / run-02 :ARG0 (b / boy))")
CAT = ("cat cat", "(c / cat :mod (d / cat))")


def test_the_papers_similarities():
    recipe = Recipe(("word_overlap", "concept_overlap", "smatch"))
    # The boy, the role and the root match: 3 of 4 triples.
    assert feature_table(recipe, None, [pair(SEE, RUN)])[0] == pytest.approx([1 / 3, 1 / 3, 3 / 4])


def test_lsa_gives_the_rows_of_u_for_counts_times_pagerank():
    pairs = [pair(RUN, SEE), pair(SEE, CAT)]
    one, two = (p.ranks for p in pairs)
    assert one["boy"] == pytest.approx(2.7 / 4.7)
    matrix = [  # boy, cat, run-02, see-01
        [one["boy"], 0, one["run-02"], 0],
        [one["boy"], 0, 0, one["see-01"]],
        [two["boy"], 0, 0, two["see-01"]],
        [0, 2 * two["cat"], 0, 0],
    ]
    u = np.linalg.svd(matrix)[0][:, :3]
    found = Lsa.fit(Recipe(LSA, lsa_rank=3), pairs).features(pairs)
    assert abs(found) == pytest.approx(abs(np.hstack([u[::2] + u[1::2], u[::2] - u[1::2]])))


def test_only_a_transductive_fit_sees_the_unlabelled_terms():
    recipe, labelled = Recipe(LSA), [pair(SEE, SEE), pair(SEE, RUN)] * 2
    assert "cat" not in Classifier.fit(recipe, labelled, [1, 0, 1, 0]).lsa.terms
    assert "cat" in Classifier.fit(recipe, labelled, [1, 0, 1, 0], [pair(CAT, CAT)]).lsa.terms


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_the_stored_svm_has_scikit_learns_margins(kernel):
    rng = np.random.default_rng(0)
    features = rng.normal(3, 2, (600, 4))
    labels = (features[:, 0] * features[:, 1] + rng.normal(0, 3, 600) > 8).astype(int)
    recipe, rows = Recipe(("smatch",), kernel=kernel), StandardScaler().fit_transform(features)
    margins = estimator(recipe, 4).fit(rows, labels).decision_function(rows)
    scores = Classifier.restore(*Classifier(Svm.fit(recipe, features, labels), None).stored())
    scores = scores.svm.probabilities(features)
    assert np.corrcoef(margins, np.log(scores) - np.log1p(-scores))[0, 1] > 0.99999
    assert measure(scores, labels, 0.5)["ece"] < 0.06


def test_beside_the_encoder_a_feature_needs_more_evidence():
    """The overlap and the encoder both give the label, and then disagree on a new pair."""

    def compared(overlap, log_odds):
        return SimpleNamespace(
            features={"word_overlap": [overlap]}, log_odds=np.array([[log_odds]])
        )

    pairs = [compared(0.9, 3), compared(0.5, -3)] * 20
    recipe = Recipe(("word_overlap", "encoder"), kernel="linear", c=0.1)
    classifier = Classifier.restore(*Classifier.fit(recipe, pairs, [1, 0] * 20).stored())
    near_copy, rewording = classifier.probabilities([compared(1, -1), compared(0.1, 1)])
    assert near_copy < 0.5 < rewording


def test_measures_and_thresholds():
    scores, labels = [0.15, 0.35, 0.45, 0.65, 0.95], [0, 1, 1, 0, 1]
    found = measure(scores, labels, 0.5)
    assert (found["accuracy"], found["f1"]) == (0.4, 0.4)
    assert (found["auc"], found["ece"]) == pytest.approx((4 / 6, 2.05 / 5))
    assert best_threshold(scores, labels) == pytest.approx(0.25)
    assert best_threshold(scores, labels, precision=0.9) == pytest.approx(0.8)
    with pytest.raises(DataError, match="best is 0.500"):
        best_threshold([0.2, 0.8], [1, 0], precision=0.9)


@pytest.mark.parametrize(
    "changes",
    [
        {"kernel": "sigmoid"},
        {"features": []},
        {"features": ["bleu"]},
        {"c": 0},
        {"lsa_terms": "words"},
    ],
)
def test_a_wrong_recipe_is_refused(changes):
    with pytest.raises(SettingError):
        make_recipe("pagerank_lsa", **changes)


def test_the_columns_that_stored_svms_rely_on():
    compared = pair(SEE, RUN)
    compared.log_odds = np.array([[2.0], [-1.0]])
    widths = {name: len(group(compared)) for name, group in GROUPS.items()}
    assert widths.items() >= {"surface": 35, "word_vectors": 5, "graph": 8, "clashes": 8}.items()
    assert GROUPS["encoder"](compared) == [-1.0, 2.0]
