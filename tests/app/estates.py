"""A simulated corpus with fields, a flag, a date, objects, lists, a list within a list, and triples."""

from random import Random

_STARTS = ("Al", "Bren", "Cor", "Dal", "Es", "Fal", "Gar", "Hol", "Jas", "Kel", "Mar", "Nor")
_ENDS = ("by", "dale", "den", "holt", "mere", "mont", "stead", "thorpe")
_MONTHS = ("January", "February", "March", "April", "May", "June")


def _name(random):
    return random.choice(_STARTS) + random.choice(_ENDS)


def _listed(items):
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _estate(random):
    name, manager = f"{_name(random)} Farm", f"{_name(random)} {_name(random)}"
    acres, since, organic = random.randint(20, 900), random.randint(1985, 2022), random.random() < 0.5
    crops = random.sample(["wheat", "barley", "oats", "rye", "beans", "maize"], random.randint(1, 3))
    herds = [
        {"animal": animal, "head": random.randint(12, 400)}
        for animal in random.sample(["sheep", "cattle", "goats", "pigs"], random.randint(1, 2))
    ]
    month, day, pond, fish = random.randint(1, 6), random.randint(10, 28), f"{_name(random)} Pond", "carp"
    data = {"name": name, "acres": acres, "organic": organic, "crops": crops, "herds": herds}
    data |= {"manager": {"name": manager, "since": since}, "inspected": f"2021-{month:02}-{day}"}
    sentences = [
        f"{name} covers {acres} acres.",
        "It is certified organic." if organic else "It is not organic.",
        f"It grows {_listed(crops)}.",
        "It keeps " + _listed([f"{herd['head']} {herd['animal']}" for herd in herds]) + ".",
        f"{manager} has been the manager since {since}.",
        f"It was inspected on {day} {_MONTHS[month - 1]} 2021.",
    ]
    if random.random() < 0.5:
        fish = random.choice(["carp", "trout", "perch", "tench"])
        data["ponds"] = [{"name": pond, "fish": [fish]}]
        sentences += [f"It owns {pond}.", f"{pond} holds {fish}."]
    return {"data": data, "texts": [" ".join(sentences)]}


def _village(random):
    village, river, sea = _name(random), f"{_name(random)} Water", f"{_name(random)} Bay"
    triples = [[village, "river", river], [river, "mouth", sea]]
    text = f"{village} lies on {river}. {river} flows into {sea}."
    return {"triples": [[part.replace(" ", "_") for part in triple] for triple in triples], "texts": [text]}


def rows(count=40, seed=0):
    """Native rows. Every fourth is about a village, in triples."""
    random = Random(seed)
    return [{"id": f"e{n}"} | (_village if n % 4 == 3 else _estate)(random) for n in range(count)]
