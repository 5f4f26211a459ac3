"""AMR's notation for frames and roles.

A frame is a concept with a sense number, such as `want-01`. A role can be written in either
direction: `a :ARG0-of b` says the same as `b :ARG0 a`, and `a :domain b` the same as `b :mod a`.

>>> forward("boy", ":ARG0-of", "want-01")
('want-01', ':ARG0', 'boy')
"""

import re
from collections.abc import Collection
from string import digits
from typing import TypeVar

_End = TypeVar("_End")

NUMBERED = (":op", ":snt")  # The numbers of these roles follow from the word order.

_SENSE = re.compile(r"-\d\d$")
_PERSONAL = frozenset(["person", "have-org-role-91", "have-rel-role-91"])
_NOT_INVERSES = frozenset([":consist-of", ":prep-on-behalf-of", ":prep-out-of"])


def bare_concept(concept: str) -> str:
    """Return the concept without a frame's sense number: "want" for "want-01"."""
    return _SENSE.sub("", concept)


def is_frame(concept: str) -> bool:
    """Return whether the concept has a sense number, as "want-01" does."""
    return bool(_SENSE.search(concept))


def is_personal(labels: Collection[str]) -> bool:
    """Return whether a word's secondary labels make it a person, with or without a role."""
    return "person" in labels and _PERSONAL.issuperset(labels)


def unnumbered(role: str) -> str:
    """Return the role without a list item's number: ":op" for ":op2"."""
    stem = role.rstrip(digits)
    return stem if stem in NUMBERED else role


def forward(source: _End, role: str, target: _End) -> tuple[_End, str, _End]:
    """Return the same edge with a role that is no inverse."""
    while role.endswith("-of") and role not in _NOT_INVERSES:
        source, role, target = target, role[:-3], source
    if f"{role}-of" in _NOT_INVERSES:  # penman's default model takes these for inverses
        return target, f"{role}-of", source
    return (target, ":mod", source) if role == ":domain" else (source, role, target)


def inverse(role: str) -> str:
    """Return the role that says the same from the edge's other end."""
    return ":domain" if role == ":mod" else f"{role}-of"
