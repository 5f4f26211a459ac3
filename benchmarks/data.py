"""The test and development sets, and the fixed choice of rows from them."""

import random
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import filter_spans

from spacy_paraphrase.errors import DataError
from spacy_paraphrase.text.words import fingerprint
from spacy_paraphrase.training.corpora.files import read_rows
from spacy_paraphrase.training.corpora.mix import Mix

SETS = {
    "test": {
        "news": ["wmt21-de-en.test.groups"],
        "general": ["mlqe-et-en.test.groups"],
        "questions": ["spider.dev.groups"],
        "paranmt": ["paranmt-small.test"],
    },
    "dev": {
        "news": ["wmt22-de-en.test.groups", "wmt22-cs-en.test.groups", "wmt23-he-en.test.groups"],
        "questions": ["advising.dev.groups", "sgd.dev.groups"],
        "paranmt": ["paranmt-small.dev"],
    },
}
QQP_TEST_ROWS = 4000
_MIX = Path(__file__).parent.parent / "configs" / "mix.yml"

Row = dict[str, Any]


class Case(NamedTuple):
    source: str
    references: list[str]


def test_sentences(data: Path) -> set[str]:
    """Return the fingerprints that no development row may have."""
    return Mix.read(_MIX).test_sentences(data)


def _cases(path: Path, banned: set[str]) -> list[Case]:
    """A row's first text is the source, and its other human-written texts are the references."""
    cases = []
    for row in read_rows(path):
        texts = row["texts"]
        human = row.get("human", [True] * len(texts))
        references = [text for text, counts in zip(texts[1:], human[1:], strict=True) if counts]
        if references and banned.isdisjoint(map(fingerprint, texts)):
            cases.append(Case(texts[0], references))
    return cases


def all_cases(data: Path, split: str) -> dict[str, list[Case]]:
    """Development rows share no sentence with any test set."""
    banned = test_sentences(data) if split == "dev" else set()
    return {
        name: [c for file in files for c in _cases(data / "pairs" / f"{file}.jsonl.gz", banned)]
        for name, files in SETS[split].items()
    }


def load(data: Path, split: str, size: int) -> dict[str, list[Case]]:
    """`size` rows of each set."""
    sets = {}
    for name, cases in all_cases(data, split).items():
        if len(cases) < size:
            raise DataError(f"The set '{name}' has only {len(cases)} rows. Give a smaller --size.")
        sets[name] = random.Random(0).sample(cases, size)
    return sets


def detection_sets(data: Path) -> tuple[dict[str, list[Row]], dict[str, list[Row]]]:
    """Each set's test rows, and its rows that share no sentence with any test set."""

    def read(name: str) -> list[Row]:
        return list(read_rows(data / "detect" / f"{name}.jsonl.gz"))

    questions, banned = read("qqp-sample.all"), test_sentences(data)
    tests = {
        "MRPC": read("mrpc.test"),
        "QQP": questions[-QQP_TEST_ROWS:],
        "PAWS": read("paws.test"),
    }
    others = {"MRPC": read("mrpc.train"), "QQP": questions, "PAWS": read("paws.dev")}
    return tests, {
        name: [row for row in rows if banned.isdisjoint(map(fingerprint, row["texts"]))]
        for name, rows in others.items()
    }


def gold_docs(data: Path, name: str, nlp: Language) -> list[Doc]:
    """A downstream set as unparsed Docs. A span that cuts a token grows to hold it."""
    rows = list(read_rows(data / "downstream" / f"{name}.jsonl.gz"))
    intents = sorted({row["label"] for row in rows if row.get("label")})
    docs = [nlp.make_doc(row["text"]) for row in rows]
    for doc, row in zip(docs, rows, strict=True):
        found = row.get("entities", ())
        spans = (doc.char_span(a, b, label, alignment_mode="expand") for a, b, label in found)
        doc.set_ents(filter_spans(span for span in spans if span))
        doc.cats = {intent: float(intent == row["label"]) for intent in intents}
    return docs
