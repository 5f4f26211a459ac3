"""Running those of a pipeline's components that annotate, and no others."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..errors import SettingError
from ..paraphrase.augmenting import checked_doc

_ANNOTATORS = {"tok2vec", "transformer", "curated_transformer", "tagger", "morphologizer"}
_ANNOTATORS |= {"parser", "senter", "sentencizer", "attribute_ruler", "lemmatizer"}
_ANNOTATORS |= {"trainable_lemmatizer", "ner", "entity_ruler"}
_IDLE = {"reap_paraphraser", "amr_parser", "amr_paraphrase_detector"}  # in paraphrasing
_BATCH = 256


def pipes_made_by(nlp: Language, factories: set[str], also: Sequence[str] = ()) -> list[Any]:
    """Return the enabled components of these factories, and the disabled ones named in `also`."""
    made = {name: nlp.get_pipe_meta(name).factory for name in (*nlp.pipe_names, *also)}
    return [pipe for name, pipe in nlp.components if made.get(name) in factories]


def annotators_of(nlp: Language, also: Sequence[str] = ()) -> list[Any]:
    """Return the components that give tags, lemmas, sentences, parses and entities."""
    return pipes_made_by(nlp, _ANNOTATORS, also)


def annotate(docs: Iterable[Doc], annotators: Iterable[Any]) -> list[Doc]:
    """Run the Docs through these components, and return them."""
    for pipe in annotators:
        docs = pipe.pipe(docs, batch_size=_BATCH)
    return list(docs)


def parse_output(text: str, nlp: Language) -> Doc:
    """Return a text with the pipeline's annotations, which must include a parse."""
    (doc,) = annotate([nlp.make_doc(text)], annotators_of(nlp))
    if not doc.has_annotation("DEP"):
        raise SettingError(
            "`construction` is confirmed by each output's parse, but this pipeline has no parser "
            "enabled. Add the paraphraser to one that has, such as en_core_web_sm."
        )
    return doc


def as_docs(texts: Sequence[str | Doc | Span], nlp: Language, pipe: Any) -> list[Doc | Span]:
    """Return the texts, with each string made into the Doc that would reach `pipe`."""
    for text in texts:
        if not isinstance(text, str | Doc | Span):
            raise SettingError(
                f"A text to paraphrase is a {type(text).__name__}. Give a string, a Doc or a "
                "Span. For several texts, use paraphrase_texts()."
            )
    earlier = {name for name, _ in takewhile(lambda named: named[1] is not pipe, nlp.components)}
    idle = [x for x in nlp.pipe_names if x not in earlier or nlp.get_pipe_meta(x).factory in _IDLE]
    made = nlp.pipe((text for text in texts if isinstance(text, str)), disable=idle)
    return [next(made) if isinstance(text, str) else text for text in texts]


def parsed_copies(docs: Sequence[Doc], nlp: Language) -> list[Doc]:
    """Return each Doc itself if it has a parse, and else an annotated copy of its tokens."""
    copies = {}
    for i, doc in enumerate(docs):
        if not checked_doc(doc).has_annotation("DEP"):
            copies[i] = Doc(nlp.vocab, [t.text for t in doc], [bool(t.whitespace_) for t in doc])
    parsed = dict(zip(copies, annotate(copies.values(), annotators_of(nlp)), strict=True))
    return [parsed.get(i, doc) for i, doc in enumerate(docs)]
