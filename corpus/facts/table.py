"""A record as a table of entities and of facts about them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from plansmith.corpus.facts.typed import Typed
from plansmith.corpus.readers.field_names import name_key
from plansmith.corpus.records import Message, Record

RECORD = 0
"""The entity that a record's fields are about. Its value is that of the topic field, if there is one."""
WHOLE = -1
"""The `slot` of a fact that stands for all of its message."""
AGAIN = "again."
"""Before a field's name, it means that field in a slot which only refers to it, and does not say it."""
_REMEMBERED_PARTS = 1000

Roles = tuple[tuple[str, str], ...]
"""The predicates that name a resource, each with "subject" or "object"."""
_Part = tuple[int, list[int], tuple[int, ...]]
"""A message; some of its slots, or none for all; and the entities in them."""


class EntityKind(IntEnum):
    """Where an entity comes from."""

    VALUE = 0
    """A field's value, or the record itself. Two equal values are two entities."""
    ITEM = 1
    """An object in a list. Its value is that of its naming member, and its other members are about it."""
    RESOURCE = 2
    """What a triple names. All the triples that name it share it."""


class Fact(NamedTuple):
    """A type that holds between two entities, and the slot of the message that it comes from."""

    type: str
    subject: int
    object: int
    message: int
    """-1 for a remark of the user's, which no message states. A computed fact's is past the record's own."""
    slot: int = WHOLE
    field: str = ""
    """The record's own name for it, where a role has given it another type."""
    member: str = ""
    """The member that names the item, in a fact that lists one."""


@lru_cache(maxsize=1 << 14)
def _names(subject: int, kind: str, own: str, member: str, triple: bool) -> list[tuple[int, str]]:
    # Vocabularies tell `leader` from `Leader`; a field's name may be spelt in any way.
    names = {kind} if triple else {name_key(kind), name_key(own)}
    return [(subject, name) for name in names | ({name_key(f"{kind}.{member}")} if member else set()) if name]


@dataclass(frozen=True, eq=False)
class Structure:
    """A record's facts without their values. Records that differ only in those share one object."""

    facts: tuple[Fact, ...]
    kinds: tuple[EntityKind, ...]
    topic: int
    """The fact that names RECORD, or -1. No plan orders it."""
    behind: Mapping[int, Mapping[str, tuple[int, ...]]] = field(default_factory=dict)
    """For each computed fact, the names in its formula and the facts that they stand for."""
    _found: dict[tuple[int, str], tuple[int, ...]] = field(default_factory=dict, repr=False)
    parts: dict[tuple[int, ...], list[_Part]] = field(default_factory=dict, repr=False)
    """What `Facts.messages` remembers."""
    entities: dict[tuple[int, str], tuple[int, ...]] = field(default_factory=dict, init=False, repr=False)
    """What expressions remember of their names."""

    @cached_property
    def about(self) -> dict[int, list[int]]:
        """The facts about each entity that has any."""
        about: dict[int, list[int]] = {}
        for number, fact in enumerate(self.facts):
            about.setdefault(fact.subject, []).append(number)
        return about

    @cached_property
    def links(self) -> dict[int, int]:
        """For each item, the fact that lists it."""
        return {f.object: at for at, f in enumerate(self.facts) if self.kinds[f.object] == EntityKind.ITEM}

    @cached_property
    def roles(self) -> dict[int, Roles]:
        """Those of each resource."""
        roles: dict[int, list[tuple[str, str]]] = {}
        for fact in filter(self.is_triple, self.facts):
            roles.setdefault(fact.subject, []).append((fact.type, "subject"))
            roles.setdefault(fact.object, []).append((fact.type, "object"))
        return {entity: tuple(own) for entity, own in roles.items()}

    @cached_property
    def lists(self) -> set[tuple[int, str]]:
        """Each subject and type that several facts have."""
        met: set[tuple[int, str]] = set()
        lists: set[tuple[int, str]] = set()
        for fact in self.facts:
            pair = fact.subject, fact.type
            (lists if pair in met else met).add(pair)
        return lists

    def is_triple(self, fact: Fact) -> bool:
        """Whether a fact relates two resources."""
        return self.kinds[fact.object] == EntityKind.RESOURCE

    def sources(self, numbers: Iterable[int]) -> list[int]:
        """The facts that some facts are computed from."""
        behind = [self.behind.get(number, {}) for number in numbers] if self.behind else []
        return list(dict.fromkeys(one for names in behind for own in names.values() for one in own))

    def converted(self, numbers: Iterable[int]) -> list[int]:
        """The facts that some facts give in another unit. To say those instead publishes nothing more."""
        sources = [self.sources([number]) for number in numbers] if self.behind else []
        return list(dict.fromkeys(own[0] for own in sources if len(own) == 1))

    def siblings(self, number: int) -> tuple[int, ...]:
        """The facts of one list with this one."""
        fact = self.facts[number]
        return self._named(fact.subject, fact.type)

    def find(self, number: int, name: str) -> tuple[int, ...]:
        """The facts that a field's name means, seen from a fact: the nearest that have the name.

        That is the fact itself, or a member of its item, or a fact about its subject or about whatever
        lists that. A member of the same object needs no more than its own name. From outside a list,
        a member's full name means that of each item.
        """
        found = self._found.get((number, name))
        if found is None:
            found = self._found[number, name] = self._find(number, name.removeprefix(AGAIN))
        return found

    def _find(self, number: int, name: str) -> tuple[int, ...]:
        fact = self.facts[number]
        if name == fact.type:
            return (number,)
        if self.kinds[fact.object] == EntityKind.ITEM:
            for full in (name, f"{fact.type}.{name}"):
                if found := self._named(fact.object, full):
                    return found
            if name_key(name) == name_key(fact.member):
                return (number,)
        parent = fact.type.rpartition(".")[0]
        for full in (name, f"{parent}.{name}"):
            if found := self._named(fact.subject, full):
                return (number,) if number in found else found
        link = self.links.get(fact.subject)
        if link is not None:
            return self.find(link, name)
        items = [self.facts[one].object for one in self._named(fact.subject, name.rpartition(".")[0])]
        return tuple([one for item in items if item in self.links for one in self._named(item, name)])

    @cached_property
    def _by_name(self) -> dict[tuple[int, str], tuple[int, ...]]:
        table: dict[tuple[int, str], tuple[int, ...]] = {}
        for number, fact in enumerate(self.facts):
            for key in _names(fact.subject, fact.type, fact.field, fact.member, self.is_triple(fact)):
                table[key] = (*table[key], number) if key in table else (number,)
        return table

    def _named(self, subject: int, name: str) -> tuple[int, ...]:
        return self._by_name.get((subject, name)) or self._by_name.get((subject, name_key(name)), ())


