"""The two sizes of the paraphraser, and the models of each."""

from typing import Literal, NamedTuple

from ..models.checkers import SMALL_VERIFIER, VERIFIER
from ..models.hub import BaseModel
from ..models.reap import FLAN, SMALL_FLAN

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
