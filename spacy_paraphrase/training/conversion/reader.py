"""Verifying and reading the downloads that a project file declares as its `assets`.

An asset at `assets/NAME/...` belongs to the corpus NAME. A single file has spaCy's `checksum`, an
MD5. A repository's zip is made on request and its bytes may vary, so it has `members`, the patterns
of the files that are read, and `sha256`: what `sha256sum MEMBERS | sha256sum` prints.
"""

import csv
import hashlib
import io
import json
import tarfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, TypeVar
from zipfile import BadZipFile, ZipFile

import srsly

from ...errors import DataError
from ..corpora.files import read_lines
from .rows import Row, required

_REFETCH = "Delete it and run `spacy project assets`"
T = TypeVar("T")
# What converters and the libraries under them raise on a file that is not of the expected shape.
_MALFORMED = (LookupError, ValueError, TypeError, AttributeError, EOFError, csv.Error)
_DAMAGED = (BadZipFile, tarfile.TarError, zlib.error)


class RawFile(NamedTuple):
    """A verified file. `label` says where it is, for messages."""

    label: str
    read: Callable[[], bytes]


@dataclass(frozen=True)
class Asset:
    """A declared download: a single file, or a zip of which only the `members` are read."""

    corpus: str
    name: str
    checksum: str
    members: tuple[str, ...] = ()

    def verify(self, folder: Path, stack: ExitStack) -> dict[str, RawFile]:
        """Check the checksum, and return the file by name, or a zip's members by path.

        `stack` closes the zip.
        """
        path = folder / self.corpus / self.name
        try:
            if self.members:
                files = self._members(path, stack.enter_context(ZipFile(path)))
                listing = "".join(f"{_sha256(file.read())}  {x}\n" for x, file in files.items())
                actual = _sha256(listing.encode())
            else:
                files = {self.name: RawFile(f"'{path}'", path.read_bytes)}
                actual = hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()
        except FileNotFoundError:
            raise DataError(
                f"'{path}' is missing. Run `spacy project assets`, or put a copy there."
            ) from None
        except (OSError, EOFError, BadZipFile, zlib.error) as error:
            raise DataError(f"Cannot read '{path}' ({error}). {_REFETCH}.") from None
        if actual != self.checksum:
            scope = f" over {len(files)} members" if self.members else ""
            raise DataError(
                f"'{path}' has the checksum {actual}{scope}, but {self.checksum} is declared. "
                f"{_REFETCH}, or declare the new checksum if you changed the file on purpose."
            )
        return files

    def _members(self, path: Path, archive: ZipFile) -> dict[str, RawFile]:
        """Return the members by their paths below the top folder, whose name is a commit's."""
        return {
            name: RawFile(f"'{name}' in '{path}'", partial(archive.read, full))
            for name, full in sorted((x.partition("/")[2], x) for x in archive.namelist())
            if any(fnmatchcase(name, pattern) for pattern in self.members)
        }


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _asset(entry: dict[str, Any], corpus: str, *parts: str) -> Asset:
    members = entry.get("members", [])
    key = "sha256" if members else "checksum"
    if not isinstance(members, list) or not all(isinstance(x, str) for x in members):
        raise ValueError(f"the `members` of {entry['dest']} are no list of patterns")
    if not isinstance(entry.get(key), str):
        raise ValueError(f"{entry['dest']} has no `{key}` string")
    return Asset(corpus, "/".join(parts), entry[key].lower(), tuple(members))


def read_assets(project: Path, corpora: Iterable[str]) -> dict[str, list[Asset]]:
    """Return the assets of each of these corpora that has any, and ignore a project's others."""
    text = "".join(line for _, line in read_lines(project))
    by_corpus: dict[str, list[Asset]] = {name: [] for name in corpora}
    try:
        for entry in srsly.yaml_loads(text)["assets"]:
            parts = PurePosixPath(entry["dest"]).parts[1:]
            if len(parts) > 1 and parts[0] in by_corpus:
                by_corpus[parts[0]].append(_asset(entry, *parts))
    except (KeyError, TypeError, ValueError) as error:
        cause = f"it lacks the key {error}" if isinstance(error, KeyError) else error
        raise DataError(
            f"Cannot read the assets of '{project}' ({cause}). Start from a copy of project.yml."
        ) from None
    return {name: assets for name, assets in by_corpus.items() if assets}


