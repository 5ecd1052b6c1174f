"""What WordNet's table shows of names and types from any domain."""

import gzip
from pathlib import Path

import pytest

from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.languages.en.wordnet import TABLE
from plansmith.corpus.languages.en.wordnet.building import build_table

ENGLISH = LANGUAGES["en"]
WORDNET = Path("/usr/share/wordnet")


@pytest.mark.skipif(not WORDNET.exists(), reason="needs Debian's wordnet-base")
def test_the_table_is_what_wordnet_gives():
    assert gzip.decompress(TABLE.read_bytes()) == build_table(WORDNET)


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("director", "is directed by"),
        ("employer", "is employed by"),
        ("brewer", "was brewed by"),
        ("choreographer", "was choreographed by"),
        ("author", "was written by"),
        ("governingBody", "is governed by"),
        ("publishing_company", "was published by"),
        ("constituent", "contains"),
        ("actor", "actor"),
        ("father", "father"),
        ("speaker", "speaker"),
        ("employee", "employee"),
    ],
)
def test_a_doer_gives_its_verb(kind, text):
    assert ENGLISH.label(kind, None, "text").text == text


@pytest.mark.parametrize("name", ["Holt Philharmonic", "Varn Regiment", "Oder Peninsula", "Ayr Regatta"])
def test_the_noun_of_a_name_shows_a_thing_and_its_article(name):
    assert ENGLISH.names_thing(name) and ENGLISH.takes_article(name) and not ENGLISH.may_name_person(name)


@pytest.mark.parametrize(
    "name", ["Jo Hall", "Kate Bush", "Stan Lee", "Charlotte Church", "Greta Field", "Amara Obi"]
)
def test_a_surname_may_be_a_common_noun(name):
    assert ENGLISH.may_name_person(name)
    assert not (ENGLISH.names_thing(name) or ENGLISH.takes_article(name))


def test_places_have_sizes():
    sizes = [ENGLISH.place_size(kind) for kind in ("venue", "hamlet", "prefecture", "province", "nation")]
    assert sizes == [0, 1, 2, 3, 4]
    assert ENGLISH.place_size("part") is None and ENGLISH.place_size("birthPlace") == -1


@pytest.mark.parametrize(
    ("kind", "slot", "answer"),
    [
        ("niece", "object", True),
        ("novelist", "object", True),
        ("manufacturer", "object", None),
        ("stadium", "object", False),
        ("husband", "subject", True),
        ("acreage", "subject", False),
        ("height", "subject", None),
    ],
)
def test_a_type_shows_who_is_a_person(kind, slot, answer):
    assert ENGLISH.role_is_person(kind, slot) is answer
