"""A small simulated corpus about towns, quick to learn from."""

import json
from random import Random

_STEMS = ("Ash", "Brook", "Clay", "Dun", "Elm", "Fern", "Glen", "Hart")
_ENDINGS = ("ford", "ton", "bury", "field", "wick")
_COUNTIES = ("Kent", "Devon", "Essex", "Dorset", "Norfolk", "Surrey", "Suffolk", "Cumbria", "Somerset")
_RIVERS = ("Avon", "Ouse", "Stour", "Wye", "Tees", "Nene", "Exe", "Lune", "Dart")


def rows(count=40, seed=0):
    """Native rows with the fields town, county, people and river. Writers disagree about the last two."""
    random = Random(seed)
    made = []
    for number in range(count):
        town = _STEMS[number % 8] + _ENDINGS[number // 8 % 5]
        data = {"town": town, "county": random.choice(_COUNTIES)}
        rest = []
        if number % 4:
            data["people"] = random.randrange(200, 999)
            rest.append(f"It has {data['people']} inhabitants.")
        if number % 3:
            data["river"] = random.choice(_RIVERS)
            rest.insert(random.random() < 0.7, f"It stands on the {data['river']}.")
        text = " ".join([f"{town} is a town in {data['county']}.", *rest])
        made.append({"id": f"t{number}", "data": data, "texts": [text]})
    return made


def write(file, records=None):
    lines = [json.dumps(row) + "\n" for row in (rows() if records is None else records)]
    file.write_text("".join(lines), encoding="utf-8")
    return file
