"""How the sentences of a text hang together: who is the subject, how it is named again, and the commas."""

import pytest

from plansmith.corpus.readers.reading import to_record
from tests.realizer.corpora import learn, names, write


def almanac():
    """Simulated triples about guilds, their masters and their cups."""
    name, rows = names(31), []

    def add(triples, *texts):
        rows.append({"triples": [list(triple) for triple in triples], "texts": list(texts)})

    for at in range(14):
        guild, town, cup, other, craft = (next(name) for _ in range(5))
        master = f"Jo {next(name)}"
        led, seat, sized = (guild, "master", master), (guild, "seat", town), (guild, "size", 20 + at)
        plays, made = (guild, "cup", cup), (guild, "product", craft)
        add([led], *[f"{master} is the master of {guild}."] * 3, f"{guild} is led by {master}.")
        add([(master, "birthPlace", town)], f"{master} was born in {town}.")
        add([led, (master, "birthPlace", town)], f"{master} is the master of {guild}. He was born in {town}.")
        add([led, (master, "birthPlace", town)], f"{guild} is led by {master}, who was born in {town}.")
        add([seat], f"{guild} meets in {town}.")
        add(
            [sized, seat],
            *[f"{guild} has {20 + at} members. {one} meets in {town}." for one in ("It", "The club")],
        )
        add(
            [seat, plays], *[f"{guild} meets in {town}. {one} plays for {cup}." for one in ("It", "The club")]
        )
        add([seat, made], f"{guild} meets in {town}. The club makes {craft}.")
        add([made], f"{guild} makes {craft}.")
        add([made, seat], f"{guild} makes {craft} and meets in {town}.")
        add([(guild, "motto", other)], f"The motto of {guild} is {other}.")
        add([(guild, "wares", other)], f"The wares of {guild} are {other}.")
        add([(guild, "rival", other)], f"{guild}'s rival is {other}.")
        add([(guild, "branch", other)], f"A branch of {guild} is {other}.")
        add([(cup, "holder", other)], f"The holder of {cup} is {other}.")
        add([(town, "tribe", other)], *[f"{other} is a tribe in {town}."] * 3, f"{town}'s tribe is {other}.")
        add([(town, "isPartOf", other)], f"{town} is part of {other}.")
        add([(guild, "course", craft)], f"{guild} is a {craft}.")
    return rows


@pytest.fixture(scope="module")
def realizer():
    return learn(almanac())[0]


def said(realizer, *groups):
    """The text for groups of triples, each as in "Ub|seat|Oa; Ub|size|9"."""
    triples = [[triple.split("|") for triple in group.split("; ")] for group in groups]
    numbers = iter(range(sum(map(len, triples))))
    return write(
        realizer, {"triples": sum(triples, [])}, [[next(numbers) for _ in own] for own in triples]
    ).text


def test_a_subject_comes_before_its_value_where_the_text_goes_on(realizer):
    assert said(realizer, "Ub|master|Al Bo") == "Al Bo is the master of Ub."
    assert said(realizer, "Ub|master|Al Bo; Al Bo|birthPlace|Oa") == "Ub is led by Al Bo, who was born in Oa."


def test_a_noun_of_the_writers_takes_a_possessive_or_a_relative(realizer):
    assert said(realizer, "Ub|motto|Oa") == "The motto of Ub is Oa."
    assert said(realizer, "Ub|seat|Ely", "Ub|motto|Oa") == "Ub meets in Ely. Its motto is Oa."
    assert said(realizer, "Ub|cup|Ica; Ica|holder|Oa") == "Ub plays for Ica, whose holder is Oa."


def test_no_pronoun_follows_the_introduction_of_something_new(realizer):
    assert "its" not in said(realizer, "Ub|branch|Oa; Ub|motto|Ica").lower().split()


def test_no_pronoun_stands_for_an_owner_after_its_possession_was_the_subject(realizer):
    assert said(realizer, "Ub|rival|Oa", "Ub|seat|Ely") == "Ub's rival is Oa. The club meets in Ely."


def test_a_place_does_not_repeat_the_qualifier_of_its_subject(realizer):
    assert said(realizer, "Ely,_Ohio|isPartOf|Oa_County,_Ohio") == "Ely, Ohio is part of Oa County."
    assert said(realizer, "Ely,_Ohio|isPartOf|Oa_County,_Utah") == "Ely, Ohio is part of Oa County, Utah."


def test_one_of_several_is_not_called_the_only_one(realizer):
    assert said(realizer, "Ub|seat|Ely", "Ely|tribe|Oa") == "Ub meets in Ely. Oa is a tribe in Ely."


