"""The two sizes of the paraphraser, and the models of each."""

from typing import Literal, NamedTuple

from ..reap.bases import FLAN, SMALL_FLAN
from ..runtime.hub import BaseModel
from .verifier import SMALL_VERIFIER, VERIFIER

Size = Literal["large", "small"]


class Models(NamedTuple):
    """The names of the shipped weight files, and the models that they are adapters on."""

    writer: str
    writer_base: BaseModel
    verifier: str
    verifier_base: BaseModel


SIZES: dict[Size, Models] = {
    "large": Models("reap", FLAN, "critic", VERIFIER),
    "small": Models("reap-small", SMALL_FLAN, "critic-small", SMALL_VERIFIER),
}
