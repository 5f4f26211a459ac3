"""What a detector is made of: its features and its SVM. The presets are three such recipes."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from ..errors import SettingError

_GRAPH_AND_SURFACE = tuple(
    "word_overlap concept_overlap smatch surface word_vectors graph clashes".split()
)
_LSA = ("lsa_sum", "lsa_difference")
_WHOLE_TEXT = ("cosine", "particulars")
WITHOUT_GRAPHS = ("word_overlap", "surface", "word_vectors", *_WHOLE_TEXT)
_CHOICES = {
    # Stored SVMs rely on this order.
    "features": [*_GRAPH_AND_SURFACE, *_LSA, *_WHOLE_TEXT, "encoder"],
    "graphs": ["amr", "dependency"],
    "lsa_terms": ["concepts", "words"],
    "lsa_weighting": ["pagerank", "count", "tfidf"],
    "kernel": ["linear", "poly", "rbf"],
}


def _check_choice(name: str, value: Any, choices: Any) -> None:
    if value not in choices:
        raise SettingError(f"`{name}` has {value!r}. Give one of: {', '.join(choices)}.")


@dataclass(frozen=True)
class Recipe:
    """The settings that SVMs are fitted with. The features are put into a fixed order.

    Without `annotate`, the pipeline's annotators do not run. With `cascade`, cheaper stages decide
    the clear pairs first.
    """

    features: tuple[str, ...]
    graphs: str = "amr"
    lsa_terms: str = "concepts"
    lsa_weighting: str = "pagerank"
    lsa_rank: int = 50
    kernel: str = "rbf"
    degree: int = 2
    c: float = 1.0
    annotate: bool = True
    cascade: bool = False

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            for value in self.features if name == "features" else [getattr(self, name)]:
                _check_choice(name, value, choices)
        if not self.features:
            _check_choice("features", [], _CHOICES["features"])
        for name in ("lsa_rank", "degree", "c"):
            if not 0 < getattr(self, name) < float("inf"):
                raise SettingError(f"`{name}` is {getattr(self, name)}. Give a number above 0.")
        if self.has_lsa and (self.lsa_terms, self.lsa_weighting) == ("words", "pagerank"):
            raise SettingError(
                'PageRank weighs a graph\'s nodes. For words, set `lsa_weighting` to "count" or '
                '"tfidf", or rank their dependency tree with `graphs = "dependency"`.'
            )
        ordered = tuple(name for name in _CHOICES["features"] if name in self.features)
        object.__setattr__(self, "features", ordered)

    @property
    def has_lsa(self) -> bool:
        """Whether any of the features come from LSA."""
        return any(name in self.features for name in _LSA)

    @property
    def has_encoder(self) -> bool:
        """Whether the features include the pair encoder's log-odds."""
        return "encoder" in self.features

    def to_dict(self) -> dict[str, Any]:
        """Return the settings. Stored digests rely on a recipe of format 1 having no `cascade`."""
        settings = {**asdict(self), "features": list(self.features)}
        return {name: x for name, x in settings.items() if name != "cascade" or x}


PRESETS = {
    "hybrid": Recipe(
        (*_GRAPH_AND_SURFACE, *_WHOLE_TEXT, "encoder"), kernel="linear", c=0.1, cascade=True
    ),
    "amr": Recipe((*_GRAPH_AND_SURFACE, *_WHOLE_TEXT), c=2.0, annotate=False),
    "pagerank_lsa": Recipe(_LSA, kernel="linear"),
}
FORMAT_1_PRESETS = {  # what the same names meant when weights of format 1 were fitted
    "hybrid": Recipe((*_GRAPH_AND_SURFACE, "encoder"), kernel="linear", c=0.1),
    "amr": Recipe(_GRAPH_AND_SURFACE, c=2.0, annotate=False),
    "pagerank_lsa": Recipe(_LSA, kernel="linear"),
}


def make_recipe(method: str, presets: Mapping[str, Recipe] = PRESETS, **changes: Any) -> Recipe:
    """Return the preset, with those of `changes` that are not None.

    >>> make_recipe("amr", features=["smatch", "word_overlap"], c=None).features
    ('word_overlap', 'smatch')
    """
    _check_choice("method", method, presets)
    return replace(presets[method], **{k: v for k, v in changes.items() if v is not None})
