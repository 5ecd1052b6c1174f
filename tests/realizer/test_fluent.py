"""Agreement, lists, sentences from a type's name, users' patterns, and other languages."""

import pytest

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.languages.en import English
from tests.realizer.corpora import flats, learn, names, write


def hut(realizer, patterns=None, **data):
    return write(realizer, {"data": {"name": "Zed", **data}}, patterns=patterns).text


@pytest.mark.parametrize(
    "phrase",
    ["an apple", "a pear", "an hour", "a university", "an unusual", "a European", "an 8", "an 11", "a 110"]
    + ["an 18,000", "a one-off", "an MRI", "a NASA", "a UK", "an Élan"],
)
def test_indefinite_article(phrase):
    article, filler = phrase.split()
    assert English().agree("a", filler) == article


def test_one_takes_the_singular(cabin_realizer):
    assert hut(cabin_realizer, bedrooms=1) == "Zed has 1 bedroom."


@pytest.mark.parametrize("count", [1, 2, 3, 40, 700])
def test_lists_of_any_length(cabin_realizer, count):
    items = [f"item{chr(97 + n % 26)}{n}" for n in range(count)]
    joined = " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
    assert hut(cabin_realizer, features=items) == f"Zed offers {joined}."


def test_a_list_of_objects_repeats_its_words():
    name, rows = names(4), []
    for at in range(24):
        drugs = [{"drug": next(name).lower(), "dose": 10 * at + n + 2} for n in range(1 + at % 3)]
        parts = [f"{one['dose']} mg of {one['drug']}" for one in drugs]
        said = " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
        rows.append(
            {"data": {"name": (who := next(name)), "given": drugs}, "texts": [f"{who} received {said}."]}
        )
    given = [{"drug": drug, "dose": dose} for dose, drug in enumerate(["ab", "cd", "ef", "gh"], 5)]
    assert (
        hut(learn(rows)[0], given=given) == "Zed received 5 mg of ab, 6 mg of cd, 7 mg of ef and 8 mg of gh."
    )


@pytest.mark.parametrize(
    ("field", "value", "sentence"),
    [
        ("roofColour", "red", "The roof colour of Zed is red."),
        ("owners", ["Al", "Bo"], "The owners of Zed are Al and Bo."),
        ("built_by", "Al", "Zed was built by Al."),
        ("isPartOf", "Ub", "Zed is part of Ub."),
        ("renovated", 1999, "Zed was renovated in 1999."),
        ("numberOfStoves", 2, "Zed has 2 stoves."),
        ("stoves", 1, "Zed has 1 stove."),
        ("altitude (in metres)", 900, "The altitude of Zed is 900 metres."),
        ("hasWifi", False, "Zed has no wifi."),
        ("accessible", False, "Zed is not accessible."),
        ("sauna", True, "Zed has a sauna."),
        ("roof", {"age": 3, "kind": "slate"}, "The roof age of Zed is 3 and its roof kind is slate."),
    ],
)
def test_a_type_never_seen_is_said_by_its_name(cabin_realizer, field, value, sentence):
    assert hut(cabin_realizer, **{field: value}) == sentence


def test_the_pattern_for_unseen_types_is_learned():
    name, rows = names(5), []
    for field in ("colour", "shape", "flavour", "texture") * 6:
        triple = [next(name), field, next(name)]
        rows.append({"triples": [triple], "texts": ["For {}, the {} is {}.".format(*triple)]})
    (sentence,) = write(learn(rows)[0], {"triples": [["Zed", "aroma", "Mint"]]}).sentences
    assert sentence.text == "For Zed, the aroma is Mint."
    assert sentence.nearest.startswith("For ")


@pytest.mark.parametrize(
    ("pattern", "value", "sentence"),
    [
        ("A {value} hut is {subject}.", "alpine", "An alpine hut is Zed."),
        ("{subject} has a {value * 2} metre deck.", 4, "Zed has an 8 metre deck."),
        ("{subject} has {value - 1} spare beds.", 2, "Zed has 1 spare bed."),
        ("{subject} has {value:word} sports halls in town.", 1, "Zed has one sports hall in town."),
        ("There are {value} stoves at {subject}.", 1, "There is 1 stove at Zed."),
        ("{subject} is {value}'s hut.", "Korv's", "Zed is Korv's hut."),
    ],
)
def test_the_words_of_a_pattern_agree_with_its_slots(cabin_realizer, pattern, value, sentence):
    assert hut(cabin_realizer, {"price": pattern}, price=value) == sentence


def test_items_with_commas_are_parted_by_semicolons(cabin_realizer):
    text = hut(cabin_realizer, features=["skis, waxed", "maps", "rope"])
    assert text == "Zed offers skis, waxed; maps; and rope."


