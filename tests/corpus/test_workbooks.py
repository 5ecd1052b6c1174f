"""A workbook's cells are read as they show."""

import zipfile
from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.datetime import MAC_EPOCH

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.xlsx.formats import shown
from tests.corpus.files import read, refusal, saved, values, workbook

THURSDAY = 44259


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
        (750, '[>=1000]0" t";0" kg"', "750 kg"),
        (-750, '[>=1000]0" t";0" kg"', "-750 kg"),
        (1500, '[>=1000]0.0," t";0" kg"', "1.5 t"),
        (-5, '0.0" gain";0.0" loss"', "5.0 loss"),
        (-5, '[<0]"minus "0;0', "minus 5"),
        (-5, '"▲"0;"▼"0', "▼5"),
        (-5, "0;[Red]0", "-5"),
        (-0.001, "0.0;-0.0", "0.0"),
        (1, '"Yes";"Yes";"No"', "Yes"),
        (0, '"Yes";"Yes";"No"', "No"),
        (0, '0;-0;"none"', "none"),
        (0, '#,##0.00 "€";-#,##0.00 "€";"-"?? "€"', "0.00 €"),
        (7, ";;;", ""),
        (1, '[=1]0" item";0" items"', "1 item"),
        (2125551234, "[<=9999999]###-####;(###) ###-####", "(212) 555-1234"),
        (1.5, '# ?/?" in"', "1.5 in"),
        (4 / 3, "# ?/?", "1 1/3"),
        ("B", '"Block "@', "Block B"),
        ("B", '0.00;-0.00;"-";@" only"', "B only"),
        (THURSDAY, "dddd", "Thursday"),
        (5, "dddd", "Thursday"),
        (THURSDAY, "mmmm", "March"),
        (THURSDAY, "[$-407]dddd, d. mmmm", "Donnerstag, 4. März"),
        (THURSDAY, "[$-F800]dddd, mmmm dd, yyyy", date(2021, 3, 4)),
        (THURSDAY, '"before "d mmm yyyy', "before 4 Mar 2021"),
        (THURSDAY, "yyyy-mm", "2021-03"),
        (THURSDAY + 0.9999999, "yyyy-mm-dd", date(2021, 3, 4)),
        (83.45 / 86400, "mm:ss.00", "01:23.45"),
        (95 / 1440, "[m]", "95"),
        (-1.5 / 24, "[h]:mm", "-1:30"),
        (21.5 / 24, "h:mm AM/PM", "9:30 PM"),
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


def one_cell(folder, value, number_format, change=None):
    def set_format(book):
        cell = book.active["A2"]
        cell.number_format = number_format if isinstance(number_format, str) else "0"
        if isinstance(number_format, int):
            cell._style.numFmtId = number_format
        if change:
            change(book)

    return workbook(folder, [["a", "text"], [value, "One."]], set_format)


@pytest.mark.parametrize(
    ("value", "number", "expected"),
    [
        *((THURSDAY, number, "2021-03-04") for number in (14, 27, 31, 55, 57, 58, 71)),
        (0.5, 55, "12:00"),
        (-1234.5, 44, "-$1234.50"),
        (83.45 / 86400, 47, "01:23.5"),
    ],
)
def test_built_in_format(tmp_path, value, number, expected):
    assert values(one_cell(tmp_path, value, number)) == [expected]


def test_dates_counted_from_1904(tmp_path):
    path = one_cell(tmp_path, THURSDAY - 1462, "d mmm yyyy", lambda book: setattr(book, "epoch", MAC_EPOCH))
    assert values(path) == ["2021-03-04"]


@pytest.mark.parametrize(
    ("value", "number_format", "cause"),
    [
        (5, '[>100]"high";[>10]"low"', "none of its conditions holds"),
        (5, '0" kg', "is not closed"),
        (5, "[Sparkle]0", "is not known"),
        (5, 120, "is not known"),
        (THURSDAY, "[$-410]dddd", "language"),
        (THURSDAY, "[$-411]ggge", "calendar"),
        (0, "dd/mm/yyyy", "no date"),
        (1e12, "dd/mm/yyyy", "out of its range"),
    ],
)
def test_format_that_cannot_be_read_is_refused_by_cell(tmp_path, value, number_format, cause):
    message = refusal(one_cell(tmp_path, value, number_format))
    assert "table.xlsx:2: the format" in message and "cell A2" in message and cause in message


CODES = [*'0#?.,%/@;-"[] dmyhsebg', "E+", "AM/PM", "General", "[h]", "[<0]", "[$-407]", "aaa", "B2", "8"]


@given(st.lists(st.lists(st.sampled_from(CODES), max_size=7).map("".join), min_size=30, max_size=30))
def test_any_format_is_read_or_refused(formats):
    for number_format in formats:
        for value in (0, -1.5, 0.25, THURSDAY, 1e300, "a"):
            try:
                assert isinstance(shown(value, number_format), str | int | float | date | time)
            except PlansmithError as error:
                assert str(error)


def test_times_keep_their_seconds_beside_others_that_have_some(tmp_path):
    rows = [["a", "text"], [time(1, 5), "One."], [time(1, 4, 30), "Two."]]
    assert values(workbook(tmp_path, rows)) == ["01:05:00", "01:04:30"]


def test_an_ignored_column_may_hold_errors(tmp_path):
    path = workbook(tmp_path, [["a", "b", "text"], [1, "#REF!", "One."]])
    assert read(path, ignore=["b"]) == [([("a", "1")], ("One.",))]


def test_a_row_that_sums_its_column_is_no_record(tmp_path):
    rows = [["name", "a", "text"], ["Ely", 1, "One."], ["Rye", 2, "Two."], ["Kaikki", "=SUM(B2:B3)"]]
    assert values(workbook(tmp_path, rows)) == ["Ely", "1", "Rye", "2"]
