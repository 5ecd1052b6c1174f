"""What writers may make of one value: its size, a rounding, another scale, a time, a year."""

from decimal import Decimal
from functools import lru_cache

from plansmith.corpus.expressions.functions import NUMERIC
from plansmith.corpus.facts.typed import Typed
from plansmith.corpus.tagger.numbers.rounding import ROUNDINGS, SCALES, SIZE

Amount = Decimal | str
"""A number, or a time as a clock shows it."""

LARGEST = Decimal(10) ** 18


@lru_cache(maxsize=1 << 14)
def views(value: Typed) -> dict[str, Amount]:
    """Each expression that may be written for a value, the simplest first, with its result."""
    if value.day:
        return {"year(value)": Decimal(value.day.year)}
    amount = value.amount
    if amount is None or abs(amount) > LARGEST:
        return {}
    scaled = {name: scale(amount) for name, scale in SCALES.items() if amount < 0 or SIZE not in name}
    found: dict[str, object] = {name: result for name, result in scaled.items() if name != "value"}
    found |= {text: one.of(amount)[1] for text, one in ROUNDINGS.items() if one.scale in scaled}
    found["clock(value)"] = NUMERIC["clock"].compute(amount)
    # Any small value rounds to nothing, so a zero is no sign of this one.
    return {name: result for name, result in found.items() if result and isinstance(result, Decimal | str)}
