"""Texts about triples: addresses, shared relative clauses, names, and the writers' slips."""

import pytest

from plansmith.corpus.languages.en import English
from tests.realizer.corpora import learn, names, write


def gazette():
    """Simulated triples about halls, teams, dishes and lands, with a few slips."""
    name, rows = names(21), []

    def add(triples, *texts):
        rows.append({"triples": [list(triple) for triple in triples], "texts": list(texts)})

    for _ in range(12):
        hall, team, dish, other, town, land, field, chef, course = (next(name) for _ in range(9))
        hall, chef = f"{hall} Museum", f"Jo {chef}"
        place, seat, head = (hall, "country", land), (land, "capital", town), (land, "leader", chef)
        add([place], f"{hall} is located in {land}.")
        add([(hall, "city", town)], f"{hall} is located in {town}.")
        add([seat], f"The capital of {land} is {town}.")
        add([head], *[f"{land} is led by {chef}."] * 4)
        add([(land, "leaderTitle", other)], f"{land} is led by {other}.")
        add([place, seat], f"{hall} is located in {land}, where the capital is {town}.")
        add([money := (land, "currency", other)], f"The currency of {land} is {other}.")
        add([place, money], f"{hall} is located in {land} where the currency is {other}.")
        sizes = [(field, "length", 90), (field, "width", 50), (field, "slope", 2)]
        add(sizes, f"{field} has a length of 90, a width of 50 and a slope of 2.")
        add([(town, "isPartOf", land)], f"{town} is part of {land}.")
        add([(town, "twin", other)], f"{town} is twinned with {other}.")
        add([(chef, "birthPlace", town)], f"{chef} was born in {town}.")
        add([(team, "ground", town)], f"The ground of {team} is in {town}.")
        add([(team, "ground", field)], f"The ground of {team} is {field}.")
        add([(dish, "course", course)], f"{dish} is a {course}.")
        add([(dish, "variant", other)], f"{dish} is a variant of a {other}.")
        add([(dish, "offshoot", other)], *[f"{dish} is an offshoot of a {other}."] * 2)
        add([(dish, "offshoot", other)], f"An offshoot of {dish} is {other}.")
        add([(dish, "origin", land)], f"{dish} hails from {land}.")
        both = f"{dish} hails from {land} and is an offshoot of {other}."
        add([(dish, "origin", land), (dish, "offshoot", other)], both)
        plays = [f"{chef} {verb} for {team}." for verb in ("plays", "plays", "plays", "played", "has played")]
        add([(chef, "club", team)], *plays)
        add([(team, "league", other)], f"{team} play in the {other} league.")
        add([(team, "season", field)], f"{team} play in the {field} season.")
        add([(team, "boatRacing", field)], *[f"{field} is a boat racing of {team}."] * 2)
        add([(team, "boatRacing", other)], f"{other} is a racing boat of {team}.")
        add([place, (land, "export", other)], f"{hall} is located in {land}, where {other} is an export.")
        add([(chef, "nationality", "Danish")], f"{chef} is a Danish.")
        add([(chef, "nationality", land)], f"{chef} is from {land}.")
        add([(chef, "nationality", other)], *[f"{chef} is a {other}."] * 2)
        add([(hall, "city", town), (town, "state", land)], f"{hall} is located in {town}, {land}.")
        add([(dish, "ingredient", "Raisin")], f"{dish} contains raisins.")
        add([(dish, "ingredient", other)], f"{dish} contains {other}.")
        add([(hall, "latinName", other)], f"The latin Name of {hall} is {other}.")
        add([(hall, "keeper", chef)], f"The keeper of the the {hall} is {chef}).")
    return rows


@pytest.fixture(scope="module")
def realizer():
    return learn(gazette())[0]


def said(realizer, *triples, apart=False):
    groups = [[at] for at in range(len(triples))] if apart else None
    return write(realizer, {"triples": [triple.split("|") for triple in triples]}, groups).text


