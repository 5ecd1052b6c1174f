"""The cases of a plan: which entities each of its trees is for, and which types the tree lists."""

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from plansmith.corpus.records import Graph, Message, Record
from plansmith.corpus.values import value_key


class EntityTraits(NamedTuple):
    """What a test can see of an entity."""

    types: frozenset[str]
    """The types of the messages about it."""
    values: frozenset[tuple[str, str]]
    """Each of those types with its value, as `value_of` spells it."""
    links: frozenset[str]
    """The types of the messages that lead to it."""
    placed: frozenset[str]
    """Those of its types that a tree has to place: not the topic, and not the unsaid."""


class Condition(NamedTuple):
    """A test on an entity. Every part that is given must hold, so the empty test always does."""

    has: tuple[str, ...] = ()
    """It has a message of at least one of these types."""
    lacks: tuple[str, ...] = ()
    """It has a message of none of these types."""
    values: tuple[tuple[str, str], ...] = ()
    """It has each of these types, with this value."""
    object_of: tuple[str, ...] = ()
    """A message of at least one of these types leads to it."""
    only_listed: bool = False
    """The tree lists every type that is to be said of it. `tree_for` checks this part."""

    def holds(self, entity: EntityTraits) -> bool:
        """Whether the entity passes."""
        return (
            (not self.has or not entity.types.isdisjoint(self.has))
            and entity.types.isdisjoint(self.lacks)
            and entity.values.issuperset(self.values)
            and (not self.object_of or not entity.links.isdisjoint(self.object_of))
        )


class Case(NamedTuple):
    """One tree: it has a leaf for each of `types`, and then one for all other types."""

    types: tuple[str, ...]
    when: Condition = Condition()


def tree_for(cases: Sequence[Case], entity: EntityTraits) -> int:
    """The first case after the main one whose test the entity passes, or else the main one."""
    for tree, (types, when) in enumerate(cases):
        if tree and when.holds(entity) and (not when.only_listed or entity.placed.issubset(types)):
            return tree
    return 0


def value_of(message: Message) -> str:
    """A message's last slot, in the form in which tests compare it."""
    return value_key(message.slots[-1][1]) if message.slots else ""


def messages_by_entity(graph: Graph, messages: Iterable[int]) -> dict[int, list[int]]:
    """Group messages by the entity that they are about."""
    about: dict[int, list[int]] = {}
    for message in messages:
        about.setdefault(graph.arguments[message][0], []).append(message)
    return about


def describe_entities(record: Record, graph: Graph, unsaid: Container[str]) -> dict[int, EntityTraits]:
    """Each entity that some message is about."""
    messages = record.messages
    links: dict[int, set[str]] = {}
    for message, arguments in zip(messages, graph.arguments, strict=True):
        if message.linked:
            links.setdefault(arguments[1], set()).add(message.type)
    return {
        entity: EntityTraits(
            frozenset([messages[m].type for m in about]),
            frozenset([(messages[m].type, value_of(messages[m])) for m in about]),
            frozenset(links.get(entity, ())),
            frozenset(
                [messages[m].type for m in about if m != graph.topic and messages[m].type not in unsaid]
            ),
        )
        for entity, about in messages_by_entity(graph, range(len(messages))).items()
    }
