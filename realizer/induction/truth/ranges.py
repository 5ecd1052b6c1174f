"""The part of one column in which some rows lie, as the tests that all of them pass."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import ROUND_DOWN, ROUND_UP, Context, Decimal
from itertools import pairwise
from statistics import median

import numpy as np

from plansmith.corpus.conditions.columns import Column, Rows, Scale
from plansmith.corpus.conditions.table import Table
from plansmith.corpus.expressions.syntax import conjunction, literal
from plansmith.corpus.tagger.numbers.rounding import Rounding
from plansmith.corpus.tagger.numbers.views import LARGEST

ROWS_A_VALUE = 4
"""So often must each of a few values have been seen, to show that there are no others."""
ENOUGH_ROWS = 8
"""From so many rows on, it is no accident that one field is always the greater."""
MAGNITUDE = 10
"""Numbers are of a size if neither is more than so many times the other."""
_OPERATORS = {(1,): ">", (-1,): "<", (0,): "==", (0, 1): ">=", (-1, 0): "<="}
_TAIL = 2
"""A margin spans so many gaps between the outermost of n values. About one record in 2n is then outside."""
FILLED = 25
"""Fewer rows do not show where their range ends: one record in twelve would be outside it."""
_PART_OF_A_DAY = 360
"""In minutes."""
_FEW_DAYS = 2
"""Of the week."""
_A_SEASON, _A_YEAR = 4, 365
"""In months, and in days."""
_NEAR_HALF = Decimal("0.25")
"""Shares that come no nearer to a half, as a part of it, do not show it to be a limit."""
_WIDE_OF = 20
"""A size that is so many times less than the greatest is as good as zero."""


def _operator(signs: Iterable[int]) -> str:
    """The comparison with zero that all of some signs pass; nothing if they are on both sides."""
    return _OPERATORS.get(tuple(sorted(set(signs))), "")


def same_side(column: Column, rows: Rows) -> Iterator[str]:
    codes = column.codes[rows]
    if codes.min() >= 0 and (operator := _operator(column.signs[codes].tolist())):
        if len(column.fields) > 1:
            yield column.signed(operator)
        elif operator != "==":
            # Zero goes with either side.
            yield column.signed(f"{operator[0]}=")


def same_values(column: Column, rows: Rows, most: int) -> Iterator[str]:
    """ "Birdie" was only ever one under par, "doubled" twice as much, and "the next day" one day later."""
    codes = np.unique(column.codes[rows]).tolist()
    if codes[0] >= 0 and len(codes) <= min(most, len(rows) / ROWS_A_VALUE):
        yield column.between(codes[0], codes[-1])


def set_apart(column: Column, rows: Rows, rest: Rows) -> Iterator[str]:
    """The values of some rows, or their lack of one, if that tells them from the `rest`."""
    own, others = np.unique(column.codes[rows]), column.codes[rest]
    if column.scale is not Scale.CATEGORY and own[0] >= 0:
        own = np.arange(own[0], own[-1] + 1)
    unlike = int((~np.isin(others, own)).sum())
    # Writers may pass over some items of the one value; over a range, that is as likely to be chance.
    usual = len(own) == 1 and len(rows) >= 2 * ROWS_A_VALUE and 2 * unlike >= len(others)
    if unlike < ROWS_A_VALUE or not (usual or unlike == len(others)):
        return
    if own[-1] < 0:
        yield f"not has({column.text})"
    elif own[0] >= 0:
        codes = own.tolist()
        yield column.equals(codes) if column.scale is Scale.CATEGORY else column.between(codes[0], codes[-1])


def amounts_in(column: Column, rows: Rows) -> list[Decimal]:
    """The different numbers in some rows, in order; none unless each row has one."""
    codes = np.unique(column.codes[rows]).tolist()
    return [key for code in codes if codes[0] >= 0 and isinstance(key := column.keys[code], Decimal)]


def within(column: Column, low: Decimal, high: Decimal) -> str:
    return conjunction([column.proviso, f"{literal(low)} <= {column.text} <= {literal(high)}"])


def _beyond(end: Decimal, inner: Decimal, span: Decimal) -> Decimal:
    """An end with its margin. That stops short of a round number, where a limit is likeliest to be."""
    step, moved = Decimal(1).scaleb(span.adjusted()), 2 * end - inner
    low, high = sorted((end, moved))
    return end if (high / step).to_integral_value("ROUND_FLOOR") * step >= low else moved


def close_to(column: Column, rows: Rows) -> Iterator[str]:
    """The range of some rows, with a margin where they thin out, and none where they stop dead."""
    codes = np.sort(column.codes[rows])
    if (amounts := amounts_in(column, rows)) and max(map(abs, amounts)) <= LARGEST:
        span, tail = amounts[-1] - amounts[0], min(_TAIL, len(codes) - 1)
        inner = [Decimal(column.keys[codes[at]]) for at in (tail, -1 - tail)]
        ends = [_beyond(amounts[0], inner[0], span), _beyond(amounts[-1], inner[1], span)]
        yield within(column, *(ends if len(rows) >= FILLED else (amounts[0] - span, amounts[-1] + span)))


def same_share(ratio: Column | None, rows: Rows) -> Iterator[str]:
    """A part that was always more than half of its whole, or always less: "most", "a few"."""
    shares = amounts_in(ratio, rows) if ratio else []
    if ratio and shares and len(rows) >= FILLED:
        # Either may be the whole.
        half = Decimal("0.5") if shares[-1] <= 1 else Decimal(2) if shares[0] >= 1 else None
        operator = _operator((share > half) - (share < half) for share in shares) if half else ""
        if half and operator and min(abs(share / half - 1) for share in shares) < _NEAR_HALF:
            yield conjunction([ratio.proviso, f"{ratio.text} {operator} {literal(half)}"])


def of_a_size(column: Column, rows: Rows, factor: int) -> Iterator[str]:
    """Within a factor of the sizes seen. Sizes that come near zero may go on to it."""
    sizes = sorted(map(abs, amounts := amounts_in(column, rows)))
    if sizes and 0 < sizes[-1] <= LARGEST:
        size = column.text if amounts[0] >= 0 else f"abs({column.text})"
        least = Context(1, ROUND_DOWN).divide(sizes[0], factor)
        lower = f"{literal(least + 0)} <= " * (MAGNITUDE * sizes[0] > sizes[-1])
        most = Context(1, ROUND_UP).multiply(sizes[-1], factor)
        yield conjunction([column.proviso, f"{lower}{size} <= {literal(most + 0)}"])


def is_narrow(column: Column, rows: Rows) -> bool:
    """Whether some rows seem chosen by their values: teenagers, or morning trains."""
    amounts = amounts_in(column, rows)
    if len(amounts) <= ROWS_A_VALUE:
        return False
    return amounts[-1] - amounts[0] <= (_PART_OF_A_DAY if column.scale is Scale.CLOCK else amounts[0])


def same_centuries(column: Column, rows: Rows) -> Iterator[str]:
    """A modifier may tell the age of a thing: "a Victorian house"."""
    if centuries := [year // 100 * 100 for year in amounts_in(column, rows)]:
        yield within(column, centuries[0], centuries[-1] + 99)


def same_calendar(table: Table, column: Column, rows: Rows) -> Iterator[str]:
    """A few days of the week, or the same few months of several years: "a summer fair"."""
    values = [table.values[column.fields[0]].get(row) for row in rows.tolist()]
    dates = {value.day for value in values if value and value.day}
    days = sorted({day.isoweekday() for day in dates})
    if len(days) <= _FEW_DAYS <= len(dates) / ROWS_A_VALUE:
        yield f"weekday({column.text}) in {days}"
    months = sorted({day.month for day in dates})
    if len(months) <= min(_A_SEASON, len(dates) / ROWS_A_VALUE) and (max(dates) - min(dates)).days > _A_YEAR:
        yield f"month({column.text}) in {months}"


def clear_of_zero(column: Column, rows: Rows) -> Iterator[str]:
    """At least half the least size seen, if zero lies further from that than the sizes do from each other."""
    sizes = sorted(set(map(abs, amounts_in(column, rows)))) if column.scale is not Scale.ORDER else []
    if len(sizes) < 2 or len(rows) < ENOUGH_ROWS or sizes[-1] > min(LARGEST, sizes[0] * _WIDE_OF):
        return
    if sizes[0] > _TAIL * median(b - a for a, b in pairwise(sizes)):
        yield conjunction([column.proviso, f"abs({column.text}) >= {literal(sizes[0] / 2)}"])


def same_categories(column: Column, rows: Rows) -> Iterator[str]:
    """Where none was seen just once, there may be no others: "in Lyon, France"."""
    codes, times = np.unique(column.codes[rows], return_counts=True)
    if column.scale is Scale.CATEGORY and codes[0] >= 0 and times.min() > 1:
        yield column.equals(codes.tolist())


def same_size(column: Column, rows: Rows, others: Rows) -> Iterator[str]:
    """Where all the rises were small and all the falls large, "edged up" may be about either."""
    own, rest = amounts_in(column, rows), amounts_in(column, others)
    if own and rest and own[0] * rest[0] < 0 < own[0] * own[-1] and rest[0] * rest[-1] > 0:
        sizes = sorted([sorted(map(abs, own)), sorted(map(abs, rest))])
        if sizes[0][-1] < sizes[1][0]:
            yield within(column, own[0], own[-1])


def of_rounding(rounding: Rounding, amounts: Sequence[Decimal], hedged: bool) -> Iterator[str]:
    """Writers who never rounded up may be cutting digits off. "Over 4" is never said of 4, nor "0" of 0.4."""
    pairs = [rounding.of(amount) for amount in amounts]
    operator = _operator((exact > result) - (exact < result) for exact, result in pairs)
    if operator and hedged:
        yield f"{rounding.scale} {operator} {rounding.text}"
    elif operator and rounding.function in ("round", "nearest"):
        yield f"{rounding.scale} {operator[0]}= {rounding.text}"
    if all(result for _, result in pairs):
        yield f"{rounding.text} != 0 or value == 0"
