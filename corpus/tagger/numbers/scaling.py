"""Which sizes, scales and roundings of a record's values give a written number, for many at once.

Each value has dozens of such views. So they are computed here in whole numbers, and `views.view` is the
slow definition.
"""

from collections.abc import Iterable, Mapping
from decimal import ROUND_05UP, Context, Decimal
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from plansmith.corpus.compiled import kernel, subroutine
from plansmith.corpus.facts.typed import Key
from plansmith.corpus.numbering import Indices
from plansmith.corpus.tagger.numbers.rounding import ROUNDINGS, SCALES, SIZE, Rounding
from plansmith.corpus.tagger.numbers.views import LARGEST

_DIGITS = 18
_FITTING = Context(_DIGITS, ROUND_05UP)
"""Shortens a number to what a machine word holds, and leaves its last digit so that it still rounds alike."""
_POWERS = 10 ** np.arange(_DIGITS + 1)
_EXPONENTS = 1021
"""A number's key is its digits times this, plus its exponent."""
_SIEVE = 4096
"""The cells of a table that tells at a glance that a text has no number with some key."""
_FUNCTIONS = ("", "round", "floor", "ceiling", "nearest")
_UNROUNDED, _, _FLOOR, _CEILING, _FIVES = range(len(_FUNCTIONS))

_ROUNDINGS = {scale: Rounding("", scale, 0) for scale in SCALES if scale != "value"} | ROUNDINGS
VIEWS = list(_ROUNDINGS)
"""The expressions, the simplest first."""
_VIEWS = np.array(
    [
        (_FUNCTIONS.index(function), SIZE in scale, SCALES[scale](Decimal(1)).adjusted(), -argument)
        for function, scale, argument in _ROUNDINGS.values()
    ]
)


class Agreements(NamedTuple):
    """Written numbers, each with a value and a place in `VIEWS` that give it."""

    written: Indices
    values: Indices
    views: Indices
    alike: Indices
    """How many of the field's values give the same under that view."""
    results: Indices
    """How many different results the view has in the field."""
    totals: Indices
    """How many of the field's values have any."""


class _Table(NamedTuple):
    """A row for each different value of each field, from the least to the greatest."""

    amounts: Indices
    before: Indices
    """How many values are in the earlier rows."""
    fields: Indices
    starts: Indices
    """The first row of each field."""
    results: Indices
    totals: Indices
    """For each field and view, as in `Agreements`. They are counted when first needed."""


def _as_integers(amounts: Iterable[Decimal]) -> Indices:
    """The digits and the exponent of each."""
    found: list[int] = []
    for amount in map(_FITTING.normalize, amounts):
        exponent = int(amount.as_tuple().exponent)
        found += int(amount.scaleb(-exponent)), exponent
    return np.array(found, np.int64).reshape(-1, 2)


class Scaled:
    """The values of a corpus's fields, under every view."""

    def __init__(self, fields: Mapping[str, Mapping[Decimal, int]]) -> None:
        """For each field, how often it has each value."""
        amounts = {field: sorted([a for a in own if abs(a) <= LARGEST]) for field, own in fields.items()}
        sizes = list(map(len, amounts.values()))
        starts = [0, *accumulate(sizes)]
        self.rows: dict[str, dict[Key, int]] = {
            field: dict(zip(own, range(start, start + len(own)), strict=True))
            for (field, own), start in zip(amounts.items(), starts, strict=False)
        }
        self._table = _Table(
            _as_integers([amount for own in amounts.values() for amount in own]),
            np.cumsum([0, *[fields[field][amount] for field, own in amounts.items() for amount in own]]),
            np.repeat(np.arange(len(sizes)), sizes),
            np.array(starts),
            *np.zeros((2, len(sizes), len(VIEWS)), np.int64),
        )

    def agreements(self, written: Iterable[Decimal], rows: Indices, texts: Indices) -> Agreements:
        """Of some written numbers with the values in some `rows`, by value and then by view.

        A line of `texts` has the first written number and the first value of a text. The last has the ends.
        """
        numbers, found = _as_integers(written), np.empty((0, len(Agreements._fields)), np.int64)
        room = 16 * len(rows)
        while room > len(found):
            found = np.empty((room, found.shape[1]), np.int64)
            room = _agree(self._table, _VIEWS, numbers, rows, texts, found)
        return Agreements(*found[:room].T)


