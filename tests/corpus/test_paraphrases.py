"""Values that texts say in other words, and texts that contradict their records."""

from random import Random

import pytest

from plansmith.corpus.annotations import Kind
from tests.corpus.tagging_cases import Tagged, fields, triples

WORDINGS = {
    True: ["is family friendly", "welcomes children"],
    False: ["is not family friendly", "is for adults only"],
}
TIERS = {"A": "luxury", "B": "modest", "C": "budget"}


def venues(count=60, yes=True, no=False):
    random = Random(0)
    for n in range(count):
        friendly, tier = random.random() < 0.5, random.choice("ABC")
        food = random.choice(["Thai", "Greek", "French"])
        text = f"Inn{n} is a {TIERS[tier]} place with {food} food. It {random.choice(WORDINGS[friendly])}."
        yield fields(text, name=f"Inn{n}", tier=tier, food=food, familyFriendly=yes if friendly else no)


def venue(text, **data):
    return Tagged(fields(text, name="Zizzi", **data), *venues())


@pytest.mark.parametrize(
    ("text", "value", "phrase"),
    [
        ("Zizzi is family friendly.", True, "family friendly"),
        ("Zizzi is not family friendly.", False, "not family friendly"),
        ("Zizzi is a non-family-friendly inn.", False, "non-family-friendly"),
        ("Zizzi welcomes children.", "yes", "welcomes children"),
        ("Zizzi never welcomes children.", "no", "never welcomes children"),
        ("At Zizzi children are not allowed.", False, "children are not allowed"),
        ("Zizzi is not big but is family friendly.", True, "family friendly"),
    ],
)
def test_a_phrase_holds_its_negation_and_is_foreign_where_the_record_says_otherwise(text, value, phrase):
    assert venue(text, familyFriendly=value).said() == [[("familyFriendly", phrase)]]
    for data in ({"familyFriendly": value in (False, "no")}, {}):
        contradicted = venue(text, **data)
        assert (contradicted.said(), contradicted.foreign()) == ([[]], [phrase])


@pytest.mark.parametrize("codes", [("yes", "no"), ("Y", "N"), (1, 0)])
def test_answers_may_be_coded(codes):
    first = fields("Zizzi is not family friendly.", name="Zizzi", familyFriendly=codes[1])
    assert Tagged(first, *venues(23, *codes)).mentions(Kind.PARAPHRASE) == [("not family friendly", codes[1])]


def test_a_category_is_learned_from_the_words_that_go_with_it():
    assert venue("Zizzi is a luxury place.", tier="A").said() == [[("tier", "luxury")]]
    assert venue("Zizzi is a luxury place.", tier="C").foreign() == ["luxury"]


def test_another_value_is_foreign_and_a_skipped_fact_is_only_unsaid():
    tagged = venue("Zizzi is a place with Greek food.", food="Thai", tier="A")
    assert tagged.said() == [[]]
    assert "Greek" in " ".join(tagged.foreign())


def test_a_phrase_ends_with_its_heading():
    assert venue("Not family friendly\n\nChildren's menus at Zizzi.", familyFriendly=False).said()[0] == [
        ("familyFriendly", "Not family friendly")
    ]


def test_yes_and_no_are_not_literal():
    assert venue("Zizzi has no garden, yes.", garden="no", terrace="yes").mentions() == [("Zizzi", "Zizzi")]


def test_a_fields_name_is_enough_in_a_single_text():
    tagged = Tagged(fields("He has diabetes and does not smoke.", diabetic=True, smoker=False))
    assert tagged.said() == [[("diabetic", "diabetes"), ("smoker", "not smoke")]]


def test_a_phrase_that_borrows_its_negation_is_said_but_not_reusable():
    tagged = Tagged(fields("He is not diabetic or asthmatic.", diabetic=False, asthma=False))
    assert tagged.said() == [[("diabetic", "not diabetic"), ("asthma", "asthmatic")]]
    assert tagged.foreign() == ["asthmatic"]


@pytest.mark.parametrize(
    ("field", "wordings"),
    [
        ("in_stock", ("out of stock", "in stock")),
        ("gluten", ("gluten-free", "gluten")),
        ("glutenFree", ("not gluten-free", "gluten-free")),
    ],
)
def test_small_words_can_turn_an_answer_round(field, wordings):
    records = [fields(f"It is {wordings[n % 2]}.", **{field: bool(n % 2)}) for n in range(12)]
    assert Tagged(*records).mentions(Kind.PARAPHRASE) == [(wordings[0], False)]
    assert Tagged(*records[1:]).mentions(Kind.PARAPHRASE) == [(wordings[1], True)]


def test_demonyms_by_their_stem_or_by_the_company_they_keep():
    people = [
        triples(f"P{n} is {word}.", (f"P{n}", "nationality", country))
        for n, (word, country) in enumerate([("Turkish", "Turkey"), *[("Dutch", "Netherlands")] * 9])
    ]
    assert Tagged(*people).mentions(Kind.PARAPHRASE) == [("Turkish", "Turkey")]
    assert Tagged(*people[1:]).mentions(Kind.PARAPHRASE) == [("Dutch", "Netherlands")]


@pytest.mark.parametrize(
    ("code", "text", "said"),
    [
        (
            "de",
            "Der Adler hat 1.200 Zimmer und keine Sauna.",
            [("zimmer", "1.200"), ("sauna", "keine Sauna")],
        ),
        (
            "es",
            "El Adler tiene 1.200 cuartos y está sin sauna.",
            [("zimmer", "1.200"), ("sauna", "sin sauna")],
        ),
    ],
)
def test_other_languages(code, text, said):
    tagged = Tagged(fields(text, name="Adler", zimmer=1200, sauna=False), language=None)
    assert (tagged.corpus.language, tagged.said(), tagged.foreign()) == (code, [said], [])
