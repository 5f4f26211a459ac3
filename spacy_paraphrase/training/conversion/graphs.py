"""Converters for the AMR parser's data: corpora of graphs, and lexicons that help to align them.

Graphs are copied as they are, and `prepare-amr` checks them.
"""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from .reader import Reader
from .rows import Row, dropped, graph

# The Little Prince's official split, by the number of the last sentence in each part.
_PRINCE_SPLIT = {"dev": 145, "test": 288}
# What BAMBOO's and UKP's parser was given besides sentences: a table's header and its last line.
_NOT_SENTENCES = {"#1 String", "#2 String", "sentence_A", "sentence_B", "Empty line"}
_NOT_SENTENCES |= {"sentence_1", "sentence_2", "none"}


class _Block(NamedTuple):
    """A paragraph of an AMR file: its id, the sentences in its comments, and its graph."""

    name: str
    sentences: list[str]
    penman: str

    @property
    def has_failed(self) -> bool:
        """Say whether the block is a parser's mark of failure."""
        return not self.sentences and self.penman.endswith("/ serialize-error)")

    @property
    def sentence(self) -> str:
        """Return the first sentence, which the block must have."""
        if not self.sentences:
            raise ValueError("the graph has no `# ::snt` line")
        return self.sentences[0]


def _blocks(reader: Reader, name: str) -> Iterator[_Block]:
    for lines in reader.paragraphs(name):
        comments = "\n".join(line for line in lines if line.startswith("#"))
        penman = "\n".join(line.rstrip() for line in lines if not line.startswith("#"))
        sentences = re.findall(r"^# ::snt +(.*\S)", comments, re.MULTILINE)
        if penman or sentences:
            yield _Block("".join(re.findall(r"::id (\S+)", comments)[:1]), sentences, penman)


def little_prince(reader: Reader) -> Iterator[Row]:
    """Yield the graphs of The Little Prince, in the official split."""
    for block in _blocks(reader, "amr-bank-struct-v3.0.txt"):
        number = int(block.name.rpartition(".")[2])
        split = next((split for split, last in _PRINCE_SPLIT.items() if number <= last), "train")
        yield graph(f"amr/lpp.{split}.amr.gz", block.name, block.sentence, block.penman)


def bio(reader: Reader) -> Iterator[Row]:
    """Yield the graphs of the Bio AMR corpus.

    The copies of both training releases stop after 1 MiB, and the later one reaches further.
    """
    seen = set()
    for name in ("dev", "test", "training", "v3.0"):
        split = name if name in ("dev", "test") else "train"
        file = f"amr/bio.{split}.amr.gz"
        fields = {"release": "3.0" if name == "v3.0" else "0.8"} if split == "train" else {}
        for block in _blocks(reader, f"{name}.txt"):
            bare = re.sub(r'"[^"]*"', "", block.penman)
            if block.name in seen:
                yield dropped(file, "duplicate")
            elif not bare or bare.count("(") > bare.count(")"):
                yield dropped(file, "cut_off")
            else:
                seen.add(block.name)
                yield graph(file, block.name, block.sentence, block.penman, **fields)


def guidelines(reader: Reader) -> Iterator[Row]:
    """Yield the examples of the AMR guidelines, in which several sentences may share a graph."""
    for block in _blocks(reader, "amr-guidelines-1_2_5.txt"):
        for i, sentence in enumerate(block.sentences or [block.sentence]):
            name = f"guidelines.{block.name}.{i}"
            yield graph("amr/guidelines.all.amr.gz", name, sentence, block.penman, group=block.name)


def massive(reader: Reader) -> Iterator[Row]:
    """Yield the graphs of MASSIVE's requests to assistants."""
    for row in map(json.loads, reader.lines("massive_amr.jsonl")):
        file, name = f"amr/massive.{row['partition']}.amr.gz", f"massive.{row['id']}"
        yield graph(file, name, row["utt"], row["raw_amr"], intent=row["intent"])


def qald9(reader: Reader) -> Iterator[Row]:
    """Yield the graphs of QALD-9's questions."""
    for split in ("train", "test"):
        for i, block in enumerate(_blocks(reader, f"{split}.txt")):
            name = f"qald9.{split}.{i}"
            yield graph(f"amr/qald9.{split}.amr.gz", name, block.sentence, block.penman)


