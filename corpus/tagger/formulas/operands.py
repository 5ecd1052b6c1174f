"""The quantities that a formula may be made of: fields, dates, times, and figures of whole lists."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from plansmith.corpus.expressions.syntax import literal, quote
from plansmith.corpus.facts.table import RECORD, Facts
from plansmith.corpus.facts.typed import Sort, Typed
from plansmith.corpus.readers.typed.spellings import read_minutes

_FEW_VALUES = 8
"""Items are counted by the value of a member that has no more values than this."""
_MOST_OPERANDS = 80
"""The work goes by the square of their number. The commonest fields are kept."""


class Quantity(Enum):
    """What an operand is, which decides what may be done with it."""

    FIELD = "a number of the record's, or of the item that is spoken of"
    TOTAL = "a list's length, or its sum"
    EXTREME = "a list's greatest or least, which is said only as it is"
    DAY = "a date"
    TIME = "a time of day"


class Operand(NamedTuple):
    """An expression, with a name for it."""

    text: str
    name: str
    quantity: Quantity
    items: str = ""
    """The list that it needs an item of."""
    units: tuple[tuple[str, str], ...] = ()


def find_operands(records: Iterable[Facts]) -> list[Operand]:
    """Those of some records, the plainest first. Lists within lists, and those of two parties, have none."""
    values, lists = defaultdict[str, list[Typed]](list), dict[str, str]()
    for facts in records:
        structure = facts.structure
        for number, fact in enumerate(facts.facts):
            link = facts.facts[structure.links.get(fact.subject, number)]
            listed = link.object in structure.links or (RECORD, link.type) in structure.lists
            if link.subject != RECORD or number == structure.topic or (listed and link.field):
                continue
            for name in filter(None, (fact.type, fact.field)):
                values[name].append(facts.value(number))
            if listed:
                lists[fact.type] = link.type
    names = sorted(values, key=lambda name: -len(values[name]) * (name not in lists))
    found = [one for name in names for one in _operands(name, values[name], lists.get(name, ""))]
    return sorted(found, key=lambda one: one.quantity is not Quantity.FIELD)[:_MOST_OPERANDS]


def _operands(field: str, values: list[Typed], listed: str) -> Iterator[Operand]:
    text, name = quote(field), field.removeprefix(f"{listed}.")
    sort, unit = Counter([(value.sort, value.unit) for value in values]).most_common(1)[0][0]
    items, units = listed if listed != field else "", ((field, unit),)
    if listed == field:
        yield Operand(f"count({text})", f"number of {name}", Quantity.TOTAL)
    if sort in (Sort.NUMBER, Sort.MEASURE):
        if listed != field:
            yield Operand(text, name, Quantity.FIELD, items, units)
        if listed:
            yield Operand(f"sum({text})", f"total {name}", Quantity.TOTAL, "", units)
            yield Operand(f"max({text})", f"{name} maximum", Quantity.EXTREME, "", units)
            yield Operand(f"min({text})", f"{name} minimum", Quantity.EXTREME, "", units)
    elif listed != field and sort is Sort.DATE:
        yield Operand(f"days({text})", name, Quantity.DAY, items)
    elif listed != field and read_minutes(values[0].text) is not None:
        yield Operand(f"minutes({text})", name, Quantity.TIME, items)
    for test, label in _tests(text, values, sort) if items else ():
        counted = f"count({quote(items)}, where={test})"
        yield Operand(counted, f"number of {items} with {name} {label}", Quantity.TOTAL)


def _tests(member: str, values: list[Typed], sort: Sort) -> Iterator[tuple[str, str]]:
    """What writers may count a list's items by, each with a name for it."""
    keys = sorted({value.key for value in values if value.sort is sort})
    if sort is Sort.NUMBER:
        amounts = [value.amount for value in values if value.amount is not None]
        if min(amounts) <= 0:
            yield from ((f"{member} > 0", "above zero"), (f"{member} == 0", "zero"))
        if min(amounts) < 0:
            yield f"{member} < 0", "below zero"
    elif sort in (Sort.TEXT, Sort.BOOLEAN) and 1 < len(keys) <= _FEW_VALUES:
        yield from ((f"{member} == {literal(key)}", str(key).lower()) for key in keys)
