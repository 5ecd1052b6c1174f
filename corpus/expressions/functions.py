"""The functions that an expression may call. To add a kind of derived fact, add one here."""

from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from plansmith.corpus.expressions.scope import Result, Scope
from plansmith.corpus.facts.typed import Sort


class Numeric(NamedTuple):
    """A function of numbers. It has no result if an argument is anything else."""

    least: int
    most: int
    compute: Callable[..., Result]


def _nearest(amount: Decimal, step: Decimal) -> Decimal:
    return (amount / step).quantize(Decimal(1), ROUND_HALF_UP) * step + 0


def _clock(seconds: Decimal) -> Result:
    whole, rest = divmod(seconds, 60)
    hours, minutes = divmod(int(whole), 60)
    last = f"{'0' * (rest < 10)}{rest:f}"
    return None if seconds < 0 else f"{hours}:{minutes:02}:{last}" if hours else f"{minutes}:{last}"


def _spread(pick: Callable[[Sequence[Decimal]], Decimal | int]) -> Numeric:
    return Numeric(1, 100, lambda *amounts: Decimal(pick(amounts)))


NUMERIC = {
    "abs": Numeric(1, 1, abs),
    "round": Numeric(1, 2, lambda amount, digits=0: _nearest(amount, Decimal(1).scaleb(-int(digits)))),
    "nearest": Numeric(2, 2, _nearest),
    "clock": Numeric(1, 1, _clock),
    "min": _spread(min),
    "max": _spread(max),
    "sum": _spread(sum),
}
OVER_LISTS = frozenset(("min", "max", "sum"))
"""Given one name, these take all the values of its list."""


def _is(sort: Sort) -> Callable[[Scope, str], Result]:
    return lambda scope, name: {value.sort for value in scope.values(name)} == {sort}


def _unit(scope: Scope, name: str) -> Result:
    units = {value.unit.casefold() for value in scope.values(name)}
    return units.pop() if len(units) == 1 else None


def _part_of_date(part: str) -> Callable[[Scope, str], Result]:
    def get(scope: Scope, name: str) -> Result:
        days = [value.day for value in scope.values(name)]
        return Decimal(getattr(days[0], part)) if len(days) == 1 and days[0] else None

    return get


def _kind(scope: Scope, name: str) -> Result:
    return next((scope.context.kind(scope.facts, entity).casefold() for entity in scope.entities(name)), None)


OF_A_NAME: dict[str, Callable[[Scope, str], Result]] = {
    "count": lambda scope, name: Decimal(len(scope.all_values(name))),
    "unit": _unit,
    "kind": _kind,
    **{part: _part_of_date(part) for part in ("year", "month", "day")},
    **{f"is_{sort}": _is(sort) for sort in Sort},
}
"""Functions of a field's name, not of its value alone."""
PRESENCE = "has"
"""`has(x)` is whether the record can tell what x is."""
RANKING = ("rank", "top")
"""`rank(by=points)` is 1 for the item of a list that has most; `top(3, by=points)` tests that rank."""
