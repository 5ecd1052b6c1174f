"""Simulated corpora that were chosen by what they say: every text has the word, and none refutes it."""

from datetime import date

import pytest

import plansmith
from tests.quality.conftest import NAMES

LANDS = ["France", "Spain", "Italy", "Poland"]


def summer_day(random):
    return str(date(random.randint(2021, 2023), random.randint(6, 8), random.randint(1, 28)))


@pytest.mark.parametrize(
    ("text", "word", "fields", "inside", "outside"),
    [
        ("{name} soared {change}%.", "soared", {"change": (15, 60)}, {"change": 90}, {"change": 1}),
        (
            "{name} thrashed the visitors {goals}-{conceded}.",
            "thrashed",
            {"goals": (5, 9), "conceded": (0, 2)},
            {"goals": 5, "conceded": 0},
            {"goals": 1, "conceded": 0},
        ),
        (
            "{name} is available for ${price}.",
            "available",
            {"price": (4, 90), "stock": (1, 300)},
            {"price": 9, "stock": 400},
            {"price": 9, "stock": 0},
        ),
        (
            "{name} left on time from platform {platform}.",
            "on time",
            {"platform": (1, 12), "delay": (0, 3)},
            {"platform": 2, "delay": 0},
            {"platform": 2, "delay": 45},
        ),
        (
            "{name} was approved in {land}.",
            "approved",
            {"land": lambda random: random.choice(LANDS), "votes_for": (20, 60), "votes_against": (0, 15)},
            {"land": "Peru", "votes_for": 30, "votes_against": 10},
            {"land": "Spain", "votes_for": 10, "votes_against": 20},
        ),
        (
            "{name} is a European hotel with {rooms} rooms. It is in {land}.",
            "European",
            {"land": lambda random: random.choice(LANDS), "rooms": (5, 90)},
            {"land": "Spain", "rooms": 20},
            {"land": "Peru", "rooms": 20},
        ),
        (
            "{name} is a summer fair held on {day}.",
            "summer",
            {"day": summer_day},
            {"day": "2025-07-01"},
            {"day": "2025-01-10"},
        ),
        (
            "{name} a un retard léger de {retard} minutes.",
            "léger",
            {"retard": (2, 12)},
            {"retard": 5},
            {"retard": 180},
        ),
        (
            "{name} left. Its load of {load} kg complies with the payload of {payload} kg.",
            "complies",
            {"load": (200, 900), "payload": (950, 1200)},
            {"load": 800, "payload": 1000},
            {"load": 800, "payload": 600},
        ),
        (
            "{name} was delivered to {land}.",
            "delivered",
            {
                "land": lambda random: random.choice(LANDS),
                "state": lambda random: random.choice(["dry", "wet"]),
            },
            {"land": "Peru", "state": "wet"},
            {"land": "Spain", "state": "lost"},
        ),
        (
            "{name} sold for ${bid}.",
            "sold",
            {"bid": (200, 300), "bid_floor": (100, 200)},
            {"bid": 210, "bid_floor": 150},
            {"bid": 210, "bid_floor": 250},
        ),
        (
            "{name} paid £{fee} promptly.",
            "promptly",
            {"fee": (9, 90), "days": (0, 3)},
            {"fee": 20, "days": 1},
            {"fee": 20, "days": 40},
        ),
        (
            "{name} ran cleanly in {seconds} seconds.",
            "cleanly",
            {"seconds": (4, 900), "errors": lambda _: []},
            {"seconds": 20, "errors": []},
            {"seconds": 20, "errors": ["E1"]},
        ),
        (
            "{name} is a vegetarian dish and costs ${price}. It has {parts[0]} and {parts[1]}.",
            "vegetarian",
            {"price": (4, 20), "parts": lambda random: random.sample(["rice", "tofu", "kale", "leek"], 2)},
            {"price": 9, "parts": ["rice", "kale"]},
            {"price": 9, "parts": ["rice", "beef"]},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and "{" not in value else "",
)
def test_a_word_of_every_text_keeps_to_records_like_theirs(writer, text, word, fields, inside, outside):
    def example(random, name):
        data = {key: how(random) if callable(how) else random.randint(*how) for key, how in fields.items()}
        return data, text.format(name=name, **data)

    write = writer(example)
    assert word in write(**inside) and word not in write(**outside)


def test_an_adjective_is_not_kept_beside_a_triple_s_number(tmp_path):
    rows = [
        {"triples": [[name, "population", size]], "texts": [f"{name} has a large population of {size}."]}
        for name, size in zip(NAMES, map(str, range(500_003, 900_000, 7919)), strict=False)
    ]
    model = plansmith.learn(rows, tmp_path / "run", generations=0, workers=1)
    text = model.generate({"triples": [["Xanby", "population", "12"]]}).text
    assert "population" in text and "12" in text and "large" not in text


def test_a_word_for_a_share_keeps_to_its_side_of_a_half(writer):
    def example(random, name):
        runs = random.randint(6, 30)
        open_runs = random.randint(runs // 2 + 1, runs - 1)
        text = f"La plupart des pistes de {name} sont ouvertes, soit {open_runs} sur {runs}."
        return {"ouvertes": open_runs, "pistes": runs}, text

    write = writer(example)
    assert "plupart" in write(ouvertes=15, pistes=20) and "plupart" not in write(ouvertes=10, pistes=20)


def test_items_that_have_nothing_are_not_counted(writer):
    def example(random, name):
        kinds = random.sample(["teal", "knot", "dunlin", "curlew", "wigeon"], random.randint(2, 5))
        counts = [{"species": kind, "birds": random.randint(30, 400)} for kind in kinds]
        return {"counts": counts}, f"{name} had birds of {len(kinds)} species."

    write, teal = writer(example), {"species": "teal", "birds": 40}
    assert "2 species" in write(counts=[teal, {"species": "knot", "birds": 50}])
    assert "2 species" not in write(counts=[teal, {"species": "knot", "birds": 0}])


def test_a_field_that_is_said_only_where_it_differs_from_the_topic_keeps_to_that(writer):
    def example(random, name):
        reviser = random.choice([name, random.choice(NAMES), random.choice(NAMES)])
        words = random.randint(200, 9000)
        check = "Nobody else read it." if reviser == name else f"It was checked independently by {reviser}."
        return {"reviser": reviser, "words": words}, f"{name} translated {words} words. {check}"

    write = writer(example)
    assert "independently" in write(reviser="Ode", words=900)
    assert "independently" not in write(reviser="Xanby", words=900)


def test_a_comment_keeps_to_a_field_that_its_sentences_name(writer):
    def example(random, name):
        pieces, cracked = random.randint(20, 60), random.randint(1, 5)
        loss = (
            "A single piece cracked." if cracked == 1 else f"Only {cracked} cracked, and the rest were fine."
        )
        return {"pieces": pieces, "cracked": cracked}, f"{name} fired {pieces} pieces. {loss}"

    write = writer(example)
    assert "the rest" in write(pieces=30, cracked=5) and "the rest" not in write(pieces=5, cracked=5)


def test_a_comment_keeps_to_an_unsaid_limit_as_its_own_records_did(writer):
    def example(random, name):
        limit, method = random.choice([6, 8, 10, 12]), random.choice(["stoppage", "decision"])
        last = random.randint(2, limit - 1) if method == "stoppage" else limit
        text = f"{name} won by {method} in round {last}{', with time to spare' * (last < limit)}."
        return {"method": method, "round": last, "limit": limit}, text

    write = writer(example)
    assert "spare" in write(method="stoppage", round=6, limit=8)
    assert "spare" not in write(method="stoppage", round=6, limit=6)


def test_a_number_is_not_said_without_the_paraphrase_that_tells_what_it_counts(writer):
    def example(random, name):
        wins, losses = random.randint(8, 30), random.choice([0, 0, 2, 3, 5])
        draws = random.randint(0, 2) * bool(losses)
        told = f"now has {wins} wins" if losses else f"has won every fight, {wins} in all"
        return {"wins": wins, "losses": losses, "draws": draws}, f"{name} {told}."

    write = writer(example)
    assert "won every fight, 12 in all" in write(wins=12, losses=0, draws=0) and "has 12 in all" not in write(
        wins=12, losses=0, draws=1
    )


def test_a_name_after_an_elided_word_keeps_to_the_items_seen(writer):
    def example(random, name):
        lands, rooms = random.sample(LANDS, 2), random.randint(9, 90)
        text = f"{name} a loué {rooms} chambres. Les clients venaient tous d'Europe : {' et '.join(lands)}."
        return {"chambres": rooms, "pays": lands}, text

    write = writer(example)
    assert "Europe" in write(chambres=20, pays=["Italy", "Spain"])
    assert "Europe" not in write(chambres=20, pays=["Italy", "Chine"])
