"""What tables' cells mean, and the tables that cannot be read without a guess."""

import zipfile
from datetime import datetime, time, timedelta

import pandas as pd
import pytest

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.reading import ReadOptions, read_corpus, read_inputs
from plansmith.corpus.readers.xlsx.formats import shown
from tests.corpus.files import facts, read, refusal, saved, workbook


def column(folder, cells, delimiter=","):
    rows = [f'"{cell}"{delimiter}Text {number}.' for number, cell in enumerate(cells)]
    return saved(folder, "a.csv", "\n".join([f"x{delimiter}text", *rows]))


def values(path, **options):
    return [fact[1] for facts, _ in read(path, **options) for fact in facts]


@pytest.mark.parametrize(
    "cells",
    [
        ["0171", "007", "NA", "null", "None", "nan"],
        ["1.50", "2.0", "1e5", "+44", "123456789012345678901234567890"],
        ["True", "Gold", "False"],
        ["101,102", "205,206"],
        ["1.2.10", "1.2.11"],
        ["3,4,5", "1,2"],
        ["03/04/2024", "ask the 2nd desk"],
        ["=1+1", "<b>x</b>", "[1] Smith"],
    ],
)
def test_values_stay_as_written(tmp_path, cells):
    assert values(column(tmp_path, cells)) == cells


@pytest.mark.parametrize(
    ("cells", "delimiter", "options", "expected"),
    [
        (["1,234", "5,50", "NA"], ";", {}, ["1.234", "5.50", "NA"]),
        (["1.234", "5,5", "about 5"], ";", {}, ["1234", "5.5", "about 5"]),
        (["1.234", "5.5"], ";", {}, ["1.234", "5.5"]),
        (["-3,5 kg", "1,234 kg", "1,5 or more"], ";", {}, ["-3.5 kg", "1.234 kg", "1,5 or more"]),
        (["1,234"], ";", {"decimal": "point"}, ["1234"]),
        (["1,234"], ";", {"decimal": "comma"}, ["1.234"]),
        (["4,5"], ",", {"decimal": "comma"}, ["4.5"]),
        (["4,5"], ",", {"decimal": "point"}, ["4,5"]),
        (["4,5"], ",", {"lists": ["X"]}, ["4", "5"]),
        (["Bern, CH; Rome", "a, b"], ",", {"lists": ["x"]}, ["Bern, CH", "Rome", "a", "b"]),
        (["[1.50, 2]"], ",", {}, ["1.50", "2"]),
        (["03/04/2024"], ",", {"dates": "dmy"}, ["2024-04-03"]),
        (["03/04/2024"], ",", {"dates": "mdy"}, ["2024-03-04"]),
        (["03/04/24"], ",", {"dates": "keep"}, ["03/04/24"]),
    ],
)
def test_column_or_option_settles_a_spelling(tmp_path, cells, delimiter, options, expected):
    assert values(column(tmp_path, cells, delimiter), **options) == expected


@pytest.mark.parametrize(
    ("cells", "delimiter", "options", "line", "cause"),
    [
        (["7", "1,234"], ";", {}, 3, "--decimal"),
        (["1.234"], ";", {}, 2, "--decimal"),
        (["4,5"], ",", {}, 2, "--lists"),
        (["4,5", "4.5", "1.234"], ";", {}, 4, "decimals or thousands"),
        (["01/01/2024", "03/04/2024"], ",", {}, 3, "--dates dmy or mdy"),
        (["13/04/2024", "04/13/2024", "03/04/2024"], ",", {}, 4, "month first"),
        (["13/04/2024"], ",", {"dates": "mdy"}, 2, "no date in the order mdy"),
        (["13/04/24"], ",", {}, 2, "no century"),
    ],
)
def test_unclear_spelling_is_refused_with_its_cell(tmp_path, cells, delimiter, options, line, cause):
    message = refusal(column(tmp_path, cells, delimiter), **options)
    assert f"a.csv:{line}: {cells[line - 2]!r} in column 'x'" in message
    assert cause in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b,text\n1,2,Fine.\n1,3,One, and more.\n", "a.csv:3: the header has 3 cells, but this row has 4"),
        ("a,b,text\n1,2,Fine.\n1,Short.\n", "a.csv:3: the header has 3 cells, but this row has 2"),
        ('a,text\n1,"Two\nlines."\n2,"Open\n3,Three.\n', "a.csv:4: broken CSV"),
        ("a,A ,text\n1,2,Fine.\n", "a.csv:1: the columns 'a' and 'A' have the same name"),
        ("a,,text\n1,2,Fine.\n", "a.csv:2: column 2 holds '2' but has no name"),
        ("a,text\n1,Fine.\n2,\n", "a.csv:3: the record has no text"),
        ("a,text\n,Fine.\n", "a.csv:2: the record has no data"),
        ("ref,blurb\nA7,This is the text.\n", "perhaps --text-column 'blurb'"),
        ("a,text\n", "a.csv: there are no records"),
        ("a,blurb\n1,This is the longest column.\n", "perhaps --text-column 'blurb'"),
        ("a,report,summary\n1,It is one.,It is two.\n", "'report' and 'summary' could each hold the texts"),
        ('mr,ref\n"name[X], pub",One.\n', "a.csv:2: 'pub' in column 'mr'"),
    ],
)
def test_bad_table(tmp_path, content, cause):
    assert cause in refusal(saved(tmp_path, "a.csv", content))


