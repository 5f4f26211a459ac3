"""A workbook is written back with all that belongs to its rows, or is refused."""

import datetime
import io
import json
import re
from zipfile import ZipFile

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.chart import BarChart
from openpyxl.comments import Comment
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table

from spacy_paraphrase import DataError


def workbook(*rows):
    book = Workbook()
    book.active.title = "My data"
    for row in rows:
        book.active.append(row)
    return book


def saved(book, computed=()):
    """Returns its bytes. `computed` has the values of its formulas in turn, as Excel saves them."""
    book.save(plain := io.BytesIO())
    values = iter(computed)
    with ZipFile(plain) as old, ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            data = old.read(name)
            if computed:
                data = re.sub(rb"<v ?/>|<v></v>", lambda _: b"<v>%d</v>" % next(values), data)
            new.writestr(name, data)
    return file.getvalue()


def loaded(done, **settings):
    return load_workbook(io.BytesIO(done.data), **settings)


@pytest.fixture
def styled():
    book = workbook(["Orders"], [], ["text", "zip", "share", "day", "site"])
    sheet = book.active
    for row, text in enumerate(["Go.", "Leave.", "Stay."], 4):
        sheet.append([text, 500 + row, 0.25, datetime.date(2024, 3, row), "=see"])
        sheet.cell(row, 2).number_format, sheet.cell(row, 3).number_format = "00000", "0%"
        sheet.cell(row, 5).hyperlink = f"https://example.com/{row}"
        sheet.cell(row, 5).data_type = "s"
    sheet["A6"].font, sheet["A6"].comment = Font(bold=True), Comment("Check", "Ann")
    sheet.row_dimensions[6].height, sheet.column_dimensions["A"].width = 40, 55
    sheet.merge_cells("A1:E1")
    sheet.print_area = "A1:E6"
    sheet.add_table(Table(displayName="Orders", ref="A3:E6"))
    sheet.add_data_validation(DataValidation(type="whole", formula1="0", sqref="B4:B6"))
    sheet.conditional_formatting.add("C4:C6", FormulaRule(["$B4>505"], font=Font(italic=True)))
    book.create_sheet("Notes").append(["kept"])
    return saved(book)


@pytest.mark.parametrize(
    ("options", "origins"),
    [({"copies": False, "drop": [4]}, [5, 6]), ({}, [4, 4, 5, 5, 6, 6])],
)
def test_each_row_keeps_its_formats_and_links(rewrite, styled, options, origins):
    book = loaded(rewrite("a.xlsx", styled, **options))
    sheet, last = book["My data"], 3 + len(origins)
    assert sheet.max_row == last and book["Notes"]["A1"].value == "kept"
    for (text, code, share, day, site), old in zip(sheet[4:last], origins, strict=True):
        assert (code.value, code.number_format, share.number_format) == (500 + old, "00000", "0%")
        assert (day.value.day, day.number_format) == (old, "yyyy-mm-dd")
        assert (site.value, site.data_type, site.hyperlink.target[-1]) == ("=see", "s", str(old))
        assert bool(text.font.b) == (sheet.row_dimensions[text.row].height == 40) == (old == 6)
        assert bool(text.comment) == (text.value == "Stay.")
    assert (sheet["A1"].value, str(sheet.merged_cells)) == ("Orders", "A1:E1")
    assert sheet.column_dimensions["A"].width == 55 and sheet.tables["Orders"].ref == f"A3:E{last}"
    assert str(sheet.data_validations.dataValidation[0].sqref) == f"B4:B{last}"
    assert sheet.print_area.endswith(f"$A$1:$E${last}")
    (format,) = sheet.conditional_formatting
    assert (str(format.sqref), format.rules[0].formula) == (f"C4:C{last}", ["$B4>505"])


def test_cells_read_in_other_formats_as_they_look(rewrite, styled):
    row = json.loads(rewrite("a.xlsx", styled, copies=False, to="jsonl").text.splitlines()[0])
    assert (row["zip"], row["day"]) == ("00504", "2024-03-04")


@pytest.mark.parametrize("header", [True, False])
def test_results_get_columns_of_their_own(rewrite, header):
    data = saved(workbook(*[["text", "n"]] * header, ["Go.", 1]))
    done = rewrite("a.xlsx", data, copies=False, added={"new": "=1+1"}, no_header=not header)
    sheet = loaded(done).active
    names = ("text", "n") if header else ("1", "2")
    assert list(sheet.values) == [(*names, "new"), ("Go.", 1, "=1+1")]
    assert sheet["C2"].data_type == "s"


@pytest.mark.parametrize(
    ("options", "merged", "labels"),
    [
        ({}, "A2:A7", ["move"] * 6 + ["rest"] * 2),
        ({"copies": False, "drop": [2]}, "A2:A3", ["move", "move", "rest"]),
        ({"copies": False, "drop": [2, 4]}, "", ["move", "rest"]),
    ],
)
def test_a_merged_label_holds_for_every_row_that_is_left(rewrite, options, merged, labels):
    book = workbook(["intent", "text"], ["move", "Go."], [None, "Run."], [None, "Fly."])
    book.active.append(["rest", "Sit."])
    book.active.merge_cells("A2:A4")
    done = rewrite("a.xlsx", saved(book), **options)
    assert str(loaded(done).active.merged_cells) == merged
    rows = rewrite("b.xlsx", done.data, copies=False, to="jsonl").text.splitlines()
    assert [json.loads(row)["intent"] for row in rows] == labels


def test_a_merged_text_hides_no_copy(rewrite):
    book = workbook(["text", "answer"], ["Why?", "a"], [None, "b"])
    book.active.merge_cells("A2:A3")
    rows = list(loaded(rewrite("a.xlsx", saved(book))).active.values)
    assert rows[1:] == [("Why?", "a"), ("Well", "a"), ("Why?", "b")]


def test_formulas_keep_their_values_and_follow_their_rows(rewrite):
    book = workbook(["text", "n", "f"], ["Go.", 1, "=B2*2"], ["Run.", 2, "=B3+B2"])
    book.active.append(["Sit.", 3, "=SUM($B$2:B4)*B4"])
    book.create_sheet("Sums").append(["='My data'!B4", "=SUM('My data'!B2:B4)+B4"])
    book.defined_names["Texts"] = DefinedName("Texts", attr_text="'My data'!$A$2:$A$4")
    data = saved(book, [2, 3, 18, 3, 6])

    done = rewrite("a.xlsx", data, copies=False, drop=[2])
    formulas, values = loaded(done), loaded(done, data_only=True)
    assert [cell.value for cell in formulas.active["C"]] == ["f", 3, "=SUM($B$2:B3)*B3"]
    assert next(formulas["Sums"].values) == ("='My data'!B3", "=SUM('My data'!B2:B3)+B4")
    assert formulas.defined_names["Texts"].attr_text == "'My data'!$A$2:$A$3"
    assert (values.active["C3"].value, next(values["Sums"].values)) == (18, (3, 6))

    with_copies = loaded(rewrite("a.xlsx", data)).active
    assert [cell.value for cell in with_copies["C"]][1:5] == ["=B2*2", 2, "=B4+B2", 3]


def test_a_workbook_that_would_lose_a_chart_is_refused_but_can_be_read(rewrite):
    book = workbook(["text"], ["Go."])
    book.active.add_chart(BarChart(), "D1")
    with pytest.raises(DataError, match="has charts, which a new workbook would lose"):
        rewrite("a.xlsx", data := saved(book))
    assert rewrite("a.xlsx", data, copies=False, to="csv").text == "text\nGo.\n"
