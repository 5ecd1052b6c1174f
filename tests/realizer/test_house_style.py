"""How values are spelt, how entities are named again, and what conjuncts leave out."""

import pytest

from plansmith.corpus.languages.en import English
from tests.realizer.corpora import learn, names, write


def said(realizer, *triples, apart=False):
    groups = [[at] for at in range(len(triples))] if apart else None
    return write(realizer, {"triples": [list(triple) for triple in triples]}, groups).text


@pytest.fixture(scope="module")
def gazetteer():
    """Writers who mostly copy the records' idle zeros, and now and then shorten a name."""
    name, rows = names(21), []

    def add(triples, text):
        rows.append({"triples": triples, "texts": [text]})

    for at in range(30):
        port, town, state, first, last, owner = (next(name) for _ in range(6))
        port, person, place, day = f"{port} Harbour", f"{first} {last}", f"{town}, {state}", at % 9 + 1
        add([[port, "depth", f"{at + 20}.0"]], f"{port} is {at + 20}{'.0' * (at % 3 > 0)} feet deep.")
        add(
            [[port, "opened", f"19{at + 10}-07-0{day}"]],
            f"{port} opened on {'0' * (at % 3 > 0)}{day} July 19{at + 10}.",
        )
        add([[port, "town", town]], f"{port} is located in {town}.")
        add([[port, "county", state]], f"{port} is located in {state}.")
        add(
            [[port, "owner", owner], [port, "town", town]],
            f"{port} belongs to {owner}. The harbour is located in {town}.",
        )
        again = last if at % 2 else "He"
        add(
            [[person, "home", town], [person, "trade", owner]],
            f"{person} lives in {town}. {again} works for {owner}.",
        )
        add(
            [[place, "mayor", person], [place, "river", owner]],
            f"{place} is run by {person}. {town} lies on {owner}.",
        )
    return learn(rows)[0]


@pytest.mark.parametrize(
    ("kind", "value", "text"),
    [
        ("depth", "2744.0", "Zed is 2744 feet deep."),
        ("opened", "1941-07-03", "Zed opened on 3 July 1941."),
        ("width", "877.0", "877."),
        ("version", "2.0", "2.0."),
        ("version", "3.10", "3.10."),
        ("sponsor", "Mira_(painter)", " Mira."),
        ("cargo", "Kidney_bean", " kidney bean."),
        ("cargo", "French_toast", " French toast."),
        ("cargo", "Turkey", " Turkey."),
        ("status", "In_service", " in service."),
        ("unit", "Indian_Air_Force", " the Indian Air Force."),
        ("unit", "Turkish_Airlines", " is Turkish Airlines."),
        ("rivals", "Ayr", "The rival of Zed is Ayr."),
        ("event", "Battle_of_Ayr", " the Battle of Ayr."),
    ],
)
def test_a_value_is_spelt_as_in_running_text(gazetteer, kind, value, text):
    assert said(gazetteer, ("Zed", kind, value)).endswith(text)


def test_a_name_is_shortened_as_writers_do(gazetteer):
    person = ("Jo Ash", "home", "Ayr"), ("Jo Ash", "trade", "Ub")
    assert said(gazetteer, *person, apart=True) == "Jo Ash lives in Ayr. Ash works for Ub."
    place = ("Holt, Nebraska", "mayor", "Al Bo"), ("Oa", "river", "Ely"), ("Holt, Nebraska", "river", "Ub")
    assert said(gazetteer, *place, apart=True) == (
        "Holt, Nebraska is run by Al Bo. Oa lies on Ely. Holt lies on Ub."
    )
    port = ("Ayr Harbour", "depth", "30.0"), ("Ub", "river", "Oa"), ("Ayr Harbour", "owner", "Ub")
    assert said(gazetteer, *port, apart=True) == (
        "Ayr Harbour is 30 feet deep. Ub lies on Oa. The harbour belongs to Ub."
    )


def test_a_short_name_that_fits_two_entities_is_not_used(gazetteer):
    text = said(gazetteer, ("Jo Ash", "home", "Ayr"), ("Jo Ash", "trade", "Al Ash"), apart=True)
    assert text == "Jo Ash lives in Ayr. Jo Ash works for Al Ash."


def test_a_qualifier_that_the_sentence_says_is_said_once(gazetteer):
    assert said(gazetteer, ("Holt, Nebraska", "county", "Nebraska")) == "Holt is located in Nebraska."


@pytest.mark.parametrize(
    ("first", "second", "text"),
    [
        ("is stored in {value}", "is stored in {value}", "Zed is stored in Ayr and in Ub."),
        ("is open on {value}", "is open for {value}", "Zed is open on Ayr and is open for Ub."),
        ("is not sold in {value}", "is not sold in {value}", "Zed is not sold in Ayr and is not sold in Ub."),
    ],
)
def test_a_conjunct_leaves_out_only_what_is_safe(cabin_realizer, first, second, text):
    patterns = {"village": "{subject} " + first, "style": "{subject} " + second}
    row = {"data": {"name": "Zed", "village": "Ayr", "style": "Ub"}}
    assert write(cabin_realizer, row, patterns=patterns).text == text


