"""The labels of rows, in a form in which they can be compared and counted."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from ..errors import SettingError


def hashable(label: Any) -> Hashable:
    """Return a label that equals another if they hold the same. Tags may come in any order."""
    if hasattr(label, "tolist"):  # NumPy's arrays and scalars
        label = label.tolist()
    if isinstance(label, Mapping):
        return frozenset((key, hashable(value)) for key, value in label.items())
    if isinstance(label, list | tuple | set | frozenset):
        are_tags = all(isinstance(item, str) for item in label) or isinstance(label, set)
        return frozenset(label) if are_tags else tuple(map(hashable, label))
    if isinstance(label, float) and label != label:  # an empty cell in pandas
        return None
    return label if isinstance(label, Hashable) else repr(label)


def hashable_labels(labels: Iterable[Any] | None, size: int) -> list[Hashable]:
    """Return a label for each of `size` texts. Without `labels`, all have the same."""
    if labels is None:
        return [None] * size
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise SettingError(f"`labels` is {labels!r:.40}. Give a list, with one for each text.")
    found = list(map(hashable, labels))
    if len(found) != size:
        raise SettingError(f"There are {len(found)} `labels` for {size} texts. Give one for each.")
    return found
