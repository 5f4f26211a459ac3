"""A job's results so far, in a folder beside its output.

Format 1: `job.json` holds the version and what the results depend on. Each line of `results` is
the CRC-32 of a batch, a space, and the batch as JSON. The output is written whole, from these, to
`draft`, which is then renamed. So a job that is stopped at any moment has no half-written output.
"""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from ...errors import UPGRADE, DataError, SettingError
from ..terminal import note
from .task import digest

FORMAT_VERSION = 1

# Jobs from before these settings ran with these values.
_UNSTORED = dict.fromkeys(["style", "min_quality", "construction", "standard", "size"])
_FILES = ["draft", "results", "job.json", "published", "lock"]  # in the sequence of removal


def check_target(path: Path, overwrite: bool) -> None:
    """Raise a SettingError unless a file may be written at this path."""
    if not path.parent.is_dir():
        raise SettingError(f"The folder of '{path}' does not exist. Create it first.")
    if path.exists() and not path.is_file():
        raise SettingError(f"'{path}' is a folder or a device. Name a file.")
    if path.exists() and not overwrite:
        raise SettingError(f"'{path}' exists. Name another file, or give --overwrite.")


def _write(path: Path, data: bytes, mode: str = "wb") -> None:
    with path.open(mode) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


class Journal:
    """The saved results of the job that writes `output`.

    `done` counts the results that are safe on disk, and `identity` is what they depend on.
    """

    def __init__(self, output: Path, overwrite: bool) -> None:
        self.output, self.overwrite, self.done = output, overwrite, 0
        self.identity: dict[str, Any] = {}
        self.folder = output.with_name(f"{output.name}.job")
        self._check_output()

    def _check_output(self) -> None:
        """Refuse to replace a file, unless this job wrote it just before it was stopped."""
        marker = self.folder / "published"
        is_published = marker.is_file() and marker.read_text() == digest(self.output)
        check_target(self.output, self.overwrite or is_published)

    @contextmanager
    def opened(self, identity: dict[str, Any], restart: bool) -> Iterator[None]:
        """Hold the job's lock. Afterwards, the folder stays only if it has unfinished results."""
        from filelock import FileLock, Timeout

        if self.folder.is_file() or {path.name for path in self.folder.glob("[!.]*")} - set(_FILES):
            raise SettingError(f"'{self.folder}' is in the way. Move it, or name another output.")
        try:
            self.folder.mkdir(exist_ok=True)
            with FileLock(self.folder / "lock", timeout=0):
                self._begin(json.loads(json.dumps(identity)), restart)
                try:
                    yield
                    self.done = 0
                finally:
                    if not self.done:
                        self._remove()
        except Timeout:
            raise SettingError(
                f"Another job is writing '{self.output}'. Wait for it, or stop it."
            ) from None
        except OSError as error:
            if error.errno is None:  # one of this package's errors, which has its remedy
                raise
            raise DataError(
                f"Cannot write '{self.output}' ({error.strerror}). Make room or allow writing, "
                "then run the same command again: it goes on where it stopped."
            ) from None

    def _begin(self, identity: dict[str, Any], restart: bool) -> None:
        results, size = self.folder / "results", 0
        (self.folder / "draft").unlink(missing_ok=True)
        for line, batch in () if restart else self._batches():
            size, self.done = size + len(line), self.done + len(batch)
        if self.done:
            self._check_same(identity)
        results.touch()
        os.truncate(results, size)
        if not self.done:
            self._store(identity)

    def _store(self, identity: dict[str, Any]) -> None:
        stored = {"version": FORMAT_VERSION, "identity": identity}
        _write(self.folder / "draft", json.dumps(stored).encode())
        (self.folder / "draft").replace(self.folder / "job.json")
        self.identity = identity

    def keep(self, count: int, **settings: Any) -> None:
        """Discard the batches beyond the first `count` results, and add to the identity."""
        size = self.done = 0
        for line, batch in self._batches():
            if self.done + len(batch) > count:
                break
            size, self.done = size + len(line), self.done + len(batch)
        os.truncate(self.folder / "results", size)
        self._store(self.identity | settings)

    def _check_same(self, identity: dict[str, Any]) -> None:
        """Refuse saved results that came from other input or settings.

        Of the settings that the job did not store, only those in `_UNSTORED` are compared.
        """
        try:
            stored = json.loads((self.folder / "job.json").read_bytes())
            if stored["version"] > FORMAT_VERSION:
                raise SettingError(f"The job in '{self.folder}' is of a later release. {UPGRADE}")
            old = self.identity = dict(stored["identity"])
        except SettingError:
            raise
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            raise DataError(f"The job in '{self.folder}' is damaged. Give --restart.") from None
        changed = [name for name, x in (_UNSTORED | old).items() if x != identity.get(name)]
        if changed == ["release"]:
            note("The results so far are from another release. To redo them, give --restart.")
        elif changed:
            raise SettingError(
                f"The unfinished job in '{self.folder}' differs from this one in: "
                f"{', '.join(changed)}. Run it as it was, or give --restart to discard its results."
            )

    def _batches(self) -> Iterator[tuple[bytes, list[Any]]]:
        """Yield each saved line with its batch, up to the first line that is not whole."""
        with suppress(FileNotFoundError), (self.folder / "results").open("rb") as file:
            for line in file:
                if line[:9] != b"%08x " % zlib.crc32(line[9:]):
                    return
                yield line, json.loads(line[9:])

    def results(self) -> Iterator[Any]:
        """Yield the saved results, in order."""
        return (result for _, batch in self._batches() for result in batch)

    def add(self, batch: list[Any]) -> None:
        """Save a batch of results, and return once it is on disk."""
        data = f"{json.dumps(batch)}\n".encode()
        _write(self.folder / "results", b"%08x %s" % (zlib.crc32(data), data), "ab")
        self.done += len(batch)

    @contextmanager
    def publishing(self) -> Iterator[IO[bytes]]:
        """Give a file that becomes the output once it is whole."""
        draft = self.folder / "draft"
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            self._check_output()
            _write(self.folder / "published", digest(draft).encode())
            draft.replace(self.output)
        finally:
            draft.unlink(missing_ok=True)

    def _remove(self) -> None:
        for name in _FILES:
            with suppress(OSError):
                (self.folder / name).unlink()
        with suppress(OSError):
            self.folder.rmdir()
