"""Fields as messages, the native format, WebNLG, the limits and bad input."""

import json
import subprocess
import sys
from datetime import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from plansmith.corpus import limits
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.reading import ReadOptions, read_corpus, read_inputs, schema, to_record, to_row
from plansmith.corpus.records import Message
from tests.corpus.files import facts, read, refusal, saved

GOOD = '{"id": "ok", "data": {"a": 1}, "texts": ["One."]}\n'
ENTRY = """<benchmark><entries>
<entry category="City" eid="Id1">
<originaltripleset><otriple>Aarhus | leader | Other</otriple></originaltripleset>
<modifiedtripleset><mtriple>Aarhus | leaderName | "A|B"</mtriple></modifiedtripleset>
{}
</entry></entries></benchmark>"""


def slots(data, known=()):
    return [(message.type, dict(message.slots)) for message in to_record({"data": data}, known).messages]


def test_fields_lists_and_objects():
    data = {"age": 41, "drips": ["a", None, "b"], "ill": False, "none": None, "blank": " ", "empty": []}
    assert slots(data) == [
        ("age", {"value": 41}),
        ("drips", {"value": "a"}),
        ("drips", {"value": "b"}),
        ("ill", {"value": False}),
    ]
    assert slots({"engine": {"power": 90, "fuels": ["gas"], "maker": {"name": "Acme"}}}) == [
        ("engine", {"power": 90}),
        ("engine.fuels", {"value": "gas"}),
        ("engine.maker", {"name": "Acme"}),
    ]


def test_order_of_members_means_nothing():
    assert to_record({"a": {"x": 1, "y": 2}}) == to_record({"a": {"y": 2, "x": 1}})


def test_nested_fact_names_the_item_that_it_belongs_to():
    drugs = [{"dose": 5, "name": "a", "effects": ["rash"]}, {"dose": 5, "name": "b", "effects": ["sleep"]}]
    assert slots({"drugs": drugs})[2:] == [
        ("drugs.effects", {"drugs.name": "a", "value": "rash"}),
        ("drugs.effects", {"drugs.name": "b", "value": "sleep"}),
    ]
    drugs[1] |= {"name": "a", "dose": 9}
    assert slots({"drugs": drugs})[3][1] == {"drugs.dose": 9, "drugs.name": "a", "value": "sleep"}


def test_dotted_columns_and_objects_stand_for_each_other():
    nested, flat = {"engine": {"Power": 90}}, {"engine.power": 90}
    assert slots(flat, schema([to_record(nested)])) == slots(nested)
    assert slots(nested, schema([to_record(flat)])) == slots(flat)
    assert slots({"ENGINE": {"power": 90}}, schema([to_record(nested)])) == slots(nested)


def test_json_numbers_keep_their_digits(tmp_path):
    numbers = ["1.50", "41", "41.0", "-0.25", "0.12345678901234567890", "123456789012345678901234567890"]
    (record,) = read_inputs(saved(tmp_path, "a.jsonl", f'{{"a": [{", ".join(numbers)}, NaN]}}'))
    assert [value for _, value in facts(record)] == numbers


def test_values_of_numpy_and_pandas():
    values = [np.int64(41), np.float32(0.1), np.bool_(True), Decimal("1.50"), datetime(2021, 3, 4, 9, 30)]
    record = to_record({"id": np.int64(7), "a": [*values, pd.NA, pd.NaT, np.nan], "b": np.array([1, 2])})
    assert json.dumps(to_row(record)) == json.dumps(
        {"id": 7, "data": {"a": [41, 0.1, True, "1.50", "2021-03-04 09:30"], "b": [1, 2]}}
    )


NAMES = st.sampled_from(["a", "b", "c d", "value", "name"])
VALUES = st.text("aé 0\n", max_size=4) | st.integers() | st.booleans() | st.floats(-9, 9) | st.none()
DATA = st.recursive(VALUES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner))


def leaves(data):
    if isinstance(data, dict | list):
        return [leaf for item in (data.values() if isinstance(data, dict) else data) for leaf in leaves(item)]
    value = " ".join(data.split()) if isinstance(data, str) else data
    return [] if value is None or value == "" else [value]


