"""Telling a corpus's language, and refusing a script with no spaces."""

import pytest

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.languages import detect
from plansmith.corpus.tokens import tokenize


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "The airport is in Aarhus."),
        ("en", "Holmere Ltd lost 2.9%."),
        ("en", "Korv beat Plim 3-1. Zorn beat Vesk 2-0. Ulv beat Brax 1-0."),
        ("en", "北京饭店 is in 北京."),
        ("de", "Das Hotel liegt in der Stadt."),
        ("de", "Holmere verlor 2,9 Prozent."),
        ("es", "El hotel está en la ciudad."),
        ("es", "Holmere perdió 3 puntos."),
        ("fr", "Le restaurant est dans la ville de Paris et il a une terrasse."),
        ("fr", "Plim compte 19 chambres."),
        ("other", "Hotelli sijaitsee kaupungin keskustassa."),
        ("other", "Il ristorante è nel centro di Roma e ha una terrazza."),
        ("other", "O hotel fica em Lisboa e tem uma piscina."),
        ("other", "Het hotel ligt in de stad."),
        ("other", "Hotellet ligger ved havnen og har tyve værelser."),
        ("other", "Hotel leży blisko morza."),
        ("other", "Отель находится в центре."),
        ("other", "호텔은 시내 중심에 있습니다."),
        ("other", "12 3"),
    ],
)
def test_the_language_is_told(code, text):
    assert detect(tokenize(text.lower())) == code


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("Chinese", "Feskette是一家位于Fontenel的酒店，有19间客房。"),
        ("Japanese", "ホテルは駅の近くにあります。"),
        ("Thai", "โรงแรมอยู่ใกล้สถานี"),
    ],
)
def test_a_script_with_no_spaces_is_refused(script, text):
    with pytest.raises(PlansmithError, match=f"{script}.*no spaces between words"):
        detect(tokenize(text.lower()))
