"""Spelling values, and finding the style in which a writer spelt one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plansmith.corpus.values import Digits, UnitPlace, plain, read_number, spell, value_key
from tests.corpus.tagging_cases import Tagged, fields


def test_plain_spelling():
    assert plain("Aarhus_Airport", True) == "Aarhus Airport"
    assert plain('"52.0"(minutes)', True) == "52.0 (minutes)"
    assert plain('"a_b"', False) == '"a_b"'
    assert plain(1e-7, False) == "0.0000001"


def test_a_fact_has_one_key_however_it_was_read():
    assert value_key(True) == value_key("Yes") == value_key("true") != value_key(1)
    assert value_key(41) == value_key("41")


@pytest.mark.parametrize(
    ("text", "spelt"), [("-$5", "-$5"), ("$-5", "-$5"), ("+5%", "+5%"), ("+5 m", "+5 m")]
)
def test_a_sign_stands_before_the_currency(text, spelt):
    assert spell(text, Digits(",", ".", None, UnitPlace.BESIDE), "en") == spelt
    assert read_number("+5").whole == "5" and read_number("-$-5") is None


def style_of(value, written, language):
    tagged = Tagged(fields(f"Wert: {written} ;", size=value), topic="", language=language)
    assert tagged.mentions() == [(written, value)]
    return tagged.sentences[0].mentions[0].style


@pytest.mark.parametrize(
    ("language", "value", "written", "other", "expected"),
    [
        ("en", "2776.0", "2,776", 1234567.25, "1,234,567.25"),
        ("en", 12.5, "12.50", 3, "3.00"),
        ("en", 12.5, "12.50", 0.125, "0.125"),
        ("de", 1533.5, "1.533,5", -20000.75, "-20.000,75"),
        ("es", 25000, "25 000", 1000, "1 000"),
        ("en", "250,000", "250000", "1,000", "1000"),
        ("en", "$3789.90", "$3,789.90", "£1200", "£1,200.00"),
        ("de", "9.90 €", "9,90 €", "1.200,5 €", "1200,50 €"),
        ("en", "15%", "15%", "2.5%", "2.5%"),
        ("en", 4, "four", 12, "twelve"),
        ("en", 4, "four", 4.5, None),
        ("de", 5, "fünf", 3, "drei"),
        ("en", 2, "2nd", 113, "113th"),
        ("en", "1533.0 (square kilometres)", "1533 square kilometers", "2.5 (acres)", "2.5 acres"),
        ("en", 7, "7", "7 (miles)", None),
        ("en", 7, "7", "0171", None),
        ("en", "1932-03-15", "15th of March, 1932", "2001-05-02", "2nd of May, 2001"),
        ("en", "1932-03-15", "Mar 15, 1932", "2001-12-02", "Dec 2, 2001"),
        ("en", "1932-03-15", "03/15/1932", "2001-12-02", "12/02/2001"),
        ("en", "1932-03-15", "1932-03-15", "2001/12/02", "2001-12-02"),
        ("de", "1932-03-15", "15. März 1932", "2001-12-02", "2. Dezember 2001"),
        ("de", "1932-05-05", "5.5.1932", "2001-12-02", "2.12.2001"),
        ("es", "1932-03-15", "15 de marzo de 1932", "2001-12-02", "2 de diciembre de 2001"),
        ("en", "1932-03-15", "March 15, 1932", "2001-02-30", None),
    ],
)
def test_a_writers_style_carries_over_exactly_or_not_at_all(language, value, written, other, expected):
    assert spell(other, style_of(value, written, language), language) == expected


def test_a_unit_left_to_the_sentence_fits_only_that_unit():
    style = Tagged(fields("It is 42 metres high.", height="42 m")).sentences[0].mentions[-1].style
    assert (spell("7 m", style, "en"), spell("7 ft", style, "en")) == ("7", None)


def test_a_sign_may_be_written_as_a_word():
    tagged = Tagged(fields("Es kostet 9,90 Euro.", preis="9.90 €"), language="de")
    assert tagged.mentions() == [("9,90", "9.90 €")]
    assert spell("$5", tagged.sentences[0].mentions[-1].style, "de") is None


def test_a_small_number_takes_the_grouping_of_its_field():
    tagged = Tagged(fields("It has 25 seats.", seats=25), fields("It has 1,200 seats.", seats=1200))
    assert spell(34000, tagged.sentences[0].mentions[-1].style, "en") == "34,000"


@given(st.decimals(-(10**9), 10**9, places=2), st.sampled_from(["en", "de"]))
def test_any_number_is_found_as_it_is_spelt(number, language):
    written = f"{number:,}".translate(str.maketrans(",.", ".,") if language == "de" else {})
    assert spell(str(number), style_of(str(number), written, language), language) == written
