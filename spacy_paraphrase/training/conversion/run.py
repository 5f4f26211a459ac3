"""A whole conversion: verify the assets, find the test sentences, then convert and report.

The corpora that have a test set are converted twice. The first pass collects the test sentences, so
that the second can keep them out of every other row.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ...errors import DataError, SettingError
from ...text.words import fingerprint
from ..corpora.mix import HeldOut, Mix
from . import paranmt
from .catalogue import CORPORA, SET_ASIDE
from .reader import Asset, Reader, read_assets
from .rows import KEPT, Counts, Row, dropped, earlier_files, publish, write_rows

_MOST_FAULTS = 5  # An error names at most so many bad assets.


def matches(file: str, pattern: str) -> bool:
    """Say whether `Path.glob` would find the file. Trees go with the file that has their text.

    >>> matches("amr/lpp.test.amr.gz", "amr/*.test.amr.gz"), matches("amr/lpp.test.amr.gz", "*.gz")
    (True, False)
    """
    parts = PurePosixPath(file.replace(".trees.gz", ".text.jsonl.gz")).parts
    wanted = PurePosixPath(pattern).parts
    if "**" in wanted:
        return fnmatchcase("/".join(parts), "/".join(wanted).replace("**/", "*"))
    return len(parts) == len(wanted) and all(map(fnmatchcase, parts, wanted))


def tests_in(file: str, mix: Mix) -> list[HeldOut]:
    """Return the mix's test sets that name a file."""
    return [test for test in mix.held_out if matches(file, test.files)]


class SentenceFilter:
    """A filter that drops the rows that share a sentence with a test set.

    It is made from the rows of the corpora that have a test set, which it writes to `scratch`.
    """

    def __init__(self, mix: Mix, rows: Iterable[Row], scratch: Path) -> None:
        counts = write_rows(scratch, (row for row in rows if tests_in(row.file, mix)))
        self.sentences = mix.test_sentences(scratch)
        self.official = [source.files for source in mix.labelled if source.official_split]
        self.first_test_row = {
            file: min(count[KEPT] - test.last if test.last else 0 for test in tests_in(file, mix))
            for file, count in counts.items()
        }

    def __call__(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Yield the rows, some now marked as dropped. Test sets and official splits stay whole."""
        seen = Counter[str]()
        for row in rows:
            is_test = seen[row.file] >= self.first_test_row.get(row.file, float("inf"))
            seen[row.file] += not row.dropped
            if (
                is_test
                or self.sentences.isdisjoint(map(fingerprint, row.texts))
                or any(matches(row.file, pattern) for pattern in self.official)
            ):
                yield row
                continue
            yield dropped(row.file, "test_sentence")
            if row.file in SET_ASIDE:
                yield row._replace(file=SET_ASIDE[row.file])


class _Conversion(NamedTuple):
    """One corpus to convert: where it is, the files that it must fill, and its rows."""

    origin: Path
    files: list[str]
    rows: Callable[[], Iterator[Row]]


def _chosen(project: Path, only: Sequence[str], more: Sequence[str]) -> dict[str, list[Asset]]:
    """Return the assets of the corpora to convert. `more` names corpora that have no assets."""
    declared = read_assets(project, CORPORA)
    if not declared and not more:
        raise DataError(f"'{project}' declares no known corpus. Start from a copy of project.yml.")
    if unknown := [name for name in only if name not in (*declared, *more)]:
        raise SettingError(
            f"There is no corpus '{unknown[0]}' to convert. "
            f"Choose from {', '.join([*declared, *more])}."
        )
    return {name: assets for name, assets in declared.items() if name in only or not only}


def _verified(corpora: dict[str, list[Asset]], folder: Path, stack: ExitStack) -> list[_Conversion]:
    """Verify the assets, and return their conversions.

    `spacy project assets` succeeds even with a failed download or a wrong checksum.
    """
    conversions, faults = [], []
    for name, assets in corpora.items():
        files = {}
        for asset in assets:
            try:
                files.update(asset.verify(folder, stack))
            except DataError as error:
                faults.append(str(error))
        rows = partial(Reader(name, files).convert, CORPORA[name].convert)
        conversions.append(_Conversion(folder / name, CORPORA[name].files, rows))
    if faults:
        shown, others = faults[:_MOST_FAULTS], faults[_MOST_FAULTS:]
        raise DataError("\n".join(shown) + (f"\nAnd {len(others)} more." if others else ""))
    return conversions


def _report(conversion: _Conversion, counts: Counts, log: Callable[[str], None]) -> None:
    """Log each file's counts, and refuse a corpus that leaves one of its files empty."""
    for file in dict.fromkeys([*conversion.files, *counts]):
        reasons = ", ".join(f"{n:,} {why}" for why, n in counts[file].most_common() if why != KEPT)
        summary = f"kept {counts[file][KEPT]:,}; dropped {reasons or 'none'}"
        if not counts[file][KEPT]:
            raise DataError(
                f"'{conversion.origin}' has no usable rows for {file} ({summary}). "
                "Check its data, or leave the corpus out."
            )
        log(f"{file}: {summary}")


def convert(
    assets: Path,
    output: Path,
    project: Path,
    mix: Mix,
    *,
    only: Sequence[str] = (),
    paranmt_file: paranmt.ParaNmt | None = None,
    log: Callable[[str], None] = print,
) -> None:
    """Convert the corpora that `project` declares, or `only` some, and any copy of ParaNMT-50M."""
    corpora = _chosen(project, only, [paranmt.NAME] if paranmt_file else [])
    earlier, counts = earlier_files(output), {}
    try:
        with ExitStack() as stack:
            conversions = _verified(corpora, assets, stack)
            log(f"Verified {sum(map(len, corpora.values()))} assets in {assets}")
            if paranmt_file:
                sample = _Conversion(paranmt_file.path, [paranmt.FILE], paranmt_file.rows)
                conversions.append(sample)
            # The scratch folder is beside the output, so that its files can be moved into place.
            parent = output.resolve().parent
            parent.mkdir(parents=True, exist_ok=True)
            scratch = Path(stack.enter_context(TemporaryDirectory(prefix=".convert-", dir=parent)))
            testing = [
                conversion
                for conversion in conversions
                if any(tests_in(file, mix) for file in conversion.files)
            ]
            rows = (row for conversion in testing for row in conversion.rows())
            without_tests = SentenceFilter(mix, rows, scratch / "tests")
            log(f"Found {len(without_tests.sentences):,} test sentences")
            for conversion in conversions:
                corpus_counts = write_rows(scratch / "data", without_tests(conversion.rows()))
                _report(conversion, corpus_counts, log)
                counts.update(corpus_counts)
            stale = sorted(earlier - set(counts))
            publish(scratch / "data", output, counts, stale)
    except OSError as error:
        raise DataError(f"Cannot write '{output}' ({error}). Name another folder.") from None
    for file in stale:
        log(f"Removed {file}, which an earlier conversion wrote")
    if absent := [t.files for t in mix.held_out if not any(matches(f, t.files) for f in counts)]:
        log(f"Not converted, so their sentences were not removed: {', '.join(absent)}")
    log(f"Wrote {len(counts)} files to {output}")
