"""What was so of the rest of every record. A corpus may be chosen by that, and its words may say it."""

from collections import Counter
from collections.abc import Container, Iterator
from decimal import Decimal

import numpy as np

from plansmith.corpus.conditions.columns import Column, Rows, Scale
from plansmith.corpus.conditions.table import Table
from plansmith.corpus.expressions.syntax import literal, quote
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.tagger.numbers.views import LARGEST
from plansmith.realizer.induction.truth.ranges import FILLED, ROWS_A_VALUE, is_narrow, same_side, same_values
from plansmith.realizer.induction.truth.regions import are_comparable, has_few_pairs

_FEW_UNSAID = 4
"""Among more unsaid numbers, many a record has one that is unusual."""


def if_known(names: tuple[str, ...], test: str) -> str:
    """A test that a record without one of these fields passes too."""
    return " or ".join([*(f"not has({quote(name)})" for name in names), test])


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


def _moves_on(table: Table, column: Column) -> bool:
    """Serial numbers and years have no range."""
    known = column.codes[column.codes >= 0]
    return bool((np.diff(known) >= 0).all()) or all(
        one.is_year for one in table.values[column.fields[0]].values()
    )


def _about_as_seen(column: Column, least: str, most: str) -> str:
    """Each end's margin is twice its distance from the median. What was positive stays so."""
    middle = int(np.median(column.codes[column.codes >= 0]))
    low, usual, high = (Decimal(column.keys[at]) for at in (0, middle, -1))
    lower = "0 <" if 0 < low <= 2 * (usual - low) else f"{literal(3 * low - 2 * usual)} <="
    return f"{lower} {least}{f' and {most}' * (least != most)} <= {literal(3 * high - 2 * usual)}"


def like_the_unsaid(table: Table, printed: Container[str]) -> Iterator[str]:
    """A word may stand for a field that writers never give: "on time" for a delay of up to three minutes."""
    found = []
    for own in (table, *table.below):
        for name, column in (own.figures | own.clocks).items():
            known = np.flatnonzero(column.codes >= 0)
            if (
                name in printed
                or len(known) < FILLED
                or not (own is table or name.startswith(f"{own.kind}."))
            ):
                continue
            ranged = is_narrow(column, known) if column.scale is Scale.CLOCK else column.scale is Scale.AMOUNT
            sized = ranged and max(abs(Decimal(column.keys[at])) for at in (0, -1)) <= LARGEST
            if sized and not (column.proviso or _moves_on(own, column)):
                ends = [column.text if own is table else f"{end}({column.text})" for end in ("min", "max")]
                found.append(if_known((name,), _about_as_seen(column, *ends)))
    yield from found if len(found) <= _FEW_UNSAID else ()
    yield from (f"not has({quote(name)})" for name, times in table.empties.items() if times == table.size)
    yield from beside_the_unsaid(table, printed, np.arange(table.size))


def beside_the_unsaid(table: Table, printed: Container[str], rows: Rows, name: str = "") -> Iterator[str]:
    """How such a field always compared with a like one, or with the one named: "promptly", "abroad"."""
    for pair in table.differences if has_few_pairs(table) else ():
        known = rows[pair.codes[rows] >= 0]
        if (
            len(known) < FILLED
            or name not in ("", *pair.fields)
            or all(one in printed for one in pair.fields)
        ):
            continue
        if pair.scale is Scale.ORDER or are_comparable(table, pair.fields, set()):
            tests = [*same_values(pair, known, 1)] or same_side(pair, known)
            yield from (if_known(pair.fields, test) for test in tests)
    for one, other in () if name else _never_equal(table):
        if one not in printed or other not in printed:
            yield if_known((one, other), f"{quote(one)} != {quote(other)}")


def _never_equal(table: Table) -> Iterator[tuple[str, str]]:
    """Two fields of the same few values, which would often be equal by chance."""
    worded = [c for c in table.fields.values() if c.scale is Scale.CATEGORY and c.keys[1:]]
    for at, one in enumerate(worded):
        for other in worded[:at]:
            sometimes = any(set(c.fields) == {*one.fields, *other.fields} for c in table.samenesses)
            shared = {key for key in one.keys if isinstance(key, str)}.intersection(other.keys)
            if len(shared) > 1 and not (sometimes or table.twins(one.fields[0])):
                yield other.fields[0], one.fields[0]


def same_kinds(table: Table) -> Iterator[str]:
    """A word for a class may cover just the values that some field ever had: "European", "vegetarian"."""
    for name, singles in table.values.items():
        keys = [value.key for value in singles.values() if value.sort is Sort.TEXT]
        keys += [key for own in table.members.get(name, {}).values() for key in own if isinstance(key, str)]
        if keys and min(Counter(keys).values()) >= ROWS_A_VALUE:
            yield if_known((name,), f"{quote(name)} in [{', '.join(sorted(map(literal, set(keys))))}]")
