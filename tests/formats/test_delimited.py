"""The header of CSV and TSV, and cells that come back as they were."""

import csv
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spacy_paraphrase import DataError


def table(rows, separator=","):
    csv.writer(file := io.StringIO(), delimiter=separator).writerows(rows)
    return file.getvalue()


def cells(text, separator=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (
            "body,kind\nThanks,praise\nWhy?,question\nBye,other\n",
            "columns 'body', 'kind' in line 1",
        ),
        ("body,kind\n\nWhy,question\n\nBye,other\n", "columns 'body', 'kind'"),
        ("body,kind\nHi, you,question\nBye,other\n", "columns 'body', 'kind'"),
        (",body\n0,question\n1,Bye\n", "columns 'body'"),
        ("body\nhello\nquestion\nbye\n", "columns 'body'"),
        ("Why is it late?,question\nThanks,praise\n", "may be the header or a row of data"),
        ("why,question\nthanks,praise\nhow,question\n", "may be the header or a row of data"),
    ],
)
def test_a_row_of_data_is_never_the_header(rewrite, data, message):
    with pytest.raises(DataError, match=f"{message}.*--column"):
        rewrite("a.csv", data)


@pytest.mark.parametrize(
    "top",
    [
        "Report\nid,text",
        "Report,\nid,text",
        "Made by,Ann\n\nid,text",
        "# made by Ann, in May\nid,text",
        "How did you find us?,text",
        '"order\nnumber",text',
    ],
)
def test_a_header_is_found_below_a_title(rewrite, top):
    assert rewrite("a.csv", f"{top}\n1,Go home.\n2,Stay.\n").texts == ["Go home.", "Stay."]


def test_a_text_file_is_no_table_for_one_comma(rewrite):
    lines = ["Sorry, question", "Where is it?", "Cancel it."]
    assert rewrite("a.txt", "\n".join(lines)).texts == lines


@pytest.mark.parametrize(
    ("data", "options", "texts"),
    [
        ("Yes, do.\nStop.\nPay 1,000, now.", {}, ["Yes, do.", "Stop.", "Pay 1,000, now."]),
        ("Stop.\nYes, do.", {"column": ["1"]}, ["Stop.", "Yes, do."]),
        ('"Yes, do."\n"No, stop."', {}, ["Yes, do.", "No, stop."]),
        ('"Yes, do.",a\nStop.,b', {}, ["Yes, do.", "Stop."]),
        ('"Yes, do.","a"\n"Stop.","b"', {}, ["Yes, do.", "Stop."]),
        ("sep=;\nYes, do.; a\nStop.; b", {}, ["Yes, do.", "Stop."]),
        ("Yes, do.;a\nNo, stop.;b", {}, ["Yes, do.", "No, stop."]),
        ("Do it., a\nStop., b", {"separator": ","}, ["Do it.", "Stop."]),
    ],
)
def test_without_a_header_no_text_is_cut_at_its_commas(rewrite, data, options, texts):
    assert rewrite("a.csv", data, no_header=True, **options).texts == texts


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("Yes, do it.\nNo, stop it.", "commas .* may part columns or belong to the text"),
        ("Yes,do it.\nStop.", "commas .* may part columns or belong to the text"),
        ("1,Where is it?\n2,Stop it.", "Column 1 .* holds no sentences, and column 2 does"),
    ],
)
def test_without_a_header_an_ambiguous_file_is_refused(rewrite, data, message):
    with pytest.raises(DataError, match=message):
        rewrite("a.csv", data, no_header=True)


def test_only_cells_that_could_run_are_guarded(rewrite):
    harmless = ["@ann hello", "+47 22 00", "-3%", "'=' is a sign", "'+'", "a\r\nb\rc", " x "]
    runnable = ["=1+1", "@SUM(A1)", "-2+cmd|x", "+f\n(1)"]
    done = rewrite("a.csv", table([["text"], *zip(harmless + runnable)]), copies=False)
    assert done.texts == harmless + runnable and done.guarded == 4
    assert [cell for (cell,) in cells(done.text)[1:]] == harmless + [f"'{x}" for x in runnable]


def test_text_from_another_format_is_guarded_whenever_it_starts_like_a_formula(rewrite):
    rows = "\n".join(json.dumps({"text": text}) for text in ["@ann", "-3%", "-3.5", "a=b"])
    done = rewrite("a.jsonl", rows, copies=False, to="csv")
    assert (done.text, done.guarded) == ("text\n'@ann\n'-3%\n-3.5\na=b\n", 2)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.text("a'\"+-@,; 1\r\n\x0b", min_size=1).filter(str.strip)), st.sampled_from(",;\t")
)
def test_cells_come_back_as_they_were(rewrite, texts, separator):
    rows = [["text", "id"], *([text, "-1"] for text in texts)]
    done = rewrite("a.csv", table(rows, separator), copies=False)
    assert done.texts == texts and cells(done.text, separator) == rows


@pytest.mark.parametrize("separator", ",\t")
def test_a_long_or_many_lined_cell_is_copied_whole(rewrite, separator):
    rows = [["text", "note"], ["Go.", "a, b\n" * 3000], ['say "x" ' * 20_000, "c"], ["Stay.", ""]]
    done = rewrite("a.csv", table(rows, separator), copies=False)
    assert cells(done.text, separator) == rows and done.texts == ["Go.", "Stay."]
    assert done.faults == ["has a text of over 100,000 characters. Split it."]
