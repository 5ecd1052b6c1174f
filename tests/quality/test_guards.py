"""What never varied in a simulated corpus, and so must not be taken for granted of a new record."""

import re

import pytest


def test_a_word_that_ends_at_a_constant_keeps_to_that_constant(writer):
    def example(random, name):
        cover = random.randint(700, 950) / 10
        verdict = "below" if cover < 80 else "which meets"
        return {"cover": cover, "least": 80}, f"{name} covers {cover}%, {verdict} the minimum of 80%."

    write = writer(example)
    assert "which meets the minimum of 80%" in write(cover=86.5, least=80)
    assert "meets" not in write(cover=86.5, least=90) and "below" not in write(cover=74.5, least=70)


def test_a_number_that_always_passed_a_constant_must_pass_the_new_one(writer):
    def example(random, name):
        cover = random.randint(810, 950) / 10
        return {"cover": cover, "minimum": 80}, f"{name} covers {cover}%, above the minimum of 80%."

    write = writer(example)
    assert "above the minimum of 80%" in write(cover=86.5, minimum=80)
    assert "above" not in write(cover=70.5, minimum=80)
    assert "above" not in write(cover=86.5, minimum=90)


def test_more_than_is_not_said_of_the_round_number_itself(writer):
    def example(random, name):
        homes = 1000 * random.randint(1, 4) + random.randint(1, 999)
        return {"homes": homes}, f"{name} supplies more than {homes // 1000 * 1000:,} homes."

    write = writer(example)
    assert write(homes=2400) == "Xanby supplies more than 2,000 homes."
    assert "more than" not in write(homes=2000)


def test_an_item_without_a_name_still_has_its_rank(writer):
    def example(random, name):
        givers, amounts = (
            random.sample(["Ito", "Fox", "Hall", "Diaz", "Khan"], 3),
            random.sample(range(30, 99), 3),
        )
        gifts = [{"name": giver, "amount": amount} for giver, amount in zip(givers, amounts, strict=True)]
        top = max(gifts, key=lambda gift: gift["amount"])
        return {"gifts": gifts}, f"{name} is open. The largest gift was £{top['amount']} from {top['name']}."

    write, named = writer(example), [{"name": "Fox", "amount": 50}, {"name": "Ito", "amount": 40}]
    assert "largest gift was £50 from Fox" in write(gifts=[{"amount": 35}, *named])
    assert "largest gift was £50" not in write(gifts=[{"amount": 90}, *named])


def test_an_amount_said_by_its_name_is_no_year_and_has_its_name_once(writer):
    def example(random, name):
        raised, goal = random.randint(300, 9000), random.choice((2000, 5000))
        text = f"{name} has raised £{raised:,}, {random.randint(11, 99)}% of its £{goal:,} goal."
        return {"raised": raised, "goal": goal}, text

    text = writer(example)(raised=1401, goal=5000)
    assert "1,401" in text and "£5,000" in text
    assert not re.search("in £?1,401", text) and text.count("goal") == 1


def test_a_new_name_for_a_known_part_of_the_day_keeps_its_wording(writer):
    def example(random, name):
        night, heat = random.random() < 0.5, random.randint(10, 80)
        period = random.choice(("monday", "tuesday", "friday")) + " night" * night
        data = {"period": period, "hours": "late" if night else "early", "heat": heat}
        return data, f"{name} has a {'low' if night else 'high'} near {heat}."

    write = writer(example)
    assert "high near 50" in write(period="thursday", hours="early", heat=50)
    assert "low near 50" in write(period="thursday night", hours="late", heat=50)


def test_a_century_keeps_to_its_years(writer):
    def example(random, name):
        year = random.randint(1901, 1999)
        return {"built": year}, f"{name} is a twentieth-century house from {year}."

    write = writer(example)
    assert "twentieth" in write(built=1950) and "twentieth" not in write(built=1850)


def test_a_word_that_sorts_a_value_keeps_to_the_values_seen(writer):
    def example(random, name):
        taste = random.choice(("lemon", "lime", "orange"))
        return {"taste": taste}, f"{name} has a citrus taste of {taste}."

    write = writer(example)
    assert "citrus" in write(taste="lime") and "citrus" not in write(taste="chocolate")


