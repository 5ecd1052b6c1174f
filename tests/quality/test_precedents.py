"""Words keep to what was so wherever writers used them, on simulated corpora that never show the rest."""

import re
from datetime import date, timedelta
from math import ceil, floor

import pytest

from tests.quality.conftest import NAMES


def test_a_word_for_one_difference_is_not_taken_for_its_sign(writer):
    def example(random, name):
        par, over = random.randint(3, 5), random.randint(-1, 2)
        score = ("par", "a bogey", "a double bogey", "a birdie")[over]
        text = f"{name} made {score}, taking {par + over} strokes on the par {par}."
        return {"par": par, "strokes": par + over}, text

    write = writer(example)
    assert "made a birdie" in write(par=4, strokes=3)
    for par, strokes in ((5, 3), (4, 7), (6, 8)):
        assert not re.search("birdie|made a bogey", write(par=par, strokes=strokes))
    assert "double" not in write(par=4, strokes=7)


def test_a_word_for_one_ratio_is_not_taken_for_a_rise(writer):
    def example(random, name):
        before = random.randint(10, 90)
        after = random.choice((2 * before, before - random.randint(1, 9)))
        text = f"{name} {'doubled' if after > before else 'fell'} from {before} to {after}."
        return {"before": before, "after": after}, text

    write = writer(example)
    assert write(before=30, after=60) == "Xanby doubled from 30 to 60."
    assert "doubled" not in write(before=30, after=40)


def test_a_difference_keeps_the_sign_that_it_always_had(writer):
    def example(random, name):
        start, end = random.randint(6, 9), random.randint(14, 19)
        return {"start": start, "end": end}, f"{name} opens from {start} to {end}, for {end - start} hours."

    write = writer(example)
    assert "for 8 hours" in write(start=8, end=16)
    assert "16" not in write(start=22, end=6)


def test_digits_that_may_have_been_cut_off_are_not_rounded_up(writer):
    def example(random, name):
        age = random.randint(18, 70) + random.randint(0, 4) / 10
        return {"age": age}, f"{name} is {int(age)} years old."

    write = writer(example)
    assert write(age=30.2) == "Xanby is 30 years old."
    assert "17.8" in write(age=17.8)


def test_times_have_an_order_but_not_across_midnight(writer):
    def example(random, name):
        due = random.randint(360, 1300)
        due, arrived = (f"{m // 60}:{m % 60:02}" for m in (due, due + random.randint(2, 40)))
        return {"due": due, "arrived": arrived}, f"{name} was due at {due}. It arrived late, at {arrived}."

    write = writer(example)
    assert "late" in write(due="9:55", arrived="10:12")
    for due, arrived in (("10:00", "9:52"), ("10:00", "10:00"), ("0:05", "23:58")):
        assert "late" not in write(due=due, arrived=arrived)


def test_dates_have_an_order_and_a_distance(writer):
    def example(random, name):
        sent, days = date(2023, 1, 1) + timedelta(random.randrange(500)), random.randint(0, 1)
        came = sent + timedelta(days)
        text = f"{name} left on {sent} and arrived the {('same', 'next')[days]} day, on {came}."
        return {"sent": str(sent), "came": str(came)}, text

    write = writer(example)
    assert "next day" in write(sent="2024-02-29", came="2024-03-01")
    for came in ("2024-03-19", "2024-03-09"):
        assert not re.search("same|next", write(sent="2024-03-10", came=came))


def test_ranks_count_from_either_end_and_are_not_shared(writer):
    def example(random, name):
        size = random.randint(3, 5)
        pairs = list(zip(random.sample(range(100, 200), size), random.sample(NAMES, size), strict=True))
        (least, first), *_, (most, last) = sorted(pairs)
        text = f"The race was in {name}. {first}ley won in {least} seconds."
        text += f" {last}ley came last in {most} seconds."
        return {"runners": [{"name": f"{one}ley", "time": time} for time, one in pairs]}, text

    write = writer(example)

    def race(*times):
        return write(runners=[{"name": one * 2, "time": t} for one, t in zip("ABCDEF", times, strict=False)])

    text = race(150, 120, 180, 130, 140, 160)
    assert re.findall(r"(\w+) (won|came last)", text) == [("BB", "won"), ("CC", "came last")]
    assert "won" not in race(120, 120, 180)


def test_a_sentence_may_stand_for_a_number(writer):
    def example(random, name):
        stock, price = random.choice((0, 1, 1)) * random.randint(2, 60), random.randint(100, 300)
        text = f"{name} costs ${price}. " + (f"There are {stock} in stock." if stock else "It is sold out.")
        return {"price": price, "stock": stock}, text

    write = writer(example)
    assert write(price=120, stock=0) == "Xanby costs $120. It is sold out."
    assert write(price=120, stock=1) == "Xanby costs $120. There is 1 in stock."


def test_a_word_that_two_fields_explain_equally_needs_both(writer):
    def example(random, name):
        word, months, least = random.choice(
            (("hot", ("July", "August"), 25), ("cold", ("January", "March"), 0))
        )
        month, degrees = random.choice(months), least + random.randint(0, 10)
        return {
            "month": month,
            "degrees": degrees,
        }, f"{name} had a {word} day in {month}, at {degrees} degrees."

    write = writer(example)
    assert "hot" in write(month="July", degrees=30)
    assert not re.search("hot|cold", write(month="July", degrees=4) + write(month="January", degrees=30))


