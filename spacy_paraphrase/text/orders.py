"""Word orders. An order lists token indices in the sequence wanted:

>>> [["a", "b", "c"][i] for i in [2, 0, 1]]
['c', 'a', 'b']
"""

import operator
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from ..errors import OrderError


def check_order(order: Iterable[int], length: int) -> list[int]:
    """Return the order as a list of ints, or raise if it is no permutation of `length` tokens."""
    remedy = (
        f"List each token index from 0 to {length - 1} exactly once, punctuation included, "
        "counting from the start of the Doc or Span."
    )
    try:
        indices = [operator.index(i) for i in order]
    except TypeError:
        raise OrderError(f"The order {order!r} is not a list of integers. {remedy}") from None
    counts = Counter(indices)
    faults = {
        "missing": [i for i in range(length) if i not in counts],
        "repeated": [i for i, count in counts.items() if count > 1],
        "out of range": [i for i in counts if not 0 <= i < length],
    }
    if any(faults.values()):
        detail = "; ".join(f"{name}: {wrong}" for name, wrong in faults.items() if wrong)
        raise OrderError(f"The order is no permutation of {length} tokens ({detail}). {remedy}")
    return indices


def ranks(order: Sequence[int]) -> list[int]:
    """Return the inverse of an order, which is each token's place in it.

    >>> ranks([2, 0, 1])
    [1, 2, 0]
    """
    return sorted(range(len(order)), key=order.__getitem__)


def kendall_tau(first: Sequence[float], second: Sequence[float]) -> float:
    """Return the rank correlation of two placings of the same items, leaving out tied pairs."""
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    agreement = np.sign(a[:, None] - a) * np.sign(b[:, None] - b)
    pairs = np.abs(agreement).sum()
    return float(agreement.sum() / pairs) if pairs else 1.0


def order_tau(first: Sequence[int], second: Sequence[int]) -> float:
    """Return Kendall's tau between two orders of the same tokens, from -1 to 1."""
    return kendall_tau(ranks(first), ranks(second))


def move_to_front(order: Sequence[int], tokens: range) -> list[int]:
    """Put `tokens` first, in source order, and leave the rest as they were."""
    return [*tokens, *(i for i in order if i not in tokens)]


def keep_together(order: Sequence[int], glued: Collection[int]) -> list[int]:
    """Move each glued token back behind its predecessor.

    >>> keep_together([2, 0, 1], glued={2})
    [0, 1, 2]
    """
    result = []
    for i in order:
        if i not in glued:
            result.append(i)
            while result[-1] + 1 in glued:
                result.append(result[-1] + 1)
    return result
