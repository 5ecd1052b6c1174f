"""What the names in an expression mean, seen from one fact of a record."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import NamedTuple

from plansmith.corpus.expressions.syntax import OBJECT, SUBJECT, VALUE
from plansmith.corpus.facts.table import Fact, Facts, Structure
from plansmith.corpus.facts.typed import Key, Typed
from plansmith.corpus.readers.field_names import name_key

Result = Key | tuple[Key, ...] | None
"""None where the record cannot tell. A condition holds only if its result is true."""


_WHOLE_LIST = "\0"
"""No field has this name, so a structure can remember an item's list under it."""
_Standing = tuple[Decimal, list[Decimal]]
"""An item's amount, and those of its whole list in order."""


class Context(NamedTuple):
    """What expressions know besides a record."""

    derived: Mapping[str, Callable[["Scope"], Result]] = {}
    kind: Callable[[Facts, int], str] = lambda facts, entity: ""
    """The kind of thing that a resource is."""

    def derives(self, names: Iterable[str]) -> bool:
        """Whether one of these names may stand for an expression, which can read any value."""
        return bool(self.derived) and any(name_key(name) in self.derived for name in names)


def facts_named(structure: Structure, fact: int, name: str) -> tuple[int, ...]:
    """The facts that a name stands for, seen from a fact."""
    return (fact,) if name in (VALUE, OBJECT) else structure.find(fact, name)


def entities_named(structure: Structure, fact: int, name: str) -> tuple[int, ...]:
    """The entities that a name stands for: none, one, or the items of a list."""
    entities = structure.entities.get((fact, name))
    if entities is None:
        if name == SUBJECT:
            entities = (structure.facts[fact].subject,)
        else:
            entities = tuple([structure.facts[one].object for one in facts_named(structure, fact, name)])
        structure.entities[fact, name] = entities
    return entities


class Scope(NamedTuple):
    """A fact of a record, from which names are looked up."""

    facts: Facts
    fact: int
    context: Context = Context()

    def entities(self, name: str) -> tuple[int, ...]:
        """The entities that a name stands for."""
        return entities_named(self.facts.structure, self.fact, name)

    def found(self, name: str) -> tuple[int, ...]:
        """The facts that a name stands for."""
        return facts_named(self.facts.structure, self.fact, name)

    def values(self, name: str) -> list[Typed]:
        """The values that a name stands for."""
        values = self.facts.values
        return [value for entity in self.entities(name) if (value := values[entity])]

    def all_values(self, name: str) -> list[Typed]:
        """The values of `all_found`."""
        return list(map(self.facts.value, self.all_found(name)))

    def all_found(self, name: str) -> tuple[int, ...]:
        """A whole list, also seen from one of its items; `players.points` is a fact for each player."""
        structure = self.facts.structure
        found = [sibling for own in self.found(name)[:1] for sibling in structure.siblings(own)]
        if not found or structure.facts[found[0]].subject in structure.links:
            listed = self.found(name.rpartition(".")[0]) if "." in name else ()
            links = [structure.links[structure.facts[found[0]].subject]] if found else listed[:1]
            found = [
                m for link in links for item in structure.siblings(link) for m in structure.find(item, name)
            ]
        return tuple(dict.fromkeys(found))

    def key(self, name: str) -> Result:
        """What comparisons see of a name."""
        facts, fact, context = self
        entities = entities_named(facts.structure, fact, name)
        if len(entities) == 1 and (value := facts.values[entities[0]]):
            return value.key
        if len(entities) > 1:
            return tuple([value.key for value in self.values(name)])
        derived = context.derived.get(name_key(name))
        return derived(self) if derived else None


def whole_list(structure: Structure, item: int) -> tuple[int, ...]:
    """An item's siblings, and those that lack the naming member and so are listed by another."""
    found = structure.entities.get((item, _WHOLE_LIST))
    if found is None:
        lists = {number: _list_key(structure.facts[number]) for number in structure.links.values()}
        nameless = [number for number, key in lists.items() if key == lists.get(item)]
        found = tuple(sorted({*structure.siblings(item), *nameless}))
        structure.entities.update(dict.fromkeys([(one, _WHOLE_LIST) for one in (item, *nameless)], found))
    return found


def _list_key(link: Fact) -> tuple[int, str]:
    return link.subject, (link.field or link.type).removesuffix(f".{link.member}")


class Rank:
    """One more than the number of an item's siblings that have more. A member has its item's rank."""

    def __init__(self, by: Callable[[Scope], Result]) -> None:
        self._by = by
        self._last: tuple[object, object, dict[int, _Standing | None]] = None, None, {}
        """The record and context that were asked about last, and the items of the lists ranked so far."""

    def __call__(self, scope: Scope) -> Decimal | None:
        found = self._among(scope)
        return found and Decimal(1 + len(found[1]) - bisect_right(found[1], found[0]))

    def tied(self, scope: Scope) -> bool | None:
        """Whether one of an item's siblings has just as much."""
        found = self._among(scope)
        return found and bisect_right(found[1], found[0]) - bisect_left(found[1], found[0]) > 1

    def _among(self, scope: Scope) -> _Standing | None:
        facts, number, context = scope
        fact, links = facts.structure.facts[number], facts.structure.links
        item = number if fact.object in links else links.get(fact.subject, number)
        record, known, standings = self._last
        if record is not facts or known is not context:
            self._last = facts, context, (standings := {})
        if item not in standings:
            results = {one: self._by(Scope(facts, one, context)) for one in whole_list(facts.structure, item)}
            own = {one: result for one, result in results.items() if isinstance(result, Decimal)}
            amounts = sorted(own.values())
            standings.update({one: (own[one], amounts) if one in own else None for one in results})
        return standings[item]
