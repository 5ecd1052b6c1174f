"""Values are read by the type that their field has in training, in every format."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import plansmith
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.reading import ReadOptions, RecordParser, read_corpus, read_inputs, schema
from plansmith.corpus.readers.rows import to_row
from plansmith.corpus.readers.typed.field_types import from_json, to_json
from plansmith.corpus.readers.typed.inference import field_types
from plansmith.settings import make_job
from tests.corpus.files import facts, refusal, saved, values, workbook

TRAINING = [
    {
        "name": name,
        "rooms": 40 + n,
        "price": 10.5 + n,
        "weight": f"{n + 2} kg",
        "share": f"{n + 70}%",
        "opened": f"2019-11-2{n}",
        "at": f"09:1{n}",
        "wifi": bool(n % 2),
        "zip": f"0171{n}",
        "text": f"{name} has {40 + n} rooms and costs ${10.5 + n:.2f}.",
    }
    for n, name in enumerate(["Ely", "Rye", "Bath"])
]
RECORDS = read_corpus(TRAINING)
TYPES = from_json(json.loads(json.dumps(to_json(field_types(RECORDS)))))


@pytest.fixture(params=["csv", "xlsx", "jsonl"])
def save(request, tmp_path):
    """Saves flat rows in one of the formats."""

    def write(rows):
        grid = [list(rows[0]), *(list(row.values()) for row in rows)]
        if request.param == "xlsx":
            return workbook(tmp_path, grid)
        if request.param == "jsonl":
            return saved(tmp_path, "a.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
        csv.writer(text := io.StringIO()).writerows(grid)
        return saved(tmp_path, "a.csv", text.getvalue())

    return write


def read_cell(save, field, cell, **options):
    path = save([{"town": "Ely", field: cell}])
    (record,) = read_inputs(path, ReadOptions(**options).knowing(TYPES), schema(RECORDS))
    return record if isinstance(record, PlansmithError) else dict(facts(record)).get(field)


def test_input_is_read_as_training_had_it(save):
    for field, cell, expected in [
        *(("price", cell, None) for cell in ("NaN", "n/a", "NA", "NULL", "-")),
        *(("price", cell, "1234.5") for cell in ("1.2345E+03", "$1234.5", "１２３４．５", "1.234,5")),
        *(("price", cell, "-5.5") for cell in ("(5.5)", "−5.5", "5.5-", "-$5.5", "($5.5)", "-5,5")),
        ("price", "USD 5", "5"),
        ("price", ".5", "0.5"),
        ("price", 0.1 + 0.2, "0.3"),
        ("price", "€5", "€5"),
        ("price", "about 5", "about 5"),
        ("rooms", "41.0", "41"),
        ("rooms", "41 rooms", "41"),
        ("weight", 7, "7 kg"),
        ("weight", "7kg", "7 kg"),
        ("weight", "7 lb", "7 lb"),
        ("share", 0.7, "0.7"),
        *(("opened", cell, "2019-11-23") for cell in ("23/11/2019", "11/23/2019 12:00:00 AM", 20191123)),
        *(("opened", cell, "2019-11-23") for cell in ("2019-11-23T00:00:00.000Z", "Sat, Nov. 23rd, 2019")),
        ("opened", 2019, "2019"),
        ("at", "9:30:00 PM", "21:30"),
        ("wifi", 1, "yes"),
        ("wifi", "N", "no"),
        ("zip", "12345.0", "12345"),
        ("name", "NULL", None),
        ("name", "None", "None"),
        ("name", "4,5", "4,5"),
        ("name", "03/04/2024", "03/04/2024"),
    ]:
        assert read_cell(save, field, cell) == expected, (field, cell)


def test_input_that_cannot_be_read_is_refused_by_row(save):
    for field, cell, cause in [
        ("price", "#DIV/0!", "error"),
        ("name", "#N/A", "error"),
        ("unseen", "#REF!", "error"),
        ("price", "inf", "is not a number"),
        ("price", "2019-11-23", "is a date"),
        ("rooms", "20.000", "decimals or thousands"),
        ("rooms", "5.01234E+12", "shortened"),
        ("opened", 43792, "count of days"),
        ("opened", 1574467200000, "count of days"),
        ("opened", "03/04/2024", "--dates"),
        ("at", 0.375, "fraction of a day"),
        ("zip", 1712, "leading zeros"),
    ]:
        error = read_cell(save, field, cell)
        assert isinstance(error, PlansmithError) and cause in str(error), (field, cell)


PIECES = [*"0159.,-+()$%:/' ２−", "E+", "000", "2019", "kg", "USD", " PM", "NA", "{}"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), min_size=20, max_size=20))
def test_a_value_that_has_been_read_reads_the_same_again(cells):
    parser = RecordParser(schema(RECORDS), ReadOptions(decimal="point").knowing(TYPES))
    for field in TYPES:
        for cell in cells:
            try:
                record = parser.record({"town": "Ely", field: cell})
            except PlansmithError:
                continue
            assert parser.record(to_row(record)).messages == record.messages, cell


def test_the_order_of_dates_can_be_given(save):
    assert read_cell(save, "opened", "03/04/2024", dates="dmy") == "2024-04-03"
    assert read_cell(save, "opened", "03/04/2024", dates="keep") == "03/04/2024"


def corpus(cells, texts=None):
    return [{"x": x, "k": "a", "text": texts[n] if texts else "It is."} for n, x in enumerate(cells)]


def test_a_corpus_is_read_by_the_type_of_most_values(save):
    found = values(save(corpus(["1.2345E+03", "5E-02", "n/a", "(7)", "１２", "12E3"])))
    assert [value for value in found if value != "a"] == ["1234.5", "0.05", "-7", "12", "12E3"]
    dates = corpus(["23/11/2019", "03/04/2024"], ["On 23 November 2019.", "On 3 April 2024."])
    assert values(save(dates))[::2] == ["2019-11-23", "2024-04-03"]


def test_a_corpus_takes_the_times_and_the_currency_of_its_texts(save):
    for cells, texts, expected in [
        (["9:30 PM", "7:00 AM"], ["At 21:30.", "At 07:00."], ["21:30", "07:00"]),
        (["21:30:00", "07:00:00"], ["At 9:30pm.", "At 7:00am."], ["9:30pm", "7:00am"]),
        (["4.50 USD", "7.25 USD"], ["It is $4.50.", "It is $7.25."], ["4.50", "7.25"]),
        (["4.50 USD", "7.25 USD"], ["It is 4.50 USD.", "It is 7.25 USD."], ["4.50 USD", "7.25 USD"]),
        (["4.50 EUR", "7.25 EUR"], ["It is $4.50.", "It is $7.25."], ["4.50 EUR", "7.25 EUR"]),
    ]:
        assert values(save(corpus(cells, texts)))[::2] == expected


def test_a_spelling_that_the_texts_copy_stays():
    for cells in (["1.5E-07", "2.5E-09"], ["23/11/2019", "03/04/2024"], ["4", "5", "n/a"]):
        assert values(corpus(cells, [f"It is {cell}." for cell in cells]))[::2] == cells


def test_a_corpus_with_errors_or_serial_dates_is_refused(save):
    assert "#N/A" in refusal(save(corpus(["Ely", "#N/A"])))
    assert "count of days" in refusal(save(corpus(["2019-11-22", "2019-11-21", 43792])))
    texts = [f"It opened on {day} November 2019." for day in (21, 22, 23)]
    assert "count of days" in refusal(save(corpus([43790, 43791, 43792], texts)))


def test_a_marker_that_was_a_value_in_training_stays_one():
    for regions in (["Asia", "NA"], ["EU", "US"]):
        options = ReadOptions().knowing(field_types(read_corpus(corpus(regions))))
        assert facts(RecordParser(["x"], options).record({"x": "NA"})) == [("x", "NA")]


def test_members_of_objects_have_types():
    items = [{"name": "a", "dose": 5, "hours": [1, 2]}, {"name": "b", "dose": 6, "hours": [3]}]
    records = read_corpus([{"drugs": items, "text": "One."}])
    parser = RecordParser(schema(records), ReadOptions().knowing(field_types(records)))
    record = parser.record({"drugs": [{"name": "c", "dose": "NaN", "hours": ["n/a", "1E+01"]}]})
    assert facts(record) == [("drugs", "c"), ("drugs.hours", "c", "10")]


def test_a_run_remembers_the_types_and_opens_without_them(run_copy):
    record = {"town": "Ely", "people": "2.5E+02"}
    assert "250 inhabitants" in plansmith.load(run_copy).generate(record).text
    manifest = json.loads((run_copy / "run.json").read_text())
    del manifest["fields"]
    (run_copy / "run.json").write_text(json.dumps(manifest))
    assert "2.5E+02" in plansmith.load(run_copy).generate(record).text


def test_generate_notes_a_value_of_another_type_once_and_an_empty_input(cli, towns_run):
    done = cli("generate", towns_run, stdin="town,people\nBath,7\nEly,many\nRye,few\n")
    assert done.returncode == 0 and "few" in done.stdout
    assert done.stderr.count("note:") == 1 and "<stdin>:3: 'many' in 'people' is not a number" in done.stderr
    done = cli("generate", towns_run)
    assert (done.returncode, done.stdout) == (0, "") and "there are no records" in done.stderr


@pytest.mark.parametrize("code", ["EN", "en-GB", "en_US"])
def test_a_language_may_be_named_as_a_locale_is(code):
    assert make_job(language=code).language == "en"
