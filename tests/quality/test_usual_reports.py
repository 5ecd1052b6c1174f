"""Simulated reports of common shapes come back as their writers would put them."""

from datetime import date, timedelta
from random import Random

import pytest

import plansmith

TEAMS = ["Larks", "Owls", "Finches", "Herons", "Swifts", "Wrens"]


def test_a_verb_for_a_margin_is_not_taken_for_an_answer_that_goes_with_it(writer):
    def example(random, _):
        (home, away), goals = random.sample(TEAMS, 2), random.sample(range(1, 9), 2)
        keepers = random.sample(["Ana Moss", "Bo Reed", "Fay Elm", "Gus Fern", "Ivo Ash"], 2)
        sides = [
            {"team": team, "goals": n, "keeper": keeper, "saves": random.randint(15, 45)}
            for team, n, keeper in zip((home, away), goals, keepers, strict=True)
        ]
        low, high = sorted(sides, key=lambda side: side["goals"])
        margin = high["goals"] - low["goals"]
        extra = margin == 1 and random.random() < 0.6
        verb = "edged" if margin == 1 else "routed" if margin > 3 else "beat"
        text = f"The {high['team']} {verb} the {low['team']} {high['goals']}-{low['goals']}"
        text += (
            f"{' in overtime' * extra}. {high['keeper']} made {high['saves']} saves for the {high['team']}."
        )
        return {"home": sides[0], "away": sides[1], "overtime": extra}, text

    write = writer(example)
    for goals, overtime, verb in ((2, False, "routed"), (5, False, "beat"), (6, True, "edged")):
        home = {"team": "Owls", "goals": goals, "keeper": "Bo Reed", "saves": 20}
        away = {"team": "Wrens", "goals": 7, "keeper": "Fay Elm", "saves": 31}
        result = f"The Wrens {verb} the Owls 7-{goals}{' in overtime' * overtime}."
        assert (
            write(home=home, away=away, overtime=overtime) == f"{result} Fay Elm made 31 saves for the Wrens."
        )


def test_dates_in_brackets_may_stand_between_a_name_and_its_verb(writer):
    def example(random, name):
        born, trade = (
            date(1940, 1, 1) + timedelta(random.randint(0, 20000)),
            random.choice(["painter", "chemist"]),
        )
        return {"born": str(born), "trade": trade}, f"{name} (born {born.day} {born:%B %Y}) is a {trade}."

    assert writer(example)(born="1970-03-04", trade="chemist") == "Xanby (born 4 March 1970) is a chemist."


def test_a_sentence_may_speak_of_its_subject_twice(writer):
    def example(random, name):
        price, estimate = random.sample(range(100, 900), 2)
        side = "above" if price > estimate else "below"
        text = f"{name} sold for £{price}, {side} its estimate of £{estimate}."
        return {"price": price, "estimate": estimate}, text

    assert writer(example)(price=300, estimate=450) == "Xanby sold for £300, below its estimate of £450."


def test_the_one_phrase_of_a_value_is_kept_though_its_field_s_other_values_are_spelt(writer):
    def example(random, name):
        size = random.choice(["none", "small", "large"])
        found = "No pleural effusion." if size == "none" else f"{size.title()} pleural effusion."
        return {"effusion": size, "age": (age := random.randint(20, 90))}, f"{name} is {age}. {found}"

    assert writer(example)(effusion="none", age=50) == "Xanby is 50. No pleural effusion."


def test_only_the_head_of_a_list_is_said_where_writers_stop_there(writer):
    def example(random, name):
        cast = random.sample(["Ana Moss", "Bo Reed", "Fay Elm", "Gus Fern", "Ivo Ash"], random.randint(2, 5))
        return {"cast": cast}, f"{name} stars {cast[0]} and {cast[1]}."

    assert writer(example)(cast=["Jo Oak", "Al Yew", "Di Fir"]) == "Xanby stars Jo Oak and Al Yew."


def test_a_field_whose_name_only_tells_what_a_figure_counts_is_not_said(writer):
    def example(random, name):
        sold, seats = random.randint(20, 170), random.randint(180, 220)
        return {
            "sold": sold,
            "seats": seats,
        }, f"{name} carried {sold} people, leaving {seats - sold} seats empty."

    assert writer(example)(sold=140, seats=200) == "Xanby carried 140 people, leaving 60 seats empty."


@pytest.mark.parametrize("field", ["benchmark", "benchmark_return"])
def test_a_field_that_writers_only_compare_with_is_not_given(writer, field):
    def example(random, name):
        own, other = random.sample(range(1, 40), 2)
        text = f"{name} gained {own}%, {'beating' if own > other else 'trailing'} the benchmark."
        return {"fund_return": own, field: other}, text

    assert writer(example)(fund_return=9, **{field: 20}) == "Xanby gained 9%, trailing the benchmark."


