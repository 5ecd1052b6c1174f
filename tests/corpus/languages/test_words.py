"""Splitting names, and telling which words are one."""

import pytest

from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.tokens import split_sentences
from plansmith.corpus.words import name_terms, name_words


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("birthPlace", "birth Place"),
        ("birth_place", "birth place"),
        ("birth.place", "birth place"),
        ("ISBNNumber", "ISBN Number"),
        ("größeInCm", "größe In Cm"),
        ("area (km)", "area ( km )"),
    ],
)
def test_a_name_is_split_into_its_words(name, words):
    assert name_words(name) == words.split()
    assert name_terms(name) == [word for word in words.lower().split() if word.isalpha()]


@pytest.mark.parametrize("code", ["en", "other"])
@pytest.mark.parametrize(
    "pair", ["county country", "state station", "operator opera", "count county", "part party"]
)
def test_words_that_only_begin_alike_are_not_one(code, pair):
    one, other = pair.split()
    assert not LANGUAGES[code].related(one, other) and not LANGUAGES[code].related(other, one)


@pytest.mark.parametrize(
    ("code", "pair"), [("en", "rated rating"), ("de", "betten bett"), ("es", "ciudades ciudad")]
)
def test_forms_of_a_word_have_one_stem(code, pair):
    assert LANGUAGES[code].same_stem(*pair.split())


@pytest.mark.parametrize(
    ("code", "pair"),
    [
        ("en", "diabetic diabetes"),
        ("en", "turkish turkey"),
        ("en", "german germany"),
        ("de", "italienische italien"),
        ("es", "mexicano mexico"),
    ],
)
def test_an_adjective_is_related_to_its_noun(code, pair):
    one, other = pair.split()
    assert LANGUAGES[code].related(one, other) and LANGUAGES[code].related(other, one)


@pytest.mark.parametrize(
    ("code", "name", "text"),
    [
        ("fr", "nombreDeLits", "nombre de lits"),
        ("fr", "chiffreDAffaires", "chiffre d'affaires"),
        ("fr", "surface_m2", "surface m2"),
        ("es", "númeroDeCamas", "número de camas"),
        ("es", "vuelos a Madrid", "vuelos a Madrid"),
        ("de", "datum_der_renovierung", "Datum der Renovierung"),
        ("de", "anzahlBetten", "Anzahl Betten"),
        ("de", "haustiereErlaubt", "Haustiere erlaubt"),
        ("de", "preisProTag", "Preis pro Tag"),
    ],
)
def test_a_name_is_cased_as_its_language_is(code, name, text):
    assert LANGUAGES[code].label(name, None, "text").text == text


@pytest.mark.parametrize(
    ("text", "count"), [("Spadły o 5 proc. do 9 zł. Obroty wzrosły.", 2), ("a to jest. b też jest.", 2)]
)
def test_an_unknown_abbreviation_ends_no_sentence_among_capitals(text, count):
    assert len(split_sentences(text, "other")) == count