def test_a_paraphrase_that_two_fields_explain_equally_needs_both(writer):
    def example(random, name):
        word, base, aisle = random.choice((("vegan", "soy", "north"), ("dairy", "milk", "south")))
        price = random.randint(2, 30)
        return {
            "base": base,
            "aisle": aisle,
            "price": price,
        }, f"{name} is a {word} drink that costs ${price}."

    write = writer(example)
    assert "vegan" in write(base="soy", aisle="north", price=5)
    assert "vegan" not in write(base="milk", aisle="north", price=5)
    assert "dairy" not in write(base="soy", aisle="south", price=5)


def test_what_all_the_records_had_in_common_is_not_said_of_others(writer):
    def example(random, name):
        age, time = random.randint(13, 19), f"{random.randint(6, 11)}:{random.randint(10, 59)}"
        text = f"{name} is a teenager aged {age}. The class meets in the morning, at {time}."
        return {"age": age, "time": time, "status": "enrolled"}, text

    write = writer(example)
    assert re.search("teenager.*morning", write(age=15, time="8:15", status="enrolled"))
    assert not re.search("teenager|morning", write(age=45, time="19:30", status="enrolled"))
    assert "morning" not in write(age=15, time="8:15", status="expelled")


def test_an_item_that_a_list_lacks_is_no_word_for_one_that_it_has(writer):
    def example(random, name):
        days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]
        closed, staff = days.pop(random.choice((0, 2, 5))), random.randint(3, 40)
        return {"staff": staff, "days": days}, f"{name} has {staff} staff. On {closed} it is closed."

    write = writer(example)
    assert all(
        "closed" not in write(staff=5, days=days) for days in ("Monday", ["Tuesday"], ["Monday", "Friday"])
    )


@pytest.mark.parametrize(("way", "expected"), [(floor, (17, 17)), (ceil, (18, 18))])
def test_writers_who_always_round_one_way_are_followed(writer, way, expected):
    def example(random, name):
        hours = random.randint(11, 299) / 10
        return {"hours": hours}, f"{name} is billed for {way(hours)} hours."

    write = writer(example)
    assert [write(hours=17.2), write(hours=17.8)] == [f"Xanby is billed for {n} hours." for n in expected]


def test_a_word_of_degree_is_not_used_far_from_its_sizes(writer):
    def example(random, name):
        rival, change = random.randint(1000, 5000), random.randint(1, 20) / 10
        votes = rival + random.randint(10, 200)
        text = f"{name} won narrowly, with {votes} votes to {rival}. Turnout rose slightly, by {change}%."
        return {"votes": votes, "rival": rival, "turnout": change}, text

    write = writer(example)
    assert re.search("narrowly.*slightly", write(votes=3100, rival=3000, turnout=1.1))
    assert not re.search("narrowly|slightly", write(votes=5000, rival=1000, turnout=45))


def test_a_word_that_sign_and_size_explain_equally_needs_both(writer):
    def example(random, name):
        change = random.choice((random.randint(1, 9), -random.randint(100, 300))) / 10
        return {"change": change}, f"{name} {'inched' if change > 0 else 'plunged'} {abs(change)}%."

    write = writer(example)
    assert write(change=-20.5) == "Xanby plunged 20.5%."
    assert not re.search("inched|plunged", write(change=45) + write(change=-0.2))


def test_a_name_keeps_to_the_few_values_that_it_came_with(writer):
    def example(random, name):
        city = random.choice(("Paris", "Lyon", "Nice", "Lille"))
        return {"city": city}, f"{name} is a hotel in {city}, France."

    write = writer(example)
    assert "Nice, France" in write(city="Nice") and "France" not in write(city="Berlin")


def test_a_word_for_the_one_item_that_writers_name_is_not_said_of_the_others(writer):
    def example(random, name):
        days = [str(date(2000, 1, 1) + timedelta(day)) for day in random.sample(range(5000), 3)]
        children = [
            {"name": f"{one}ley", "born": day} for one, day in zip(random.sample(NAMES, 3), days, strict=True)
        ]
        eldest = children[days.index(min(days))]["name"]
        return {"children": children}, f"{name} has a family. The eldest is {eldest}."

    text = writer(example)(
        children=[{"name": "Al", "born": "2005-01-01"}, {"name": "Bo", "born": "2001-01-01"}]
    )
    assert "eldest is Bo" in text and "Al" not in text


def test_a_step_on_a_scale_of_words_keeps_its_direction(writer):
    def example(random, name):
        new, old = sorted(random.sample("BCDE", 2))
        return {"old": old, "new": new}, f"{name} was upgraded from {old} to {new}."

    write = writer(example)
    assert "upgraded" in write(old="D", new="C") and "upgraded" not in write(old="C", new="D")


def test_the_unit_of_a_scaled_number_is_not_that_of_its_field(writer):
    def example(random, name):
        cents = random.randint(101, 90000)
        return {"cents": cents}, f"{name} was paid ${cents / 100:.2f}."

    write = writer(example)
    assert write(cents=1250) == "Xanby was paid $12.50."
    assert "$" not in write(cents=-1250)


def test_words_for_a_zero_keep_to_the_other_zeros_that_they_came_with(writer):
    def example(random, name):
        hurt, depth = random.choice((0, 1)) * random.randint(2, 60), random.randint(100, 300)
        dead = random.randint(2, 90) if hurt and random.random() < 0.3 else 0
        harm = f"It hurt {hurt} people." if hurt else "There were no casualties."
        text = f"{name} was {depth} km deep. {harm}" + f" It killed {dead} people." * bool(dead)
        return {"depth": depth, "hurt": hurt, "dead": dead}, text

    write = writer(example)
    assert "no casualties" in write(depth=200, hurt=0, dead=0)
    assert "no casualties" not in write(depth=200, hurt=0, dead=5)
