"""What a corpus shows about its records as a whole, and how that turns a record into facts."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from plansmith.corpus.facts.answers import find_answers
from plansmith.corpus.facts.computed import Formula, extended
from plansmith.corpus.facts.pools import pooled
from plansmith.corpus.facts.roles import Role, assign_roles
from plansmith.corpus.facts.table import RECORD, EntityKind, Fact, Facts, Structure
from plansmith.corpus.facts.typed import Sort, Typed, parse_value, read_value
from plansmith.corpus.memo import BoundedDict, Recurring, memo_of_shapes, shared
from plansmith.corpus.readers.field_names import name_key
from plansmith.corpus.records import Message, Record, Value, make
from plansmith.corpus.values import truth

_NAMING_MEMBERS = ("name", "title", "label")
_UNMISTAKABLE = {"true": True, "false": False, "yes": True, "no": False, "Yes": True, "No": False}
"""In a field that training never had, "NO" and "Si" are more likely codes than answers."""

_Source = tuple[int, int, str | None]
"""Where an entity's value is: its message, its slot, and its field, or None in a triple."""


def member_type(kind: str, slot: str) -> str:
    """The type of the fact that a slot of a field's message states."""
    return kind if slot == "value" else f"{kind}.{slot}"


def is_owner(kind: str, slot: str) -> bool:
    """Whether a slot only names the item that a nested message belongs to, as `drugs.name` does."""
    parent = slot.rpartition(".")[0]
    return bool(parent) and kind.startswith(f"{parent}.")


@dataclass(frozen=True)
class Domain:
    """Threads may share it."""

    topic: str | None = None
    """The field that names what a record is about."""
    items: dict[str, str] = field(default_factory=dict)
    """A list of objects -> the member that names its items. Other objects' members are fields like any."""
    answers: dict[str, dict[str, bool]] = field(default_factory=dict)
    """Each field of the corpus -> its values, in lower case, that say yes or no."""
    roles: tuple[Role, ...] = ()
    remarks: tuple[str, ...] = ()
    """The labels of the user's fixed texts. Every record has a fact of each."""
    parties: tuple[str, ...] = ()
    pools: tuple[str, ...] = ()
    """The lists that both parties have, by what they are to each, whose items' members share their types."""
    formulas: tuple[Formula, ...] = ()

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @cached_property
    def _structures(self) -> BoundedDict[Hashable, Any]:
        return memo_of_shapes()

    @cached_property
    def _typed(self) -> Recurring[Typed]:
        return Recurring(self._read)

    @cached_property
    def _held(self) -> dict[int, Facts]:
        return {}

    def computing(self, formulas: Iterable[Formula]) -> Self:
        """With these formulas first, since tagged texts know facts by number. Their types are as fields."""
        own = {formula.type: formula for formula in formulas}
        own |= {formula.type: formula for formula in self.formulas if formula.type not in own}
        return replace(self, formulas=tuple(own.values()), answers={kind: {} for kind in own} | self.answers)

    def hold(self, records: Iterable[Record]) -> list[Facts]:
        """The facts of records that many passes will read, which `facts` then knows at once."""
        found = list(map(self.facts, records))
        self._held.update({id(facts.record): facts for facts in found})
        return found

    def facts(self, record: Record) -> Facts:
        """The entities and facts of a record."""
        if held := self._held.get(id(record)):
            return held
        messages, known = record.messages, self._structures
        names: dict[Value, int] = {}
        key = tuple(
            [
                (kind, names.setdefault(slots[0][1], len(names)), names.setdefault(slots[1][1], len(names)))
                if linked
                else kind
                if len(slots) == 1 and slots[0][0] == "value"
                else (kind, *[slot for slot, _ in slots], self._owner(messages, kind, slots))
                for kind, slots, linked in messages
            ]
        )
        found = known.get(key)
        if found is None:
            found = self._structure(messages)
            known.keep(tuple(map(shared, key)), found, len(found[0].facts))
        structure, sources, variants = found
        typed = self._typed
        values = [
            source and typed[(value := messages[source[0]][1][source[1]][1]), source[2], type(value)]
            for source in sources
        ]
        facts = make(Facts, (record, structure, values))
        if self.roles:
            facts = assign_roles(facts, self.roles, variants)
        return extended(facts, self.formulas, self.remarks, known) if self.formulas or self.remarks else facts

    def _read(self, value: Value, kind: str | None, _: type) -> Typed:
        """The value's type is among the arguments to tell 1 from 1.0 and True."""
        if not kind:
            return read_value(value, kind is None)
        typed, answers = read_value(value), self.answers.get(kind)
        if answers is None:
            answer = _UNMISTAKABLE.get(typed.text.lower() if len(typed.text) > 3 else typed.text)
        elif answers:
            answer = answers.get(typed.text.lower(), truth(typed.text))
        else:
            return typed
        return typed if answer is None else read_value(value, False, answer)

    @staticmethod
    def _owner(messages: Sequence[Message], kind: str, slots: Sequence[tuple[str, Value]]) -> int:
        """The message of the innermost item that a nested message belongs to, or -1."""
        named = [(slot, value) for slot, value in slots if "." in slot and is_owner(kind, slot)]
        if not named:
            return -1
        parent = max((slot.rpartition(".")[0] for slot, _ in named), key=len)
        wanted = {(slot.removeprefix(f"{parent}."), value) for slot, value in named}
        holders = (at for at, m in enumerate(messages) if m.type == parent and wanted.issubset(m.slots))
        return next(holders, -1)

    def _structure(
        self, messages: Sequence[Message]
    ) -> tuple[Structure, list[_Source | None], dict[Any, Any]]:
        sources: list[_Source | None] = [None]
        kinds, facts = [EntityKind.VALUE], list[Fact]()
        resources: dict[Value, int] = {}
        items: dict[int, int] = {}
        owners = [-1 if m.linked or len(m.slots) < 2 else self._owner(messages, *m[:2]) for m in messages]
        times = Counter(message.type for message in messages)
        topic = -1

        def entity(source: _Source, kind: EntityKind = EntityKind.VALUE) -> int:
            sources.append(shared(source))
            kinds.append(kind)
            return len(kinds) - 1

        for number, (kind, slots, linked) in enumerate(messages):
            if linked:
                for at, (_, name) in enumerate(slots):
                    if name not in resources:
                        resources[name] = entity((number, at, None), EntityKind.RESOURCE)
                facts.append(shared(Fact(kind, resources[slots[0][1]], resources[slots[1][1]], number)))
                continue
            if len(slots) == 1 and slots[0][0] == "value" and kind != self.topic:
                facts.append(make(Fact, (kind, RECORD, entity((number, 0, kind)), number, 0, "", "")))
                continue
            subject = items.get(owners[number], RECORD)
            own = {slot: at for at, (slot, _) in enumerate(slots) if not is_owner(kind, slot)}
            if list(own) != ["value"] and (kind in self.items or times[kind] > 1 or number in owners):
                naming = self.items.get(kind, "")
                # An item that lacks its naming member must not be said as if another member named it.
                link = kind if naming in own or not naming else ""
                naming = naming if naming in own else _naming_member([dict(slots)], own)
                at = own.pop(naming)
                items[number] = entity((number, at, member_type(kind, naming)), EntityKind.ITEM)
                facts.append(
                    Fact(link or member_type(kind, naming), subject, items[number], number, at, "", naming)
                )
                subject = items[number]
            for slot, at in own.items():
                member = member_type(kind, slot)
                if member == self.topic and topic < 0 and subject == RECORD:
                    topic, sources[RECORD] = len(facts), (number, at, member)
                    facts.append(Fact(member, RECORD, RECORD, number, at))
                else:
                    facts.append(Fact(member, subject, entity((number, at, member)), number, at))
        structure = Structure(tuple(facts), tuple(kinds), topic)
        return pooled(structure, self.parties, self.pools) if self.pools else structure, sources, {}


