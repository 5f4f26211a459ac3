import csv
import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_paraphrase import DataError
from spacy_paraphrase.training.corpora.files import read_groups, read_rows

PAIRS = [(["Go, now.", "Leave é."], 1), (["Stay.", "Run."], 0)]


def read(path):
    return [(row["texts"], row.get("label")) for row in read_rows(path)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'Texts,,Gold\ntext1,text2,label\n"Go, now.",Leave é.,1\nStay.,Run.,0'),
        ("a.csv", 'text1,text2,label\n"Go, now.",Leave é.,1\nStay.,Run.,0'),
        (
            "a.CSV",
            "\ufeffMy pairs\r\n\r\nText 1;Text 2;Label\r\n"
            "Go, now.;Leave é.;yes\r\n;;\r\nStay.;Run.;FALSE",
        ),
        (
            "a.tsv",
            "id\tis_duplicate\tquestion1\tquestion2\n"
            "7\t1.0\tGo, now.\tLeave é.\n8\t0\tStay.\tRun.\n",
        ),
        (
            "a.tsv.gz",
            "text1\ttext2\tlabel\nGo, now.\tLeave é.\t1\ntext1\ttext2\tlabel\nStay.\tRun.\t0\n",
        ),
    ],
)
def test_tables_in_any_usual_form_give_the_same_pairs(tmp_path, name, text):
    (tmp_path / name).write_bytes((gzip.compress if ".gz" in name else bytes)(text.encode()))
    assert read(tmp_path / name) == PAIRS


def test_stray_quotes_in_a_tsv_lose_no_row(tmp_path):
    rows = [['"We won, he said.', "They won."], ['It is 5" long.', '"Yes," she said.']]
    lines = ["#1 String\t#2 String", *("\t".join(row) for row in rows)]
    (tmp_path / "a.tsv").write_text("\n".join(lines))
    assert list(read_groups(tmp_path / "a.tsv")) == rows


_TEXT = st.text('ab ,;"\t\n|', min_size=1).map(lambda text: f"x{text}y")


@given(st.lists(st.lists(_TEXT, min_size=2, max_size=2), max_size=4), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, rows, separator):
    if (
        separator == "\t"
    ):  # a cell with tabs and line ends can look just like rows with stray quotes
        rows = [[x.replace("\t", " ") if "\n" in "".join(row) else x for x in row] for row in rows]
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([["text1", "text2"], *rows])
    assert list(read_groups(path)) == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("text1,label\na,1", "no column 'text1' and 'text2'.*Begin the file with a header"),
        ("text1,text2,text2\na,b,c", "line 1 has two columns 'text2'"),
        ('text1,text2\n"a\nb",c\nd, ', "line 4 lacks a text"),
        ("text1,text2\na,b\nc, d,e", "line 3 has 3 cells"),
        ("text1,text2,label\na,b", "line 2 has the label ''"),
        ('text1,text2\na,b\n"c,d\ne,f', "line 3 cannot be read"),
        ("text1,text2,label\na,b,1\nc,d,maybe", "line 3 has the label 'maybe'"),
        ("text1,text2,label\na,b,", "line 2 has the label ''"),
        ("text1,text2,same\na,b,1\nc,d,0\ne,f,1", "column 'same' looks like labels"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(DataError, match=f"a.csv'.*{message}"):
        list(read_groups(tmp_path / "a.csv"))
