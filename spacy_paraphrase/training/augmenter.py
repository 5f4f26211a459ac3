"""A spaCy augmenter that adds paraphrased copies of the examples during `spacy train`.

A config names it under `[corpora.train.augmenter]`.
"""

import hashlib
import json
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Corpus, Example
from spacy.util import dot_to_object, registry

from ..errors import DataError, ModelUnavailableError, SettingError
from ..paraphrase.augmenting import DocAugmenter, empty_data_set
from ..paraphrase.dataset import Candidates
from ..paraphrase.protection import protection_rules
from ..runtime.loading import load_once, loaded_property
from ..text.limits import check_range
from .corpora.prepared import progress

_NAME, _COMPONENT = "spacy_paraphrase.ParaphraseAugmenter.v1", "reap_paraphraser"
_STORED_ATTRIBUTES = ["ORTH", "ENT_IOB", "ENT_TYPE", "ENT_KB_ID", "ENT_ID"]
# The corpus is read ahead only if the config names this reader and this augmenter.
_READ_AHEAD = ("spacy.Corpus.v1", _NAME)
_BATCH = 64  # So many examples are paraphrased between two steps of the progress bar.


def _key(gold: Doc) -> bytes:
    """Return a hash of an example's words and entities."""
    return hashlib.sha256(DocBin(_STORED_ATTRIBUTES, docs=[gold]).to_bytes()).digest()


def _packed(copies: list[Doc]) -> bytes:
    """Serialise an example's copies, which take far less memory as bytes."""
    return DocBin(_STORED_ATTRIBUTES, docs=copies).to_bytes() if copies else b""


def _configured_corpus(nlp: Language) -> Corpus | None:
    """Return the corpus that `spacy train` reads with this augmenter, without the augmenter.

    A reader other than spaCy's own may never end, so it is not read ahead.
    """
    config = nlp.config.interpolate()
    try:
        section = dot_to_object(config, config["training"]["train_corpus"])
        is_ours = (section["@readers"], section["augmenter"]["@augmenters"]) == _READ_AHEAD
    except (KeyError, TypeError):
        return None
    if not (is_ours and section.get("path") and Path(section["path"]).exists()):
        return None
    return registry.resolve({"corpus": {**section, "augmenter": None}})["corpus"]


