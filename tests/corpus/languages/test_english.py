"""English articles, possessives, and sentences made from a type's name."""

import random

import lemminflect
import pytest

from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.languages.en import lexicon
from plansmith.corpus.languages.labels import Form

ENGLISH = LANGUAGES["en"]


def test_the_lexicon_reads_as_its_library_does():
    table = lemminflect.Lemmatizer()._getLemmaDict()
    words = sorted(table)
    for word in [words[0], words[-1], *random.Random(0).sample(words, 500), "", "zzzz", "é", "a,b"]:
        found = {part.upper(): tuple(forms) for part, forms in lexicon.lemmas(word).items()}
        assert found == table.get(word, {})


@pytest.mark.parametrize(
    "phrase",
    [
        "an EU adapter",
        "a SIM reader",
        "a RAM tester",
        "an Ångström gauge",
        "an LCD panel",
        "a USB hub",
        "an hourglass",
        "an LED\n    ",
        "an SUV",
        "an HDMI port",
        "a UNESCO site",
        "a FIFA award",
        "an x-ray",
        "an F1 car",
        "a U-turn",
        "an mRNA test",
        "a unit",
        "an onion\n    ",
        "an usher",
        "a utility",
        "an urban park",
        "an $8 meal",
        "an A380",
        "an RAF base",
        "a STEM course",
    ],
)
def test_the_article_goes_with_the_sound(phrase):
    assert "".join(ENGLISH.attach("a", phrase.strip().partition(" ")[2])) == phrase.strip()


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("Korv's", ""),
        ("The Rovers", "'"),
        ("Holt Rangers", "'"),
        ("Marx", "'s"),
        ("James", "'s"),
        ("The Boss", "'s"),
    ],
)
def test_possessives(name, ending):
    assert ENGLISH.possessive(name) == ending


@pytest.mark.parametrize(
    ("name", "yes", "no"),
    [
        ("sauna", "has a sauna", "has no sauna"),
        ("hasElevator", "has an elevator", "has no elevator"),
        ("balloon_pump", "has a balloon pump", "has no balloon pump"),
        ("wifi", "has wifi", "has no wifi"),
        ("insurance", "has insurance", "has no insurance"),
        ("sea_views", "has sea views", "has no sea views"),
        ("parking_available", "has parking available", "has no parking available"),
        ("appendage_closed", "has had the appendage closed", "has not had the appendage closed"),
        ("petsAllowed", "allows pets", "does not allow pets"),
        ("breakfast_included", "includes breakfast", "does not include breakfast"),
        ("family_owned", "is family owned", "is not family owned"),
        ("fully_booked", "is fully booked", "is not fully booked"),
        ("furnished", "is furnished", "is not furnished"),
        ("familyFriendly", "is family friendly", "is not family friendly"),
        ("diabetic", "is diabetic", "is not diabetic"),
        ("vegan", "is vegan", "is not vegan"),
        ("restaurant", "has a restaurant", "has no restaurant"),
        ("smoker", "is a smoker", "is not a smoker"),
        ("isIsland", "is an island", "is not an island"),
        ("is_active", "is active", "is not active"),
        ("needsVisa", "needs a visa", "does not need a visa"),
        ("has_been_sold", "has been sold", "has not been sold"),
        ("can_swim", "can swim", "cannot swim"),
        ("delivers", "delivers", "does not deliver"),
        ("on_sale", "is on sale", "is not on sale"),
    ],
)
def test_a_yes_or_no_is_said_by_its_name(name, yes, no):
    assert [ENGLISH.label(name, holds, "text").text for holds in (True, False)] == [yes, no]


@pytest.mark.parametrize(
    ("name", "shape", "form", "text"),
    [
        ("sponsor", "text", Form.VERB, "is sponsored by"),
        ("run_by", "text", Form.VERB, "is run by"),
        ("elementOf", "text", Form.VERB, "is an element of"),
        ("ground", "text", Form.NOUN, "ground"),
        ("alias", "text", Form.NOUN, "alias"),
        ("numberOfMovies", "one", Form.COUNT, "movie"),
        ("bus_count", "number", Form.COUNT, "buses"),
        ("sick_days", "number", Form.COUNT, "sick days"),
        ("days_left", "number", Form.COUNT, "days left"),
        ("total_hours", "number", Form.AMOUNT, "total time"),
        ("raised", "measure", Form.AMOUNT, "raised figure"),
        ("amount_raised", "number", Form.AMOUNT, "amount raised"),
    ],
)
def test_other_types_are_said_by_their_names(name, shape, form, text):
    assert ENGLISH.label(name, None, shape)[:2] == (form, text)


def test_only_an_amount_follows_its_name_and_of():
    phrase = ["has", "the", "LABEL", "of", "VALUE"]
    assert ENGLISH.suits(Form.AMOUNT, phrase) and not ENGLISH.suits(Form.NOUN, phrase)
    assert ENGLISH.suits(Form.NOUN, ["the", "LABEL", "of", "SUBJECT", "is", "VALUE"])
