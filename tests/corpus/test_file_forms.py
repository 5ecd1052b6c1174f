"""One table, saved in every form that users have, reads the same."""

import io
import json
import unicodedata
from datetime import date

import pandas as pd
import pytest

from plansmith.corpus.readers.reading import ReadOptions, read_inputs
from tests.corpus.files import facts, read, refusal, saved, workbook

HEADER = ["name", "code", "price", "seats", "opened", "wifi", "text"]
ROWS = [
    ["Café Müller", "0171", 4.5, 1200, date(2021, 3, 4), True, "Café Müller, opened in 2021; has wifi."],
    ["The Mill", "NA", 12.25, None, date(2019, 11, 23), False, 'The Mill is "cheap".'],
]
DICTS = [dict(zip(HEADER, [*row[:4], row[4].isoformat(), *row[5:]], strict=True)) for row in ROWS]
EXPECTED = [
    (
        list(zip(HEADER, ["Café Müller", "0171", "4.5", "1200", "2021-03-04", "yes"], strict=False)),
        (ROWS[0][-1],),
    ),
    (
        [("name", "The Mill"), ("code", "NA"), ("price", "12.25"), ("opened", "2019-11-23"), ("wifi", "no")],
        (ROWS[1][-1],),
    ),
]
CSV = """name,code,price,seats,opened,wifi,text
Café Müller,0171,4.5,1200,2021-03-04,true,"Café Müller, opened in 2021; has wifi."
The Mill,NA,12.25,,2019-11-23,false,"The Mill is ""cheap""."
"""
GERMAN = """name;code;price;seats;opened;wifi;text
Café Müller;0171;4,5;1.200;04.03.2021;WAHR;"Café Müller, opened in 2021; has wifi."
The Mill;NA;12,25;;23.11.2019;FALSCH;"The Mill is ""cheap""."
"""
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in DICTS)
NATIVE = "".join(
    json.dumps({"data": {k: r[k] for k in HEADER[:-1]}, "texts": [r["text"]]}) + "\n" for r in DICTS
)


def dated(first, second):
    return CSV.replace("2021-03-04", first).replace("2019-11-23", second)


FORMS = {
    "clean.csv": CSV,
    "bom.csv": "\ufeff" + CSV,
    "crlf.csv": CSV.replace("\n", "\r\n"),
    "no final newline.csv": CSV.rstrip(),
    "semicolons and decimal commas.csv": GERMAN,
    "declared delimiter.csv": "sep=;\n" + GERMAN,
    "tabs.tsv": GERMAN.replace(";", "\t").replace("2021\t has", "2021; has"),
    "no extension": CSV,
    "stray spaces.csv": CSV.replace("name,code,", " name , code,").replace("Mill,NA", "Mill , NA "),
    "empty rows.csv": "\n" + CSV.replace("\nThe", "\n\n,,,,,,\nThe") + ",,,,,,\n",
    "empty last column.csv": CSV.replace("\n", ",\n"),
    "title.csv": "Cafés of the north\nExported on Monday, by hand\n\n" + CSV,
    "padded title.csv": "Cafés,,,,,,\n" + CSV,
    "repeated header.csv": CSV.replace("\nThe", "\n" + CSV.split("\n")[0] + "\nThe"),
    "row numbers.csv": "," + CSV.replace("\nCafé", "\n0,Café").replace("\nThe", "\n1,The"),
    "thousands.csv": CSV.replace("1200", '"1,200"'),
    "capital booleans.csv": CSV.replace("true", "TRUE").replace("false", "False"),
    "day first.csv": dated("04/03/2021", "23/11/2019"),
    "month first.csv": dated("3/4/2021", "11/23/2019"),
    "year first.csv": dated("2021/03/04", "2019/11/23 00:00"),
    "month names.csv": dated("4 March 2021", "23-Nov-2019"),
    "decomposed.csv": unicodedata.normalize("NFD", CSV),
    "no-break spaces.csv": CSV.replace("The Mill", "The\u00a0Mill"),
    "flat.jsonl": LINES,
    "native.jsonl": NATIVE,
    "bom and crlf.jsonl": "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
    "decomposed.jsonl": unicodedata.normalize("NFD", LINES),
    "lines.json": LINES,
    "array.json": json.dumps(DICTS),
    "indented.json": json.dumps(DICTS, indent=2),
    "array.jsonl": json.dumps(DICTS, indent=2),
    "wrapped.json": json.dumps({"records": DICTS}),
    "indented objects.json": "\n".join(json.dumps(row, indent=1) for row in DICTS),
}


