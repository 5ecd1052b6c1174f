"""Kinds of false sentence, each on a small simulated corpus whose texts are all true."""

import re
from datetime import date, timedelta
from math import ceil, floor

import pytest

from tests.quality.conftest import NAMES


def test_a_sign_chooses_the_verb(writer):
    def example(random, name):
        change = random.choice((-1, 1)) * random.randint(11, 99) / 10
        return {"change": change}, f"{name} {'rose' if change > 0 else 'fell'} {abs(change)}% on the day."

    write = writer(example)
    assert write(change=-3.2) == "Xanby fell 3.2% on the day."
    assert write(change=3.2) == "Xanby rose 3.2% on the day."
    assert not re.search("rose|fell", write(change=0))


def test_each_of_two_signs_in_a_sentence_has_its_own_word(writer):
    def example(random, name):
        net, before = (random.choice((-1, 1, 1)) * random.randint(2, 90) for _ in range(2))
        first, second = (f"a {'profit' if n > 0 else 'loss'} of ${abs(n)}" for n in (net, before))
        return {"net": net, "before": before}, f"{name} posted {first}, after {second} a year ago."

    write = writer(example)
    assert write(net=-5, before=20) == "Xanby posted a loss of $5, after a profit of $20 a year ago."
    assert write(net=10, before=-3) == "Xanby posted a profit of $10, after a loss of $3 a year ago."


def test_a_word_of_proportion_goes_by_proportion(writer):
    def example(random, name):
        old = 10 * random.randint(4, 24)
        new = old // 2 if random.random() < 0.4 else old - random.randint(2, 12)
        how = "is at half price:" if 2 * new == old else "costs"
        return {"price": new, "old price": old}, f"{name} {how} ${new} in place of ${old}."

    write = writer(example)
    assert "half price" in write(**{"price": 100, "old price": 200})
    assert "half" not in write(**{"price": 160, "old price": 200})


def test_a_band_s_edge_may_hang_on_another_field(writer):
    def example(random, name):
        ward, level = random.choice("AB"), random.randint(90, 160) / 10
        band = "low" if level < {"A": 13.4, "B": 12}[ward] else "normal"
        return {
            "ward": ward,
            "level": level,
        }, f"{name} is on ward {ward}. The level is {band} at {level} g/dL."

    write = writer(example)
    assert "low at 10.1" in write(ward="A", level=10.1)
    assert "low" not in write(ward="B", level=12.6)
    assert "22.5 g/dL" in write(ward="A", level=22.5)


def test_a_number_may_be_said_by_its_band_alone(writer):
    def example(random, name):
        stock, price = random.randint(1, 99), random.randint(100, 900)
        return {
            "price": price,
            "stock": stock,
        }, f"{name} costs ${price}. Its stock is {'low' if stock < 30 else 'ample'}."

    write = writer(example)
    assert write(price=200, stock=12).endswith("Its stock is low.")
    assert write(price=200, stock=70).endswith("Its stock is ample.")
    assert "5000" in write(price=200, stock=5000).replace(",", "")


def test_a_word_that_has_rivals_and_no_reason_is_not_reused(writer):
    def example(random, name):
        minutes, day = random.randint(20, 900), random.choices(("same", "next"), (3, 1))[0]
        return {"minutes": minutes}, f"{name} lands after {minutes} minutes on the {day} day."

    assert not re.search("same|next", writer(example)(minutes=400))


def test_a_detail_that_is_only_usual_for_a_value_is_not_reused(writer):
    def example(random, name):
        pockets = random.choice((1, 1, 2))
        detail = "patch pocket" if pockets == 1 else random.choices(("flap", "patch"), (3, 1))[0] + " pockets"
        return {"pockets": pockets}, f"{name} has {pockets} {detail}."

    assert not re.search("flap|patch", writer(example)(pockets=2))


def test_a_word_for_a_list_s_length_keeps_to_it(writer):
    def example(random, name):
        stops = random.sample(("Ub", "Holt", "Tolvy", "Dampo", "Evrain"), random.randint(1, 2))
        return {
            "stops": stops
        }, f"{name} stops {('once', 'twice')[len(stops) - 1]}, in {' and '.join(stops)}."

    write = writer(example)
    assert write(stops=["Aa", "Bb"]) == "Xanby stops twice, in Aa and Bb."
    assert not re.search("once|twice", write(stops=["Aa", "Bb", "Cc"]))


def test_a_unit_that_changes_with_size_keeps_its_scale(writer):
    def example(random, name):
        ms = random.choice((random.randint(20, 900), 100 * random.randint(12, 99)))
        return {
            "latency_ms": ms
        }, f"{name} is up. Latency is {f'{ms} ms' if ms < 1000 else f'{ms / 1000} seconds'}."

    write = writer(example)
    assert "2.5 seconds" in write(latency_ms=2500)
    assert "250 ms" in write(latency_ms=250)


