"""The augmenter for `[corpora.train.augmenter]`."""

import hashlib
import json
import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry

from ..errors import ModelUnavailableError, SettingError
from ..paraphrase.protection import protection_rules
from ..syntax.limits import check_range

_COMPONENT = "reap_paraphraser"
_KEPT = ["ORTH", "ENT_IOB", "ENT_TYPE", "ENT_KB_ID", "ENT_ID"]


class ParaphraseAugmenter:
    """Yields each example and then its paraphrases, which it remembers for later epochs.

    It has a pipeline of its own, because the one in training cannot parse yet.
    """

    def __init__(self, n: int, level: float, pipeline: str, settings: dict[str, Any]) -> None:
        if not 0 <= level <= 1:
            raise SettingError(f"`level` is {level!r}. Give a number from 0 to 1.")
        self.n, self.level = check_range("n", n, 1, 100), level
        self.pipeline, self.settings = pipeline, settings
        protection_rules(settings.get("protect"))
        self.known: dict[bytes, bytes] = {}

    @cached_property
    def paraphraser(self) -> Any:
        try:
            nlp = spacy.load(self.pipeline)
        except OSError as error:
            raise ModelUnavailableError(
                f"The augmenter cannot load its `pipeline`, '{self.pipeline}'. Run `python -m "
                "spacy download en_core_web_sm`, or name an installed pipeline or a folder."
            ) from error
        if _COMPONENT not in nlp.component_names:
            return nlp.add_pipe(_COMPONENT, config=self.settings)
        if self.settings:
            nlp = spacy.load(self.pipeline, config={"components": {_COMPONENT: self.settings}})
        return nlp.get_pipe(_COMPONENT)

    def _copies(self, nlp: Language, gold: Doc) -> Iterator[Doc]:
        key = hashlib.sha256(DocBin(_KEPT, docs=[gold]).to_bytes()).digest()
        if key not in self.known:
            copies = self.paraphraser.augment(gold, n=self.n, tokenizer=nlp.make_doc)
            self.known[key] = DocBin(_KEPT, docs=copies).to_bytes()
        return DocBin().from_bytes(self.known[key]).get_docs(nlp.vocab)

    def __call__(self, nlp: Language, example: Example) -> Iterator[Example]:
        yield example
        if zlib.crc32(example.reference.text.encode()) < self.level * 2**32:
            for copy in self._copies(nlp, example.reference):
                yield Example(nlp.make_doc(copy.text), copy)


@lru_cache(maxsize=2)
def _shared(arguments: str) -> ParaphraseAugmenter:
    """`spacy train` builds its corpus once to initialise and again to train."""
    return ParaphraseAugmenter(*json.loads(arguments))


@registry.augmenters("spacy_paraphrase.ParaphraseAugmenter.v1")
def create_augmenter(
    n: int = 3,
    level: float = 1.0,
    protect: Sequence[str | dict[str, Any]] = (),
    pipeline: str = "en_core_web_sm",
    settings: dict[str, Any] | None = None,
) -> ParaphraseAugmenter:
    """A share of the examples, `level`, gets up to `n` copies. `settings` configure REAP."""
    own = dict(settings or {}) | ({"protect": list(protect)} if protect else {})
    return _shared(json.dumps([n, level, pipeline, own], sort_keys=True))