class Reader:
    """One corpus's verified files, as a converter reads them.

    `place` follows the file and the row that are being read, so that an error can name them.
    """

    def __init__(self, corpus: str, files: dict[str, RawFile]) -> None:
        self.corpus, self.files = corpus, dict(files)
        self.place = f"The corpus '{corpus}'"

    def convert(self, converter: Callable[["Reader"], Iterator[Row]]) -> Iterator[Row]:
        """Yield a converter's rows, and turn its failure into an error that names the place."""
        try:
            yield from converter(self)
        except DataError:
            raise
        except (*_MALFORMED, *_DAMAGED) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
            if isinstance(error, UnicodeDecodeError):
                line = error.object.count(b"\n", 0, error.start) + 1
                cause = f"line {line} is not UTF-8 text"
            raise DataError(
                f"{self.place}: {cause}. Repair the file and declare its new checksum, "
                "or use the publisher's."
            ) from error

    def names(self, pattern: str) -> list[str]:
        """Return the files that match, in the order of their declaration. There is at least one."""
        if names := [name for name in self.files if fnmatchcase(name, pattern)]:
            return names
        raise self._undeclared(pattern)

    def _undeclared(self, name: str) -> DataError:
        return DataError(
            f"The corpus '{self.corpus}' needs the file '{name}'. "
            "Declare it among the project's assets, or remove all of that corpus's assets."
        )

    def data(self, name: str) -> bytes:
        """Return a file's bytes."""
        if name not in self.files:
            raise self._undeclared(name)
        self.place = self.files[name].label
        return self.files[name].read()

    def unpack(self, name: str) -> None:
        """Add the members of a zip or tar file, by their names without any folder."""
        packed = io.BytesIO(self.data(name))
        if name.endswith(".zip"):
            with ZipFile(packed) as archive:
                members = {member: archive.read(member) for member in archive.namelist()}
        else:
            with tarfile.open(fileobj=packed) as tar:
                members = {m.name: file.read() for m in tar if (file := tar.extractfile(m))}
        for member, data in members.items():
            label = f"'{member}' in {self.files[name].label}"
            self.files[member.rpartition("/")[2]] = RawFile(label, partial(bytes, data))

    def text(self, name: str, encoding: str = "utf-8-sig") -> str:
        """Return a file's text, with Unix line ends."""
        return self.data(name).decode(encoding).replace("\r\n", "\n")

    def each(self, name: str, items: Iterable[T], unit: str = "item") -> Iterator[T]:
        """Yield the items of a file, and make each the `place` while it is in use."""
        for number, item in enumerate(items, 1):
            self.place = f"{self.files[name].label}, {unit} {number}"
            yield item

    def items(self, name: str) -> Iterator[Any]:
        """Yield the items of a file that holds one JSON list."""
        return self.each(name, json.loads(self.text(name)))

    def lines(self, name: str, encoding: str = "utf-8-sig") -> Iterator[str]:
        """Yield a file's lines."""
        # `splitlines` would also split at characters that sentences contain, such as U+0085.
        return self.each(name, self.text(name, encoding).removesuffix("\n").split("\n"), "line")

    def parallel(self, *names: str) -> Iterator[tuple[str, ...]]:
        """Yield the corresponding lines of files that have one line each for every item."""
        columns = [list(map(required, self.lines(name))) for name in names]
        for name, column in zip(names, columns, strict=True):
            if len(column) != len(columns[0]):
                self.place = self.files[name].label
                raise ValueError(f"it has {len(column)} lines, and {names[0]} {len(columns[0])}")
        return self.each(names[-1], zip(*columns, strict=True), "line")

    def paragraphs(self, name: str) -> Iterator[list[str]]:
        """Yield the runs of lines that are not blank. The place is a run's first line."""
        run: list[str] = []
        for number, line in enumerate([*self.text(name).split("\n"), ""], 1):
            if line.strip():
                run.append(line)
            elif run:
                self.place = f"{self.files[name].label}, line {number - len(run)}"
                yield run
                run = []

    def table(self, name: str, separator: str, *, quoted: bool) -> Iterator[dict[str, str]]:
        """Yield the rows below a header. Unless they are `quoted`, a quotation mark is text."""
        rows = csv.DictReader(
            io.StringIO(self.text(name)),
            delimiter=separator,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        )
        for row in rows:
            self.place = f"{self.files[name].label}, line {rows.line_num}"
            if None in row or None in row.values():
                raise ValueError("the row and the header differ in their number of cells")
            yield row
