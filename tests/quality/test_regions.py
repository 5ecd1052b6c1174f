"""A wording keeps to the region of its examples, on simulated corpora whose words are false outside it."""

import re
from datetime import date, timedelta

import pytest

from tests.quality.conftest import NAMES


def test_a_verb_that_is_whole_without_its_number_keeps_to_the_numbers_seen(writer):
    def example(random, name):
        score, price = random.randint(40, 100), random.randint(5, 60)
        return {"score": score, "price": price}, f"{name} passed with {score} points. It costs ${price}."

    write = writer(example)
    assert write(score=70, price=900) == "Xanby passed with 70 points. It costs $900."
    assert all(str(n) in (text := write(score=n, price=9)) and "passed" not in text for n in (10, 39))


def test_a_verb_keeps_to_a_limit_that_writers_never_give(writer):
    def example(random, name):
        score, mark = random.randint(60, 100), random.randint(45, 55)
        return {"score": score, "mark": mark}, f"{name} passed with {score} points."

    write = writer(example)
    assert "passed" in write(score=70, mark=50) and "passed" not in write(score=70, mark=80)


def test_a_missing_list_is_not_an_empty_one(writer):
    def example(random, name):
        parts, bill = random.sample(["belt", "pump", "hose"], random.randint(0, 2)), random.randint(20, 400)
        work = f"We replaced the {' and the '.join(parts)}." if parts else "No parts were needed."
        return {"bill": bill, "parts": parts}, f"{name} cost £{bill}. {work}"

    write = writer(example)
    assert write(bill=90, parts=[]) == "Xanby cost £90. No parts were needed."
    assert write(bill=90) == write(bill=90, parts=None) == "Xanby cost £90."


def test_items_that_are_named_jointly_keep_to_their_members(writer):
    def example(random, name):
        rooms = random.sample(["kitchen", "lobby", "gym", "laundry", "office"], 4)
        faults = dict(zip(rooms, [0, 0, random.randint(2, 9), random.randint(2, 9)], strict=True))
        told = [f"The {room} had {faults[room]} faults." for room in rooms[2:]]
        data = {"rooms": [{"room": room, "faults": count} for room, count in faults.items()]}
        return data, " ".join([f"{name} was inspected. We cleared the {rooms[0]} and the {rooms[1]}.", *told])

    text = writer(example)(rooms=[{"room": "gym", "faults": 4}, {"room": "lobby"}, {"room": "office"}])
    assert "4 faults" in text and "cleared" not in text


def test_a_word_that_a_difference_and_a_ratio_both_fit_needs_both(writer):
    def example(random, name):
        goal = random.choice((95, 100, 105))
        gifts = goal - random.choice((random.randint(1, 10), random.randint(14, 60)))
        how = "narrowly" if goal - gifts <= 10 else "badly"
        return {"gifts": gifts, "goal": goal}, f"{name} {how} missed its goal of {goal}, with {gifts} gifts."

    write = writer(example)
    assert "badly" in write(gifts=60, goal=100) and "narrowly" in write(gifts=95, goal=100)
    assert not re.search("badly|narrowly", write(gifts=30, goal=40) + write(gifts=280, goal=300))


def test_a_superlative_knows_nothing_of_a_further_field(writer):
    def example(random, name):
        counts = dict(zip(("email", "phone", "chat"), random.sample(range(10, 90), 3), strict=True))
        most = max(counts, key=counts.get)
        return counts, f"{name} is open. The busiest channel was {most}, with {counts[most]} contacts."

    write = writer(example)
    assert "busiest channel was phone" in write(email=20, phone=60, chat=25)
    assert "busiest" not in write(email=20, phone=60, chat=25, social=90)


def test_a_superlative_keeps_above_a_field_that_never_won(writer):
    def example(random, name):
        apples, pears = random.sample(range(40, 200), 2)
        plums, best = (
            random.randint(5, min(60, max(apples, pears) - 1)),
            "Apples" if apples > pears else "Pears",
        )
        text = f"{name} picked {apples}, {pears} and {plums} tonnes. {best} were the largest crop."
        return {"apples": apples, "pears": pears, "plums": plums}, text

    write = writer(example)
    assert "Apples were the largest" in write(apples=90, pears=60, plums=30)
    assert "largest" not in write(apples=50, pears=45, plums=55)


def test_neutral_words_that_the_record_predicts_are_no_synonyms(writer):
    def example(random, name):
        out = date(2024, 1, 5) + timedelta(random.randrange(300))
        back = out + timedelta(random.randint(2, 40))
        when = "later that month" if back.month == out.month else "in a later month"
        return {
            "out": str(out),
            "back": str(back),
        }, f"{name} left on {out}. The return was {when}, on {back}."

    write = writer(example)
    assert "later that month" in write(out="2024-03-01", back="2024-03-31")
    assert "in a later month" in write(out="2024-03-30", back="2024-04-02")