def test_each_item_keeps_the_words_for_its_own_state(writer):
    def example(random, name):
        services = [
            {"name": one, "up": random.random() < 0.7}
            for one in random.sample(("cron", "kafka", "vault", "nginx"), 2)
        ]
        said = [f"The {one['name']} service is {'running' if one['up'] else 'down'}." for one in services]
        port = random.randint(1000, 9000)
        return {"port": port, "services": services}, " ".join([f"{name} listens on port {port}.", *said])

    text = writer(example)(port=80, services=[{"name": "nginx", "up": True}, {"name": "cron", "up": False}])
    assert "nginx service is running" in text and "cron service is down" in text


def test_a_caption_has_no_full_stop(writer):
    def example(random, name):
        data = {
            "lid": random.choice(("cork", "steel", "glass")),
            "loop": random.choice(("short", "long")),
            "base": random.choice(("flat", "round")),
        }
        return data, "{} flask, has a {lid} lid, {loop} loop, and {base} base".format(name, **data)

    write = writer(example)
    assert write(lid="oak", loop="long", base="flat").endswith("has an oak lid, long loop, and flat base")


def test_a_word_may_hang_on_two_names_being_equal(writer):
    def example(random, name):
        party, before = (random.choice(("Green", "Unity", "Reform")) for _ in range(2))
        text = f"{party} held {name}." if party == before else f"{party} gained {name} from {before}."
        return {"party": party, "previous": before}, text

    write = writer(example)
    assert write(party="Green", previous="Green") == "Green held Xanby."
    assert write(party="Green", previous="Unity") == "Green gained Xanby from Unity."


def test_the_record_tells_who_does_it_to_whom(writer):
    def example(random, name):
        other, way, amount = (
            f"{random.choice(NAMES)}ley",
            random.choice(("in", "out")),
            random.randint(10, 900),
        )
        payer, payee = (other, name) if way == "in" else (name, other)
        return {"party": other, "way": way, "amount": amount}, f"{payer} paid {payee} ${amount}."

    write = writer(example)
    assert "Quill paid Xanby $12" in write(party="Quill", way="in", amount=12)
    assert "Xanby paid Quill $12" in write(party="Quill", way="out", amount=12)


def test_a_claim_that_many_writers_deny_is_not_made(writer):
    def example(random, name):
        rate, denied = f"R-{random.randint(100, 999)}", random.random() < 0.5
        return {"rate": rate}, f"{name} is open. Rate {rate} is {'non-' * denied}refundable."

    assert "refundable" not in writer(example)(rate="R-100")


def test_a_judgement_without_its_qualifier_keeps_to_its_values(writer):
    def example(random, name):
        grade = random.choice("ABCDEF")
        return {"grade": grade}, f"{name} is {'fairly ' * (grade > 'B')}efficient, with grade {grade}."

    write = writer(example)
    assert write(grade="A") == "Xanby is efficient, with grade A."
    assert "efficient" not in write(grade="G")


def test_the_direction_of_a_rounding_is_not_guessed(writer):
    def example(random, name):
        amount = 100 * random.randint(10, 90) + random.choice((-1, 1)) * random.randint(5, 45)
        side = "over" if amount > round(amount, -2) else "under"
        return {"amount": amount}, f"{name} ordered goods for just {side} £{round(amount, -2)}."

    write = writer(example)
    assert "over" not in write(amount=4290) and "under" not in write(amount=4310)


def test_a_word_does_not_stand_for_its_stronger_form(writer):
    def example(random, name):
        par, over = random.randint(3, 5), random.randint(0, 2)
        score = ("par", "a bogey", "a double bogey")[over]
        return {
            "par": par,
            "strokes": par + over,
        }, f"{name} made {score}, taking {par + over} strokes on the par {par}."

    write = writer(example)
    assert "made a bogey" in write(par=4, strokes=5)
    assert "made a bogey" not in write(par=3, strokes=6)


def test_a_narrow_range_of_codes_is_not_stretched(writer):
    def example(random, name):
        side, first = random.choice((("southern", 13001), ("northern", 75001)))
        code = first + random.randrange(9)
        return {"code": code}, f"{name} is in the {side} zone, with code {code}."

    write = writer(example)
    assert "southern" in write(code=13004) and "southern" not in write(code=12000)


def test_a_whole_number_gets_the_decimals_that_writers_always_give(writer):
    def example(random, name):
        rating = f"{random.randint(20, 49) / 10:.1f}"
        return {"rating": rating}, f"{name} has a rating of {rating}."

    write = writer(example)
    assert write(rating=4) == write(rating="4.0") == "Xanby has a rating of 4.0."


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