def test_a_user_s_pattern_has_the_last_word(cabin_realizer):
    patterns = {"price": "A night at {subject} is {{only}} €{value}"}
    text = hut(cabin_realizer, patterns, price=90, bedrooms=2)
    assert text == "A night at Zed is {only} €90. It has 2 bedrooms."


@pytest.mark.parametrize(
    ("pattern", "cause"), [("It is {cost}.", "unknown field 'cost'"), ("Cheap.", "'price' leaves out")]
)
def test_a_wrong_pattern_is_named(cabin_realizer, pattern, cause):
    with pytest.raises(PlansmithError, match=cause):
        hut(cabin_realizer, {"price": pattern}, price=90)


def test_a_first_sentence_that_leaves_the_topic_understood_gets_a_heading(cabin_realizer):
    assert hut(cabin_realizer, pets=False) == "Zed: pets are not welcome."


def test_a_pattern_words_both_answers(cabin_realizer):
    patterns = {"pets": "Dogs {value:may|may not} stay at {subject}."}
    assert hut(cabin_realizer, patterns, pets="no") == "Dogs may not stay at Zed."
    assert hut(cabin_realizer, patterns, pets=True) == "Dogs may stay at Zed."


def test_a_fact_keeps_its_wording_without_its_usual_partner():
    name, rows = names(14), []
    for kind in ["cabin", "cottage", "barn", "chalet"] * 5:
        data = {"name": next(name), "type": kind, "town": next(name)}
        rows.append({"data": data, "texts": ["{name} is a {type} in {town}.".format(**data)]})
    assert hut(learn(rows)[0], type="igloo") == "Zed is an igloo."


def test_a_name_keeps_its_case_at_the_start(cabin_realizer):
    assert hut(cabin_realizer, name="iHut", bedrooms=2) == "iHut has 2 bedrooms."


@pytest.mark.parametrize(
    ("language", "parts"),
    [
        (
            "de",
            [
                "Zed liegt in Ulm und hat 3 Zimmer",
                "die Miete beträgt 1200,50 Euro",
                "Aa und Ib",
                "ist nicht vorhanden",
            ],
        ),
        (
            "es",
            ["Zed está en Ulm y tiene 3 habitaciones", "es de 1200,50 euros", "Aa e Ib", "o hay ascensor"],
        ),
        ("it", ["Zed si trova a Ulm e ha 3 stanze", "è di 1200,50 euro", "Aa e Ib", "olo scale"]),
    ],
)
def test_another_language_gives_text_in_that_language(language, parts):
    data = {"ort": "Ulm", "zimmer": 3, "miete": 1200.5, "extras": ["Aa", "Ib"], "lift": False, "etage": 4}
    text = hut(learn(flats(language))[0], **data)
    assert [part for part in [*parts, "tage: 4"] if part not in text] == []
    assert not {"the", "is", "and", "of"} & set(text.lower().split())


def test_a_minus_goes_before_the_currency(cabin_realizer):
    assert hut(cabin_realizer, {"price": "{subject} made US${value}."}, price=-40) == "Zed made -US$40."


@pytest.mark.parametrize("said", ["Il y a {} chambres.", "Il reste {} chambres.", "Il fait {} degrés."])
def test_an_impersonal_pronoun_is_not_the_topic(said):
    name, rows = names(3), []
    for at in range(40):
        data = {"nom": next(name), "ville": next(name), "nombre": 2 + at}
        text = f"{data['nom']} est un hôtel situé à {data['ville']}. {said.format(2 + at)}"
        rows.append({"data": data, "texts": [text]})
    row = {"data": {"nom": "Plim", "ville": "Tolvy", "nombre": 9}}
    assert write(learn(rows)[0], row, [[1], [2]]).text.endswith(f"Tolvy. {said.format(9)}")


def test_a_verb_agrees_with_the_number_that_opens_its_sentence():
    name, words = names(5), {1: "One bag is", 2: "Two bags are", 3: "Three bags are"}
    rows = [
        {"data": {"name": who, "seats": 40 + at, "bags": bags}, "texts": [text]}
        for at, bags in enumerate([1, 1, 1, 2, 3] * 8)
        for who in [next(name)]
        for text in [f"{who} has {40 + at} seats. {words[bags]} included."]
    ]
    realizer = learn(rows)[0]
    for bags in words:
        text = write(realizer, {"data": {"name": "Zed", "seats": 50, "bags": bags}}, [[1], [2]]).text
        assert text == f"Zed has 50 seats. {words[bags]} included."
