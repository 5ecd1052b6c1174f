"""What writers may make of one value: its size, a rounding, another scale, a time, a year."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from plansmith.corpus.expressions.functions import NUMERIC
from plansmith.corpus.facts.typed import Typed
from plansmith.corpus.tagger.numbers.rounding import ROUNDINGS, SCALES, SIZE, Rounding

Amount = Decimal | str
"""A number, or a time as a clock shows it."""

LARGEST = Decimal(10) ** 18


def _rounded(rounding: Rounding) -> Callable[[Decimal], object]:
    scale, compute, argument = (
        SCALES[rounding.scale],
        NUMERIC[rounding.function].compute,
        Decimal(rounding.argument),
    )
    return lambda amount: compute(scale(amount), argument)


YEAR, CLOCK = "year(value)", "clock(value)"
_VIEWS: dict[str, Callable[[Decimal], object]] = {
    **{name: scale for name, scale in SCALES.items() if name != "value"},
    **{text: _rounded(rounding) for text, rounding in ROUNDINGS.items()},
    CLOCK: NUMERIC["clock"].compute,
}
_UNSIGNED = {name: compute for name, compute in _VIEWS.items() if SIZE not in name}


def _views_of(value: Typed) -> Mapping[str, Callable[[Any], Any]]:
    if value.day:
        return {YEAR: lambda iso: Decimal(iso[:4])}
    amount = value.amount
    return {} if amount is None or abs(amount) > LARGEST else _VIEWS if amount < 0 else _UNSIGNED


def view(value: Typed, expression: str) -> Amount | None:
    """What an expression gives, if it may be written for a value."""
    # Any small value rounds to nothing, so a zero is no sign of this one.
    compute = _views_of(value).get(expression)
    return (compute and compute(value.key)) or None