@pytest.mark.parametrize(
    ("last", "text"),
    [
        ("Ub|cup|Ica", "The club plays for Ica."),
        ("Ub|cup|Ica; Ub|youthClub|Zed", "Ub plays for Ica"),
        ("Ub|cup|Ica; Ub|orbit|Zed", "Ub plays for Ica"),
    ],
)
def test_a_subject_is_called_what_writers_call_its_like_unless_that_is_in_doubt(realizer, last, text):
    assert f"Oa. {text}" in said(realizer, "Ub|seat|Ely; Ely|isPartOf|Oa", last)


def test_a_long_list_has_a_sentence_to_itself(realizer):
    assert said(realizer, "Ub|seat|Ely; Ub|wares|Oa") == "Ub meets in Ely, and its wares are Oa."
    assert said(realizer, "Ub|seat|Ely; Ub|wares|Oa, Ica, Zed, Ob").startswith("Ub meets in Ely. Its wares")


def test_a_comma_ends_a_list_before_the_next_verb(realizer):
    assert said(realizer, "Ub|product|Oa; Ub|product|Ica; Ub|seat|Ely") == (
        "Ub makes Oa and Ica, and meets in Ely."
    )


def test_also_looks_back_over_other_words(realizer):
    text = said(realizer, "Ub|course|Oa; Ub|seat|Ely", "Zed|course|Oa")
    assert text == "Ub is an Oa and meets in Ely. Zed is also an Oa."


def catalogue():
    """Simulated lamps, each named once."""
    name, rows = names(32), []
    for at in range(30):
        data = {"name": f"{next(name)} lamp", "price": 20 + 3 * at, "days": 50 - at}
        data["parts"] = [{"part": next(name), "weight": 100 + 7 * at + n} for n in range(2)]
        parts = " ".join(f"{one['part']} weighs {one['weight']} grams." for one in data["parts"])
        text = f"The {data['name']} costs ${data['price']}. {parts} Delivery takes {data['days']} days."
        rows.append({"data": data, "texts": [text]})
    return rows


def test_a_catalogue_keeps_its_article_and_its_topic_is_understood_after_an_item():
    realizer = learn(catalogue())[0]
    row = {"data": {"name": "Zed lamp", "price": 44, "days": 30, "parts": [{"part": "Oa", "weight": 150}]}}
    kinds = [fact.type for fact in realizer.domain.facts(to_record(row)).facts]
    groups = [[kinds.index(kind) for kind in own] for own in (["price"], ["parts", "parts.weight"], ["days"])]
    assert write(realizer, row, groups).text == (
        "The Zed lamp costs $44. Oa weighs 150 grams. Delivery takes 30 days."
    )


def test_sentences_of_one_group_that_open_alike_are_joined():
    name, rows = names(33), []
    for at in range(30):
        data = {
            "name": next(name),
            "town": next(name),
            "rest": 2 + at % 9,
            "food": next(name),
            "walk": 20 + at,
        }
        parts = ["rest for {rest} hours", "eat at {food}", "walk {walk} miles"]
        text = "{name} is in {town}. " + " ".join(f"The plan is to {part}." for part in parts)
        rows.append({"data": data, "texts": [text.format(**data)]})
    realizer, row = (
        learn(rows)[0],
        {"data": {"name": "Oa", "town": "Ely", "rest": 3, "food": "Ub", "walk": 25}},
    )
    assert write(realizer, row, [[1], [2, 3], [4]]).text.endswith(
        "plan is to rest for 3 hours and to eat at Ub. The plan is to walk 25 miles."
    )


@pytest.mark.parametrize(("opening", "subject"), [("Der Wein ", "Er"), ("", "Oa")])
def test_a_topic_has_the_gender_of_the_noun_that_always_introduces_it(opening, subject):
    name, rows = names(34), []
    for at in range(30):
        data = {"name": next(name), "ort": next(name), "preis": 5 + at}
        text = f"{opening}{data['name']} ist aus {data['ort']}. Er kostet {data['preis']} Euro."
        rows.append({"data": data, "texts": [text]})
    text = write(learn(rows)[0], {"data": {"name": "Oa", "ort": "Ub", "preis": 9}}, [[1], [2]]).text
    assert f". {subject} kostet 9 Euro" in text


def test_also_marks_a_verb_that_a_subject_has_just_had(realizer):
    assert said(realizer, "Ub|seat|Ely", "Ub|seat|Oa") == "Ub meets in Ely. It also meets in Oa."