@subroutine
def _key(digits: int, exponent: int) -> int:
    if digits == 0:
        return 0
    while digits % 10 == 0:
        digits, exponent = digits // 10, exponent + 1
    return digits * _EXPONENTS + exponent


@subroutine
def _viewed(amounts: Indices, row: int, views: Indices, view: int) -> int:
    """The key of a value's view. It is 0 if there is none: any small value rounds to nothing."""
    function, digits = views[view, 0], amounts[row, 0]
    exponent, kept = amounts[row, 1] + views[view, 2], views[view, 3]
    if views[view, 1]:
        digits = max(-digits, 0)
    if function == _FIVES:  # Half of the double's nearest ten.
        digits, kept = 2 * digits, 1
    if function != _UNROUNDED and exponent < kept:
        if kept - exponent > _DIGITS:
            digits, exponent = np.sign(digits), kept - _DIGITS
        step, exponent = _POWERS[kept - exponent], kept
        if function == _FLOOR:
            digits //= step
        elif function == _CEILING:
            digits = -(-digits // step)
        else:
            digits = np.sign(digits) * ((abs(digits) + step // 2) // step)
    if function == _FIVES:
        return _key(digits // 2, exponent) if digits % 2 == 0 else _key(5 * digits, exponent - 1)
    return _key(digits, exponent)


@subroutine
def _last_alike(table: _Table, row: int, beyond: int, views: Indices, view: int) -> int:
    """The farthest row before `beyond` with the same result. Every view keeps or reverses the order."""
    key, near, reach = _viewed(table.amounts, row, views, view), row, 1
    while abs(beyond - near) > 1:
        tried = near + np.sign(beyond - near) * min(reach, abs(beyond - near) // 2)
        if _viewed(table.amounts, tried, views, view) == key:
            near, reach = tried, 2 * reach
        else:
            beyond = tried
    return near


@subroutine
def _count(table: _Table, field: int, views: Indices, view: int) -> None:
    last = 0
    for row in range(table.starts[field], table.starts[field + 1]):
        key = _viewed(table.amounts, row, views, view)
        if key:
            table.results[field, view] += key != last
            table.totals[field, view] += table.before[row + 1] - table.before[row]
            last = key


@kernel
def _agree(
    table: _Table, views: Indices, written: Indices, rows: Indices, texts: Indices, found: Indices
) -> int:
    """Fill `found` as far as it goes, and return how many lines there are."""
    keys, count = np.empty(len(written), np.int64), 0
    for number in range(len(written)):
        keys[number] = _key(written[number, 0], written[number, 1])
    sieve = np.zeros(_SIEVE, np.int64)
    for text in range(len(texts) - 1):
        for number in range(texts[text, 0], texts[text + 1, 0]):
            sieve[keys[number] % _SIEVE] = text + 1
        for value in range(texts[text, 1], texts[text + 1, 1]):
            row, field = rows[value], table.fields[rows[value]]
            for view in range(len(views)):
                key = _viewed(table.amounts, row, views, view)
                if not key or sieve[key % _SIEVE] <= text:
                    continue
                for number in range(texts[text, 0], texts[text + 1, 0]):
                    if keys[number] != key:
                        continue
                    if not table.totals[field, view]:
                        _count(table, field, views, view)
                    if count < len(found):
                        first = _last_alike(table, row, table.starts[field] - 1, views, view)
                        last = _last_alike(table, row, table.starts[field + 1], views, view)
                        line = found[count]
                        line[0], line[1], line[2] = number, value, view
                        line[3] = table.before[last + 1] - table.before[first]
                        line[4], line[5] = table.results[field, view], table.totals[field, view]
                    count += 1
    return count
