import gzip
import io
from pathlib import Path

import openpyxl
import pytest

from spacy_paraphrase import ParaphraseError
from spacy_paraphrase.cli.inputs import open_source
from spacy_paraphrase.cli.options import Input, Output
from spacy_paraphrase.formats import format_of
from spacy_paraphrase.formats.workbooks import write_sheet

CLEAN = 'id,text\n1,"Go, now."\n2,Café\n'


def read(path, data, **options):
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    with open_source(Input(path, **options), Output()) as source:
        return [
            (record.line, record.fault) if record.fault else source.texts_of(record)[0]
            for record in source
            if record.row
        ]


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "options"),
    [
        ("a.csv", CLEAN, {}),
        ("a.txt", CLEAN, {}),
        ("a.txt", "#1 ID\tText\n1\tGo, now.\n2\tCafé", {}),
        ("a.txt", "Go, O\nnow. O\n\nCafé B-X", {}),
        ("a", '{"text": "Go, now."}\n{"text": "Café"}', {}),
        ("a.txt", "Go, now.\nCafé", {}),
        ("a.csv", 'id, "text"\n1, "Go, now."\n2, Café\n', {}),
        ("a.CSV", "\ufeffsep=;\r\nMy list\r\n\r\nID; TEXT \r\n1;Go, now.\r\n;\r\n2;Café", {}),
        ("a.csv", CLEAN.replace("\n", "\r"), {}),
        ("a.csv", CLEAN.encode("utf-16"), {}),
        ("a.csv", CLEAN.encode("cp1252"), {"encoding": "cp1252"}),
        ("a.csv.gz", gzip.compress(CLEAN.encode()), {}),
        ("a.csv", 'id,text\n1,"Go, now."\n\ufeffid,text\n2,Café\n', {}),
        ("a.csv", 'sentence\nGo, now.\n"Café"\n', {}),
        ("a.csv", "id:Frage\n1:Go, now.\n2:Café", {"separator": ":", "column": ["frage"]}),
        ("a.tsv", "1\tGo, now.\n2\tCafé", {"no_header": True, "column": ["2"]}),
        ("a.dat", "\ufeff Go, now. \r\n\r\nCafé", {"format": "txt"}),
        ("a.jsonl", '\ufeff{"Text": "Go, now."}\r\n\n{"TEXT": "Café"}', {}),
        ("a.jsonl", '"Go, now."\n"Caf\\u00e9"', {}),
        (
            "a.xlsx",
            workbook(a=[["Title"], [], [None, "Text"], [1, "Go, now."], [], [2, "Café"]]),
            {},
        ),
        ("a.conll", "O\tGo,\nO\tnow.\n\n\n# text = x\n1 Café _ B-X\n", {}),
        ("a.yaml", "nlu:\r\n- intent: a\r\n  examples: |\r\n    - Go, [now](t).\r\n    - Café", {}),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
def test_any_usual_form_reads_like_the_clean_file(tmp_path, name, data, options):
    assert read(tmp_path / name, data, **options) == ["Go, now.", "Café"]


def test_stray_quotes_in_a_tsv_lose_no_row_even_beside_a_bad_one(tmp_path):
    texts = ['"We won, he said.', 'It is 5"', '"Whole"', '"Yes," she said.']
    lines = ["id\ttext", *(f"1\t{text}" for text in texts)]
    rows = read(tmp_path / "a.tsv", "\n".join([*lines[:2], "a\tb\tc", *lines[2:]]))
    assert rows.pop(1)[0] == 3 and rows == texts


def test_a_bad_row_has_its_line_and_takes_no_other_with_it(tmp_path):
    rows = read(tmp_path / "a.csv", 'id,text\n1,"a\nb"\n2,"open\n3,c\n4,d,e\n5\n6,"f"\n')
    assert [x if isinstance(x, str) else x[0] for x in rows] == ["a\nb", 4, "c", 6, 7, "f"]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", CLEAN.encode("cp1252"), r"not utf-8 text \(line 3\).*--encoding"),
        ("a.txt", "Go.".encode("utf-16-le"), "utf-16-le"),
        ("a.csv", "id,body\n1,Go.", "no column 'text'; it begins 'id,body'.*--column"),
        ("a.csv", "text,text\na,b", "two columns 'text'"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-9], "Cannot read"),
        ("a.json", '{\n "rows": []\n}', "one array of rows"),
        ("a.json", '[\n {"text": "Go."},\n', "not JSON .*line 2"),
        ("a.json", '// mine\n[{"text": "Go."},\n{"text": "Sit."}\n]', "not JSON .*line 1"),
        ("a.jsonl", '{"body": "Go."}', "its keys: body"),
        ("a.xlsx", CLEAN, "as a workbook"),
        ("a.xlsx", workbook(a=[["text"]], b=[["text"]]), "--sheet"),
        ("a.xls", CLEAN, "The formats are"),
        ("a.spacy", CLEAN, "no whole DocBin"),
        ("a.yml", "nlu: [", "not YAML"),
        ("a.yml", "intents: []", "no list under `nlu:`"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, data, message):
    with pytest.raises(ParaphraseError, match=message):
        read(tmp_path / name, data)


def test_a_conll_copy_sets_new_punctuation_apart(tmp_path):
    (path := tmp_path / "a.conll").write_text("ask O\nDr. O\nAnn B-PER\ntoday O\n")
    with open_source(Input(path), Output()) as source:
        copy = source.copy(next(iter(source)), ("today, ask Dr. Ann", [(15, 18)]))
    assert copy.raw == "today O\n, O\nask O\nDr. O\nAnn B-PER\n\n"


def test_a_formula_that_was_never_computed_is_text(tmp_path):
    assert read(tmp_path / "a.xlsx", workbook(a=[["text"], ["=) thanks"]])) == ["=) thanks"]


def test_a_sheet_holds_any_text_or_refuses(tmp_path):
    texts = ["=1+1", "a\x0bb", "#N/A", "_x0041_"]
    write_sheet([["text"], *([text] for text in texts)], file := io.BytesIO())
    assert read(tmp_path / "a.xlsx", file.getvalue()) == texts
    with pytest.raises(ParaphraseError, match="Row 1 does not fit"):
        write_sheet([["a" * 40_000]], io.BytesIO())


@pytest.mark.parametrize(
    ("format", "extensions"),
    [
        ("txt", ["", ".text"]),
        ("tsv", [".tab"]),
        ("xlsx", [".xlsm", ".excel"]),
        ("json", [".JSON"]),
        ("jsonl", [".ndjson", ".jsonl.gz"]),
        ("spacy", [".docbin"]),
        ("rasa", [".yml", ".yaml"]),
        ("conll", [".bio", ".iob2", ".conll2003"]),
    ],
)
def test_a_format_is_known_by_each_of_its_extensions(format, extensions):
    assert {format_of(Path(f"data{extension}")) for extension in extensions} == {format}
