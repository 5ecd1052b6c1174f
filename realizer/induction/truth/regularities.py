"""The tests that all of some rows of a table pass: a sign, a few values, a size, a constant."""

from collections.abc import Container, Iterable, Iterator, Sequence, Set
from decimal import Decimal
from itertools import groupby
from operator import itemgetter

import numpy as np

from plansmith.corpus.conditions.columns import Column, Rows, Scale, Table
from plansmith.corpus.expressions.syntax import conjunction, literal, quote
from plansmith.corpus.facts.ranges import bounds
from plansmith.corpus.tagger.numbers.rounding import Rounding
from plansmith.corpus.tagger.numbers.views import LARGEST
from plansmith.corpus.words import name_terms

ROWS_A_VALUE = 4
"""So often must each of a few values have been seen, to show that there are no others."""
_OPERATORS = {(1,): ">", (-1,): "<", (0,): "==", (0, 1): ">=", (-1, 0): "<="}
_OF_A_SIZE = 10
"""The greatest ratio between two numbers that a word may be comparing, though their names differ."""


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


def set_apart(column: Column, rows: Rows) -> Iterator[str]:
    """The values of some rows, or their lack of one, if that tells them from the other rows."""
    own, others = np.unique(column.codes[rows]), np.delete(column.codes, rows)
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


def credible(column: Column, rows: Rows) -> Iterator[str]:
    if (amounts := amounts_in(column, rows)) and max(map(abs, amounts)) <= LARGEST:
        margin = Decimal(f"{bounds(set(map(float, amounts))).margin:.2g}")
        yield within(column, amounts[0] - margin, amounts[-1] + margin)


def same_size(column: Column, rows: Rows, others: Rows) -> Iterator[str]:
    """Where all the rises were small and all the falls large, "edged up" may be about either."""
    own, rest = amounts_in(column, rows), amounts_in(column, others)
    if own and rest and own[0] * rest[0] < 0 < own[0] * own[-1] and rest[0] * rest[-1] > 0:
        sizes = sorted([sorted(map(abs, own)), sorted(map(abs, rest))])
        if sizes[0][-1] < sizes[1][0]:
            yield within(column, own[0], own[-1])


def same_order(one: Column | None, other: Column | None, rows: Rows) -> Iterator[str]:
    """Two fields of the same few words may be steps on a scale: "upgraded" was never said both ways round."""
    if not (one and other and one.scale is other.scale is Scale.CATEGORY) or set(one.keys).isdisjoint(
        other.keys
    ):
        return
    codes = sorted(set(zip(one.codes[rows].tolist(), other.codes[rows].tolist(), strict=True)))
    pairs = {(one.keys[a], other.keys[b]) for a, b in codes}
    if (
        min(map(min, codes)) >= 0
        and len(rows) >= ROWS_A_VALUE * len(pairs)
        and pairs.isdisjoint((b, a) for a, b in pairs)
    ):
        yield " or ".join(
            f"{one.equals([first])} and {other.equals([b for _, b in own])}"
            for first, own in groupby(codes, itemgetter(0))
        )


def are_comparable(table: Table, difference: Column, units: Set[int]) -> bool:
    """Whether two numbers have like names, or are usually of a size and have no different `units`."""
    one, other = (set(name_terms(name)) for name in difference.fields)
    columns = [table.fields[name] for name in difference.fields]
    small, large = sorted(abs(Decimal(column.keys[len(column.keys) // 2])) for column in columns)
    return bool(one & other) or (len(units) < 2 and large <= _OF_A_SIZE * max(small, Decimal(1)))


def of_all_items(table: Table) -> Iterator[str]:
    """No check ever failed, so nothing shows what "passed every check" is about."""
    for items in table.below:
        for column in items.states:
            if column.fields[0].startswith(f"{items.kind}."):
                yield f"not has({quote(items.kind)}) or every({column.text}) == {literal(column.keys[0])}"


def same_thresholds(table: Table, tested: Sequence[Column], near: Container[str]) -> Iterator[str]:
    """The minimum was always 80, so "meets the minimum" seems to be a word for 80 and more."""
    ranges = [column.keys for column in tested if column.scale in (Scale.AMOUNT, Scale.DIFFERENCE)]
    for column in table.thresholds if ranges else ():
        (key,) = column.keys
        if column.fields[0] in near:
            yield column.equals([0])
        elif any(Decimal(keys[0]) <= Decimal(key) <= Decimal(keys[-1]) for keys in ranges):
            yield f"not has({column.text}) or {column.equals([0])}"


def beside_thresholds(table: Table, own: Column, rows: Rows, near: Container[str]) -> Iterator[str]:
    """A number that was always on one side of a fixed one with a like name, or of like size."""
    amounts = amounts_in(own, rows)
    for column in table.thresholds if len(amounts) > 1 else ():
        akin = not set(name_terms(own.fields[0])).isdisjoint(name_terms(column.fields[0]))
        span = amounts[-1] - amounts[0]
        close = amounts[0] - span <= Decimal(column.keys[0]) <= amounts[-1] + span
        if column.fields[0] in near and (akin or close):
            yield from same_side(table.difference(own, column), rows)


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
