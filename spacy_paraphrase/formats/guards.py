"""An apostrophe before a cell of CSV or TSV keeps a spreadsheet from running it as a formula."""

import re

_RUNNABLE = re.compile(r"=|[+\-@][^(|]*[(|]")
_LIKE_A_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")


def could_run(cell: str) -> bool:
    """Say whether a spreadsheet could run the cell: it is a formula, or may call something.

    Cells that came from CSV or TSV are guarded only then, so phone numbers and handles stay.
    """
    return bool(_RUNNABLE.match(cell))


def starts_like_a_formula(cell: str) -> bool:
    """Say whether a spreadsheet would take text from another format for anything but text."""
    return bool(_LIKE_A_FORMULA.match(cell)) and not _NUMBER.fullmatch(cell)
