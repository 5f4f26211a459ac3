"""The Python examples in the README and the docs run, each page's in one namespace."""

import re

import pytest

from tests.manual import PAGES, assert_as_shown, assert_as_shown_but_for_wording


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in page.read_text()], ids=lambda page: page.name
)
def test_examples_run_and_print_what_is_shown(page, capsys):
    namespace = {}
    blocks = re.findall(r"```python\n(.*?)```(?:\n\n```text\n(.*?)```)?", page.read_text(), re.S)
    for code, shown in blocks:
        exec(code, namespace)
        printed = capsys.readouterr().out
        if shown and "._.paraphrases" in code:
            assert_as_shown_but_for_wording(printed, shown, given=code)
            assert printed.splitlines()[0] in shown  # The ranking depends on the processor.
        elif shown:
            assert_as_shown(printed, shown)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (file, anchor)
