"""Syntax-controlled paraphrasing and AMR parsing for spaCy.

Installing the package registers its components, so most programs never import it:

    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("reap_paraphraser")
    nlp("If it keeps raining, I will stay at home.")._.paraphrases
"""

from typing import TYPE_CHECKING, Any

from .errors import (
    DataError,
    GraphError,
    ModelUnavailableError,
    NoDetectorError,
    OrderError,
    ParaphraseError,
    ParaphraseWarning,
    SettingError,
    TextError,
    WeightsError,
)
from .results import (
    AmrStatus,
    Difference,
    Match,
    Paraphrase,
    ParaphraseStatus,
    Reordering,
    Rewrites,
    Verdict,
)

if TYPE_CHECKING:
    from .cli.views.rendering import render

__version__ = "0.1.0"

__all__ = [
    "AmrStatus",
    "DataError",
    "Difference",
    "GraphError",
    "Match",
    "ModelUnavailableError",
    "NoDetectorError",
    "OrderError",
    "Paraphrase",
    "ParaphraseError",
    "ParaphraseStatus",
    "ParaphraseWarning",
    "Reordering",
    "Rewrites",
    "SettingError",
    "TextError",
    "Verdict",
    "WeightsError",
    "render",
]


def __getattr__(name: str) -> Any:
    """`render` needs spaCy, which the command's --help must not wait for."""
    if name != "render":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .cli.views.rendering import render

    return render
