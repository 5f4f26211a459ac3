"""The mix file: which corpora training reads, how much of each, and which tests it must avoid."""

from dataclasses import dataclass
from pathlib import Path

import srsly

from ..errors import DataError
from ..syntax.words import fingerprint
from .files import read_lines, read_rows


@dataclass(frozen=True)
class Source:
    """Files that match a pattern in the data folder, and the most pairs to take from them."""

    files: str
    pairs: int | None = None
    both_ways: bool = False


@dataclass(frozen=True)
class HeldOut:
    """Test files in the data folder. With `last`, only that many final rows are the test."""

    files: str
    last: int = 0


@dataclass(frozen=True)
class Mix:
    sources: list[Source]
    plain_text: list[str]
    held_out: list[HeldOut]

    @classmethod
    def read(cls, path: Path) -> "Mix":
        text = "".join(line for _, line in read_lines(path))
        try:
            data = srsly.yaml_loads(text)
            mix = cls(
                [Source(**entry) for entry in data.pop("sources")],
                data.pop("plain_text", []),
                [HeldOut(**entry) for entry in data.pop("held_out", [])],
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

    def _is_well_typed(self) -> bool:
        patterns = self.plain_text + [s.files for s in self.sources]
        patterns += [test.files for test in self.held_out]
        counts = [s.pairs or 0 for s in self.sources] + [test.last for test in self.held_out]
        return all(
            isinstance(p, str) and p and not Path(p).is_absolute() for p in patterns
        ) and all(isinstance(count, int) and count >= 0 for count in counts)

    def test_sentences(self, data: Path) -> set[str]:
        """The fingerprints that no training or tuning row may contain."""
        found: set[str] = set()
        for test in self.held_out:
            for path in data.glob(test.files):
                if ".amr" in path.suffixes:
                    lines = (line for _, line in read_lines(path) if "::snt " in line)
                    rows = [[line.partition("::snt ")[2]] for line in lines]
                else:
                    rows = [row["texts"] for row in read_rows(path)]
                found.update(fingerprint(text) for row in rows[-test.last :] for text in row)
        return found - {""}
