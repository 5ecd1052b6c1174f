"""What tables' cells mean, and the tables that cannot be read without a guess."""

import pandas as pd
import pytest

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.reading import ReadOptions, read_corpus, read_inputs
from tests.corpus.files import facts, read, refusal, saved, values


def column(folder, cells, delimiter=","):
    rows = [f'"{cell}"{delimiter}Text {number}.' for number, cell in enumerate(cells)]
    return saved(folder, "a.csv", "\n".join([f"x{delimiter}text", *rows]))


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
        (["1,234", "5,50", "none yet"], ";", {}, ["1.234", "5.50", "none yet"]),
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


def names(folder, content, name="a.csv"):
    """Each row's first value, or None if it is refused."""
    found = read_inputs(saved(folder, name, content))
    return [None if isinstance(record, PlansmithError) else facts(record)[0][1] for record in found]


HOTELS = "name,town,rooms,price\nA,Ely,19,4.50\nB,Rye,1200,3.25\n"


@pytest.mark.parametrize(
    ("below", "expected"),
    [
        ("Total,,1219,\n", []),
        ('\nGrand total:,,"1,219",7.75\n', []),
        (",Summe,1219,3.88\n", []),
        (",,1219,7.75\n", []),
        ("Total,,1219,\nAverage,,609.5,3.88\n", []),
        ("South total,,1219,\nC,Ely,5,1\nSubtotal,,5,\nTotal,,1224,\n", ["C"]),
        ("Total,,1300,\n", [None]),
        ("Yhteensä,,1219,\n", [None]),
        ("Total,Paris,40,2\nC,Ely,5,1\n", ["Total", "C"]),
        ("C,Ely,1219,7.75\n", ["C"]),
        ("C,,,\n", ["C"]),
        ("Source: the county,,,\n", [None]),
        ("\nPrices are for May,,,\n", [None]),
    ],
)
def test_totals_and_notes_are_no_records(tmp_path, below, expected):
    assert names(tmp_path, HOTELS + below) == ["A", "B", *expected]


@pytest.mark.parametrize(
    "content",
    [
        "name,rooms\nA,1\nB,2\nC,3\n",
        "name,year\nA,2019\nB,2021\nC,2020\n",
        "name,a,b,c\nA,1,0,0\nB,0,1,0\nC,1,1,0\n",
        "name,rating,stars\nA,Good,4\nB,Poor,2\nC,Average,3\n",
        "name,eclipse,minutes\nA,Partial,4\nB,Total,4\nC,Total,4\n",
        "name,staff\nTotal,100000\n",
    ],
)
def test_records_that_resemble_totals_stay(tmp_path, content):
    assert names(tmp_path, content) == [line.split(",")[0] for line in content.splitlines()[1:]]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (",,count,EUR", []),
        ("(text),(text),(n),(€)", []),
        ("Unit,,,€", []),
        ("Hotel,Place,Rooms,Euros", [None]),
        ("Total,,1219,7.75", [None]),
        (",Ely,TBC,", [None]),
        ("C,Ely,TBC,TBC", ["C"]),
        ("C,Ely,n/a,", ["C"]),
    ],
)
def test_units_under_the_header_are_no_record(tmp_path, row, expected):
    assert names(tmp_path, HOTELS.replace("\n", f"\n{row}\n", 1)) == [*expected, "A", "B"]


def test_totals_in_a_data_frame():
    frame = pd.DataFrame({"name": ["A", "B", "All"], "rooms": [19, 1200, 1219]})
    assert [facts(record)[0][1] for record in read_inputs(frame)] == ["A", "B"]


def test_a_tsv_cell_may_begin_with_a_quotation(tmp_path):
    content = 'name\tn\n"Big" Yard\t1\n"The ""Mill"""\t2\n"Two\nlines"\t3\n"Open\t4\n'
    assert names(tmp_path, content, "a.tsv") == ['"Big" Yard', 'The "Mill"', "Two lines", None]


def test_a_cell_that_is_protected_from_spreadsheets(tmp_path):
    assert names(tmp_path, 'code,n\n="0171",1\n') == ["0171"]