@given(st.dictionaries(NAMES, DATA))
def test_every_value_is_kept_and_the_native_row_reads_back_equal(data):
    try:
        record = to_record({"id": "r", "data": data, "triples": [["s", "p", 5]], "texts": ["One."]})
    except PlansmithError as error:
        assert "list of lists" in str(error) or "tells the items apart" in str(error)
        return
    own = [value for m in record.messages[:-1] for name, value in m.slots if "." not in name]
    assert sorted(map(repr, own)) == sorted(map(repr, leaves(data)))
    assert to_record(json.loads(json.dumps(to_row(record)))) == record
    assert slots(data | {"z": 1}, schema([record]) | {"z": ["value"]}) == slots(data | {"z": 1})


BAD_LINES = {
    '{"data": {"a": 1': "broken JSON at column 17",
    '{"a": 1} {"a": 2}': "more follows",
    "[1, 2]": "a record must be an object",
    '{"data": {"a": 1, "a": 2}}': "the key 'a' stands twice",
    '{"data": {"a b": 1, "AB": 2}}': "differ only in case or spacing",
    '{"data": {"a": {"b": [1]}, "a.b": 2}}': "two fields are both called 'a.b'",
    '{"data": {"": 1}}': "a field has no name",
    '{"data": {"a": [[1, 2], [3]]}}': "list of lists",
    '{"data": {"a": [{"b": [1]}, {"b": [2]}]}}': "nothing tells the items apart",
    '{"data": {"a": Infinity}}': "infinite",
    '{"data": {"a": "\\ud800"}}': "surrogate",
    '{"data": {}}': "no data",
    '{"data": 5}': '"data" must be an object',
    '{"data": {"a": 1}, "colour": 2}': "unknown key 'colour'",
    '{"data": {"a": 1}, "texts": [5]}': 'item 1 of "texts" must be text',
    '{"data": {"a": 1}, "id": [1]}': '"id" must be text or a number',
    '{"data": {"a": 1}, "id": "\\ud800"}': "surrogate",
    '{"triples": [["a", "b", "c"], ["a", "b"]]}': 'item 2 of "triples" must be [subject, predicate, object]',
    '{"triples": [["a", " ", "c"]]}': 'item 1 of "triples"',
    '{"triples": ["abc"]}': 'item 1 of "triples"',
    '{"triples": "abc"}': '"triples" must be a list',
    '{"a": ' + "9" * 5000 + "}": "too many digits",
    '{"a": ' * 20 + "1" + "}" * 20: f"the limit is {limits.NESTING} levels",
    '{"a": ' + "[" * 100_000: "nested too deeply",
    json.dumps({"a": 1, "text": "a" * 50_001}): "50,001 characters in one text; the limit is 50,000",
    json.dumps({"a": "a" * 10_001}): "10,001 characters in one value; the limit is 10,000",
    json.dumps({"a": list(range(2001))}): "2,001 messages in one record, in 'a' alone",
    json.dumps({"a": list(range(2000)), "b": 1}): "2,001 messages in one record; the limit is 2,000",
    json.dumps({"a": dict.fromkeys(range(201), 1)}): "201 members in 'a'; the limit is 200",
}


@pytest.mark.parametrize(("line", "cause"), BAD_LINES.items(), ids=range(len(BAD_LINES)))
def test_bad_line_is_named_and_its_neighbours_are_still_read(tmp_path, line, cause):
    path = saved(tmp_path, "a.jsonl", GOOD + "\n" + line + "\n" + GOOD)
    before, error, after = read_inputs(path)
    assert before.id == after.id == "ok"
    assert str(error).startswith(f"{path}:3: ") and cause in str(error)
    assert refusal(path) == str(error)


def test_bad_first_line_and_bad_bytes_cost_one_record_each(tmp_path):
    path = saved(tmp_path, "input", b'oops\n{"a": "caf\xe9"}\n' + GOOD.encode())
    assert [isinstance(item, PlansmithError) for item in read_inputs(path)] == [True, True, False]


def test_errors_in_a_json_array_have_their_lines(tmp_path):
    path = saved(tmp_path, "a.json", '[\n{"a": 1},\n{"a": 1, "a": 2},\n{"a": 3}\n{"a": 4}]')
    found = [str(item) if isinstance(item, PlansmithError) else item.place for item in read_inputs(path)]
    assert [text.removeprefix(str(path))[:15] for text in found] == [
        ":2",
        ":3: the key 'a'",
        ":4",
        ":5: broken JSON",
    ]
    assert "broken JSON" in refusal(saved(tmp_path, "cut.json", "[" + GOOD))


