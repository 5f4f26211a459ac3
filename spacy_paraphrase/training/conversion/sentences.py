"""Converters for plain sentences and treebanks, which hold the sources of the project's rewrites.

A rewrite finds its source by a hash of the whole sentence. A converter that cuts or cleans its
sentences in another way thus loses rewrites, while further sentences do no harm.
"""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from ...text.typography import plain
from ...text.words import fingerprint
from .reader import Reader
from .rows import Row, dropped, record

Sentence = tuple[str, str]  # This is the name of the source, and the text.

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
    for split in ("train", "oos_train"):  # The second's requests fit none of the intents.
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


# MASC has no official split.
_MASC_TEST = (
    "110CYL067 112C-L012 114CUL057 116CUL032 118CWL050 Article247_3500 HistoryJerusalem chZ"
)
_ESCAPED = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_LEAF = re.compile(r"\([^\s()]+ ([^\s()]+)\)")


def gum(reader: Reader) -> Iterator[Row]:
    """Yield the sentences and parses of the documents that GUM's `splits.md` lists for training."""
    sections = re.split(r"^#+ *(\w+).*", reader.text("splits.md"), flags=re.MULTILINE)
    train = set(re.findall(r"GUM_\w+", sections[sections.index("train") + 1]))
    for name in reader.names("dep/*.conllu"):
        for lines in reader.paragraphs(name) if PurePosixPath(name).stem in train else ():
            notes = dict(line[2:].split(" = ", 1) for line in lines if re.match(r"# \S+ = ", line))
            words = [line.split("\t") for line in lines if re.match(r"\d+\t", line)]
            yield record(
                "trees/gum.train.text.jsonl.gz",
                id=notes["sent_id"],
                text=notes["text"],
                tokens=[word[1] for word in words],
                ud_heads=[int(word[6]) for word in words],
                ud_deps=[word[7] for word in words],
            )


def _trees(text: str) -> Iterator[str]:
    """Yield each tree on one line, without empty elements, markup, function tags and indices."""
    open_nodes: list[list[str]] = []
    for token in re.findall(r"\([^\s()]*|\)|[^\s()]+", text):
        if token.startswith("("):
            open_nodes.append([re.sub(r"(?<=\w)[-=].+", "", token[1:])])
        elif token != ")":
            open_nodes[-1].append(token)
        else:
            label, *children = open_nodes.pop()
            is_empty = label in ("-NONE-", "CODE") or not children
            node = "" if is_empty else f"({label or 'TOP'} {' '.join(children)})"
            if not open_nodes:
                yield node
            elif node:
                open_nodes[-1].append(node)
    if open_nodes:
        raise ValueError("the next tree is not closed")


def masc(reader: Reader) -> Iterator[Row]:
    """Yield each of MASC's gold trees, and its words for the same line of a second file."""
    for name in reader.names("*.mrg"):
        document = PurePosixPath(name).stem
        stem = f"trees/masc.{'test' if document in _MASC_TEST.split() else 'dev'}"
        for i, tree in enumerate(reader.each(name, _trees(reader.text(name)), "tree")):
            tokens = [_ESCAPED.get(word, word) for word in _LEAF.findall(tree)]
            if not tokens:
                yield dropped(f"{stem}.trees.gz", "no_words")
                continue
            text = " ".join(tokens)
            yield record(f"{stem}.text.jsonl.gz", id=f"{document}-{i}", text=text, tokens=tokens)
            yield Row(f"{stem}.trees.gz", [text], f"{tree}\n".encode())
