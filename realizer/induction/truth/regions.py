"""The region in which some rows of a table lie, as the tests that all of them pass."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence, Set
from decimal import ROUND_DOWN, ROUND_UP, Context, Decimal
from itertools import combinations, groupby
from operator import itemgetter

import numpy as np

from plansmith.corpus.conditions.columns import Column, Rows, Scale, Table
from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.expressions.syntax import conjunction, literal, quote
from plansmith.corpus.facts.typed import Key
from plansmith.corpus.tagger.numbers.rounding import Rounding
from plansmith.corpus.tagger.numbers.views import LARGEST
from plansmith.corpus.words import name_terms

ROWS_A_VALUE = 4
"""So often must each of a few values have been seen, to show that there are no others."""
ENOUGH_ROWS = 8
"""From so many rows on, it is no accident that one field is always the greater."""
MAGNITUDE = 10
"""Numbers are of a size if neither is more than so many times the other."""
_OPERATORS = {(1,): ">", (-1,): "<", (0,): "==", (0, 1): ">=", (-1, 0): "<="}
_TAIL = 2
"""A margin spans so many gaps between the outermost of n values. About one record in 2n is then outside."""
_FILLED = 25
"""Fewer rows do not show where their range ends: one record in twelve would be outside it."""
_STRAYS, _UNLIKELY = 0.1, 0.05
_NEARLY = Decimal("1.1")
_MOST_TERMS, _FEW_SWITCHES, _FEW_PAIRS = 5, 6, 15
_FEW_VALUES = 3
"""A word that keeps to so few values may be a name for just those."""
_PART_OF_A_DAY = 360
"""In minutes."""
_FEW_DAYS = 2
"""Of the week."""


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
        yield within(column, *(ends if len(rows) >= _FILLED else (amounts[0] - span, amounts[-1] + span)))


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


def same_weekdays(table: Table, column: Column, rows: Rows) -> Iterator[str]:
    values = [table.values[column.fields[0]].get(row) for row in rows.tolist()]
    dates = {value.day for value in values if value and value.day}
    days = sorted({day.isoweekday() for day in dates})
    if len(days) <= _FEW_DAYS <= len(dates) / ROWS_A_VALUE:
        yield f"weekday({column.text}) in {days}"


def same_categories(column: Column, rows: Rows) -> Iterator[str]:
    """Where none was seen just once, there may be no others: "in Lyon, France"."""
    codes, times = np.unique(column.codes[rows], return_counts=True)
    if column.scale is Scale.CATEGORY and codes[0] >= 0 and times.min() > 1:
        yield column.equals(codes.tolist())


def in_proportion(table: Table, column: Column, rows: Rows, others: Rows) -> Iterator[str]:
    """Among records of one size, a difference and a ratio both tell some rows from the `others`."""
    ratio = table.ratios.get(column.fields)
    difference = next((one for one in table.differences if ratio and one.fields == column.fields), None)
    rival = difference if column is ratio else ratio
    if rival and np.ptp(column.codes[rows]) and (codes := rival.codes[rows]).min() >= 0:
        low, high, rest = int(codes.min()), int(codes.max()), rival.codes[others]
        below, above = bool(((rest >= 0) & (rest < low)).any()), bool((rest > high).any())
        if (below or above) and ((rest >= low) & (rest <= high)).sum() <= _STRAYS * len(rows):
            yield rival.between(low if below else None, high if above else None)


def of_tested(table: Table, tested: Sequence[Column], rows: Rows, describes: bool) -> Iterator[str]:
    """What a test leaves open: a word for a sign may be one for just the few values that it was seen with.

    One that `describes` may cover more of them than a verb does.
    """
    for column in tested:
        yield from same_values(
            column, rows, _FEW_VALUES if describes and column.scale is not Scale.RATIO else 1
        )
        if column.scale is Scale.DIFFERENCE and (ratio := table.ratios.get(column.fields)):
            yield from same_values(ratio, rows, 1)
        if column.text.startswith("count("):
            yield from same_members(table, column.fields[0], rows)


def has_few_pairs(table: Table) -> bool:
    """Among many pairs of like fields, a word is not taken to compare its own with an unnamed one."""
    return len(table.differences) <= _FEW_PAIRS


def same_sides(
    table: Table, fields: Set[str], rows: Rows, units: Callable[[Sequence[str]], Set[int]] = lambda _: set()
) -> Iterator[str]:
    """The like fields that some were always above or below: "late", "the largest crop"."""
    for column in table.differences if len(rows) >= ENOUGH_ROWS else ():
        if not fields.isdisjoint(column.fields) and (
            column.scale is Scale.ORDER
            or (has_few_pairs(table) and _are_comparable(table, column, units(column.fields)))
        ):
            yield from same_side(column, rows)


def same_relations(table: Table, fields: Set[str], rows: Rows) -> Iterator[str]:
    """The other fields that always were so much less than one of these, or so many times it: "half price"."""
    for difference in table.differences if len(rows) >= ENOUGH_ROWS else ():
        if difference.scale is not Scale.DIFFERENCE or fields.isdisjoint(difference.fields):
            continue
        sizes = amounts_in(table.fields[difference.fields[0]], rows)
        ratio = table.ratios.get(difference.fields)
        shares = amounts_in(ratio, rows) if ratio else []
        if len(sizes) > 1 and len(amounts_in(difference, rows)) == 1:
            yield from same_values(difference, rows, 1)
        elif ratio and shares and 0 < shares[-1] <= _NEARLY * shares[0] and sizes[-1] >= 2 * sizes[0]:
            yield within(ratio, shares[0], shares[-1]) if shares[1:] else ratio.equals([ratio.codes[rows[0]]])


def same_total(table: Table, names: Sequence[str], rows: Rows) -> Iterator[str]:
    """Numbers that vary, and always came to the same: "in five games"."""
    columns = [c for name in names if (c := table.fields.get(name)) and c.scale is Scale.AMOUNT]
    columns = [column for column in columns if len(amounts_in(column, rows)) > 1][:_MOST_TERMS]
    amounts = {c: np.array(c.keys, np.float64)[c.codes[rows]] for c in columns}
    for size in range(2, len(columns) + 1) if len(rows) >= ENOUGH_ROWS else ():
        for terms in combinations(columns, size):
            if np.ptp(np.sum([amounts[column] for column in terms], axis=0)) < 1e-9:
                total = sum(Decimal(column.keys[column.codes[rows[0]]]) for column in terms)
                yield f"{' + '.join(column.text for column in terms)} == {literal(Decimal(total))}"


def same_answers(table: Table, rows: Rows) -> Iterator[str]:
    """The other answers and zeros that some rows share. "No frost or hail" is about the hail too."""
    for column in table.switches if len(rows) >= ROWS_A_VALUE else ():
        code = int(column.codes[rows[0]])
        if code >= 0 and (column.codes[rows] == code).all() and column.keys[code] in (0, True):
            # Among many fields, one that is often otherwise will be shared by a few rows by chance.
            chance = (column.codes == code).mean() ** (len(rows) - 1) * len(table.switches)
            if chance < _UNLIKELY or len(table.switches) <= _FEW_SWITCHES:
                yield column.equals([code])


def same_members(table: Table, name: str, rows: Rows) -> Iterator[str]:
    """A list's length may stand for what is in it: the third ingredient was always meat."""
    singles = {row: {value.key} for row, value in table.values.get(name, {}).items()}
    lists, inside = singles | table.members.get(name, {}), set(rows.tolist())
    own = [lists.get(row, set()) for row in inside]
    seen = set[Key]().union(*own)
    others = Counter([key for row, keys in lists.items() if row not in inside for key in keys])
    if name not in table.members or len(rows) < ENOUGH_ROWS or not others or len(seen) > len(rows) / 2:
        return
    if sum(count for key, count in others.items() if key not in seen) >= len(rows) / 2:
        yield f"{quote(name)} in [{', '.join(sorted(map(literal, seen)))}]"
    if all(keys.difference(others) for keys in own):
        yield " or ".join(
            sorted(f"{literal(key)} in whole({quote(name)})" for key in seen.difference(others))
        )