def test_unclear_cell_costs_only_its_row(tmp_path):
    found = read_inputs(column(tmp_path, ["4.5", "4,5", "7"]))
    assert [isinstance(item, PlansmithError) for item in found] == [False, True, False]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("name\nAnn\nBo\n", ["Ann", "Bo"]),
        (",name\n0,Ann\n1,Bo\n", ["Ann", "Bo"]),
        ("name\nLee, Ann\nBo\n", [None, "Bo"]),
        ("name\nLee, Ann\n", [None]),
        ("Guests\nin May\nby the desk\nid,name\n7,Ann\n", ["Ann"]),
    ],
)
def test_header_of_a_narrow_table_is_not_taken_for_a_title(tmp_path, content, expected):
    found = read_inputs(saved(tmp_path, "a.csv", content))
    assert [None if isinstance(r, PlansmithError) else dict(facts(r))["name"] for r in found] == expected


@pytest.mark.parametrize("option", [{"ignore": ["y"]}, {"lists": ["y"]}, {"id_column": "y"}])
def test_option_that_names_no_field_is_refused(tmp_path, option):
    assert "no record has the field 'y'" in refusal(column(tmp_path, ["1"]), **option)


def test_nested_fields_and_predicates_can_be_ignored():
    row = {"data": {"a": {"b": 1, "c": [2]}}, "triples": [["s", "p", "o"]], "texts": ["One."]}
    assert values([row], ignore=["a.c", "p"]) == ["1"]


def test_native_rows_in_a_data_frame():
    rows = [{"data": {"a": 1}, "texts": ["One."]}, {"triples": [["s", "p", "o"]], "texts": ["Two."]}]
    assert read(pd.DataFrame(rows)) == read(rows)


def test_text_columns(tmp_path):
    path = saved(tmp_path, "a.csv", "ref,note,Description 1,Description 2\nA7,New.,One.,Two.\n")
    assert read(path) == [([("ref", "A7"), ("note", "New.")], ("One.", "Two."))]
    named = read(path, text_column="NOTE", ignore=["description 1", "description 2"])
    assert named == [([("ref", "A7")], ("New.",))]
    assert "no column 'blurb' among 'ref'" in refusal(path, text_column="blurb")


def test_inputs_keep_a_field_that_has_the_name_of_a_text_column(tmp_path):
    path = saved(tmp_path, "a.csv", "ref,summary,description\nA7,short,One.\n")
    (record,) = read_inputs(path, ReadOptions(), ["summary"])
    assert [m.type for m in record.messages] == ["ref", "summary"]


def test_id_is_a_field_only_where_writers_say_it():
    def types(text):
        rows = [{"id": 700 + n, "size": n, "text": text.format(700 + n)} for n in range(5)]
        return [message.type for message in read_corpus(rows)[0].messages]

    assert types("Order {} is ready.") == ["id", "size"]
    assert types("It is ready.") == ["size"]


def test_header_row_and_delimiter_can_be_named(tmp_path):
    path = saved(tmp_path, "a.csv", "by:me\na:text\n1:One, two.\n")
    assert read(path, header_row=2, delimiter=":") == [([("a", "1")], ("One, two.",))]