@pytest.mark.parametrize(
    ("triples", "text"),
    [
        (["Al Bo|birthPlace|France", "Al Bo|birthPlace|Lyon"], "Al Bo was born in Lyon, France."),
        (["Al Bo|birthPlace|France", "Al Bo|birthPlace|Peru"], "Al Bo was born in France and Peru."),
        (["Ub|isPartOf|Texas", "Ub|isPartOf|Ely County, Texas"], "Ub is part of Ely County, Texas."),
        (
            ["Ub Hall|country|Peru", "Ub Hall|state|Ica", "Ub Hall|city|Oa"],
            "Ub Hall is located in Oa, Ica, Peru.",
        ),
        (["Ub Hall|state|Ica", "Ub Hall|town|Oa"], "Ub Hall is in Oa, Ica."),
        (["Ub Hall|city|Monaco", "Ub Hall|country|Monaco"], "Ub Hall is located in Monaco."),
        (
            ["Ub Hall|address|4 Mill Lane, Oa, OA1", "Ub Hall|city|Oa", "Ub Hall|country|Peru"],
            "Ub Hall is located in 4 Mill Lane, Oa, OA1, Peru.",
        ),
        (["Zed|region|Chile", "Zed|country|Peru"], "Zed is from Chile and Peru."),
        (["Zed|region|Peru", "Zed|country|Chile and Peru"], "Zed is from Chile and Peru."),
        (["Zed|region|Nationwide in Peru", "Zed|country|Peru"], "Zed is found nationwide in Peru."),
        (
            ["Zed|ingredient|Tomato", "Zed|mainIngredients|Rice, tomatoes, oil"],
            "The main ingredients of Zed are rice, tomatoes and oil.",
        ),
        (["Zed|fullName|Zed", "Zed|country|Peru"], "Zed is from Peru."),
    ],
)
def test_triples_that_overlap_share_one_wording(realizer, triples, text):
    written = write(realizer, {"triples": [triple.split("|") for triple in triples]})
    assert written.text == text
    assert len(written.sentences[0].messages) == len(triples)


@pytest.mark.parametrize("others", [["Zed|region|Ica"], ["Zed|city|Ica", "Zed|country|Chad"]])
def test_no_address_where_the_record_leaves_it_open(realizer, others):
    assert "Ica, " not in said(realizer, *others, "Zed|country|Peru")


@pytest.mark.parametrize(
    "triples",
    [
        ["Zed|ingredient|Rice", "Zed|mainIngredients|Rice wine, oil"],
        ["Zed|ingredient|Potato", "Zed|mainIngredients|Sweet potato, oil"],
        ["Zed|ingredient|Oil", "Zed|mainIngredients|Rice with no salt or oil"],
        ["Zed|ingredient|Oil", "Zed|bannedIngredients|Rice, oil"],
        ["Zed|country|Mexico", "Zed|region|New Mexico"],
        ["Zed|capital|Zed", "Zed|country|Peru"],
        ["Zed|leaderName|Zed", "Zed|country|Peru"],
    ],
)
def test_a_value_that_only_looks_like_part_of_another_is_said_too(realizer, triples):
    text = write(realizer, {"triples": [triple.split("|") for triple in triples]}, [[0], [1]])
    assert [len(sentence.messages) for sentence in text.sentences] == [1, 1]


@pytest.mark.parametrize(
    ("triples", "text"),
    [
        (
            ["Ub Hall|city|Oa", "Oa|twin|Ely", "Ub Hall|country|Peru", "Peru|capital|Lima"],
            "Ub Hall is located in Oa, Peru. The capital of Peru is Lima. Oa is twinned with Ely.",
        ),
        (
            ["Zed|region|Peru", "Peru|capital|Lima", "Zed|country|Peru"],
            "Zed is from Peru. The capital of Peru is Lima.",
        ),
    ],
)
def test_nothing_is_said_of_a_place_before_it_is_named(realizer, triples, text):
    assert said(realizer, *triples) == text


def test_relative_clauses_share_their_pronoun(realizer):
    assert said(realizer, "Ub Hall|country|Peru", "Peru|capital|Lima", "Peru|currency|Oa") == (
        "Ub Hall is located in Peru, where the capital is Lima and the currency is Oa."
    )
    assert said(realizer, "Ub Hall|city|Oa", "Oa|isPartOf|Ica", "Oa|twin|Ely") == (
        "Ub Hall is located in Oa, which is part of Ica and is twinned with Ely."
    )


def test_no_pronoun_reaches_back_over_a_clause_about_another(realizer):
    triples = [["Oa Museum", "country", "Peru"], ["Peru", "capital", "Lima"], ["Oa Museum", "floors", 3]]
    assert " It " not in write(realizer, {"triples": triples}, [[0, 1], [2]]).text
    assert write(realizer, {"triples": triples[::2]}, [[0], [1]]).text.endswith(". It has 3 floors.")