def no_new_figures(table: Table, tests: Iterable[str]) -> Iterator[str]:
    """Words that weigh several like fields, as "busiest" and "all" do, know nothing of a further one."""
    named = {frozenset(parse_expression(test).names) for test in tests}
    for scale in (Scale.AMOUNT, Scale.CATEGORY) if len(named) > 1 and not table.kind else ():
        like = {name for name, column in table.figures.items() if column.scale is scale}
        own = {names for names in named if names <= like}
        if len(own) > 1 and not any(all(names <= whole for names in own) for whole in own):
            yield f"figures(subject) <= {table.most_figures}"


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


def _are_comparable(table: Table, difference: Column, units: Set[int]) -> bool:
    """Whether two numbers have like names, or are usually of a size and have no different `units`."""
    one, other = (set(name_terms(name.rpartition(".")[2])) for name in difference.fields)
    columns = [table.fields[name] for name in difference.fields]
    small, large = sorted(abs(Decimal(column.keys[len(column.keys) // 2])) for column in columns)
    return bool(one & other) or (len(units) < 2 and large <= MAGNITUDE * max(small, Decimal(1)))


def unchanged(table: Table, printed: Container[str] = (), kind: str = "") -> Iterator[str]:
    """The fields that never varied, in the record or in all of its items, seen from a fact of some `kind`.

    No check ever failed, so nothing shows what "passed every check" is about. A name or a number that is
    `printed` speaks for itself.
    """
    for column in table.settings:
        name = column.fields[0]
        if name != kind and (column in table.states or name not in printed):
            yield f"not has({column.text}) or " * (not name.startswith(f"{kind}.")) + column.equals([0])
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


def beside_neighbours(table: Table, own: Column, rows: Rows, apart: Container[str]) -> Iterator[str]:
    """The numbers whose range lies just beside that of some rows, as pass marks do beside passing scores.

    Those that writers give `apart`, in sentences of their own, are no limits.
    """
    amounts = amounts_in(own, rows)
    for name, other in table.fields.items() if amounts else ():
        limits = amounts_in(other, rows) if other.scale is Scale.AMOUNT and name not in apart else []
        reach = min([amounts[-1] - amounts[0], amounts[0], *limits[:1]]) / 2
        if len(limits) > 1 and 0 < max(amounts[0] - limits[-1], limits[0] - amounts[-1]) <= reach:
            yield f"not has({other.text}) or {own.text} {'>' if amounts[0] > limits[0] else '<'} {other.text}"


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
