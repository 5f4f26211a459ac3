"""Converters for treebanks: GUM's sentences, and MASC's gold trees."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from .reader import Reader
from .rows import Row, dropped, record

# MASC has no official split.
_MASC_TEST = (
    "110CYL067 112C-L012 114CUL057 116CUL032 118CWL050 Article247_3500 HistoryJerusalem chZ"
)
_ESCAPED = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_LEAF = re.compile(r"\([^\s()]+ ([^\s()]+)\)")


def gum(reader: Reader) -> Iterator[Row]:
    """The documents that the repository's `splits.md` lists for training."""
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
    """Each tree on one line, without empty elements, markup, function tags and indices."""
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
    """Each tree, and its words on the same line of a second file."""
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