def _naming_member(items: Sequence[dict[str, Value]], members: Iterable[str]) -> str:
    """The member that is called so, or else the one that most items have and that is most like a name."""

    def likeness(member: str) -> tuple[bool, int, bool, bool, int]:
        values = [parse_value(item[member]) for item in items if member in item]
        words = sum(value.sort is Sort.TEXT and value.text[0].isalpha() for value in values)
        numbers = sum(value.sort is not Sort.BOOLEAN for value in values)
        named = name_key(member) in _NAMING_MEMBERS
        return named, 4 * len(values) // len(items), 2 * words > len(values), numbers > 0, len(set(values))

    return max(members, key=likeness)


def find_domain(records: Sequence[Record], topic: str | None = None) -> Domain:
    """Which objects are items of lists, and which fields answer yes or no."""
    objects: defaultdict[str, list[dict[str, Value]]] = defaultdict(list)
    listed: set[str] = set()
    fields: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for record in records:
        met: set[str] = set()
        for kind, slots, linked in record.messages:
            if linked:
                continue
            if len(slots) == 1 and slots[0][0] == "value":
                fields[kind][parse_value(slots[0][1]).text] += 1
                continue
            own = {slot: value for slot, value in slots if "." not in slot or not is_owner(kind, slot)}
            for slot, value in own.items():
                fields[member_type(kind, slot)][parse_value(value).text] += 1
            listed.update([slot.rpartition(".")[0] for slot, _ in slots if slot not in own])
            if list(own) != ["value"]:
                objects[kind].append(own)
                listed.update(met & {kind})
                met.add(kind)
    items = {
        kind: _naming_member(found, sorted({member for item in found for member in item}))
        for kind, found in objects.items()
        if kind in listed
    }
    return Domain(topic, items, {kind: find_answers(values) for kind, values in fields.items()})
