"""Simulated weekly reports on the shops of a chain, whose writers keep rules that they never state.

They choose words by a sign, a comparison and a range, mention one figure only when it is high, and name the
best sellers alone. Like real writers, they vary their words, skip a fact and add a remark now and then.
"""

from collections.abc import Iterator, Mapping
from itertools import product
from random import Random
from typing import Any

REPORTS = 200
HIGH_RETURNS = 5.0
GOOD, EXCELLENT = 3.5, 4.5
BEST_SELLERS = 2

HIDDEN_RULES = {
    "change": ('"rose" or "up" if change > 0', '"fell" or "down" if change < 0', "the figure has no sign"),
    "target": ('"beat" if sales > target', '"missed" or "fell short" if sales < target'),
    "rating": (
        f'"poor" if rating < {GOOD}',
        f'"good" if {GOOD} <= rating < {EXCELLENT}',
        f'"excellent" if rating >= {EXCELLENT}',
    ),
    "returns": (f"said only if returns >= {HIGH_RETURNS:g}",),
    "staff": ("never said",),
    "products": (f"the top {BEST_SELLERS} by units, best first",),
}
"""For each field, what the writers do with it."""

_STEMS = "Ash Bex Brad Cal Dun Elm Fen Glen Hal Kel Lang Mar Nor Oak Pen Red Sel Thorn Wex Whit Yar Stan"
_ENDINGS = "bury by combe dale field ford ham ley mouth wick"
_PRODUCTS = "Boots Compasses Flasks Gloves Jackets Lanterns Maps Rucksacks Socks Stoves Tents Torches"
_REMARKS = (
    "Roadworks kept some visitors away.",
    "The new window display drew a crowd.",
    "A till was out of order on Saturday.",
    "The manager was on leave.",
    "Rain helped trade on Friday.",
)
# How often a writer does each of these.
_OTHER_WORDS = 0.3
_SKIP = 0.05
_REMARK = 0.1


def _record(shop: str, random: Random) -> dict[str, Any]:
    target = random.randrange(12_000, 48_000, 500)
    names = random.sample(_PRODUCTS.split(), random.randint(3, 5))
    units = random.sample(range(12, 140), len(names))
    return {
        "shop": shop,
        "sales": target + random.choice((-1, 1)) * random.randrange(40, target // 6, 10),
        "change": random.choice((-1, 1)) * random.randint(1, 140) / 10,
        "target": target,
        "rating": random.randint(28, 50) / 10,
        "returns": random.randint(5, 85) / 10,
        "staff": random.randint(4, 19),
        "sold out": random.sample(_PRODUCTS.lower().split(), random.choice((0, 0, 0, 1, 2, 3))),
        "products": [{"name": name, "units": sold} for name, sold in zip(names, units, strict=True)],
    }


def _sentences(record: Mapping[str, Any], random: Random) -> Iterator[str]:
    def either(usual: str, other: str) -> str:
        return other if random.random() < _OTHER_WORDS else usual

    shop, sales, target = record["shop"], f"£{record['sales']:,}", f"£{record['target']:,}"
    change, rating = abs(record["change"]), record["rating"]
    verb, way = ("rose", "up") if record["change"] > 0 else ("fell", "down")
    yield either(
        f"Sales at {shop} {verb} {change}% to {sales}.",
        f"{shop} took {sales} this week, {way} {change}% on last week.",
    )
    if record["sales"] > record["target"]:
        yield f"The shop beat its target of {target}."
    else:
        yield f"The shop {either('missed', 'fell short of')} its target of {target}."
    best = sorted(record.get("products", ()), key=lambda item: -item["units"])[:BEST_SELLERS]
    yield from (f"{item['name']} sold {item['units']} units." for item in best)
    if record["sold out"]:
        *others, last = record["sold out"]
        yield f"It ran out of {', '.join(others)}{' and ' * bool(others)}{last}."
    if random.random() >= _SKIP:
        verdict = "excellent" if rating >= EXCELLENT else "good" if rating >= GOOD else "poor"
        yield f"Reviews were {verdict}, {either('at', 'averaging')} {rating} stars."
    if record["returns"] >= HIGH_RETURNS:
        yield f"Returns were high, at {record['returns']}%."
    if random.random() < _REMARK:
        yield random.choice(_REMARKS)


def simulate_shops(count: int, seed: int = 0, products: bool = True) -> list[dict[str, Any]]:
    """A row for each of `count` shops, with its `text`. Without `products`, the rows fit a table."""
    random = Random(seed)
    rows = []
    for stem, ending in random.sample(list(product(_STEMS.split(), _ENDINGS.split())), count):
        record = _record(stem + ending, random)
        if not products:
            del record["products"]
        rows.append(record | {"text": " ".join(_sentences(record, random))})
    return rows