@pytest.mark.parametrize(
    ("triples", "text"),
    [
        (["Zed|ground|Italy"], "The ground of Zed is in Italy."),
        (["Zed|ground|Oa Stadium"], "The ground of Zed is Oa Stadium."),
        (["Zed|country|Peru"], "Zed is from Peru."),
        (["Zed|variant|Oa"], "Zed is a variant of Oa."),
        (["Zed|ingredient|Raisin"], "Zed contains raisins."),
        (["Zed|ingredient|Oats, milk, brown sugar"], "Zed contains oats, milk and brown sugar."),
        (["Zed|ingredient|Oats, milk"], "Zed contains oats and milk."),
        (["Zed|ingredient|Oats, Milk, Sour Cream, Figs"], "Zed contains oats, milk, sour cream and figs."),
        (["Zed|localName|Oat bun, bap, cob"], "The local names of Zed are oat bun, bap and cob."),
        (["Oa|isPartOf|One Union"], "Oa is part of One Union."),
        (["Zed|latinName|Oa"], "The Latin name of Zed is Oa."),
        (["Zed|keeper|Al Bo"], "The keeper of Zed is Al Bo."),
        (["Al Bo|placeOfBirth|Oa"], "Al Bo was born in Oa."),
        (["Peru|leaderName|Al Bo"], "Peru is led by Al Bo."),
        (["Oa|isPartOf|Philippines"], "Oa is part of the Philippines."),
        (["Oa|isPartOf|Hanseatic League"], "Oa is part of the Hanseatic League."),
        (["Zed|course|Dessert", "Oa|course|Dessert"], "Zed is a dessert. Oa is also a dessert."),
    ],
)
def test_wordings_fit_their_values(realizer, triples, text):
    assert said(realizer, *triples) == text


@pytest.mark.parametrize(
    ("triples", "text"),
    [
        (["Zed|offshoot|Oa"], "An offshoot of Zed is Oa."),
        (["Al Bo|club|Oa"], "Al Bo has played for Oa."),
        (["Al Bo|club|Oa", "Al Bo|club|Ub"], "Al Bo has played for Oa and Ub."),
        (["Zed|league|Oa"], "Zed plays in the Oa league."),
        (["Zed|boatRacing|Oa"], "Oa is a racing boat of Zed."),
        (["Al Bo|nationality|Peru"], "Al Bo is from Peru."),
        (["Al Bo|nationality|French"], "Al Bo is French."),
        (
            ["Ub Hall|country|Peru", "Peru|export|Oa", "Peru|export|Ica"],
            "Ub Hall is located in Peru, where Oa and Ica are exports.",
        ),
        (["Al Bo|birthPlace|Oa", "Oa|state|Ica"], "Al Bo was born in Oa, Ica."),
    ],
)
def test_of_the_writers_wordings_the_one_that_is_sure_to_hold(realizer, triples, text):
    assert said(realizer, *triples) == text


def test_no_phrase_for_several_triples_turns_one_round(realizer):
    assert "is an offshoot of" not in said(realizer, "Zed|origin|Peru", "Zed|offshoot|Oa")


def test_two_types_that_read_alike_are_told_apart(realizer):
    assert said(realizer, "Peru|leaderTitle|Mayor") == "Peru is led by the Mayor."
    assert "leader title of Peru" in said(realizer, "Peru|leaderTitle|Mayor", "Peru|leader|Al", apart=True)


@pytest.mark.parametrize(
    ("triples", "text"),
    [
        (["Oa|has to its north|Ub"], "Oa has Ub to its north."),
        (["Oa|member|Ub", "Oa|member|Ely"], "Oa has Ub and Ely as members."),
        (["Al Bo|given|Ub"], "Al Bo was given Ub."),
        (["Oa|starring|Al Bo"], "Oa stars Al Bo."),
        (["Oa|broadcastedBy|Ub"], "Oa was broadcast by Ub."),
        (["Al Bo|died|1901-02-03"], "Al Bo died on February 3, 1901."),
        (["Al Bo|deathYear|1901"], "Al Bo died in 1901."),
        (["Oa|homeport|Ub"], "The home port of Oa is Ub."),
        (["Oa|2nd_deck|Ub"], "The second deck of Oa is Ub."),
        (["Oa|founder|Al Bo", "Al Bo|birthPlace|Ub"], "Oa was founded by Al Bo, who was born in Ub."),
        (["Oa|venue|Ely", "Oa|motto|Ub"], "The venue of Oa is Ely, and its motto is Ub."),
    ],
)
def test_a_predicate_never_seen_reads_as_english(realizer, triples, text):
    assert said(realizer, *triples) == text


@pytest.mark.parametrize(("opens", "text"), [(True, " bag is included."), (False, " bag are included.")])
def test_the_verb_agrees_with_one_only_as_its_subject(opens, text):
    assert English().after_one(" bags are included.", opens, ()) == text
