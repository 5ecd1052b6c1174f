"""The orders that the plan as it now stands gives the training records, and the constraints they break."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from plansmith.corpus.records import Record
from plansmith.model import Model
from plansmith.realizer.microplanning.inputs import Stage

_TYPICAL = 8
_LEAST_FACTS = 3


class Placed(NamedTuple):
    """A fact in its place."""

    type: str
    entity: int
    group: int


Order = tuple[Placed, ...]
_Places = dict[str, tuple[int, int]]
"""Where each type is first said, and in which group."""


class ConstraintRow(NamedTuple):
    """A constraint, as "`first` `relation` `then`"."""

    first: Sequence[str]
    relation: str
    then: Sequence[str]
    own: bool
    """Whether the user stated it."""
    broken: int
    """The number of records in which the plan breaks it."""


def orders(model: Model, records: Iterable[Record]) -> Counter[Order]:
    """Each order that the plan gives, with the number of records that get it."""
    plan, cover = model.plan, Stage(model.realizer).cover
    found: Counter[Order] = Counter()
    for facts in map(model.realizer.domain.facts, records):
        paragraphs = plan.arrange(facts, cover(facts, plan.select(facts).kept).planned)
        groups = enumerate(group for groups in paragraphs for group in groups)
        placed = [(facts.facts[number], at) for at, group in groups for number in group]
        found[tuple(Placed(fact.type, fact.subject, at) for fact, at in placed)] += 1
    return found


def type_counts(found: Counter[Order]) -> Counter[str]:
    """The number of records in which each type is said."""
    counts: Counter[str] = Counter()
    for order, records in found.items():
        counts.update(dict.fromkeys((fact.type for fact in order), records))
    return counts


def typical(found: Counter[Order]) -> list[tuple[list[list[str]], int]]:
    """Common orders that are unlike each other, as groups of types, each with its number of records."""
    chosen: list[tuple[list[list[str]], int]] = []
    seen: set[str] = set()
    for order, records in found.most_common():
        types = {fact.type for fact in order}
        if len(types - seen) >= _LEAST_FACTS and len(chosen) < _TYPICAL:
            groups: dict[int, dict[str, None]] = {}
            for fact in order:
                groups.setdefault(fact.group, {})[fact.type] = None
            chosen.append(([list(group) for group in groups.values()], records))
            seen |= types
    return chosen


def constraint_rows(model: Model, found: Counter[Order]) -> list[ConstraintRow]:
    """The user's constraints and then the learned ones, with those that are broken before all."""
    hard = model.run.job.constraints.of_members(model.plan.types)
    # A learned constraint is about a whole text, and a user's about each entity.
    texts, entities = _Tester(found, by_entity=False), _Tester(found, by_entity=True)
    rows = [
        ConstraintRow(first, "before", then, True, entities.count(first, partial(_late, first, then)))
        for first, then in hard.steps()
    ]
    rows += [
        ConstraintRow(types, "together", (), True, entities.count(types, partial(_apart, types)))
        for types in hard.together
    ]
    if hard.never:
        rows.append(ConstraintRow(hard.never, "never said", (), True, texts.count(hard.never, bool)))
    rows += [
        ConstraintRow(first, "before", then, False, texts.count(first, partial(_late, first, then)))
        for first, then in model.run.constraints()
    ]
    return sorted(rows, key=lambda row: not row.broken)


class _Tester:
    """Counts the records whose order passes a test."""

    def __init__(self, found: Counter[Order], by_entity: bool) -> None:
        self._orders: list[tuple[int, list[_Places]]] = []
        self._having: dict[str, set[int]] = {}
        for number, (order, records) in enumerate(found.items()):
            parts: dict[int, _Places] = {}
            for at, (kind, entity, group) in enumerate(order):
                parts.setdefault(entity if by_entity else 0, {}).setdefault(kind, (at, group))
                self._having.setdefault(kind, set()).add(number)
            self._orders.append((records, list(parts.values())))

    def count(self, types: Sequence[str], test: Callable[[_Places], bool]) -> int:
        """Only records that say one of the types are tested."""
        numbers = {number for kind in types for number in self._having.get(kind, ())}
        return sum(
            records for records, parts in map(self._orders.__getitem__, numbers) if any(map(test, parts))
        )


def _late(first: Sequence[str], then: Sequence[str], places: _Places) -> bool:
    early, late = ([places[kind] for kind in side if kind in places] for side in (first, then))
    return bool(early and late) and max(early) > min(late)


def _apart(types: Sequence[str], places: _Places) -> bool:
    return len({places[kind][1] for kind in types if kind in places}) > 1
