import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import kendalltau

from spacy_paraphrase import OrderError
from spacy_paraphrase.text.orders import check_order, keep_together, move_to_front, order_tau, ranks

orders = st.integers(2, 12).flatmap(lambda size: st.permutations(range(size)))


@given(orders)
def test_ranks_invert_an_order(order):
    assert [order[place] for place in ranks(order)] == sorted(order)
    assert ranks(ranks(order)) == order


@given(orders)
def test_tau_agrees_with_scipy(order):
    source = sorted(order)
    assert order_tau(order, source) == pytest.approx(kendalltau(ranks(order), source).statistic)
    assert order_tau(order, order[::-1]) == -1


@given(orders, st.sets(st.integers(1, 11)))
def test_glued_tokens_follow_their_predecessors(order, glued):
    glued &= set(order)
    result = keep_together(order, glued)
    assert sorted(result) == sorted(order)
    assert all(result.index(i) == result.index(i - 1) + 1 for i in glued)


def test_fronting_leaves_the_rest_in_place():
    assert move_to_front([4, 3, 2, 1, 0], range(1, 3)) == [1, 2, 4, 3, 0]


def test_an_array_is_an_order():
    assert check_order(np.array([2, 0, 1]), 3) == [2, 0, 1]


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ([0, 1], r"missing: \[2\]"),
        ([0, 1, 1], r"repeated: \[1\]"),
        ([1, 2, 3], r"out of range: \[3\]"),
        ([0, 1, -1], r"out of range: \[-1\]"),
        ([0.0, 1.0, 2.0], "not a list of integers"),
        ("012", "not a list of integers"),
        (3, "not a list of integers"),
    ],
)
def test_a_bad_order_names_cause_and_remedy(order, cause):
    with pytest.raises(OrderError, match=f"{cause}.*from 0 to 2 exactly once"):
        check_order(order, 3)
