import math

import pytest
import srsly

from benchmarks.data import SETS, Case, load
from benchmarks.measures import measure
from spacy_paraphrase import Paraphrase, ParaphraseStatus, Reordering
from spacy_paraphrase.components.extensions import store_paraphrases, store_reorderings


def test_a_measure_of_nothing_is_not_a_number(nlp):
    figures = measure([Case("Yes.", ["Sure."])], [nlp.make_doc("Yes.")])
    assert (figures["outputs"], figures["oracle BLEU"]) == pytest.approx((0, 0))
    assert math.isnan(figures["self-BLEU"]) and math.isnan(figures["compliance"])


def test_compliance_leaves_out_the_outputs_that_had_no_order(nlp):
    doc = nlp.make_doc("We left early")
    store_reorderings(doc[:], [Reordering([2, 0, 1], -1.0)])
    found = [Paraphrase("Early left we", 1, [2, 0, 1], 0.3), Paraphrase("We went", 1, [0, 1, 2], 1)]
    store_paraphrases(doc[:], found, ParaphraseStatus("ok", 2, 2))
    assert measure([Case(doc.text, ["We went early"])], [doc])["compliance"] == pytest.approx(0.3)


def test_only_human_texts_are_references(tmp_path, monkeypatch):
    rows = [
        {"texts": ["a", "b", "c"], "human": [True, False, True]},
        {"texts": ["d", "e"], "human": [True, False]},
    ]
    (tmp_path / "pairs").mkdir()
    srsly.write_gzip_jsonl(tmp_path / "pairs" / "tiny.jsonl.gz", rows)
    monkeypatch.setitem(SETS, "test", {"tiny": ["tiny"]})
    assert load(tmp_path, "test", 1) == {"tiny": [Case("a", ["c"])]}
