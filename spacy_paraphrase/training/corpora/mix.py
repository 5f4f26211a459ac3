"""The mix file: which corpora training reads, how much of each, and which tests it must avoid.

configs/mix.yml is the commented example. Its patterns name files in a data folder.
"""

import glob
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import srsly

from ...errors import DataError
from ...formats.base import extension
from ...text.words import fingerprint
from .files import has_label, read_entries, read_lines, read_rows

_PAIR_FILES, _GRAPH_FILES = (".csv", ".tsv", ".jsonl"), (".amr", ".penman", ".txt")

DataKind = Literal["paraphrases", "AMR graphs", "labelled pairs"]
PARAPHRASES: DataKind = "paraphrases"
GRAPHS: DataKind = "AMR graphs"
LABELLED: DataKind = "labelled pairs"


@dataclass(frozen=True)
class Source:
    """Files that match a pattern in the data folder, and the most pairs to take from them."""

    files: str
    pairs: int | None = None
    both_ways: bool = False


@dataclass(frozen=True)
class GraphSource:
    """AMR files, the most `graphs` to take from them, and how often an epoch shows each.

    `dev` files are never trained on. `without` skips graphs by a comment field's value, and
    `lenient` skips malformed ones.
    """

    files: str
    graphs: int | None = None
    repeat: int = 1
    dev: bool = False
    without: dict[str, str] = field(default_factory=dict)
    lenient: bool = False


@dataclass(frozen=True)
class LabelledSource:
    """Files for the detector, whose labels may be by the `loose` standard alone.

    The pair encoder sees each pair `repeat` times. One that has learnt them before sees only
    `rehearsed` of them, once, if that is given. The SVMs over it see `held_pairs` at most, and the
    preset without an encoder `svm_pairs`. An `official_split` keeps its test sentences.
    """

    files: str
    repeat: int = 3
    svm_pairs: int = 10_000
    official_split: bool = False
    loose: bool = False
    rehearsed: int | None = None
    held_pairs: int = 10_000


@dataclass(frozen=True)
class HeldOut:
    """Test files in the data folder. With `last`, only that many final rows are the test."""

    files: str
    last: int = 0


@dataclass(frozen=True)
class Mix:
    """The content of a mix file.

    `sources` are paraphrases for SOW and REAP, and `plain_text` is what synthetic pairs are made
    from. `graphs` and `lexicons` are for the AMR parser, and `labelled` for the detector.
    `rewritten` holds the public sources of the project's rewrites. No training row may share a
    sentence with `held_out`.
    """

    sources: list[Source]
    plain_text: list[str]
    held_out: list[HeldOut]
    graphs: list[GraphSource] = field(default_factory=list)
    lexicons: list[str] = field(default_factory=list)
    labelled: list[LabelledSource] = field(default_factory=list)
    rewritten: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> "Mix":
        """Read and check a mix file."""
        text = "".join(line for _, line in read_lines(path))
        try:
            data = srsly.yaml_loads(text)
            if not isinstance(data, dict) or "sources" not in data:
                raise ValueError("it has no list of `sources`")
            mix = cls(
                [Source(**entry) for entry in data.pop("sources")],
                data.pop("plain_text", []),
                [HeldOut(**entry) for entry in data.pop("held_out", [])],
                [GraphSource(**entry) for entry in data.pop("graphs", [])],
                data.pop("lexicons", []),
                [LabelledSource(**entry) for entry in data.pop("labelled", [])],
                data.pop("rewritten", []),
            )
            if data or not mix._is_well_typed():
                raise ValueError(
                    f"unknown keys {list(data)}" if data else "a value's type is wrong"
                )
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise DataError(
                f"'{path}' is no mix file ({error}). Start from a copy of configs/mix.yml."
            ) from None
        return mix

    @property
    def patterns(self) -> list[str]:
        """Return every pattern of files that the mix names."""
        entries: list[Source | GraphSource | LabelledSource | HeldOut] = [
            *self.sources,
            *self.labelled,
            *self.graphs,
            *self.held_out,
        ]
        return self.plain_text + self.rewritten + self.lexicons + [entry.files for entry in entries]

    def _is_well_typed(self) -> bool:
        counts = [s.pairs or 0 for s in self.sources] + [test.last for test in self.held_out]
        counts += [count for s in self.graphs for count in (s.graphs or 0, s.repeat)]
        counts += [count for s in self.labelled for count in (s.svm_pairs, s.repeat)]
        counts += [count for s in self.labelled for count in (s.rehearsed or 0, s.held_pairs)]
        return (
            all(isinstance(p, str) and p and not Path(p).is_absolute() for p in self.patterns)
            and all(isinstance(count, int) and count >= 0 for count in counts)
            and all(isinstance(source.without, dict) for source in self.graphs)
        )

    def locate(self, data: Path) -> tuple[Path, "Mix"]:
        """Return the folder in which the patterns apply, and the mix to use there.

        If `data` is a single file, that mix names it as the only training data.
        """
        if data.is_dir():
            return data, self
        if not data.exists():
            raise DataError(f"There is no file or folder '{data}'. Check the path.")
        name = glob.escape(data.name)
        empty = replace(self, sources=[], plain_text=[], graphs=[], labelled=[])
        if extension(data) in _GRAPH_FILES:
            return data.parent, replace(empty, graphs=[GraphSource(name)])
        if extension(data) in _PAIR_FILES:
            sources = [Source(name, both_ways=True)]
            return data.parent, replace(empty, sources=sources, labelled=[LabelledSource(name)])
        raise DataError(
            f"'{data}' is of no known kind. Save pairs as {' or '.join(_PAIR_FILES)}, and graphs "
            f"as {' or '.join(_GRAPH_FILES)}."
        )

    def test_sentences(self, data: Path) -> set[str]:
        """Return the fingerprints of the sentences that no training or tuning row may contain."""
        sentences: set[str] = set()
        for test in self.held_out:
            for path in data.glob(test.files):
                if {".amr", ".penman"} & set(Path(path.name.lower()).suffixes):
                    rows = [[entry.sentence] for entry in read_entries(path)]
                else:
                    rows = [row["texts"] for row in read_rows(path)]
                sentences.update(fingerprint(text) for row in rows[-test.last :] for text in row)
        return sentences - {""}


def _matching(folder: Path, patterns: Iterable[str]) -> set[Path]:
    return {path for pattern in patterns for path in folder.glob(pattern)}


def absence(data: Path, mix: Mix, kind: DataKind) -> str | None:
    """Return a note that the data has nothing of this kind, if it has something of another."""
    folder, mix = mix.locate(data)
    pairs = sorted(_matching(folder, (source.files for source in mix.labelled)))
    is_present = {
        PARAPHRASES: any(_matching(folder, (source.files for source in mix.sources))),
        GRAPHS: any(_matching(folder, (source.files for source in mix.graphs))),
        LABELLED: any(has_label(row) for path in pairs for row in read_rows(path)),
    }
    return (
        f"'{data}' holds no {kind}" if not is_present[kind] and any(is_present.values()) else None
    )


def unread_files(data: Path, mix: Mix) -> list[Path]:
    """Return the files at the top of a folder that no pattern of the mix names."""
    if not data.is_dir():
        return []
    named = _matching(data, mix.patterns)
    others = (path for path in data.iterdir() if path.is_file() and path not in named)
    return sorted(path for path in others if path.name[0] != "." and path.suffix != ".md")
