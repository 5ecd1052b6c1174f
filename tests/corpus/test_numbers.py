"""Which field each written number is given to, and the roles of parties."""

from collections import Counter
from random import Random

import pytest

from plansmith.corpus.annotations import Kind
from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.expressions.scope import Scope
from plansmith.corpus.facts.roles import Role
from plansmith.corpus.tagger.numbers import blocks
from plansmith.corpus.tagger.numbers.scaling import VIEWS
from plansmith.corpus.tagger.numbers.views import CLOCK, YEAR, view
from tests.corpus.tagging_cases import Tagged, fields, made_up, readings


def simulated(make, count=60):
    random = Random(0)
    return [make(random) for _ in range(count)]


@pytest.mark.parametrize("language", ["en", "other"])
def test_an_inexact_number_goes_to_its_contexts_field_though_another_equals_it(language):
    def forecast(random):
        low, wind = random.randint(10, 50), random.randint(10, 50)
        return fields(f"Zib zab {low + random.randint(-2, 2)}. Fum {wind} lod.", a=low, b=wind)

    tagged = Tagged(fields("Zib zab 31. Fum lod.", a=33, b=31), *simulated(forecast), language=language)
    assert readings(tagged)[0] == [("31", "a", Kind.COMPUTED, "value")]


def test_another_quantity_that_is_close_to_a_field_is_not_that_field():
    def quote(random):
        price = random.randint(100, 900)
        before = price + random.choice([-1, 1]) * random.randint(1, 9)
        return fields(f"It opened at {before}." + random.choice(["", f" It closed at {price}."]), close=price)

    assert {kind for text in readings(Tagged(*simulated(quote))) for _, _, kind, _ in text} == {Kind.LITERAL}


def test_a_number_of_the_wording_is_no_field_that_happens_to_equal_it():
    def review(random):
        stars, rooms = random.randint(1, 5), random.randint(1, 6)
        return fields(f"It got {stars} out of 5.", stars=stars, rooms=rooms)

    assert Counter(field for text in readings(Tagged(*simulated(review))) for _, field, *_ in text) == {
        "stars": 60
    }