def test_too_many_types():
    rows = [{f"field {n}": 1, "text": "One."} for n in range(limits.MESSAGE_TYPES + 5)]
    assert refusal(rows) == "record 2001: 2,001 message types so far; the limit is 2,000"


def test_sources_without_records(tmp_path):
    assert "the folder holds no" in refusal(tmp_path)
    assert refusal(tmp_path / "gone.csv") == f"{tmp_path / 'gone.csv'}: no such file or folder"
    assert "there are no records" in refusal(saved(tmp_path, "a.jsonl", "\n")) and "no records" in refusal([])
    assert "save it as xlsx" in refusal(saved(tmp_path, "old.xls", b"\xd0\xcf"))
    assert "cannot read" in refusal(5)


def test_texts_are_required_only_when_asked(tmp_path):
    path = saved(tmp_path, "a.jsonl", GOOD + '{"data": {"a": 2}, "texts": [" "]}')
    assert f"{path}:2: the record has no text" in refusal(path)
    assert [record.texts for record in read_corpus(path, texts_required=False)] == [("One.",), ()]


def test_options_are_checked_and_only_their_meaning_carries_over():
    for wrong in ({"encoding": "klingon"}, {"delimiter": ";;"}, {"header_row": 0}, {"colour": 1}):
        with pytest.raises(ValidationError):
            ReadOptions(**wrong)
    options = ReadOptions(encoding="cp1252", delimiter="tab", dates="mdy", text_column="blurb")
    assert (options.delimiter, options.for_other_files()) == ("\t", ReadOptions(text_column="blurb"))


@pytest.mark.parametrize(
    "lex",
    [
        "<lex>A &amp; B\n lead it.</lex>",
        "<lex><sortedtripleset><striple>x | y | z</striple></sortedtripleset>"
        "<text>A &amp; B lead it.</text><template>PATIENT-1 lead it.</template></lex><lex><text/></lex>",
    ],
)
def test_webnlg_gives_triples_and_texts_without_annotation(tmp_path, lex):
    (record,) = read_corpus(saved(tmp_path, "a.xml", ENTRY.format(lex)))
    assert record.messages == (Message("leaderName", (("subject", "Aarhus"), ("object", '"A|B"')), True),)
    assert (record.id, record.texts) == ("City-1-Id1", ("A & B lead it.",))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ENTRY.format(""), "a.xml:2: the record has no text"),
        (ENTRY.format("<lex>One."), "a.xml:6: broken XML: mismatched tag"),
        (ENTRY.format("<lex>One.</lex>").replace(" | leaderName", "").replace("|B", ""), "a.xml:2: item 1"),
        ('<!DOCTYPE b [<!ENTITY a "aa">]>' + ENTRY.format("<lex>&a;</lex>"), "a.xml:1: XML entity"),
        ("<table/>", "no <entry> elements"),
    ],
)
def test_bad_xml(tmp_path, content, cause):
    assert cause in refusal(saved(tmp_path, "a.xml", content))


def test_public_corpora(public_data):
    assert sum(len(texts) for _, texts in read(public_data / "webnlg" / "dev")) == 2262
    records = read(public_data / "e2e" / "dev.csv")
    assert (len(records), sum(len(texts) for _, texts in records)) == (547, 4672)


def test_json_lines_import_no_heavy_reader(tmp_path):
    code = (
        "import sys; from plansmith.corpus.readers.reading import read_inputs;"
        "list(read_inputs(sys.argv[1]));"
        "print(sorted({'openpyxl', 'pandas', 'numpy', 'defusedxml'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", code, saved(tmp_path, "a.jsonl", GOOD)]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "[]\n"


def test_a_predicate_keeps_its_spelling_where_a_field_takes_the_known_one():
    row = {"data": {"Town": "Ulm"}, "triples": [["a", "fullname", "b"]]}
    record = to_record(row, ["town", "fullName"])
    assert [message.type for message in record.messages] == ["town", "fullname"]
