"""Syntax-controlled paraphrasing, paraphrase detection and AMR parsing for spaCy.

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
from .version import __version__

if TYPE_CHECKING:
    from .probing.running import probe
    from .viz.rendering import render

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
    "__version__",
    "probe",
    "render",
]


def __getattr__(name: str) -> Any:
    """Import `render` and `probe` on first use. They need spaCy, which --help must not wait for."""
    modules = {"render": ".viz.rendering", "probe": ".probing.running"}
    if name not in modules:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(modules[name], __name__), name)
