"""Kinds of false sentence, each on a small simulated corpus whose texts are all true."""

import re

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
