"""Converters for plain sentences, among which are the sources of the project's rewrites.

A rewrite finds its source by a hash of the whole sentence. A converter that cuts or cleans its
sentences in another way thus loses rewrites, while further sentences do no harm.
"""

import json
import re
from collections.abc import Iterable, Iterator

from ...syntax.typography import plain
from ...syntax.words import fingerprint
from .reader import Reader
from .rows import Row, dropped, record

Sentence = tuple[str, str]  # the name of the source, and the text

# Asking for three small letters or digits keeps "Dr. Lee" and "J. Smith" whole.
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)]{3}[.?!])\s+(?=[A-Z])")


def distinct_sentences(file: str, sentences: Iterable[Sentence]) -> Iterator[Row]:
    """Yield a row for each sentence, unless it repeats one but for case and punctuation."""
    seen = set[str]()
    for source, text in sentences:
        if not (key := fingerprint(text)):
            yield dropped(file, "no_words")
        elif key in seen:
            yield dropped(file, "duplicate")
        else:
            seen.add(key)
            yield record(file, text=plain(text), source=source)


def common_voice(reader: Reader) -> Iterator[Row]:
    """Yield the lines of Common Voice's lists, each with its list's name as the source."""
    lines = (
        (name.removesuffix(".txt"), line)
        for name in reader.names("*.txt")
        for line in reader.lines(name)
    )
    return distinct_sentences("text/common-voice.jsonl.gz", lines)


def requests(reader: Reader) -> Iterator[Row]:
    """Yield requests to assistants, and then CLINC150's test split with its intents."""
    yield from distinct_sentences("text/requests.jsonl.gz", _requests(reader))
    for text, intent in _clinc150(reader, "test"):
        yield record("downstream/clinc150.test.jsonl.gz", text=text, label=intent, entities=[])


def _clinc150(reader: Reader, split: str) -> Iterator[list[str]]:
    """Return the texts of a split, each with its intent."""
    name = "clinc150.json"
    return reader.each(name, json.loads(reader.text(name))[split], f"{split} item")


def _requests(reader: Reader) -> Iterator[Sentence]:
    """Yield CLINC150's training splits, all of NLU++ and the first turns of Taskmaster-4."""
    for split in ("train", "oos_train"):  # the second has requests that fit none of the intents
        for text, _ in _clinc150(reader, split):
            yield "clinc150", text
    for name in reader.names("nlupp/*.json"):
        for item in reader.items(name):
            yield "nlu++", item["text"]
    for name in reader.names("taskmaster4-*.json"):
        for dialogue in reader.items(name):
            for turn in dialogue["utterances"][:1]:
                yield "taskmaster4", turn["text"]


def prose(reader: Reader) -> Iterator[Row]:
    """Yield StrategyQA's questions and facts, NTREX's news and CondaQA's Wikipedia sentences."""
    return distinct_sentences("text/prose.jsonl.gz", _prose(reader))


def _prose(reader: Reader) -> Iterator[Sentence]:
    """Yield the sentences. CondaQA repeats a passage for each question, and it is split once."""
    for name in reader.names("strategyqa-*.json"):
        for item in reader.items(name):
            yield "strategyqa-question", item["question"]
            for fact in item["facts"]:
                yield "strategyqa-fact", fact
    for line in reader.lines("ntrex.txt"):
        yield "ntrex", line
    passages = set[str]()
    for name in reader.names("data/*.json"):
        for item in map(json.loads, reader.lines(name)):
            yield "condaqa-wikipedia", item["original sentence"]
            if (passage := item["original passage"]) not in passages:
                passages.add(passage)
                for text in _SENTENCE_END.split(passage):
                    yield "condaqa-wikipedia", text
