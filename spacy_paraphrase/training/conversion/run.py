"""A whole conversion: verify the assets, find the test sentences, then convert and report.

Keeping the sentences of the mix's test sets out of every other row.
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


def matches(file: str, pattern: str) -> bool:
    """Whether `Path.glob` would find the file. Trees go with the file that has their text."""
    parts = PurePosixPath(file.replace(".trees.gz", ".text.jsonl.gz")).parts
    wanted = PurePosixPath(pattern).parts
    if "**" in wanted:
        return fnmatchcase("/".join(parts), "/".join(wanted).replace("**/", "*"))
    return len(parts) == len(wanted) and all(map(fnmatchcase, parts, wanted))


def tests_in(file: str, mix: Mix) -> list[HeldOut]:
    return [test for test in mix.held_out if matches(file, test.files)]


class SentenceFilter:
    """Made from the rows of the corpora that have a test set, which it writes to `scratch`."""

    def __init__(self, mix: Mix, rows: Iterable[Row], scratch: Path) -> None:
        counts = write_rows(scratch, (row for row in rows if tests_in(row.file, mix)))
        self.sentences = mix.test_sentences(scratch)
        self.official = [source.files for source in mix.labelled if source.official_split]
        self.first_test_row = {
            file: min(count[KEPT] - test.last if test.last else 0 for test in tests_in(file, mix))
            for file, count in counts.items()
        }

    def __call__(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Test rows and official splits stay whole."""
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


_MOST_FAULTS = 5


class _Job(NamedTuple):
    origin: Path
    files: list[str]
    rows: Callable[[], Iterator[Row]]


def _chosen(project: Path, only: Sequence[str], more: Sequence[str]) -> dict[str, list[Asset]]:
    declared = read_assets(project, CORPORA)
    if not declared and not more:
        raise DataError(f"'{project}' declares no known corpus. Start from a copy of project.yml.")
    if unknown := [name for name in only if name not in (*declared, *more)]:
        raise SettingError(
            f"There is no corpus '{unknown[0]}' to convert. "
            f"Choose from {', '.join([*declared, *more])}."
        )
    return {name: assets for name, assets in declared.items() if name in only or not only}


def _verified(corpora: dict[str, list[Asset]], folder: Path, stack: ExitStack) -> list[_Job]:
    """`spacy project assets` succeeds even with a failed download or a wrong checksum."""
    jobs, faults = [], []
    for name, assets in corpora.items():
        files = {}
        for asset in assets:
            try:
                files.update(asset.verify(folder, stack))
            except DataError as error:
                faults.append(str(error))
        rows = partial(Reader(name, files).convert, CORPORA[name].convert)
        jobs.append(_Job(folder / name, CORPORA[name].files, rows))
    if faults:
        shown, others = faults[:_MOST_FAULTS], faults[_MOST_FAULTS:]
        raise DataError("\n".join(shown) + (f"\nAnd {len(others)} more." if others else ""))
    return jobs


def _report(job: _Job, counts: Counts, log: Callable[[str], None]) -> None:
    for file in dict.fromkeys([*job.files, *counts]):
        reasons = ", ".join(f"{n:,} {why}" for why, n in counts[file].most_common() if why != KEPT)
        summary = f"kept {counts[file][KEPT]:,}; dropped {reasons or 'none'}"
        if not counts[file][KEPT]:
            raise DataError(
                f"'{job.origin}' has no usable rows for {file} ({summary}). "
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
    large: paranmt.ParaNmt | None = None,
    log: Callable[[str], None] = print,
) -> None:
    """Convert the corpora that `project` declares, or `only` some, and the `large` file."""
    corpora = _chosen(project, only, [paranmt.NAME] if large else [])
    earlier, counts = earlier_files(output), {}
    try:
        with ExitStack() as stack:
            jobs = _verified(corpora, assets, stack)
            log(f"Verified {sum(map(len, corpora.values()))} assets in {assets}")
            jobs += [_Job(large.path, [paranmt.FILE], large.rows)] if large else []
            # Beside the output, so that its files can be moved into place.
            parent = output.resolve().parent
            parent.mkdir(parents=True, exist_ok=True)
            scratch = Path(stack.enter_context(TemporaryDirectory(prefix=".convert-", dir=parent)))
            testing = [job for job in jobs if any(tests_in(file, mix) for file in job.files)]
            rows = (row for job in testing for row in job.rows())
            without_tests = SentenceFilter(mix, rows, scratch / "tests")
            log(f"Found {len(without_tests.sentences):,} test sentences")
            for job in jobs:
                found = write_rows(scratch / "data", without_tests(job.rows()))
                _report(job, found, log)
                counts.update(found)
            stale = sorted(earlier - set(counts))
            publish(scratch / "data", output, counts, stale)
    except OSError as error:
        raise DataError(f"Cannot write '{output}' ({error}). Name another folder.") from None
    for file in stale:
        log(f"Removed {file}, which an earlier conversion wrote")
    if absent := [t.files for t in mix.held_out if not any(matches(f, t.files) for f in counts)]:
        log(f"Not converted, so their sentences were not removed: {', '.join(absent)}")
    log(f"Wrote {len(counts)} files to {output}")
