"""Records, their messages, and the entities that link the messages."""

from typing import NamedTuple

Value = str | int | float | bool


class Message(NamedTuple):
    """One fact: a type with named slots.

    A field has the one slot `value`, an object has one slot for each plain member, and a triple
    (`linked`) has `subject` and `object`.
    """

    type: str
    slots: tuple[tuple[str, Value], ...]
    linked: bool = False


class Record(NamedTuple):
    """The messages about one thing, and what people wrote about it."""

    id: str | int
    messages: tuple[Message, ...]
    texts: tuple[str, ...] = ()
    place: str = ""
    """Where the record was read, as an error names it: `file:line`."""


class Graph(NamedTuple):
    """A record's messages as relations between numbered entities.

    Entity 0 is the record itself, which every field is about. Its value is that of the topic
    field, or None. Each slot of a field is an entity of its own; triples share theirs by name.
    """

    values: list[Value | None]
    arguments: list[tuple[int, ...]]
    """For each message, the entity that it is about and then the entities that it says of it."""
    topic: int
    """The message that names entity 0, or -1. Its arguments are `(0,)`, and no plan orders it."""


def graph(record: Record, topic: str | None) -> Graph:
    """Number the entities of a record whose topic, if it has one, is named by the field `topic`."""
    values: list[Value | None] = [None]
    arguments: list[tuple[int, ...]] = []
    named: dict[Value, int] = {}
    topic_message = -1
    for kind, slots, linked in record.messages:
        if linked:
            pair = []
            for _, name in slots:
                entity = named.setdefault(name, len(values))
                if entity == len(values):
                    values.append(name)
                pair.append(entity)
            arguments.append(tuple(pair))
        elif kind == topic and topic_message < 0 and len(slots) == 1:
            topic_message = len(arguments)
            values[0] = slots[0][1]
            arguments.append((0,))
        else:
            arguments.append((0, *range(len(values), len(values) + len(slots))))
            values.extend([value for _, value in slots])
    return Graph(values, arguments, topic_message)
