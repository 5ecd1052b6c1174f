"""What writers may make of one value: its size, a rounding, another scale, a time, a year."""

from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache

from plansmith.corpus.expressions.functions import NUMERIC
from plansmith.corpus.facts.typed import Typed

Amount = Decimal | str
"""A number, or a time as a clock shows it."""

SIZE = "abs(value)"
LARGEST = Decimal(10) ** 18
_SCALES: dict[str, Callable[[Decimal], Decimal]] = {
    "value": lambda amount: amount,
    SIZE: abs,
    "value * 100": lambda amount: amount * 100,
    "abs(value) * 100": lambda amount: abs(amount) * 100,
    "value / 100": lambda amount: amount / 100,
    "value / 1000": lambda amount: amount / 1000,
    "value / 1000000": lambda amount: amount / 10**6,
    "value / 1000000000": lambda amount: amount / 10**9,
}
_PLACES = (0, 1, 2)
_TENS = (-1, -2, -3)


@lru_cache(maxsize=1 << 14)
def views(value: Typed) -> dict[str, Amount]:
    """Each expression that may be written for a value, the simplest first, with its result."""
    if value.day:
        return {"year(value)": Decimal(value.day.year)}
    amount = value.amount
    if amount is None or abs(amount) > LARGEST:
        return {}
    rounded = NUMERIC["round"].compute
    scaled = {name: scale(amount) for name, scale in _SCALES.items() if amount < 0 or SIZE not in name}
    found: dict[str, object] = {name: result for name, result in scaled.items() if name != "value"}
    for name, result in scaled.items():
        for places in (*_PLACES, *_TENS) if name == "value" else _PLACES:
            found[f"round({name}, {places})" if places else f"round({name})"] = rounded(result, places)
    found["nearest(value, 5)"] = NUMERIC["nearest"].compute(amount, Decimal(5))
    found["clock(value)"] = NUMERIC["clock"].compute(amount)
    # Any small value rounds to nothing, so a zero is no sign of this one.
    return {name: result for name, result in found.items() if result and isinstance(result, Decimal | str)}
