"""How some rows of a table stand to its other fields, as the tests that all of them pass."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence, Set
from decimal import Decimal
from itertools import combinations, groupby
from operator import itemgetter

import numpy as np

from plansmith.corpus.conditions.columns import Column, Rows, Scale
from plansmith.corpus.conditions.table import Table
from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.expressions.syntax import literal, quote
from plansmith.corpus.facts.typed import Key
from plansmith.corpus.words import name_terms
from plansmith.realizer.induction.truth.ranges import (
    ENOUGH_ROWS,
    MAGNITUDE,
    ROWS_A_VALUE,
    amounts_in,
    same_side,
    same_values,
    within,
)

_STRAYS, _UNLIKELY = 0.1, 0.05
_NEARLY = Decimal("1.1")
_MOST_TERMS, _FEW_SWITCHES, _FEW_PAIRS = 5, 6, 15
_FEW_NUMBERS = 4
"""More in one sentence are a row of figures, which compares none of them."""
_FEW_VALUES = 3
"""A word that keeps to so few values may be a name for just those."""


def pairs_with(
    table: Table,
    own: str,
    near: Sequence[str],
    named: Sequence[str],
    units: Callable[[tuple[str, str]], Set[int]],
) -> dict[str, Column]:
    """A number's difference from each like one that is `near`, and from each that is `named`."""
    names = [name for name in (*near, *named) if {(own, name), (name, own)}.isdisjoint(table.computed)]
    amounts = {n: c for n in names if (c := table.fields.get(n)) and c.scale is Scale.AMOUNT and c.keys[1:]}
    known = {frozenset(pair.fields): pair for pair in table.differences}
    return {
        name: known.get(frozenset((own, name))) or table.difference(amounts[own], column)
        for name, column in amounts.items()
        if name != own and own in amounts and len(amounts) <= _FEW_NUMBERS
        if (name in named and name not in near) or are_comparable(table, (own, name), units((own, name)))
    }


def same_ranks(table: Table, rows: Rows, near: Container[str]) -> list[tuple[Column, str]]:
    """Each rank that some items all had, from the nearer end: by the members `near`, if any of those fits."""
    # An item that is alone in its list is first by every member.
    rows = np.setdiff1d(rows, table.lone)
    ranks = [one for one in table.columns if one.scale is Scale.RANK] if len(rows) >= ENOUGH_ROWS else []
    same = [one for one in ranks if one.codes[rows[0]] >= 0 and not np.ptp(one.codes[rows])]
    nearer = {one.fields[0]: one for one in sorted(same, key=lambda one: -one.codes[rows[0]])}
    kept = [one for name, one in nearer.items() if name in near] or nearer.values()
    return [(one, one.between((code := int(one.codes[rows[0]])) or None, code)) for one in kept]


def none_empty(table: Table, name: str) -> Iterator[str]:
    """A count of items may be one of those that have something: "birds of two species"."""
    for items in table.below:
        for member, column in items.figures.items() if (name, items.kind) in table.computed else ():
            if member.startswith(f"{items.kind}.") and column.scale is Scale.AMOUNT and column.signs[0] > 0:
                yield f"min({column.text}) > 0"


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
            or (has_few_pairs(table) and are_comparable(table, column.fields, units(column.fields)))
        ):
            yield from same_side(column, rows) if _may_meet(table, column, rows) else ()


def _may_meet(table: Table, difference: Column, rows: Rows) -> bool:
    """Two numbers of unlike names whose ranges lie apart in some rows are in order there by accident."""
    if difference.scale is Scale.ORDER or _are_akin(difference.fields):
        return True
    one, other = sorted(amounts_in(table.fields[name], rows) for name in difference.fields)
    return bool(one) and one[-1] >= other[0]


def _are_akin(names: Sequence[str]) -> bool:
    one, other = (set(name_terms(name.rpartition(".")[2])) for name in names)
    return not one.isdisjoint(other)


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
        like -= {name for name, _ in table.computed}  # A test on one only repeats that on its sources.
        own = {names for names in named if names <= like}
        if len(own) > 1 and not any(all(names <= whole for names in own) for whole in own):
            yield f"figures(subject) <= {table.most_figures}"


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


def are_comparable(table: Table, names: Sequence[str], units: Set[int]) -> bool:
    """Whether two numbers have like names, or are usually of a size and have no different `units`."""
    columns = [table.fields[name] for name in names]
    small, large = sorted(abs(Decimal(column.keys[len(column.keys) // 2])) for column in columns)
    return _are_akin(names) or (len(units) < 2 and large <= MAGNITUDE * max(small, Decimal(1)))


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
