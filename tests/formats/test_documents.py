"""Markdown and plain documents: what is prose, and how it is written back."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from spacy_paraphrase.formats.base import Reading, TextFile
from spacy_paraphrase.formats.documents import DOCUMENTS, recognised_document

PAGE = """\
---
title: A page

summary: This is no prose.
---
# The heading stays

The first sentence is wrapped in the
middle of a [link to the
guide](a_(b).md "The title"), as you see.

Underlined
==========

    The indented code stays.

~~~
The fenced code stays.
~~~

a cell | another
--|--
The table stays. | It does.

> A quotation stays.

<div>
The block stays.
</div>

Press <kbd>Enter. It stays.</kbd>

![A picture. It stays.](a.png)

{% if page %}
The template stays.
{% endif %}

1. An item is prose,
   on two lines.
   - [x] So is a task.

!!! note
    A note is prose.

[guide]: https://example.org "A definition stays."
"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    path = tmp_path_factory.mktemp("pages") / "page"

    def read(data, format="md", **options):
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return DOCUMENTS[format](path, "page", Reading(**options))

    return read


def examples(source):
    return [source.example(record) for record in source if record.row]


def written(source, prefix=""):
    """Write the document back, with a prefix before each row that starts with a letter."""

    def copy(record):
        example, step = source.example(record), len(prefix)
        spans = [(start + step, end + step) for start, end in example["spans"]]
        return source.copy(record, (prefix + example["text"], spans))

    source.write(
        (copy(x) if x.row and x.fields["text"][0].isalpha() else x for x in source),
        file := io.BytesIO(),
    )
    return file.getvalue()


def test_only_prose_is_read(page):
    assert [(example["text"], example["place"]) for example in examples(page(PAGE))] == [
        (
            "The first sentence is wrapped in the middle of a link to the guide, as you see.",
            "start",
        ),
        ("An item is prose, on two lines.", "item"),
        ("So is a task.", "item"),
        ("!!! note", "start"),
        ("A note is prose.", "middle"),
    ]


@pytest.mark.parametrize("format", DOCUMENTS)
@pytest.mark.parametrize("text", [PAGE, PAGE.replace("\n", "\r\n"), "\ufeffOne line. ", "", "-\n"])
def test_what_does_not_change_keeps_its_bytes(page, format, text):
    assert written(page(text, format)) == text.encode()


@pytest.mark.parametrize(
    ("line", "shown", "marks"),
    [
        ("A **very *good*** one", "A very good one", ["very good"]),
        ("Use ``a ` b`` or [`c`](d).", "Use ``a ` b`` or `c`.", ["``a ` b``", "`c`"]),
        ("See [it][ref], [ref] or [no].", "See it, ref or [no].", ["it", "ref"]),
        ("So un*believ*able `x`s", "So unbelievable `x`s", ["unbelievable", "`x`s"]),
        (r"A \* &amp; ~~b~~ <http://c.d>", r"A \* &amp; b http://c.d", ["b", "http://c.d"]),
        ("An [](empty) 2 * 3 a_b_c", "An [](empty) 2 * 3 a_b_c", []),
    ],
)
def test_markup_is_shown_as_its_words_and_put_back(page, line, shown, marks):
    source = page(text := f"{line}\n\n[ref]: there\n")
    (example,) = examples(source)
    assert (example["text"], [example["text"][a:b] for a, b in example["spans"]]) == (shown, marks)
    assert written(source, "Now ").decode() == f"Now {text}"


def test_marks_may_change_places(page):
    source = page("Read [this](a) after *that*.\n")
    (record,) = (record for record in source if record.row)
    copy = source.copy(record, ("After that, read this.", [(17, 21), (6, 10)]))
    assert copy.raw == "After *that*, read [this](a).\n"


def test_a_changed_paragraph_is_wrapped_as_the_page_is(page):
    text = "- one two three four five six\r\n  seven eight.  \r\n  Nine ten.\r\n"
    assert written(page(text), "and so ").decode() == (
        "- and so one two three four\r\n  five six seven eight.  \r\n  and so Nine ten.\r\n"
    )
    long = "word " * 40 + "end.\n"
    assert written(page(f"{text}\n{long}"), "So ").decode().endswith(f"\nSo {long}")


def test_a_mark_over_a_break_that_stays_leaves_its_paragraph_alone(page):
    assert examples(page("See [one.\nThis is inside the link.\nThree](a).\n")) == []


def test_a_plain_document_may_indent_its_prose(page):
    text = (
        "\tThe first line of this paragraph is indented and\nthe second is not.\n\n"
        "Run it:\n\n    This is code.\n\n• One is here.\n(b) Two is here.\n"
    )
    assert [(example["text"], example["place"]) for example in examples(page(text, "prose"))] == [
        ("The first line of this paragraph is indented and the second is not.", "start"),
        ("Run it:", "start"),
        ("One is here.", "item"),
        ("Two is here.", "item"),
    ]
    assert len(examples(page("    All is indented.\n\n    All of it.\n", "prose"))) == 2


WORDS = "word,Word,end.,-,+,1.,#,>,===,```,:,*a*,**b - c**,`c - d`,[e # f](g),\\,|,[h]:,~~~".split(
    ","
)


@given(
    st.lists(st.sampled_from([*WORDS, *["\n", "\n  ", "\n\n"] * 3]), max_size=40), st.integers(0, 9)
)
def test_wrapping_anew_never_changes_how_a_page_renders(page, words, length):
    text, added = "Start " + " ".join(words).replace("\n ", "\n"), "Z" * (length + 1) + " "
    source = page(text)
    new, parser = written(source, added).decode(), MarkdownIt().enable(["table", "strikethrough"])
    rendered = (parser.render(version).replace("\n", " ") for version in (text, new))
    assert len({" ".join(html.replace(added, "").split()) for html in rendered}) == 1
    assert new.count("Z") == (length + 1) * sum(x["text"][0].isalpha() for x in examples(source))


LONG = "This line is long enough to have been wrapped by an editor and"


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("# Title\n\nSome text.\n", "md"),
        ("Run it.\n```sh\nmake\n```\n", "md"),
        (f"{LONG}\nit goes on here.\n", "prose"),
        (f"{LONG}\nwhere is my card\nhow do i pay\nThanks.\n", None),
        (f"{LONG.lower()}\nit is another text.\n", None),
        ("#hashtag\n\nOne text.\nAnother text.\n", None),
        ("", None),
    ],
)
def test_a_list_of_texts_is_not_taken_for_a_document(tmp_path, text, format):
    (tmp_path / "in").write_text(text)
    assert recognised_document(TextFile(tmp_path / "in", "in")) == format
