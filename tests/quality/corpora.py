"""Small simulated corpora of different kinds, and the texts that their generators should write.

`make expected` rewrites the texts in `expected/`. Read the difference before committing it.
"""

import json
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import plansmith

EXPECTED = Path(__file__).with_name("expected")
TRAINING_RECORDS, NEW_RECORDS = 60, 8
_STARTS = ("Al", "Bren", "Cor", "Dal", "Es", "Fal", "Gar", "Hol", "Jas", "Kel", "Mar", "Nor", "Or", "Sel")
_ENDS = ("by", "dale", "den", "holt", "mere", "mont", "stead", "thorpe", "vik", "well")


def _name(random):
    return random.choice(_STARTS) + random.choice(_ENDS)


def hotels(random):
    """Flat fields: a category, numbers, a flag and a field that is often missing."""
    name, town = f"{_name(random)} House", _name(random)
    kind = random.choice(["hotel", "hostel", "inn"])
    rooms, price, pets = random.randint(4, 90), random.randint(30, 240), random.random() < 0.5
    data = {"name": name, "kind": kind, "town": town, "rooms": rooms, "price": price, "pets": pets}
    article = "an" if kind == "inn" else "a"
    sentences = random.choice(
        [
            [f"{name} is {article} {kind} in {town}.", f"It has {rooms} rooms."],
            [f"{name} is {article} {kind} in {town} with {rooms} rooms."],
        ]
    )
    sentences.append(random.choice([f"A night costs ${price}.", f"It charges ${price} a night."]))
    if random.random() < 0.6:
        data["opened"] = random.randint(1890, 2020)
        sentences.insert(1, f"It opened in {data['opened']}.")
    sentences.append("Pets are welcome." if pets else "Pets are not allowed.")
    return {"data": data, "texts": [" ".join(sentences)]}


def books(random):
    """Triples that lead from a book to its author and on to a town."""
    book, author, town = f"The {_name(random)} Letters", f"{_name(random)} {_name(random)}", _name(random)
    publisher, pages = f"{_name(random)} Press", random.randint(90, 700)
    facts = [
        ((book, "author", author), [f"{book} was written by {author}.", f"{author} wrote {book}."]),
        ((book, "publisher", publisher), [f"It was published by {publisher}."]),
        ((book, "numberOfPages", str(pages)), [f"It has {pages} pages.", f"It is {pages} pages long."]),
        ((author, "birthPlace", town), [f"{author} was born in {town}."]),
    ]
    kept = facts[:1] + [fact for fact in facts[1:] if random.random() < 0.7]
    triples = sorted([part.replace(" ", "_") for part in triple] for triple, _ in kept)
    texts = [" ".join(random.choice(wordings) for _, wordings in kept) for _ in range(2)]
    return {"triples": triples, "texts": texts}


def farms(random):
    """An object, a list of words, a list of objects, a signed number and a field that nobody says."""
    farm, manager = f"{_name(random)} Farm", {"name": f"{_name(random)} {_name(random)}"}
    manager["since"] = random.randint(1985, 2022)
    crops = random.sample(["wheat", "barley", "oats", "rye", "beans", "maize"], random.randint(2, 3))
    herds = [
        {"animal": animal, "head": random.randint(12, 400)}
        for animal in random.sample(["sheep", "cattle", "goats", "pigs"], random.randint(1, 2))
    ]
    change = random.choice([-1, 1]) * random.randint(2, 30)
    data = {"farm": farm, "manager": manager, "crops": crops, "herds": herds, "change": change}
    data["ledger"] = random.randint(10_000, 99_999)
    sentences = [
        f"{farm} grows {', '.join(crops[:-1])} and {crops[-1]}.",
        f"Its harvest {'rose' if change > 0 else 'fell'} by {abs(change)}%.",
        *(f"It keeps {herd['head']} {herd['animal']}." for herd in herds),
        f"{manager['name']} has managed it since {manager['since']}.",
    ]
    return {"data": data, "texts": [" ".join(sentences)]}


def huetten(random):
    """German texts about mountain huts, with a decimal comma."""
    name, valley = f"Haus {_name(random)}", _name(random)
    height, beds, hours = random.randint(600, 990), random.randint(8, 120), random.randint(2, 6) + 0.5
    data = {"name": name, "ort": valley, "hoehe": height, "betten": beds, "aufstieg": hours}
    sentences = random.choice(
        [
            [f"{name} liegt bei {valley} auf {height} Metern.", f"Es hat {beds} Betten."],
            [f"{name} liegt bei {valley}.", f"Es steht auf {height} Metern und hat {beds} Betten."],
        ]
    )
    sentences.append(f"Der Aufstieg dauert {str(hours).replace('.', ',')} Stunden.")
    return {"data": data, "texts": [" ".join(sentences)]}


CORPORA = {simulate.__name__: simulate for simulate in (hotels, books, farms, huetten)}


def written(name, run):
    """Learn a corpus into `run`, and set out each new record above the text written for it."""
    random = Random(name)
    rows = [CORPORA[name](random) for _ in range(TRAINING_RECORDS + NEW_RECORDS)]
    model = plansmith.learn(rows[:TRAINING_RECORDS], run, workers=1)
    records = [{key: row[key] for key in row if key != "texts"} for row in rows[TRAINING_RECORDS:]]
    return "\n".join(
        f"{json.dumps(record, ensure_ascii=False)}\n{model.generate(record).text}\n" for record in records
    )


if __name__ == "__main__":
    for corpus in CORPORA:
        with TemporaryDirectory() as scratch:
            (EXPECTED / f"{corpus}.txt").write_text(written(corpus, f"{scratch}/run"), encoding="utf-8")
