"""What the names in an expression mean, seen from one fact of a record."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import NamedTuple

from plansmith.corpus.expressions.syntax import OBJECT, SUBJECT, VALUE
from plansmith.corpus.facts.table import Facts
from plansmith.corpus.facts.typed import Key, Typed
from plansmith.corpus.readers.field_names import name_key

Result = Key | tuple[Key, ...] | None
"""None where the record cannot tell. A condition holds only if its result is true."""


class Context(NamedTuple):
    """What expressions know besides a record."""

    derived: Mapping[str, Callable[["Scope"], Result]] = {}
    kind: Callable[[Facts, int], str] = lambda facts, entity: ""
    """The kind of thing that a resource is."""


class Scope(NamedTuple):
    """A fact of a record, from which names are looked up."""

    facts: Facts
    fact: int
    context: Context = Context()

    def entities(self, name: str) -> list[int]:
        """The entities that a name stands for: none, one, or the items of a list."""
        structure = self.facts.structure
        if name[0] == "@":
            fact = structure.facts[self.fact]
            if name in (VALUE, OBJECT, SUBJECT):
                return [fact.subject if name == SUBJECT else fact.object]
        return [structure.facts[found].object for found in self.found(name)]

    def found(self, name: str) -> tuple[int, ...]:
        """The facts that a name stands for."""
        if name in (VALUE, OBJECT):
            return (self.fact,)
        return self.facts.structure.find(self.fact, name)

    def values(self, name: str) -> list[Typed]:
        """The values that a name stands for."""
        values = self.facts.values
        return [value for entity in self.entities(name) if (value := values[entity])]

    def all_values(self, name: str) -> list[Typed]:
        """Those of a whole list, also seen from one of its items; `players.points` is one for each player."""
        facts, structure = self.facts, self.facts.structure
        found = [sibling for own in self.found(name)[:1] for sibling in structure.siblings(own)]
        if not found or structure.facts[found[0]].subject in structure.links:
            listed = self.found(name.rpartition(".")[0]) if "." in name else ()
            links = [structure.links[structure.facts[found[0]].subject]] if found else listed[:1]
            found = [
                m for link in links for item in structure.siblings(link) for m in structure.find(item, name)
            ]
        return [facts.value(number) for number in dict.fromkeys(found)]

    def key(self, name: str) -> Result:
        """What comparisons see of a name."""
        values = self.values(name)
        if len(values) == 1:
            return values[0].key
        if values:
            return tuple([value.key for value in values])
        derived = self.context.derived.get(name_key(name))
        return derived(self) if derived else None

    def rank(self, by: Callable[["Scope"], Result]) -> Decimal | None:
        """One more than the number of this item's siblings that have more. A member has its item's rank."""
        structure = self.facts.structure
        fact = structure.facts[self.fact]
        item = self.fact if fact.object in structure.links else structure.links.get(fact.subject, self.fact)
        own = by(self._replace(fact=item))
        if not isinstance(own, Decimal):
            return None
        others = [by(self._replace(fact=sibling)) for sibling in structure.siblings(item)]
        return Decimal(1 + sum(isinstance(other, Decimal) and other > own for other in others))