@pytest.mark.parametrize("name", FORMS)
def test_file_reads_like_the_clean_one(tmp_path, name):
    assert read(saved(tmp_path, name, FORMS[name])) == EXPECTED


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["clean.csv", "flat.jsonl"])
def test_windows_encoding_is_asked_for_and_then_read(tmp_path, name, encoding):
    path = saved(tmp_path, name, FORMS[name], encoding)
    assert "--encoding" in refusal(path)
    assert read(path, encoding=encoding) == EXPECTED


def test_wrong_encoding_is_named_with_its_line(tmp_path):
    assert f"{tmp_path / 'a.csv'}:2: this is not utf-8" in refusal(saved(tmp_path, "a.csv", CSV, "cp1252"))


def test_workbook(tmp_path):
    assert read(workbook(tmp_path, [HEADER, *ROWS])) == EXPECTED


def test_workbook_with_a_title_and_a_sheet_of_notes(tmp_path):
    def add_notes(book):
        book.active.merge_cells("A1:G1")
        book.create_sheet("Notes", 0).append(["Ask before editing"])

    assert read(workbook(tmp_path, [["Cafés"], [], HEADER, ROWS[0], [], ROWS[1]], add_notes)) == EXPECTED


def test_python_objects():
    frame = pd.DataFrame(ROWS, columns=HEADER)
    assert frame.seats.dtype == float
    assert read(DICTS) == read(iter(DICTS)) == read(frame) == EXPECTED
    assert read(frame.assign(opened=pd.to_datetime(frame.opened)).convert_dtypes()) == EXPECTED
    assert read(frame.astype({"price": "float32", "code": "category"}).set_index("name")) == EXPECTED
    assert read([frame.head(1), frame.tail(1)]) == EXPECTED


def test_folder_is_read_in_order_without_hidden_or_foreign_files(tmp_path):
    first, second = LINES.splitlines()
    (tmp_path / "b").mkdir()
    saved(tmp_path / "b", "two.jsonl", second)
    saved(tmp_path, "a.jsonl", first)
    for name in ("README.md", ".hidden.jsonl", "~$open.xlsx"):
        saved(tmp_path, name, "not records")
    assert read(tmp_path) == EXPECTED


class Pipe(io.BytesIO):
    def seekable(self):
        return False


@pytest.mark.parametrize("name", ["flat.jsonl", "indented.json", "semicolons and decimal commas.csv"])
def test_standard_input(monkeypatch, name):
    stdin = io.TextIOWrapper(io.BufferedReader(Pipe(FORMS[name].encode())))
    monkeypatch.setattr("sys.stdin", stdin)
    assert [(facts(record), record.texts) for record in read_inputs("-")] == EXPECTED
    assert not stdin.closed


def test_json_lines_are_read_as_they_are_needed(monkeypatch):
    pipe = Pipe(NATIVE.encode() * 5000)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(pipe)))
    records = read_inputs("-")
    next(records)
    assert pipe.tell() < 100_000


def test_headers_in_another_case_or_spacing_are_the_fields_of_training(tmp_path):
    path = saved(tmp_path, "a.csv", "ID, NAME ,customer_rating,Price Range,New  Field\n7,Mill,5,low,x\n")
    (record,) = read_inputs(path, ReadOptions(), ["name", "customer rating", "priceRange"])
    assert record.id == "7"
    assert [m.type for m in record.messages] == ["name", "customer rating", "priceRange", "New Field"]


def test_rows_with_the_same_data_are_one_record_across_files(tmp_path):
    table = saved(tmp_path, "a.csv", "id,Name,age,text\n1,Ann,41,One.\n2,Bo,7,Two.\n3,Ann,41,Three.\n")
    assert read([table, {"age": 41, "name": "Ann", "text": "Four."}]) == [
        ([("Name", "Ann"), ("age", "41")], ("One.", "Three.", "Four.")),
        ([("Name", "Bo"), ("age", "7")], ("Two.",)),
    ]
