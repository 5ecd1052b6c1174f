"""Tokens, sentences, paragraphs and languages."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plansmith.corpus.tokens import fold, locate_tokens, split_sentences, tokenize, words


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("1,777,539.5 at -3.5", "1,777,539.5 at -3.5"),
        ("£20-25, 10x12cm", "£ 20 - 25 , 10 x 12 cm"),
        ("Bean's isn't family-friendly", "Bean 's isn't family - friendly"),
        ("B737 at 10:30.", "B737 at 10:30 ."),
        ("किताब है", "किताब है"),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens.split()


@given(st.text())
def test_tokens_are_where_they_are_said_to_be_and_lose_only_spaces(text):
    tokens, starts = locate_tokens(text)
    assert tokens == tokenize(text)
    assert [text[start : start + len(token)] for token, start in zip(tokens, starts, strict=True)] == tokens
    assert "".join("".join(tokens).split()) == "".join(text.split())


def test_folding_ignores_case_accents_and_unicode_form():
    (decomposed,) = tokenize(unicodedata.normalize("NFD", "Köln"))
    assert fold(decomposed) == fold("KÖLN") == "koln"
    assert fold("Løkke") == "lokke"


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Dr. A. B. Smith lives in St. Louis.", "He is 4.5 m tall!", "Is he?"]),
        ("en", ["It is in the U.S.", "The U.S. Navy owns it."]),
        ("en", ['He said "go."', "They went to example.org."]),
        ("en", ["It is 5 m.", "Smith built it.", "it is old"]),
        ("en", ["It was 38.5 °C.", "Wind rose to 9 km/h.", "Aspirin was given."]),
        ("de", ["Es öffnete am 3. März bzw. im 19. Jahrhundert.", "Es kostet ca. 5 Euro."]),
        ("es", ["La Sra. Ruiz vive aquí.", "¿Y él?"]),
    ],
)
def test_sentences(language, sentences):
    assert split_sentences(" ".join(sentences), language) == sentences


def test_a_forgotten_space_still_ends_a_sentence():
    assert split_sentences("It is in Alpena.The runway is long.") == [
        "It is in Alpena.",
        "The runway is long.",
    ]


def test_alignment_sees_breaks_as_words():
    assert " ".join(words("One here. Two\r\n \r\nThree!")) == "one here </s> two </s> </p> three </s>"
