"""Random records of every structure, and a count of their slots."""

from collections import Counter
from itertools import count

VALUES = ["Ash", "Birch", "red, deep", 1, 7, -2.5, 10**30, True, False, "12 kg", "2021-05-04"]


def random_row(random, values=VALUES):
    """Fields, lists, objects, lists of objects with lists inside, two parties and triples; any may lack."""

    shirts = count()

    def some(data):
        return {name: value for name, value in data.items() if random.random() < 0.75}

    def value():
        return random.choice(values)

    def several(make):
        return [make() for _ in range(random.randint(1, 3))]

    def part():
        return some({"label": value(), "mass": value()})

    def item():
        lists = {"notes": several(value), "parts": several(part)}
        return some({"name": value(), "points": random.randrange(9), **lists}) | {"shirt": next(shirts)}

    def party():
        return some({"team": value(), "points": random.randrange(3)})

    data = {"name": "Zed", "tags": several(value), "wind": some({"speed": value(), "gust": part()})}
    data |= {"players": several(item), "home": party(), "away": party()}
    triples = several(lambda: [random.choice("ABC"), random.choice(["near", "owner"]), random.choice("ABCD")])
    return {"data": some(data) | {"size": value()}, "triples": triples * (random.random() < 0.2)}


def slots_of(messages):
    """The slots of some messages, but for those that only name the item which a nested message belongs to."""
    return Counter(
        (m.type, slot, repr(value)) for m in messages for slot, value in m.slots if "." not in slot
    )