def test_small_numbers_are_words_in_every_field_alike():
    name, rows, words = names(22), [], English.numbers
    for at in range(60):
        data = {"name": next(name), "points": 10 + at % 30, "rebounds": 2 + at % 11}
        rebounds = words[data["rebounds"]] if data["rebounds"] < 10 else data["rebounds"]
        rows.append(
            {"data": data, "texts": [f"{data['name']} had {data['points']} points and {rebounds} rebounds."]}
        )
    realizer = learn(rows)[0]
    texts = [write(realizer, {"data": {"name": "Zed", "points": 14, "rebounds": n}}).text for n in (12, 7)]
    assert texts == ["Zed had 14 points and 12 rebounds.", "Zed had 14 points and seven rebounds."]


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ({"temperature": {"min": 3}}, "The minimum temperature of Zed is 3."),
        ({"testsDue": ["soot", "damp"]}, "The tests due of Zed are soot and damp."),
        ({"townServed": "Ayr"}, "Zed serves the town of Ayr."),
        ({"height above ground (m)": 4}, "Zed is 4 m above ground."),
    ],
)
def test_a_name_is_read_for_its_grammar(cabin_realizer, data, text):
    assert write(cabin_realizer, {"data": {"name": "Zed", **data}}).text == text


def test_a_topic_that_no_sentence_names_is_a_heading(cabin_realizer):
    assert write(cabin_realizer, {"data": {"name": "Zed"}}).text == "Zed"
    row, patterns = {"data": {"name": "Zed", "price": 9}}, {"price": "Only {value} euros! Book now."}
    assert write(cabin_realizer, row, patterns=patterns).text == "Zed: Only 9 euros! Book now."


def test_what_one_kind_of_subject_is_another_only_has():
    name, rows = names(23), []
    for _ in range(20):
        book, poet, genre, town, press = (next(name) for _ in range(5))
        facts = [[book, "genre", genre], [book, "press", press]]
        rows.append({"triples": facts, "texts": [f"{book} is {genre}. {book} was printed by {press}."]})
        rows.append({"triples": [[poet, "home", town]], "texts": [f"{poet} lives in {town}."]})
    realizer = learn(rows)[0]
    assert said(realizer, ("Zed", "genre", "Noir"), ("Zed", "press", "Ub")).startswith("Zed is Noir")
    assert "genre" in said(realizer, ("Jo", "genre", "Noir"), ("Jo", "home", "Ub"))


def test_a_group_is_named_without_the_whole_that_it_is_said_to_be_in(gazetteer):
    assert said(gazetteer, ("Ub", "crew", "Sailors of Ub")) == "The crew of Ub is the Sailors."
    assert said(gazetteer, ("Ub", "crew", "Navy of Ub")) == "The crew of Ub is the Navy of Ub."


def test_a_name_is_plural_only_by_a_word_that_the_lexicon_has(gazetteer):
    assert said(gazetteer, ("Holt people", "town", "Ub")) == "Holt people are located in Ub."
    assert said(gazetteer, ("Holt pedas", "town", "Ub")) == "Holt pedas is located in Ub."


def test_a_common_word_gets_no_capital_from_careless_writers():
    name, rows = names(6), []
    for at in range(24):
        data = {"name": next(name), "paint": ["black", "red", "green"][at % 3]}
        paint = data["paint"].title() if at % 3 == 0 and at else data["paint"]
        rows.append({"data": data, "texts": [f"{data['name']} is painted {paint}."]})
    assert write(learn(rows)[0], {"data": {"name": "Zed", "paint": "black"}}).text == "Zed is painted black."


def test_a_value_keeps_the_noun_that_most_writers_give_it():
    name, rows = names(7), []
    ways = ["in the {} area"] * 5 + ["in the {}"] * 4 + ["in {}"] * 3
    for at in range(72):
        data = {"name": next(name), "area": ["riverside", "waterfront", "seafront"][at // 24]}
        rows.append({"data": data, "texts": [f"{data['name']} is {ways[at % 12].format(data['area'])}."]})
    row = {"data": {"name": "Zed", "area": "riverside"}}
    assert write(learn(rows)[0], row).text == "Zed is in the riverside area."


def test_a_verb_is_found_after_a_noun():
    name, rows = names(8), []
    for at in range(24):
        data = {"name": next(name), "age": 30 + at, "pulse": 60 + at, "glucose": 100 + at}
        text = (
            f"{data['name']} is {30 + at}. The scan showed a pulse of {60 + at} and a glucose of {100 + at}."
        )
        rows.append({"data": data, "texts": [text]})
    row = {"data": {"name": "Zed", "age": 40, "glucose": 110}}
    assert write(learn(rows)[0], row, [[1], [2]]).text == "Zed is 40. The scan showed a glucose of 110."


def test_the_topic_is_a_heading_only_once():
    name, rows = names(9), []
    for at in range(24):
        items = [{"item": next(name), "sold": 20 + at}]
        data = {"shop": next(name), "staff": 2 + at, "best": items, "returns": 50 + at}
        text = (
            f"{data['shop']} has {2 + at} staff. {items[0]['item']} sold {20 + at}. Returns were {50 + at}."
        )
        rows.append({"data": data, "texts": [text]})
    row = {"data": {"shop": "Zed", "staff": 3, "best": [{"item": "Ub", "sold": 25}], "returns": 55}}
    assert (
        write(learn(rows)[0], row, [[1], [2, 3], [4]]).text == "Zed has 3 staff. Ub sold 25. Returns were 55."
    )