def wiser(reader: Reader) -> Iterator[Row]:
    """Yield the graphs of WISeR's dialogue corpus."""
    for block in _blocks(reader, "amr_dialogue_corpus.penman"):
        name = f"wiser.{block.name}"
        yield graph("amr/wiser-dialogue.all.amr.gz", name, block.sentence, block.penman)


def scout(reader: Reader) -> Iterator[Row]:
    """Yield the standard AMR graphs of the SCOUT corpus."""
    for block in _blocks(reader, "Standard-AMR-all.txt"):
        yield graph("amr/scout.all.amr.gz", f"scout.{block.name}", block.sentence, block.penman)


def _parsed(reader: Reader, name: str) -> list[_Block]:
    """Return the blocks of a parser's output. Where it failed, it wrote no `::snt` line."""
    blocks = []
    for block in _blocks(reader, name):
        if not block.penman:
            raise ValueError("the sentence has no graph")
        if block.has_failed or block.sentence not in _NOT_SENTENCES:
            blocks.append(block)
    return blocks


def ukp(reader: Reader) -> Iterator[Row]:
    """Yield each sentence's graph once, from UKP's pairs of arguments, which repeat them."""
    for corpus, stem in (("ukp-aspect", "amr"), ("ukp-conclusions", "amr.concl")):
        file, seen = f"amr/{corpus}.all.amr.gz", set[str]()
        for block in _parsed(reader, f"{stem}.src") + _parsed(reader, f"{stem}.tgt"):
            if block.has_failed:
                yield dropped(file, "parser_failed")
            elif block.sentence in seen:
                yield dropped(file, "duplicate")
            else:
                yield graph(file, f"{corpus}.{len(seen)}", block.sentence, block.penman)
                seen.add(block.sentence)


def _bamboo_fields(corpus: str, cells: list[str], side: int) -> dict[str, str]:
    if corpus == "mrpc":
        return {"label": cells[0], "mrpc-id": cells[side]}
    if corpus == "stsb":
        return {"label": str(float(cells[4])), "source": cells[1]}
    return {"label": cells[4].lower()}


def bamboo(reader: Reader) -> Iterator[Row]:
    """Yield both graphs of each of BAMBOO's pairs, with its label from the table beside them."""
    for corpus, folder in (("mrpc", "para"), ("stsb", "sts"), ("sick", "sick")):
        for split in ("train", "dev", "test"):
            sides = [_parsed(reader, f"{folder}/main/{x}.{split}.amr") for x in ("src", "tgt")]
            lines = reader.lines(f"{folder}/orig.{split}.txt")
            if corpus != "stsb":
                next(lines)
            for i, (line, *blocks) in enumerate(zip(lines, *sides, strict=True)):
                for side, block in enumerate(blocks, 1):
                    yield graph(
                        f"amr/bamboo-{corpus}.{split}.amr.gz",
                        f"{corpus}.{split}.{i}.{side}",
                        block.sentence,
                        block.penman,
                        **_bamboo_fields(corpus, line.split("\t"), side),
                    )


# Three of PropBank's files are not well-formed XML, so no parser takes them.
_ROLESET = re.compile(r'<roleset\b[^>]*?\bid="([^"]+)"(.*?)</roleset>', re.DOTALL)
_ALIAS = re.compile(r'<alias\b[^>]*?\bpos="([^"]*)"[^>]*>([^<]*)</alias>')


def propbank(reader: Reader) -> Iterator[Row]:
    """Yield each lemma and part of speech, with its rolesets as AMR spells them."""
    concepts = defaultdict(set)
    for name in reader.names("*.xml"):
        for roleset, content in _ROLESET.findall(reader.text(name)):
            concept = roleset.replace("_", "-").replace(".", "-")
            for part, alias in _ALIAS.findall(content):
                if lemma := " ".join(html.unescape(alias).replace("_", " ").split()):
                    concepts[lemma, part].add(concept)
    for (lemma, part), rolesets in sorted(concepts.items()):
        line = f"{lemma}\t{part}\t{' '.join(sorted(rolesets))}\n"
        yield Row("amr/lexicon/propbank-lemma-rolesets.tsv.gz", (), line.encode())


def verbalization(reader: Reader) -> Iterator[Row]:
    """Yield the lines of AMR's verbalization list unchanged."""
    for line in reader.lines("verbalization-list-v1.06.txt"):
        yield Row("amr/lexicon/verbalization-list-v1.06.txt.gz", (), f"{line}\n".encode())
