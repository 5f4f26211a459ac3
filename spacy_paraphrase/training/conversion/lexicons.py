"""Converters for the lexicons that help to align concepts to words."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator

from .reader import Reader
from .rows import Row

# Three of PropBank's files are not well-formed XML, so no parser takes them.
_ROLESET = re.compile(r'<roleset\b[^>]*?\bid="([^"]+)"(.*?)</roleset>', re.DOTALL)
_ALIAS = re.compile(r'<alias\b[^>]*?\bpos="([^"]*)"[^>]*>([^<]*)</alias>')


def propbank(reader: Reader) -> Iterator[Row]:
    """Each lemma and part of speech, with its rolesets as AMR spells them."""
    concepts = defaultdict(set)
    for name in reader.names("*.xml"):
        for roleset, content in _ROLESET.findall(reader.text(name)):
            concept = roleset.replace("_", "-").replace(".", "-")
            for part, alias in _ALIAS.findall(content):
                if lemma := " ".join(html.unescape(alias).replace("_", " ").split()):
                    concepts[lemma, part].add(concept)
    for (lemma, part), found in sorted(concepts.items()):
        line = f"{lemma}\t{part}\t{' '.join(sorted(found))}\n"
        yield Row("amr/lexicon/propbank-lemma-rolesets.tsv.gz", (), line.encode())


def verbalization(reader: Reader) -> Iterator[Row]:
    for line in reader.lines("verbalization-list-v1.06.txt"):
        yield Row("amr/lexicon/verbalization-list-v1.06.txt.gz", (), f"{line}\n".encode())
