"""The user's `[type words]` markup."""

import pytest

from plansmith.corpus.annotations import Kind
from plansmith.corpus.errors import PlansmithError
from tests.corpus.tagging_cases import Tagged, fields, triples


def test_markup_is_removed_and_says_what_the_tagger_could_not_find():
    text = "[SUBJECT The chap] was made [post top dog] and is [Customer Rating well liked] [sic]."
    tagged = Tagged(fields(text, post="president", **{"customer rating": 5}))
    assert tagged.sentences[0].text == "The chap was made top dog and is well liked [sic]."
    assert tagged.said() == [[("post", "top dog"), ("customer rating", "well liked")]]
    assert tagged.mentions(Kind.DESCRIPTION) == [("The chap", None)]


def test_markup_overrules_the_tagger_and_keeps_a_value_literal():
    tagged = Tagged(fields("It has [bedrooms 3] bathrooms and 3 bedrooms.", bedrooms=3, bathrooms=3))
    assert [kind for kind, _ in tagged.said()[0]] == ["bedrooms", "bathrooms"]
    assert tagged.mentions() == [("3", 3), ("3", 3)]


def test_a_slot_and_a_list_item():
    text = "We gave [drug.dose a little] aspirin for [signs gout] and [signs spots]."
    tagged = Tagged(fields(text, drug={"dose": 5, "name": "aspirin"}, signs=["acne", "gout"]))
    assert tagged.mentions(Kind.PARAPHRASE) == [("a little", 5), ("spots", "acne")]


def test_both_ends_of_a_triple():
    tagged = Tagged(triples("[home.subject The pilot] is from [home down south].", ("Al", "home", "Texas")))
    assert tagged.mentions(Kind.DESCRIPTION) == [("The pilot", "Al")]
    assert tagged.sentences[0].said == ((0, (0, 1)),)


def test_additional_information_and_absent_fields_are_foreign():
    text = "It is red, [ADDITIONAL_INFORMATION_2 like a red rose], and [size huge]."
    tagged = Tagged(fields(text, colour="red"), fields("It is.", size=9))
    assert tagged.foreign() == ["like a red rose", "huge"]
    assert tagged.mentions() == [("red", "red")]


def test_one_mark_teaches_the_other_texts():
    tagged = Tagged(fields("It is not pricey.", dear=False), fields("It is [dear pricey].", dear=True))
    assert tagged.said() == [[("dear", "not pricey")]]


def test_a_misspelt_type_is_named_with_its_line():
    with pytest.raises(PlansmithError, match=r"corpus.jsonl:7: .*\[colur red\].*did you mean 'colour'"):
        Tagged(fields("It is [colur red].", colour="red"))


def test_other_brackets_are_text():
    text = "It is red [see note 3] [colour] [1]."
    assert Tagged(fields(text, colour="red")).sentences[0].text == text