def test_words_that_are_linked_both_ways_round_are_not_used(writer):
    def example(random, name):
        speed = random.randint(3, 30)
        wind = random.choice(
            [f"Calm turning {speed} knots.", f"{speed} knots turning calm.", f"{speed} knots."]
        )
        return {"speed": speed}, f"{name} is open. {wind}"

    text = writer(example)(speed=12)
    assert "12" in text and "calm" not in text.lower()


def test_a_word_for_one_answer_keeps_to_the_others_that_came_with_it(writer):
    def example(random, name):
        pump, lamp, litres = random.random() < 0.6, random.random() < 0.93, random.randint(40, 300)
        state = "The pump is faulty." if not pump else "All is working." if lamp else "The lamp is faulty."
        return {"litres": litres, "pump_ok": pump, "lamp_ok": lamp}, f"{name} holds {litres} litres. {state}"

    write = writer(example)
    assert "All is working" in write(litres=90, pump_ok=True, lamp_ok=True)
    assert "All" not in write(litres=90, pump_ok=True, lamp_ok=False) + write(litres=90, pump_ok=True)


def test_a_remark_keeps_to_a_ratio_that_it_always_had(writer):
    def example(random, name):
        adult = 2 * random.randint(5, 30)
        child = random.choice((0, adult // 2))
        text = f"{name} costs £{adult}. Children {'pay half price' if child else 'travel free'}."
        return {"adult_fare": adult, "child_fare": child}, text

    write = writer(example)
    assert "half" in write(adult_fare=40, child_fare=20) and "half" not in write(adult_fare=30, child_fare=20)


def test_a_word_for_a_list_s_length_keeps_to_its_members(writer):
    def example(random, name):
        parts = random.sample(["leek", "potato", "onion", "spinach"], 2)
        parts += random.choice([[], [], ["beef"], ["ham"]])
        listed = f"{', '.join(parts[:-1])} and {parts[-1]}"
        return {"parts": parts}, f"{name} is a {'meat' if parts[2:] else 'vegetarian'} pie with {listed}."

    write = writer(example)
    assert "vegetarian" in write(parts=["leek", "onion"]) and "meat" in write(parts=["leek", "onion", "ham"])
    assert not re.search(
        "veg|meat", write(parts=["beef", "onion"]) + write(parts=["leek", "onion", "potato"])
    )


def test_a_number_in_words_keeps_to_the_total_that_it_always_was(writer):
    def example(random, name):
        wins = random.randint(2, 8)
        return {
            "wins": wins,
            "losses": 10 - wins,
        }, f"{name} had {wins} wins and {10 - wins} losses in ten games."

    write = writer(example)
    assert "ten games" in write(wins=6, losses=4) and "ten" not in write(wins=6, losses=6)


def test_words_that_some_values_never_get_are_not_said_of_a_new_one(writer):
    def example(random, name):
        state = random.choice(["good", "good", "torn", "stained"])
        told = "undamaged" if state == "good" else f"{state} and needs repair"
        return {"state": state}, f"{name} came back {told}."

    write = writer(example)
    assert "needs repair" in write(state="torn") and "repair" not in write(state="excellent")


def test_a_scale_leaves_something_of_its_number(writer):
    def example(random, name):
        price = random.randint(11, 95) * 100_000
        return {"price": price}, f"{name} fetched £{price / 1e6} million."

    write = writer(example)
    assert "£2.5 million" in write(price=2_500_000) and "million" not in write(price=45_000)


@pytest.mark.parametrize(
    "first",
    ["{name} top-scored with {runs} from {balls} balls.", "{name} won the cup at {ground} with {runs} runs."],
)
def test_a_wording_keeps_to_the_rank_of_its_items_though_no_other_has_its_members(writer, first):
    def example(random, name):
        runs, ground = sorted(random.sample(range(95), 4), reverse=True), random.choice(NAMES)
        names = random.sample(["Al Ode", "Bo Ure", "Cy Ash", "Di Elm", "Ed Oak", "Flo Yew"], 4)
        items = [
            {"name": n, "runs": r, "balls": r + random.randint(1, 30)}
            for n, r in zip(names, runs, strict=True)
        ]
        text = f"{first.format(ground=ground, **items[0])} {names[1]} made {runs[1]}."
        return {"batters": random.sample(items, 4), "ground": ground}, f"{name} batted. {text}"

    items = [{"name": f"Jo {n}", "runs": r, "balls": 95} for n, r in zip("WXYZ", (80, 88, 3, 9), strict=True)]
    text = writer(example)(batters=items, ground="Rye")
    assert first.format(ground="Rye", **items[1]) in text and "Jo W made 80" in text


def test_a_verb_whose_object_names_the_number_holds_beyond_those_seen(writer):
    def example(random, name):
        pulse = random.randint(60, 99)
        return {"pulse": pulse}, f"{name} showed a pulse of {pulse}."

    assert writer(example)(pulse=130) == "Xanby showed a pulse of 130."
