"""Lays out the records of a corpus, and the items of each of its lists, as the rows of tables."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from plansmith.corpus.conditions.table import Table
from plansmith.corpus.facts.pools import pool_of, role_of
from plansmith.corpus.facts.table import RECORD, EntityKind, Facts, Structure
from plansmith.corpus.readers.field_names import name_key


class Place(NamedTuple):
    """The row from which the tests on a fact look."""

    table: Table
    row: int


def _list_of(structure: Structure, number: int) -> str:
    """An item that lacks its naming member is listed by another, and is still a row of its list's table."""
    link = structure.facts[number]
    return pool_of(structure, number) or link.type.removesuffix(f".{link.member}")


def _scattered(structures: Iterable[Structure]) -> set[str]:
    """The types whose facts are not all in one table, such as a field that is a list only in some records."""
    homes = defaultdict[str, set[str]](set)
    for structure in structures:
        for fact in structure.facts:
            link = structure.links.get(fact.object, structure.links.get(fact.subject))
            homes[fact.type].add("" if link is None else _list_of(structure, link))
    return {kind for kind, own in homes.items() if len(own) > 1}


def _in_sight(structure: Structure, link: int) -> list[int]:
    """The facts beside an item's list, less those whose name means a member of the item, seen from there."""
    item = structure.facts[link]
    members = [structure.facts[number].type for number in structure.about.get(item.object, ())]
    hidden = {name_key(name) for name in (item.member, *[kind.rpartition(".")[2] for kind in members])}
    own = structure.about.get(item.subject, ())
    return [n for n in own if (kind := structure.facts[n].type) == item.type or name_key(kind) not in hidden]


class Tables:
    """The tables of one corpus. Triples are in none: their records have no columns."""

    def __init__(self, records: Iterable[Facts]) -> None:
        self._tables: dict[str, Table] = {}
        records = list(records)
        structures = {facts.structure for facts in records}
        self._scattered = _scattered(structures)
        self._places = [self._add(at, facts) for at, facts in enumerate(records)]
        computed: set[tuple[str, ...]] = {
            (one.facts[number].type, one.facts[source].type)
            for one in structures
            for number in one.behind
            for source in one.sources([number])
        }
        for table in self._tables.values():
            table.computed = computed
        if records:
            self.of_records.below += [table for kind, table in self._tables.items() if kind]

    def place(self, record: int, facts: Facts, number: int) -> Place:
        """Where a fact of the record with this index is: in its item's row, or else in its subject's."""
        fact, places = facts.facts[number], self._places[record]
        if fact.type in self._scattered:
            return places[RECORD]
        return places.get(fact.object) or places.get(fact.subject) or places[RECORD]

    @property
    def of_records(self) -> Table:
        """The table with a row for each record."""
        return self._tables[""]

    def listed(self) -> set[str]:
        """The types of which some entity has several facts."""
        return {
            kind
            for table in self._tables.values()
            for kind, own in table.counts.items()
            if max(own.values()) > 1
        }

    def _add(self, record: int, facts: Facts) -> dict[int, Place]:
        structure = facts.structure
        places: dict[int, Place] = {}
        lists: dict[tuple[int, str, str], list[int]] = {}
        for entity in (RECORD, *structure.links):
            number = structure.links.get(entity, -1)
            link = structure.facts[number] if entity != RECORD else None
            kind = _list_of(structure, number) if link else ""
            table = self._tables.get(kind) or self._tables.setdefault(kind, Table(kind))
            row = table.size
            places[entity] = Place(table, row)
            table.owners.append(record)
            if facts.record.empty:
                table.empties.update(map(name_key, facts.record.empty))
            if link:
                table.values[link.type][row] = facts.value(number)
                role = pool_of(structure, number) and role_of(structure, number)
                table.roles |= {row: role} if role else {}
                lists.setdefault((link.subject, role, kind), []).append(row)
            self._fill(table, row, facts, structure.about.get(entity, ()))
            self._fill(table, row, facts, _in_sight(structure, number) if link else ())
        for (*_, kind), rows in lists.items():
            self._tables[kind].lists.append((kind, rows))
        return places

    @staticmethod
    def _fill(table: Table, row: int, facts: Facts, numbers: Iterable[int]) -> None:
        for number in numbers:
            fact = facts.facts[number]
            if number == facts.structure.topic and fact.message >= 0:
                table.topics[fact.type][row] = facts.value(number)
            if number == facts.structure.topic or fact.message < 0:
                continue
            count = table.counts[fact.type][row] = table.counts[fact.type].get(row, 0) + 1
            if fact.type == table.kind or facts.structure.kinds[fact.object] == EntityKind.ITEM:
                continue
            if count == 1:
                table.values[fact.type][row] = facts.value(number)
            else:
                first = table.values[fact.type].pop(row, None)
                table.members[fact.type].setdefault(row, {first.key} if first else set())
                table.members[fact.type][row].add(facts.value(number).key)
