import pytest
import srsly

from benchmarks.baselines import random_orders
from benchmarks.data import SETS, Case, load
from benchmarks.measures import oracle_bleu


def test_the_oracle_takes_the_best_output_against_any_reference():
    cases = [Case("", ["the cat sat on the mat"]), Case("", ["no", "we went home at noon"])]
    outputs = [["a dog", "the cat sat on the mat"], ["we went home at noon"]]
    assert oracle_bleu(cases, outputs) == pytest.approx(100)
    assert oracle_bleu(cases, [outputs[0], []]) < 100


def test_random_orders_are_distinct_permutations(parser):
    doc = parser("The old man sold his boat to a stranger after the storm.")
    orders = [tuple(reordering.order) for reordering in random_orders(doc[:])]
    assert len(set(orders)) == 10
    assert {tuple(sorted(order)) for order in orders} == {orders[0]}


def test_only_human_texts_are_references(tmp_path, monkeypatch):
    rows = [
        {"texts": ["a", "b", "c"], "human": [True, False, True]},
        {"texts": ["d", "e"], "human": [True, False]},
    ]
    (tmp_path / "pairs").mkdir()
    srsly.write_gzip_jsonl(tmp_path / "pairs" / "tiny.jsonl.gz", rows)
    monkeypatch.setitem(SETS, "test", {"tiny": ["tiny"]})
    assert load(tmp_path, "test", 1) == {"tiny": [Case("a", ["c"])]}
