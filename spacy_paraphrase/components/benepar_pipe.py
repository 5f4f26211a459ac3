"""The `benepar` component of English pipelines: benepar's parser, with Docs that can be saved.

spaCy prefers a language's own factory to a general one of the same name. So this one serves
whether benepar is imported earlier, later or never, and benepar's own serves other languages.
"""

import warnings
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.lang.en import English
from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from ..errors import ParaphraseWarning, SettingError
from ..syntax.chart_parser import ChartParser, Parse
from ..syntax.constituents import Bracket
from ..text.limits import check_range
from .storage import remove, stored
from .trees import BENEPAR, TREES, read_brackets, store_brackets

# benepar reads a Doc's table at every access to an attribute, so the table is kept.
_tables: WeakKeyDictionary[Doc, Any] = WeakKeyDictionary()


@English.factory(
    BENEPAR,
    assigns=["token.tag", "span._.labels", "span._.parse_string"],
    requires=["doc.sents"],
    default_config={"subbatch_max_tokens": 500, "disable_tagger": False},
)
def make_benepar(
    nlp: Language, name: str, model: str, subbatch_max_tokens: int, disable_tagger: bool
) -> "BeneparPipe":
    """Return the component, given the same settings as benepar's own takes."""
    batch_tokens = check_range("subbatch_max_tokens", subbatch_max_tokens, 1, 1_000_000)
    return BeneparPipe(ChartParser(model, batch_tokens), name, disable_tagger=disable_tagger)


class BeneparPipe:
    """Stores each sentence's constituent tree, and also sets the tags unless `disable_tagger`."""

    def __init__(self, parser: ChartParser, name: str, *, disable_tagger: bool) -> None:
        self.parser, self.name, self.disable_tagger = parser, name, disable_tagger
        register_extensions()

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        register_extensions()

    def __call__(self, doc: Doc) -> Doc:
        """Parse the Doc's sentences, and replace any trees that it had."""
        if not doc.has_annotation("SENT_START"):
            raise SettingError(
                f"'{self.name}' needs sentence boundaries. Add it after a parser: "
                "spacy.load('en_core_web_sm')."
            )
        sentences = list(doc.sents)
        _clear(doc)
        for sentence, parse in zip(sentences, self._parse(sentences), strict=True):
            store_brackets(sentence, parse.brackets)
            if not self.disable_tagger:
                for i, tag in parse.tags.items():
                    sentence[i].tag_ = tag
        return doc

    def brackets(self, sentence: Span) -> list[Bracket]:
        """Return the phrases of one sentence, and leave its Doc as it is."""
        return self._parse([sentence])[0].brackets

    def _parse(self, sentences: list[Span]) -> list[Parse]:
        parses = self.parser(sentences)
        for sentence, parse in zip(sentences, parses, strict=True):
            if parse.fault:
                warnings.warn(
                    f"'{self.name}' gives no tree for the sentence {sentence.text[:40]!r}..., "
                    f"which {parse.fault}. SOW falls back on its dependency parse. To get a tree, "
                    "shorten or clean the sentence.",
                    ParaphraseWarning,
                    stacklevel=2,
                )
        return parses


def _clear(doc: Doc) -> None:
    remove(doc, TREES)
    _tables.pop(doc, None)


def _get_table(doc: Doc) -> Any:
    """Return the stored trees as benepar reads them: every phrase and word, parents first."""
    from benepar.integrations.spacy_extensions import NOT_PARSED_SENTINEL, ConstituentData

    if doc in _tables and len(_tables[doc].loc_to_constituent) == len(doc):
        return _tables[doc]
    sentences = list(stored(doc[:], TREES))
    if not sentences:
        return NOT_PARSED_SENTINEL
    chains: dict[tuple[int, int], list[str]] = {(i, i + 1): [] for i in range(len(doc))}
    for sentence, entry in sentences:
        chains.setdefault((sentence.start, sentence.end), [])
        for start, end, label in read_brackets(sentence, entry):
            chains.setdefault((start, end), []).append(label)
    spans = sorted(chains, key=lambda span: (span[0], -span[1]))
    starts, ends = np.array(spans).T
    firsts = np.searchsorted(starts, range(len(doc)))
    labels = [tuple(chains[span]) for span in spans]
    _tables[doc] = ConstituentData(starts, ends, range(len(spans)), firsts, labels)
    return _tables[doc]


def _set_table(doc: Doc, table: Any) -> None:
    """Store what benepar's own component has found."""
    _clear(doc)
    for sentence in doc.sents:
        at = sentence.start
        brackets = (
            Bracket(int(table.starts[i]) - at, int(table.ends[i]) - at, label)
            for i in range(*np.searchsorted(table.starts, [at, sentence.end]))
            for label in table.label_vocab[table.labels[i]]
        )
        store_brackets(sentence, brackets)


def _of_token(name: str, token: Token) -> Any:
    return token.doc[token.i : token.i + 1]._.get(name)


def register_extensions() -> None:
    """Make benepar's attributes, such as `span._.parse_string`, read the stored trees."""
    import benepar  # noqa: F401  (it sets its attributes on import, and fails if they exist)

    Doc.set_extension("_constituent_data", getter=_get_table, setter=_set_table, force=True)
    for name in ("labels", "parse_string", "parent"):  # Its lambdas cannot reach a spawned worker.
        Token.set_extension(name, getter=partial(_of_token, name), force=True)
