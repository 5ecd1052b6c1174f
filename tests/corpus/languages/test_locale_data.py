"""Months, marks, lists and currencies, and what each language adds to the readers."""

import subprocess
import sys

import pytest

from plansmith.corpus.languages import LANGUAGES, _months, is_currency_code, month_number
from plansmith.corpus.readers.field_names import text_columns

EN, DE, ES, FR, OTHER = LANGUAGES.values()


def test_each_language_has_its_locale():
    assert [
        (*one.months[2:3], one.decimal, one.conjunction, one.month_first) for one in LANGUAGES.values()
    ] == [
        ("March", ".", "and", True),
        ("März", ",", "und", False),
        ("marzo", ",", "y", False),
        ("mars", ",", "et", False),
        (".", "", False),
    ]


def test_a_month_is_known_by_any_name_that_is_only_its_own():
    names = ["Sept", "MÄRZ", "ene", "août", "juil", "juin", "jui", "hotel"]
    assert list(map(month_number, names)) == [9, 3, 1, 8, 7, 6, 0, 0]


def test_no_language_disputes_the_name_of_a_month_in_english():
    assert _months(EN).items() <= _months(EN, DE, ES, FR).items()


@pytest.mark.parametrize(
    ("language", "items", "serial", "text"),
    [
        (EN, "a", False, "a"),
        (EN, "a|b", True, "a and b"),
        (EN, "a|b|c", False, "a, b and c"),
        (EN, "a|b|c", True, "a, b, and c"),
        (EN, "beans, dried|peas, split|rice", False, "beans, dried; peas, split; and rice"),
        (ES, "sauna|wifi|internet", False, "sauna, wifi e internet"),
        (OTHER, "a|b|c", False, "a, b, c"),
    ],
)
def test_lists(language, items, serial, text):
    items = items.split("|")
    assert "".join(map(str.__add__, items, [*language.list_joints(items, serial), ""])) == text


def test_a_symbol_or_a_name_stands_for_its_currencies():
    assert EN.currency_of("€") == EN.currency_of("euros") == OTHER.currency_of("EUR") == {"EUR"}
    assert EN.currency_of("CA$") == EN.currency_of("Canadian dollars") == {"CAD"}
    for dollars in (EN.currency_of("$"), DE.currency_of("Dollar"), ES.currency_of("dólares")):
        assert {"USD", "CAD", "AUD"} <= dollars and "EUR" not in dollars
    assert "GBP" in EN.currency_of("£") & EN.currency_of("pounds") & FR.currency_of("livres")
    assert {"JPY", "CNY"} <= EN.currency_of("¥")
    assert not any(map(EN.currency_of, ["", "kg", "%", ".", "units", "all"]))
    assert list(map(is_currency_code, ["CHF", "chf", "KGM"])) == [True, False, False]


@pytest.mark.parametrize("name", ["text", "Beschreibung", "informe", "textes", "rapport"])
def test_the_text_column_is_known_in_each_language(name):
    assert text_columns({"name": 1, name: 9}, None) == [name]


def test_writing_plain_english_loads_no_slow_library():
    code = """
import sys
from plansmith.corpus.languages import LANGUAGES
english = LANGUAGES["en"]
english.label("numberOfKnives", None, "one"), english.label("sauna", True, "text"), english.agree("a", "RAM")
print(sorted({"simplemma", "lemminflect", "babel.numbers"} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