class Facts(NamedTuple):
    """One record, understood."""

    record: Record
    structure: Structure
    values: list[Typed | None]
    """For each entity. Only RECORD, and the object of a remark, may have none."""

    @property
    def facts(self) -> tuple[Fact, ...]:
        """In the order of the record's messages."""
        return self.structure.facts

    def value(self, number: int) -> Typed:
        """The object of a fact that a message states."""
        value = self.values[self.structure.facts[number].object]
        assert value is not None
        return value

    def text(self, entity: int) -> str:
        """The plain spelling of an entity's value."""
        value = self.values[entity]
        return value.text if value else ""

    def messages(self, numbers: tuple[int, ...]) -> list[tuple[Message, tuple[int, ...]]]:
        """Some facts as the messages that they come from, each with the entity in each of its slots.

        An object that is only partly among them has only those members.
        """
        known = self.structure.parts.get(numbers)
        if known is None:
            if len(self.structure.parts) > _REMEMBERED_PARTS:
                self.structure.parts.clear()
            known = self.structure.parts[numbers] = self._parts(numbers)
        messages, found = self.record.messages, []
        for number, places, entities in known:
            message = messages[number] if number < len(messages) else self._computed(number)
            if places:
                message = Message(message.type, tuple(map(message.slots.__getitem__, places)), message.linked)
            found.append((message, entities))
        return found

    def _computed(self, message: int) -> Message:
        """A computed value, and then the values behind it. Those of a list are one text."""
        number = next(at for at in self.structure.behind if self.facts[at].message == message)
        slots = [("value", self.value(number).raw)]
        for name, sources in self.structure.behind[number].items():
            own = list(map(self.value, sources))
            slots.append((name, own[0].raw if len(own) == 1 else ", ".join(value.text for value in own)))
        return Message(self.facts[number].type, tuple(slots))

    def _parts(self, numbers: Sequence[int]) -> list[_Part]:
        parts: dict[int, dict[int, int]] = {}
        for fact in map(self.structure.facts.__getitem__, numbers):
            if fact.message >= 0:
                parts.setdefault(fact.message, {})[fact.slot] = fact.object
                if fact.slot == WHOLE:
                    parts[fact.message] = {0: fact.subject, 1: fact.object}
                elif fact.subject != RECORD:
                    parts[fact.message][WHOLE] = fact.subject
        return [self._part(number, slots) for number, slots in parts.items()]

    def _part(self, number: int, entities: dict[int, int]) -> _Part:
        if number >= len(self.record.messages):
            return number, [], (entities[0], *[WHOLE] * (len(self._computed(number).slots) - 1))
        slots = len(self.record.messages[number].slots)
        if WHOLE in entities:
            # The slots that are no facts name the item that a nested fact belongs to.
            own, owner = {fact.slot for fact in self.facts if fact.message == number}, entities.pop(WHOLE)
            entities |= {at: owner for at in range(slots) if at not in own}
        places = sorted(entities)
        return number, places if len(places) < slots else [], tuple([entities[at] for at in places])