def test_e2e(tmp_path):
    mr = "name[The Mill, Leeds], customer rating[5 out of 5], food[Thai], food[Greek]"
    ((facts, texts),) = read(saved(tmp_path, "a.csv", f'mr,ref\n"{mr}",One.\n"{mr}",Two.\n'))
    assert facts[:2] == [("name", "The Mill, Leeds"), ("customer rating", "5 out of 5")]
    assert (facts[2:], texts) == ([("food", "Thai"), ("food", "Greek")], ("One.", "Two."))


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (171, "0000", "0171"),
        (1.5, "0.00", "1.50"),
        (2.675, "0.00", "2.68"),
        (1.5, "0.0#", "1.5"),
        (41.0, "General", 41),
        (0.1 + 0.2, "General", 0.3),
        (0.155, "0.0%", "15.5%"),
        (1234.5, "#,##0.00", "1234.50"),
        (-1234.5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "-$1,234.50"),
        (9.9, "#,##0.00\\ [$€-407]", "9.90 €"),
        (3, '0" kg"', "3 kg"),
        (1234567, '#,##0" kg"', "1,234,567 kg"),
        (3.5, 'General" kg"', "3.5 kg"),
        (5551234, "000\\-0000", "555-1234"),
        (123456, "0.00E+00", 123456),
        (2500000, '0.0,,"M"', 2500000),
        (12, "@", 12),
        (datetime(2021, 3, 4, 9, 30), "mm-dd-yy", datetime(2021, 3, 4).date()),
        (datetime(2021, 3, 4, 9, 30, 7), "d/m/yy h:mm", datetime(2021, 3, 4, 9, 30)),
        (datetime(2021, 3, 4, 9, 30), "h:mm", time(9, 30)),
        (datetime(2021, 3, 1), "mmm-yy", "March 2021"),
        (datetime(2021, 3, 4), "d-mmm", "4 March"),
        (timedelta(hours=26, minutes=5), "[h]:mm", "26:05"),
    ],
)
def test_cell_is_read_as_its_format_shows_it(value, number_format, expected):
    assert shown(value, number_format) == expected


def test_formats_and_merged_cells_in_a_workbook(tmp_path):
    def change(book):
        book.active["B2"].number_format = "0000"
        book.active.merge_cells("A2:A3")

    path = workbook(tmp_path, [["town", "code", "text"], ["Ely", 171, "One."], [None, 5, "Two."]], change)
    assert values(path) == ["Ely", "0171", "Ely", "5"]


def rewrite_sheet(path, old, new):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert old in members["xl/worksheets/sheet1.xml"]
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content.replace(old, new) if "sheet1.xml" in name else content)
    return path


def test_formula_gives_its_saved_result_or_is_refused(tmp_path):
    def path():
        return workbook(tmp_path, [["a", "b", "text"], [1, "=A2+1", "One."]])

    assert "table.xlsx:2: the formula in cell B2 has no saved result" in refusal(path())
    assert values(rewrite_sheet(path(), b"</f>", b"</f><v>2</v>")) == ["1", "2"]
    assert values(rewrite_sheet(path(), b'r="B2"', b'r="B2" t="str"')) == ["1"]


def test_bad_workbooks(tmp_path):
    rows = [["a", "text"], [1, "One."]]

    def add_table(book):
        book.copy_worksheet(book.active).title = "Later"
        book["Later"]["A2"] = 2

    assert "cell A2 shows the error #N/A" in refusal(workbook(tmp_path, [rows[0], ["#N/A", "One."]]))
    assert "'Sheet', 'Later' each hold a table" in refusal(workbook(tmp_path, rows, add_table))
    assert values(workbook(tmp_path, rows, add_table), sheet="later") == ["2"]
    assert "no sheet 'Other'" in refusal(workbook(tmp_path, rows), sheet="Other")
    assert "not an xlsx workbook" in refusal(saved(tmp_path, "a.xlsx", "a,text\n1,One.\n"))
    entity = b'<!DOCTYPE worksheet [<!ENTITY a "b">]><worksheet'
    assert "not an xlsx workbook" in refusal(rewrite_sheet(workbook(tmp_path, rows), b"<worksheet", entity))
