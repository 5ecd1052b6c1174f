"""The functions that an expression may call. To add a kind of derived fact, add one here."""

from collections.abc import Callable, Sequence
from datetime import date
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from plansmith.corpus.expressions.scope import Result, Scope
from plansmith.corpus.facts.pools import role_of
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.readers.field_names import name_key
from plansmith.corpus.readers.typed.spellings import read_minutes

_ONE = Decimal(1)


class Numeric(NamedTuple):
    """A function of numbers. It has no result if an argument is anything else."""

    least: int
    most: int
    compute: Callable[..., Result]


def _nearest(amount: Decimal, step: Decimal, way: str = ROUND_HALF_UP) -> Decimal:
    return (amount / step).quantize(_ONE, way) * step + 0


@lru_cache(maxsize=64)
def _step(digits: Decimal | int) -> Decimal:
    return _ONE.scaleb(-int(digits))


def _rounding(way: str) -> Numeric:
    return Numeric(1, 2, lambda amount, digits=0: _nearest(amount, _step(digits), way))


def _clock(seconds: Decimal) -> Result:
    whole, rest = divmod(seconds, 60)
    hours, minutes = divmod(int(whole), 60)
    last = f"{'0' * (rest < 10)}{rest:f}"
    return None if seconds < 0 else f"{hours}:{minutes:02}:{last}" if hours else f"{minutes}:{last}"


def _years(first: Decimal, last: Decimal) -> Result:
    if not 1 <= first <= last <= date.max.toordinal():
        return None
    start, end = date.fromordinal(int(first)), date.fromordinal(int(last))
    return Decimal(end.year - start.year - ((end.month, end.day) < (start.month, start.day)))


def _spread(pick: Callable[[Sequence[Decimal]], Decimal | int]) -> Numeric:
    return Numeric(1, 100, lambda *amounts: Decimal(pick(amounts)))


NUMERIC = {
    "abs": Numeric(1, 1, abs),
    "round": _rounding(ROUND_HALF_UP),
    "floor": _rounding(ROUND_FLOOR),
    "ceiling": _rounding(ROUND_CEILING),
    "nearest": Numeric(2, 2, _nearest),
    "clock": Numeric(1, 1, _clock),
    "years": Numeric(2, 2, _years),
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


def _of_date(part: Callable[[date], int]) -> Callable[[Scope, str], Result]:
    def get(scope: Scope, name: str) -> Result:
        days = [value.day for value in scope.values(name)]
        return Decimal(part(days[0])) if len(days) == 1 and days[0] else None

    return get


def _minutes(scope: Scope, name: str) -> Result:
    values = scope.values(name)
    return read_minutes(values[0].text) if len(values) == 1 else None


def _kind(scope: Scope, name: str) -> Result:
    return next((scope.context.kind(scope.facts, entity).casefold() for entity in scope.entities(name)), None)


def _figures(scope: Scope, name: str) -> Result:
    facts = scope.facts
    own = [n for entity in scope.entities(name) for n in facts.structure.about.get(entity, ())]
    values = [facts.values[facts.facts[number].object] for number in own]
    return Decimal(sum(1 for value in values if value and value.is_figure))


def _position(scope: Scope, name: str) -> Result:
    own = scope.found(name)
    return Decimal(1 + scope.facts.structure.siblings(own[0]).index(own[0])) if len(own) == 1 else None


def _every(scope: Scope, name: str) -> Result:
    keys = {value.key for value in scope.all_values(name)}
    return keys.pop() if len(keys) == 1 else None


def count_where(name: str, test: Callable[[Scope], Result], scope: Scope) -> Result:
    """How many of a list pass a test; nothing if it cannot tell for one of them."""
    results = [test(scope._replace(fact=number)) for number in scope.all_found(name)]
    return Decimal(results.count(True)) if all(type(one) is bool for one in results) else None


OF_A_NAME: dict[str, Callable[[Scope, str], Result]] = {
    "every": _every,
    "position": _position,
    "whole": lambda scope, name: tuple([value.key for value in scope.all_values(name)]),
    "count": lambda scope, name: Decimal(len(scope.all_values(name))),
    "unit": _unit,
    "figures": _figures,
    "is_empty": lambda scope, name: name_key(name) in map(name_key, scope.facts.record.empty),
    "kind": _kind,
    "role": lambda scope, _: role_of(scope.facts.structure, scope.fact).casefold() or None,
    **{part: _of_date(attrgetter(part)) for part in ("year", "month", "day")},
    "weekday": _of_date(date.isoweekday),
    "days": _of_date(date.toordinal),
    "months": _of_date(lambda day: 12 * day.year + day.month),
    "minutes": _minutes,
    **{f"is_{sort}": _is(sort) for sort in Sort},
}
"""Functions of a field's name, not of its value alone."""
PRESENCE = "has"
"""`has(x)` is whether the record can tell what x is."""
RANKING = ("rank", "top", "tied")
"""`rank(by=points)` is 1 for the item of a list that has most; `top(3, by=points)` tests that rank.

`tied(by=points)` is whether another item has just as many.
"""