def items_example(first, second):
    def example(random, name):
        runs = random.sample(range(10, 99), 5)
        names = random.sample(["Ana Moss", "Bo Reed", "Fay Elm", "Gus Fern", "Ivo Ash", "Jo Oak"], 5)
        items = [
            {"name": a, "runs": b, "balls": b + random.randint(-5, 9)}
            for a, b in zip(names, runs, strict=True)
        ]
        top, ground = (
            sorted(items, key=lambda item: -item["runs"]),
            random.choice(["Ely", "Ayr", "Rye", "Wick"]),
        )
        text = f"{name} played. {first.format(ground=ground, **top[0])} {second.format(**top[1])}"
        return {"batters": items, "ground": ground}, text

    return example


BATTERS = [
    {"name": name, "runs": runs, "balls": balls}
    for name, runs, balls in (
        ("Al Yew", 71, 78),
        ("Di Fir", 80, 76),
        ("Em Box", 12, 9),
        ("Cy Bay", 30, 31),
        ("Lu Lime", 25, 29),
    )
]


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ("{name} top-scored with {runs} from {balls} balls.", "Di Fir top-scored with 80 from 76 balls."),
    ],
)
def test_the_first_item_keeps_its_own_sentence(writer, first, expected):
    text = writer(items_example(first, "{name} added {runs}."))(batters=BATTERS, ground="Rye")
    assert f"{expected} Al Yew added 71." in text


def test_a_number_may_be_joined_to_a_capital(writer):
    def example(random, name):
        junction, width, gas = random.randint(1, 30), random.randint(140, 260), random.randint(300, 900)
        data = {"junction": junction, "width_mm": 10 * width, "gas": gas}
        return data, f"{name} is at J{junction}. It measures L{width * 10} mm and gives {gas} g of CO2."

    text = writer(example)(junction=44, width_mm=1800, gas=500)
    assert text == "Xanby is at J44. It measures L1800 mm and gives 500 g of CO2."


def test_between_two_ranges_a_wording_only_loses_its_modifier(writer):
    def example(random, name):
        size, km = random.choice([random.randint(20, 35), random.randint(60, 75)]) / 10, random.randint(2, 99)
        word = "minor" if size < 4 else "strong"
        return {"size": size, "km": km}, f"A {word} magnitude {size} tremor struck {km} km from {name}."

    write = writer(example)
    assert write(size=2.9, km=40) == "A minor magnitude 2.9 tremor struck 40 km from Xanby."
    assert write(size=4.8, km=40) == "A magnitude 4.8 tremor struck 40 km from Xanby."


def test_a_verb_does_not_agree_with_a_name_in_an_opening_phrase(writer):
    def example(random, name):
        lifts = random.randint(3, 40)
        return {"lifte": lifts}, f"Im Skigebiet {name} sind heute {lifts} Lifte in Betrieb."

    assert writer(example)(lifte=17) == "Im Skigebiet Xanby sind heute 17 Lifte in Betrieb."


def test_an_object_pronoun_beside_the_topic_is_not_the_topic(writer):
    def example(random, name):
        far, height = random.sample(range(5, 40), 2)
        reach = "could" if height > far else "could not"
        text = f"{name} is {height} m tall. It is {far} m from the road, and {reach} reach it in a fall."
        return {"height": height, "far": far}, text

    assert "reach Xanby" not in writer(example)(height=30, far=12)


@pytest.mark.parametrize("pronouns", [["Sie"], ["Sie", "Er"]])
def test_no_stock_noun_stands_for_a_pronoun_of_a_record_without_a_name(tmp_path, pronouns):
    random, rows = Random(0), []
    for _ in range(60):
        power, year = random.randint(10, 90), random.randint(1980, 2020)
        text = f"Die Anlage im Keller leistet {power} kW. {random.choice(pronouns)} stammt von {year}."
        rows.append({"data": {"leistung": power, "baujahr": year}, "texts": [text]})
    model = plansmith.learn(rows, tmp_path / "run", generations=0, workers=1)
    text = model.generate({"leistung": 20, "baujahr": 1996}).text
    assert text.endswith("Sie stammt von 1996." if len(pronouns) == 1 else "Baujahr: 1996.")


@pytest.mark.parametrize("link", ["around", "reaching"])
def test_a_noun_is_not_dropped_as_if_it_were_a_modifier(writer, link):
    def example(random, name):
        degrees, wind, part = random.randint(5, 30), random.randint(3, 40), random.choice(["day", "night"])
        noun = "high" if part == "day" else "low"
        text = f"{name} has {wind} mph winds, with a {noun} {link} {degrees}."
        return {"degrees": degrees, "wind": wind, "part": part}, text

    assert f"a {link}" not in writer(example)(degrees=12, wind=20, part="dusk")


def test_a_number_that_writers_name_but_never_give_is_not_published(writer):
    def example(random, name):
        team = random.choice(["Sales", "Legal", "Stores"])
        return {
            "team": team,
            "bonus": random.randint(10, 99) * 100,
        }, f"{name} works in {team}. The bonus was paid."

    assert writer(example)(team="Legal", bonus=4700) == "Xanby works in Legal."