class ParaphraseAugmenter:
    """An augmenter that yields each example and then its copies, the same in every epoch.

    spaCy shows an augmenter one example at a time. So this one reads the corpus for itself, and
    chooses all the copies at the first call. An example that is not in the corpus joins the data
    set when it comes. The augmenter loads a separate pipeline, because the one in training cannot
    parse yet.
    """

    def __init__(
        self,
        *,
        n: int,
        level: float,
        pipeline: str,
        settings: dict[str, Any],
        corpus: str | None,
        balance: bool,
        class_size: int | None,
        embedder: str | None,
    ) -> None:
        if not 0 <= level <= 1:
            raise SettingError(f"`level` is {level!r}. Give a number from 0 to 1.")
        self.n, self.level = check_range("n", n, 1, 100), level
        self.pipeline, self.settings, self.corpus = pipeline, settings, corpus
        self.balance, self.class_size = balance or class_size is not None, class_size
        self.embedder = embedder
        if self.balance and level < 1:
            raise SettingError("`level` and balancing both say who gets copies. Give only one.")
        protection_rules(settings.get("protect"))
        self._pipeline_in_training: Callable[[], Language | None] = lambda: None
        self._corpus_keys: list[bytes] = []
        self._data_set = empty_data_set(embedder)
        self._copies_by_key: dict[bytes, list[bytes]] = {}

    @loaded_property
    def paraphraser(self) -> Any:
        """Return the paraphraser of the augmenter's pipeline, which is added if there is none."""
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

    def _is_wanted(self, gold: Doc) -> bool:
        """Say whether an example is among the share, `level`, that gets copies."""
        return zlib.crc32(gold.text.encode()) < self.level * 2**32

    def _candidates(self, nlp: Language, docs: Iterable[Doc]) -> Iterator[Candidates]:
        settings = {"n": self.n, "tokenizer": nlp.make_doc, "batch_size": _BATCH}
        yield from self.paraphraser.candidates(docs, **settings)  # It loads if it is needed.

    def _read_corpus(self, nlp: Language, first: Doc) -> None:
        """Choose the copies of the whole corpus, if there is one and that has not been done."""
        if self.corpus and not Path(self.corpus).exists():
            raise DataError(
                f"The augmenter's `corpus`, '{self.corpus}', is missing. Check the path."
            )
        corpus = Corpus(self.corpus) if self.corpus else _configured_corpus(nlp)

        def read() -> Iterator[Doc]:
            return (example.reference for example in (corpus(nlp) if corpus else ()))

        keys = list(map(_key, read()))
        if not self.corpus and _key(first) not in keys:  # The config is of an earlier training.
            keys = []
        if self.balance and not keys:
            raise SettingError(
                "Balancing needs the whole data set, which the augmenter cannot find. Give the "
                "path of its .spacy file or folder as `corpus`."
            )
        if keys == self._corpus_keys:
            return
        data_set, copies_by_key = empty_data_set(self.embedder), dict[bytes, list[bytes]]()
        if keys:
            augmenter = DocAugmenter(
                data_set, partial(self._candidates, nlp), self.balance, self.class_size
            )
            grown = progress(augmenter.grow(read, self._is_wanted), "Augmenting", len(keys))
            for copies, key in zip(grown, keys, strict=True):
                copies_by_key.setdefault(key, []).append(_packed(copies))
        self._corpus_keys, self._data_set, self._copies_by_key = keys, data_set, copies_by_key

    def _copies(self, nlp: Language, gold: Doc) -> Iterator[Doc]:
        """Return an example's copies. Equal examples of the corpus take turns with theirs."""
        if self._pipeline_in_training() is not nlp:
            self._read_corpus(nlp, gold)
            self._pipeline_in_training = weakref.ref(nlp)
        if (key := _key(gold)) not in self._copies_by_key:
            augmenter = DocAugmenter(self._data_set, partial(self._candidates, nlp))
            self._copies_by_key[key] = [
                _packed(next(augmenter.grow(lambda: [gold], self._is_wanted)))
            ]
        turns = self._copies_by_key[key]
        turns.append(packed := turns.pop(0))
        return DocBin().from_bytes(packed).get_docs(nlp.vocab) if packed else iter(())

    def __call__(self, nlp: Language, example: Example) -> Iterator[Example]:
        """Yield the example, and then an example for each of its copies."""
        yield example
        for copy in self._copies(nlp, example.reference) if self.level else ():
            yield Example(nlp.make_doc(copy.text), copy)


@load_once(keep=2)
def _shared_augmenter(arguments: str) -> ParaphraseAugmenter:
    """Return one augmenter for equal arguments, since `spacy train` builds its corpus twice."""
    return ParaphraseAugmenter(**json.loads(arguments))


@registry.augmenters(_NAME)
def create_augmenter(
    n: int = 3,
    level: float = 1.0,
    protect: Sequence[str | dict[str, Any]] = (),
    pipeline: str = "en_core_web_sm",
    settings: dict[str, Any] | None = None,
    corpus: str | Path | None = None,
    balance: bool = False,
    class_size: int | None = None,
    embedder: str | None = None,
) -> ParaphraseAugmenter:
    """Return an augmenter that gives a share of the examples, `level`, up to `n` copies each.

    `settings` configure REAP. `corpus` is the data set's path, where the config does not give it.
    """
    reap_settings = dict(settings or {}) | ({"protect": list(protect)} if protect else {})
    arguments = {"n": n, "level": level, "pipeline": pipeline, "settings": reap_settings}
    arguments |= {"corpus": corpus and str(corpus), "embedder": embedder}
    arguments |= {"balance": balance, "class_size": class_size}
    return _shared_augmenter(json.dumps(arguments, sort_keys=True))