def test_one_value_stands_for_two_fields_only_while_they_are_equal(writer):
    def example(random, name):
        span = random.choice(("Monday", "Friday", "Sunday"))
        return {"delays": span, "queues": span}, f"{name} expects trouble and crowds on {span}."

    write = writer(example)
    assert "trouble and crowds on Friday" in write(delays="Friday", queues="Friday")
    assert "trouble and crowds" not in write(delays="Friday", queues="Sunday")


def test_a_claim_about_all_items_needs_what_was_so_of_them_all(writer):
    def checks(*results):
        return [
            {"name": part, "result": one}
            for part, one in zip(("pump", "valve", "seal"), results, strict=False)
        ]

    def example(random, name):
        depth = random.randint(10, 900)
        data = {"depth": depth, "checks": checks(*["ok"] * random.randint(2, 3))}
        return data, f"{name} passed every check at a depth of {depth} m."

    write = writer(example)
    assert "passed every check" in write(depth=300, checks=checks("ok", "ok"))
    assert "passed" not in write(depth=300, checks=checks("ok", "leaking", "ok"))


def test_no_condition_is_on_a_field_that_an_item_s_member_hides(writer):
    def example(random, name):
        catch, boat = (
            random.randint(100, 500),
            {"name": random.choice("ABCDEF") + "ora", "catch": random.randint(10, 90)},
        )
        boats = [boat, {"name": "Gull", "catch": random.randint(10, 90)}]
        verb = "hauled" if catch > 300 else "landed"
        lines = [f"{one['name']} {verb} {one['catch']} crates." for one in boats]
        return {"catch": catch, "boats": boats}, " ".join([f"{name} took {catch} tons.", *lines])

    text = writer(example)(catch=150, boats=[{"name": "Aora", "catch": 400}, {"name": "Gull", "catch": 20}])
    assert "Aora" in text and ("hauled 400" in text) == ("hauled 20" in text)


@pytest.mark.parametrize("most", [0, 2])
def test_words_in_place_of_a_member_keep_to_its_values(writer, most):
    def example(random, name):
        rooms = random.sample(["kitchen", "lobby", "gym", "laundry", "office"], 3)
        faults = {room: random.choice([0, most, most // 2, 3, 4, 5, 6, 7]) for room in rooms}
        told = [f"The {r} had {n} faults." if n > most else f"The {r} was clear." for r, n in faults.items()]
        data = {"rooms": [{"room": room, "faults": count} for room, count in faults.items()]}
        return data, " ".join([f"{name} was inspected.", *told])

    text = writer(example)(rooms=[{"room": "gym", "faults": 4}, {"room": "lobby"}])
    assert "had 4 faults" in text and "clear" not in text


def test_the_margin_of_a_proportion_stops_short_of_equality(writer):
    def example(random, name):
        capacity = 10 * random.randint(10, 60)
        volume = random.choice(
            [random.randint(capacity // 8, capacity - 4), capacity - random.randint(4, 30)]
        )
        text = f"{name} holds {volume} litres of {capacity}." + " It is nearly full." * (
            volume > 0.88 * capacity
        )
        return {"capacity": capacity, "volume": volume}, text

    write = writer(example)
    assert "nearly full" in write(capacity=200, volume=190)
    assert "nearly" not in write(capacity=200, volume=200) + write(capacity=200, volume=206)


def test_a_noun_that_a_labelled_number_qualifies_is_not_its_unit(writer):
    def example(random, name):
        size = random.randint(25, 74) / 10
        return {
            "size": size
        }, f"{name} felt a {'minor' if size < 5 else 'strong'} magnitude {size} earthquake."

    text = writer(example)(size=12.5)
    assert "12.5" in text and "is 12.5 earthquake" not in text


def test_a_word_for_a_missing_field_is_refuted_by_one_text_without_it(writer):
    def example(random, name):
        price, collar = random.randint(10, 90), random.choice(["spread", "band", None])
        neck = f"a {collar} collar and " if collar else "a hood and " * bool(price % 12)
        return {"price": price, "collar": collar}, f"{name} has {neck}a price of ${price}."

    text = writer(example)(price=20)
    assert "$20" in text and "hood" not in text
