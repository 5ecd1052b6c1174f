"""A text says what its record holds, all of it, and nothing else."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plansmith.corpus.readers.reading import to_record
from plansmith.corpus.values import plain
from tests.realizer.corpora import learn, names, write

HUT = {
    "name": "Zed Hut",
    "style": "elegant",
    "village": "Ub",
    "bedrooms": 4,
    "price": 1250,
    "pets": True,
    "features": ["skis", "maps"],
    "boiler": {"fuel": "oil", "power": 8},
    "opened": "2024-12-03",
    "score": 12,
}


def about(realizer, **changes):
    return write(realizer, {"data": HUT | changes}).text


def test_a_whole_record(cabin_realizer):
    text = about(cabin_realizer)
    for part in (
        "Zed Hut is an elegant cabin in Ub",
        "has 4 bedrooms",
        "costs 1,250 euros a night",
        "Pets are welcome",
        "offers skis and maps",
        "is heated by an 8 kW oil boiler",
        "opened on 3 December 2024",
        "has a guest score of 12",
    ):
        assert part in text


def test_flipping_a_boolean_changes_only_its_words(cabin_realizer):
    assert about(cabin_realizer, pets=False) == about(cabin_realizer).replace(
        "are welcome", "are not welcome"
    )
    assert about(cabin_realizer, pets="No") == about(cabin_realizer, pets=False)


@pytest.mark.parametrize(
    ("value", "written"), [(1251, "1,251"), (0.125, "0.125"), (12345678.25, "12,345,678.25")]
)
def test_changing_a_number_changes_only_that_number(cabin_realizer, value, written):
    assert about(cabin_realizer, price=value) == about(cabin_realizer).replace("1,250", written)


@pytest.mark.parametrize("predicate", ["rival", "capital", "birthPlace", "sponsor", "foundedBy"])
def test_swapping_subject_and_object_swaps_them_in_the_text(atlas_realizer, predicate):
    one = write(atlas_realizer, {"triples": [["Xan", predicate, "Yor"]]}).text
    other = write(atlas_realizer, {"triples": [["Yor", predicate, "Xan"]]}).text
    assert one.index("Xan") < one.index("Yor")
    assert other == re.sub("Xan|Yor", lambda name: {"Xan": "Yor", "Yor": "Xan"}[name[0]], one)


def test_a_value_with_its_own_unit_does_not_get_the_corpus_s(cabin_realizer):
    text = write(cabin_realizer, {"data": {"name": "Zed Hut", "price": "$90"}}).text
    assert "$90" in text and "euros" not in text


def test_no_word_true_only_of_the_source_s_subject(atlas_realizer):
    hospital = write(atlas_realizer, {"triples": [["Ampara_Hospital", "country", "Sri_Lanka"]]}).text
    assert hospital == "The country of Ampara Hospital is Sri Lanka."
    drink = write(
        atlas_realizer, {"triples": [["Punch", "ingredient", "Lime"], ["Punch", "country", "Peru"]]}
    ).text
    assert drink == "Punch contains lime. It comes from Peru."


def test_two_objects_are_not_related_to_each_other():
    name, rows = names(6), []
    for at in range(20):
        dish, region, land = next(name), next(name), next(name)
        texts = [
            f"{dish} is from the {region} region of {land}.",
            f"{dish} is from the {region} region. It comes from {land}.",
        ]
        rows.append(
            {"triples": [[dish, "region", region], [dish, "country", land]], "texts": texts[: 1 + at % 2]}
        )
    text = write(
        learn(rows)[0], {"triples": [["Flan", "region", "Hong_Kong"], ["Flan", "country", "France"]]}
    ).text
    assert text == "Flan is from the Hong Kong region and comes from France."


@pytest.mark.parametrize(("lands", "joined"), [(1, True), (3, False)])
def test_objects_stand_side_by_side_only_if_one_determines_the_other(lands, joined):
    name, rows = names(13), []
    for _ in range(8):
        town = next(name)
        for land in [next(name) for _ in range(lands)] * (3 // lands):
            hall = next(name)
            triples = [[hall, "setting", town], [hall, "realm", land]]
            rows.append({"triples": triples, "texts": [f"{hall} stands in {town}, {land}."]})
    row = {"triples": [["Zed", "setting", "Ulm"], ["Zed", "realm", "Peru"]]}
    assert ("Ulm, Peru" in write(learn(rows)[0], row).text) == joined


def test_no_relation_is_lost_or_reversed(atlas_realizer):
    text = write(atlas_realizer, {"triples": [["Acta", "issnNumber", "0236-5294"]]}).text
    assert text == "Acta has the ISSN number 0236-5294."


def test_no_clause_is_cut_in_half(atlas_realizer):
    place, capital = ["Pont", "country", "Peru"], ["Peru", "capital", "Lima"]
    row = {"triples": [["Pont", "length", 5], place, capital]}
    assert write(atlas_realizer, row, [[1, 2], [0]]).text.startswith(
        "Pont stands in Peru, where the capital is Lima."
    )
    assert write(atlas_realizer, row, [[1], [2], [0]]).text == (
        "Pont stands in Peru. The capital of Peru is Lima. Pont is 5 metres long."
    )


def test_a_sign_never_seen_gets_a_plain_wording(cabin_realizer):
    assert "its price is -3 euros" in about(cabin_realizer, price=-3)


def test_an_opinion_keeps_to_its_values_and_no_name_comes_from_another_record(cabin_realizer):
    high, low = about(cabin_realizer, score=80), about(cabin_realizer)
    assert "superb" in high and "superb" not in low and "Lake" not in high + low


def people(field):
    name = names(7)
    return [
        {
            "data": {"name": (who := next(name)), "age": 20 + at, "town": (town := next(name))} | field(at),
            "texts": [f"{who} is {20 + at} years old. {'He' if at % 5 else 'She'} lives in {town}."],
        }
        for at in range(30)
    ]


def test_gender_is_never_guessed(atlas_realizer):
    row = {"triples": [["Kim", "birthPlace", "Ulm"], ["Kim", "award", "Gold"]]}
    assert write(atlas_realizer, row, [[0], [1]]).text == "Kim was born in Ulm. Kim won Gold."
    realizer, _ = learn(people(lambda at: {"job": "pilot" if at % 5 else "nurse"}))
    row = {"data": {"name": "Kim", "age": 9, "town": "Ulm", "job": "pilot"}}
    assert write(realizer, row, [[1], [2]]).text == "Kim is 9 years old. Kim lives in Ulm."


@pytest.mark.parametrize(("sex", "word"), [("female", "She"), ("male", "He"), ("unknown", "Kim")])
def test_a_field_that_states_the_gender_gives_the_pronoun(sex, word):
    realizer, _ = learn(people(lambda at: {"sex": "male" if at % 5 else "female"}))
    row = {"data": {"name": "Kim", "age": 9, "town": "Ulm", "sex": sex}}
    assert write(realizer, row, [[1], [2]]).text == f"Kim is 9 years old. {word} lives in Ulm."


@pytest.mark.parametrize(
    ("male", "female"),
    [("Mr {} lives in {}.", "Ms {} lives in {}."), ("{} ist Lehrer in {}.", "{} ist Lehrerin in {}.")],
)
def test_no_title_or_noun_gives_a_gender(male, female):
    name, rows = names(11), []
    for at in range(30):
        data = {"name": next(name), "town": next(name)}
        rows.append({"data": data, "texts": [(male if at % 4 else female).format(*data.values())]})
    text = write(learn(rows)[0], {"data": {"name": "Kim", "town": "Ulm"}}).text
    assert "Ulm" in text and not re.search("Mr|Ms|Lehrer", text)


def test_a_judgement_is_dropped_and_its_unit_is_not():
    name, rows = names(12), []
    for at in range(40):
        data = {"name": next(name), "price": 100 + 7 * at, "weight": 3 + at * 7 % 40}
        weight = "featherlight" if data["weight"] < 31 else "leaden"
        text = "{name} costs only £{price}. It is {0} at {weight} kg.".format(weight, **data)
        rows.append({"data": data, "texts": [text]})
    text = write(learn(rows)[0], {"data": {"name": "Zed", "price": 9000, "weight": 90}}, [[1], [2]]).text
    assert text == "The price of Zed is £9000. Its weight is 90 kg."


def test_a_verb_keeps_its_own_subject():
    name = names(8)
    rows = [
        {
            "data": {"name": (who := next(name)), "hours": 2 + at, "team": (team := next(name))},
            "texts": [f"{who} had surgery. The operation took {2 + at} hours and was led by {team}."],
        }
        for at in range(20)
    ]
    text = write(learn(rows)[0], {"data": {"name": "Kim", "team": "Blue"}}).text
    assert "Blue" in text and "Kim was" not in text


def test_codes_that_look_like_answers_stay_as_they_are():
    name = names(9)
    codes = ["No", "Si", *[next(name)[:3] for _ in range(20)]]
    rows = [
        {"data": {"name": (w := next(name)), "symbol": c}, "texts": [f"{w} has the symbol {c}."]}
        for c in codes
    ]
    realizer, _ = learn(rows)
    for code in ("No", "Si"):
        assert write(realizer, {"data": {"name": "X", "symbol": code}}).text == f"X has the symbol {code}."


values = st.one_of(
    st.integers(-999, 999),
    st.booleans(),
    st.text("abÉ 7.,{}%\\'<-", min_size=1, max_size=12).filter(str.strip),
)
fields = st.sampled_from(["name", "style", "village", "pets", "features", "score", "isNew", "soldBy", "x"])


@given(st.dictionaries(fields, st.one_of(values, st.lists(values, min_size=1, max_size=4)), min_size=1))
def test_every_message_is_said_once_at_its_span(cabin_realizer, data):
    record = to_record({"data": data})
    text = write(cabin_realizer, {"data": data})
    stated = [(sentence, one) for sentence in text.sentences for one in sentence.messages]
    assert sorted(repr(one.message) for _, one in stated) == sorted(map(repr, record.messages))
    for sentence, (message, ((start, end),)) in stated:
        value = message.slots[0][1]
        if not isinstance(value, bool):
            assert sentence.text[start:end].lower() == plain(value, False).lower()


entities = st.sampled_from(["Ax", "Bo_Cee", "Du", "Ef"])
predicates = st.sampled_from(["country", "capital", "leader", "ingredient", "rival", "ownedBy", "colour"])


@given(st.lists(st.tuples(entities, predicates, entities), min_size=1, max_size=9, unique=True))
def test_triples_keep_their_order_and_roles_whatever_their_links(atlas_realizer, triples):
    text = write(atlas_realizer, {"triples": [list(triple) for triple in triples]})
    stated = [(sentence, one) for sentence in text.sentences for one in sentence.messages]
    assert [
        (one.message.slots[0][1], one.message.type, one.message.slots[1][1]) for _, one in stated
    ] == triples
    for sentence, (message, spans) in stated:
        for (_, name), (start, end) in zip(message.slots, spans, strict=True):
            assert sentence.text[start:end].lower() in (plain(name, True).lower(), "it", "its")
