"""Syntax-controlled paraphrasing and AMR parsing for spaCy.

Installing the package registers its components, so most programs never import it:

    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("reap_paraphraser")
    nlp("If it keeps raining, I will stay at home.")._.paraphrases
"""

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
from .results import AmrStatus, Difference, Match, Paraphrase, ParaphraseStatus, Reordering, Verdict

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
    "SettingError",
    "TextError",
    "Verdict",
    "WeightsError",
]