@pytest.mark.parametrize(
    ("value", "written", "expression"),
    [
        (lambda n: -n / 10, lambda n: f"{n / 10}%", "abs(value):.1f"),
        (lambda n: f"-{n / 10}%", lambda n: f"{n / 10}%", "abs(value):.1f"),
        (lambda n: n, lambda n: (n + 5) // 10 * 10, "round(value, -1)"),
        (lambda n: n / 10, lambda n: (n + 5) // 10, "round(value)"),
        (lambda n: n, lambda n: (n + 2) // 5 * 5, "nearest(value, 5)"),
        (lambda n: n * 997, lambda n: f"${n * 997 / 100:,.2f}", "value / 100:,.2f"),
        (lambda n: n * 100_000 + 1234, lambda n: f"{n / 10} million", "round(value / 1000000, 1):.1f"),
        (lambda n: n / 100, lambda n: f"{n} percent", "value * 100"),
        (lambda n: n, lambda n: f"{n // 60}:{n % 60:02}", "clock(value)"),
        (lambda n: f"{1100 + n}-03-04", lambda n: 1100 + n, "year(value)"),
    ],
)
def test_a_habit_of_computing_is_found(value, written, expression):
    numbers = Random(0).sample(range(101, 900), 12)
    tagged = Tagged(*[fields(f"It came to {written(n)} then.", x=value(n), y=n % 7) for n in numbers])
    assert [[reading[1:] for reading in text] for text in readings(tagged)] == [
        [("x", Kind.COMPUTED, expression)]
    ] * len(numbers)
    assert tagged.foreign() == []


@pytest.mark.parametrize("value", [-12.345, 7, 2650, 1234567, "12.5 kg", "2001-05-01"])
def test_each_view_is_what_its_expression_gives(value):
    facts = Tagged(fields("It is.", x=value)).facts
    found = {name: result for name in (*VIEWS, YEAR, CLOCK) if (result := view(facts.value(0), name))}
    assert found
    assert found == {name: parse_expression(name).evaluate(Scope(facts, 0)) for name in found}


def test_a_long_number_that_equals_one_field_is_not_taken_to_be_near_another():
    def stock(random):
        low, high = (random.randrange(10**5, 10**6) for _ in range(2))
        return fields(f"It ran from {low + random.choice((-900, 0, 700))} to {high}.", low=low, high=high)

    found = readings(Tagged(*simulated(stock), fields("It ran from 512347 on.", low=512001, high=512347)))
    assert {tuple(field for _, field, *_ in text) for text in found[:-1]} == {("low", "high")}
    assert "low" not in [field for _, field, *_ in found[-1]]


def test_very_many_numbers_are_fitted_in_samples_to_the_same_end(monkeypatch):
    def sale(random):
        cents, count = random.randint(101, 9000), random.randint(2, 99)
        return fields(f"We sold {count} at {cents / 100:.2f} each.", cents=cents, count=count)

    records = simulated(sale, 90)
    whole = readings(Tagged(*records))
    assert {len(text) for text in whole} == {2}
    monkeypatch.setattr(blocks, "MOST_NUMBERS", 70)
    assert readings(Tagged(*records)) == whole


def test_random_numbers_are_given_to_no_field_or_view():
    def noise(random):
        data = {name: random.randint(1, 99) for name in "abcdef"}
        return fields(
            "We saw {} birds, {} cats and {} dogs.".format(*random.choices(range(1, 100), k=3)), **data
        )

    assert not any(readings(Tagged(*simulated(noise, 200))))


def match(random, first=max):
    points = dict(zip(("home", "away"), random.sample(range(60, 120), 2), strict=True))
    names = {side: made_up(random) for side in points}
    one = first(points, key=points.get)
    (other,) = points.keys() - {one}
    margin = abs(points[one] - points[other])
    text = f"{names[one]} met {names[other]}, {points[one]}-{points[other]}. The gap was {margin} points."
    return fields(text, **names, **{f"{side}_points": n for side, n in points.items()})


@pytest.mark.parametrize(("first", "order"), [(max, ["higher", "lower"]), (min, ["lower", "higher"])])
def test_parties_that_are_ordered_by_comparison_get_roles(first, order):
    tagged = Tagged(*simulated(lambda random: match(random, first), 30))
    sides = ("home", "away")
    assert tagged.corpus.domain.roles == (
        Role("higher", sides, "points", True),
        Role("lower", sides, "points", False),
    )
    assert tagged.corpus.topic is None
    assert [kind for kind, _ in tagged.said()[0]] == [*order, *[f"{role}.points" for role in order]]
    assert {text[-1][1] for text in readings(tagged)} == {"points_difference"}
    assert [formula.text for formula in tagged.corpus.domain.formulas] == ["higher.points - lower.points"]


def test_a_fixed_side_first_is_no_role_and_decides_a_draw():
    draw = fields("Aba drew 70-70 with Ibo.", home="Aba", away="Ibo", home_points=70, away_points=70)
    tagged = Tagged(draw, *simulated(lambda random: match(random, lambda *_, key: "home"), 30))
    assert tagged.corpus.domain.roles == ()
    assert [field for _, field, *_ in readings(tagged)[0]] == ["home_points", "away_points"]


def test_members_and_pronouns_belong_to_the_item_last_named():
    def race(random):
        crew = [
            {
                "name": f"{made_up(random)} {made_up(random)}",
                "x": random.randint(2, 5),
                "y": random.randint(2, 5),
            }
            for _ in range(8)
        ]
        words = ["zero", "one", "two", "three", "four", "five"]
        told = random.sample(crew, 3)
        text = " ".join(
            f"{one['name']} shone. He had {words[one['x']]} laps, "
            f"and {one['name'].split()[1]} took {one['y']} buoys."
            for one in told
        )
        return fields(text, crew=crew), [one["name"] for one in told]

    records, told = zip(*simulated(race, 20), strict=True)
    for (facts, (sentences,)), names in zip(Tagged(*records).corpus.with_facts(), told, strict=True):
        for sentence, name in zip(sentences[1::2], names, strict=True):
            said = [facts.facts[one.fact] for one in sentence.said]
            assert [(facts.values[fact.subject].text, fact.type) for fact in said] == [
                (name, "crew.x"),
                (name, "crew.y"),
            ]
            pronoun = sentence.mentions[0]
            assert (pronoun.kind, facts.values[pronoun.entity].text) == (Kind.PRONOUN, name)


def test_a_word_that_equals_a_constant_says_it_only_beside_its_name():
    flats = [
        fields(f"It is one of ours. It has one lift and {n} rooms.", lifts=1, rooms=n) for n in range(2, 22)
    ]
    (first, second) = Tagged(*flats).said()
    assert (first, second) == ([], [("lifts", "one"), ("rooms", "2")])


def test_two_scales_of_one_field_in_another_language():
    def result(random):
        amount, (scale, word) = random.randint(11, 999), random.choice([(6, "Millionen"), (9, "Milliarden")])
        return fields(
            f"Es waren {amount // 10},{amount % 10} {word}.", umsatz=amount * 10 ** (scale - 1) + 77
        )

    assert Counter(text[0][3] for text in readings(Tagged(*simulated(result), language="de"))).keys() == {
        "round(value / 1000000, 1):.1f",
        "round(value / 1000000000, 1):.1f",
    }
