"""The fixed choice of sentences whose paraphrases are read: equally many of five sorts of text."""

import random
from pathlib import Path

import spacy

from spacy_paraphrase.text.words import fingerprint
from spacy_paraphrase.training.corpora.files import read_rows

from ..data import test_sentences

FILES = {
    "test": {
        "news": ["pairs/wmt21-de-en.test.groups"],
        "prose": ["pairs/mlqe-et-en.test.groups"],
        "questions": ["pairs/spider.dev.groups"],
        "requests": ["downstream/clinc150.test", "downstream/banking77.test"],
        "fragments": ["downstream/clinc150.test", "downstream/banking77.test"],
    },
    "dev": {
        "news": ["pairs/wmt21-is-en.test.groups"],
        "prose": ["pairs/wmt22-cs-en.test.groups"],
        "questions": ["pairs/advising.dev.groups"],
        "requests": ["downstream/banking77.train"],
        "fragments": ["downstream/banking77.train", "downstream/snips.train-small"],
    },
}
_SIZES = {"test": 30, "dev": 20}
_WORDS, _FRAGMENT_WORDS = range(4, 41), range(2, 8)


def sources(data: Path, split: str) -> dict[str, str]:
    """Return each source with its sort. All are single sentences, and a fragment has no verb."""
    nlp, found = spacy.load("en_core_web_sm"), dict[str, str]()
    banned = test_sentences(data) if split == "dev" else set()
    for sort, files in FILES[split].items():
        is_fragment = sort == "fragments"
        texts = [
            row["texts"][0].strip() for x in files for row in read_rows(data / f"{x}.jsonl.gz")
        ]
        texts = [x for x in texts if len(x.split()) in (_FRAGMENT_WORDS if is_fragment else _WORDS)]
        texts = [text for text in dict.fromkeys(texts) if fingerprint(text) not in banned]
        random.Random(0).shuffle(texts)
        wanted = len(found) + _SIZES[split]
        for doc in nlp.pipe(texts, batch_size=32):
            is_verbless = not any(token.pos_ in ("VERB", "AUX") for token in doc)
            if len(list(doc.sents)) == 1 and is_verbless == is_fragment:
                found[doc.text] = sort
            if len(found) == wanted:
                break
    return found
