"""The `assets` of a project file, and the check that the files on disk are the declared ones.

An asset at `assets/NAME/...` belongs to the corpus NAME. A single file has spaCy's `checksum`, an
MD5. A repository's zip is made on request and its bytes may vary, so it has `members`, the patterns
of the files that are read, and `sha256`: what `sha256sum MEMBERS | sha256sum` prints.
"""

import hashlib
import zlib
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

import srsly

from ...errors import DataError
from ..files import read_lines

_REFETCH = "Delete it and run `spacy project assets`"


class RawFile(NamedTuple):
    """A verified file. `label` says where it is, for messages."""

    label: str
    read: Callable[[], bytes]


@dataclass(frozen=True)
class Asset:
    corpus: str
    name: str
    checksum: str
    members: tuple[str, ...] = ()

    def verify(self, folder: Path, stack: ExitStack) -> dict[str, RawFile]:
        """The file by its name, or a zip's members by their paths. `stack` closes the zip."""
        path = folder / self.corpus / self.name
        try:
            if self.members:
                files = self._members(path, stack.enter_context(ZipFile(path)))
                listing = "".join(f"{_sha256(file.read())}  {x}\n" for x, file in files.items())
                found = _sha256(listing.encode())
            else:
                files = {self.name: RawFile(f"'{path}'", path.read_bytes)}
                found = hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()
        except FileNotFoundError:
            raise DataError(
                f"'{path}' is missing. Run `spacy project assets`, or put a copy there."
            ) from None
        except (OSError, EOFError, BadZipFile, zlib.error) as error:
            raise DataError(f"Cannot read '{path}' ({error}). {_REFETCH}.") from None
        if found != self.checksum:
            scope = f" over {len(files)} members" if self.members else ""
            raise DataError(
                f"'{path}' has the checksum {found}{scope}, but {self.checksum} is declared. "
                f"{_REFETCH}, or declare the new checksum if you changed the file on purpose."
            )
        return files

    def _members(self, path: Path, archive: ZipFile) -> dict[str, RawFile]:
        """The top folder, which is named after the commit, is no part of a member's path."""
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
    """The assets of each of these corpora that has any. A project's other assets are left alone."""
    text = "".join(line for _, line in read_lines(project))
    found: dict[str, list[Asset]] = {name: [] for name in corpora}
    try:
        for entry in srsly.yaml_loads(text)["assets"]:
            parts = PurePosixPath(entry["dest"]).parts[1:]
            if len(parts) > 1 and parts[0] in found:
                found[parts[0]].append(_asset(entry, *parts))
    except (KeyError, TypeError, ValueError) as error:
        cause = f"it lacks the key {error}" if isinstance(error, KeyError) else error
        raise DataError(
            f"Cannot read the assets of '{project}' ({cause}). Start from a copy of project.yml."
        ) from None
    return {name: assets for name, assets in found.items() if assets}
