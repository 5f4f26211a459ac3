"""The corpora that can be converted, by the name of their folder among the assets."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from . import bible, graphs, labelled, paraphrases, sentences
from .reader import Reader
from .rows import Row


class Corpus(NamedTuple):
    """A converter, and the files in the data folder that it must fill."""

    convert: Callable[[Reader], Iterator[Row]]
    files: list[str]


def _files(pattern: str, parts: str) -> list[str]:
    return [pattern.format(part) for part in parts.split()]


def _groups(name: str, splits: str) -> list[str]:
    return _files(f"pairs/{name}.{{}}.groups.jsonl.gz", splits)


def _rows(name: str, splits: str) -> list[str]:
    return _files(f"{name}.{{}}.jsonl.gz", splits)


def _graphs(names: str, splits: str = "train dev test") -> list[str]:
    return [file for name in names.split() for file in _files(f"amr/{name}.{{}}.amr.gz", splits)]


_PAWS = _rows("pairs/paws", "dev") + _rows("detect/paws", "dev test")
_WMT = [file for name in paraphrases.WMT_SETS for file in _groups(name, "test")]
_MASC = _rows("trees/masc", "dev.text test.text") + _files("trees/masc.{}.trees.gz", "dev test")

CORPORA = {
    "tatoeba": Corpus(paraphrases.tatoeba, _groups("tatoeba", "train")),
    "bible": Corpus(bible.bible, _groups("bible-pd", "train")),
    "spider": Corpus(paraphrases.spider, _groups("spider", "train dev")),
    "sgd": Corpus(paraphrases.sgd, [*_groups("sgd", "train dev"), "text/sgd.jsonl.gz"]),
    "advising": Corpus(paraphrases.advising, _groups("advising", "train dev")),
    "paws": Corpus(labelled.paws, _PAWS),
    "gum": Corpus(sentences.gum, _rows("trees/gum", "train.text")),
    "mrpc": Corpus(labelled.mrpc, _rows("detect/mrpc", "train test")),
    "qqp": Corpus(labelled.qqp, _rows("detect/qqp-sample", "all")),
    "lpp": Corpus(graphs.little_prince, _graphs("lpp")),
    "bio": Corpus(graphs.bio, _graphs("bio")),
    "guidelines": Corpus(graphs.guidelines, _graphs("guidelines", "all")),
    "massive": Corpus(graphs.massive, _graphs("massive")),
    "wiser": Corpus(graphs.wiser, _graphs("wiser-dialogue", "all")),
    "qald9": Corpus(graphs.qald9, _graphs("qald9", "train test")),
    "scout": Corpus(graphs.scout, _graphs("scout", "all")),
    "bamboo": Corpus(graphs.bamboo, _graphs("bamboo-mrpc bamboo-stsb bamboo-sick")),
    "ukp": Corpus(graphs.ukp, _graphs("ukp-aspect ukp-conclusions", "all")),
    "propbank": Corpus(graphs.propbank, ["amr/lexicon/propbank-lemma-rolesets.tsv.gz"]),
    "verbalization": Corpus(graphs.verbalization, ["amr/lexicon/verbalization-list-v1.06.txt.gz"]),
    "wmt": Corpus(paraphrases.wmt, _WMT),
    "mlqe": Corpus(paraphrases.mlqe, _groups("mlqe-et-en", "test")),
    "paranmt-small": Corpus(paraphrases.paranmt_small, _rows("pairs/paranmt-small", "dev test")),
    "snips": Corpus(labelled.snips, _rows("downstream/snips", "train validate")),
    "banking77": Corpus(labelled.banking77, _rows("downstream/banking77", "train test")),
    "wnut17": Corpus(labelled.wnut17, _rows("downstream/wnut17", "train dev test")),
    "masc": Corpus(sentences.masc, _MASC),
    "common-voice": Corpus(sentences.common_voice, ["text/common-voice.jsonl.gz"]),
    "requests": Corpus(
        sentences.requests, ["text/requests.jsonl.gz", "downstream/clinc150.test.jsonl.gz"]
    ),
    "prose": Corpus(sentences.prose, ["text/prose.jsonl.gz"]),
    "sts16": Corpus(labelled.sts16, ["detect/sts16.jsonl.gz"]),
    "multipit": Corpus(labelled.multipit, ["detect/multipit-expert.jsonl.gz"]),
    "parabank-eval": Corpus(labelled.parabank_eval, ["judged/parabank-eval.jsonl.gz"]),
}

# The detection paper's table needs the graphs of MRPC's whole official split. Those that are
# removed from these files for their test sentence go to one that no training reads.
SET_ASIDE = dict.fromkeys(_graphs("bamboo-mrpc", "train dev"), "amr/bamboo-mrpc.overlap.amr.gz")
