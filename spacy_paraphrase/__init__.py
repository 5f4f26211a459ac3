"""Syntax-controlled paraphrasing and AMR parsing for spaCy.

Installing the package registers its components, so most programs never import it:

    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("reap_paraphraser")
    nlp("If it keeps raining, I will stay at home.")._.paraphrases
"""

from importlib import import_module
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
from .probing.report import ProbeReport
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
    from .probing.running import probe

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
    "ProbeReport",
    "Reordering",
    "Rewrites",
    "SettingError",
    "TextError",
    "Verdict",
    "WeightsError",
    "probe",
    "render",
]


def __getattr__(name: str) -> Any:
    """These functions need spaCy, which the command's --help must not wait for."""
    modules = {"render": ".cli.views.rendering", "probe": ".probing.running"}
    if name not in modules:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(modules[name], __name__), name)
