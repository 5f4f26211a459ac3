"""The one way from a text file's bytes to its lines."""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from ..errors import DataError, SettingError

SURROGATE = re.compile("[\ud800-\udfff]")

_MARKS = {b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16", b"\xef\xbb": "utf-8-sig"}


def extension(path: Path) -> str:
    """Return an extension such as ".csv", also for "pairs.CSV.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@dataclass(frozen=True)
class TextFile:
    """A text file, which may be gzipped. `name` stands for it in messages.

    `has_options` says that the user can give options such as --encoding, which remedies then name.
    """

    path: Path
    name: str
    encoding: str | None = None
    has_options: bool = False

    def _open(self, mode: str, **settings: Any) -> IO[Any]:
        with self.path.open("rb") as file:
            opener: Any = gzip.open if file.read(2) == b"\x1f\x8b" else open
        return opener(self.path, mode, **settings)

    def codec(self) -> str:
        """Return the encoding that was named, or that of the byte-order mark, or else UTF-8."""
        try:
            with self._open("rb") as file:
                return codecs.lookup(self.encoding or _MARKS.get(file.read(2), "utf-8")).name
        except LookupError:
            raise self._unknown_encoding() from None
        except (OSError, EOFError, zlib.error) as error:
            raise self._unreadable(error) from None

    def verbatim_lines(self) -> Iterator[str]:
        """Yield each line with the ending that it has."""
        codec = self.codec()
        try:
            with self._open("rt", encoding=codec, errors="surrogateescape", newline="") as file:
                for number, line in enumerate(file, 1):
                    if (number == 1 and "\0" in line) or SURROGATE.search(line):
                        raise UnicodeError(f"line {number}")
                    yield line.removeprefix("\ufeff")
        except UnicodeError as error:
            other = ", or name its encoding, as in --encoding cp1252 for Windows or --encoding "
            remedy = f"Save it as UTF-8{f'{other}utf-16-le' if self.has_options else ''}."
            raise DataError(f"{self.name} is not {codec} text ({error}). {remedy}") from None
        except LookupError:  # a codec such as hex, which gives no text
            raise self._unknown_encoding() from None
        except (OSError, EOFError, zlib.error) as error:
            raise self._unreadable(error) from None

    def lines(self) -> Iterator[str]:
        """Yield each line with a line feed at its end, whichever ending it had."""
        return (line.rstrip("\r\n") + "\n" for line in self.verbatim_lines())

    def _unknown_encoding(self) -> SettingError:
        return SettingError(f"--encoding {self.encoding} is unknown. Try utf-8 or cp1252.")

    def _unreadable(self, error: Exception) -> DataError:
        return DataError(f"Cannot read {self.name} ({error}). Check the path and the file.")
