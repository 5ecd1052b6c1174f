"""The cases of a plan: which entities each of its trees is for, and which types the tree lists."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from plansmith.corpus.facts.table import EntityKind, Facts
from plansmith.corpus.facts.typed import Typed
from plansmith.corpus.values import value_key


class EntityTraits(NamedTuple):
    """What a test can see of an entity."""

    types: frozenset[str]
    """The types of the facts about it."""
    values: frozenset[tuple[str, str]]
    """Each of those types with its value, as `value_of` spells it."""
    links: frozenset[str]
    """The types of the facts that lead to it."""
    placed: frozenset[str]
    """Those of its types that a tree has to place: not the topic, and not the unsaid."""


class Condition(NamedTuple):
    """A test on an entity. Every part that is given must hold, so the empty test always does."""

    has: tuple[str, ...] = ()
    """It has a fact of at least one of these types."""
    lacks: tuple[str, ...] = ()
    """It has a fact of none of these types."""
    values: tuple[tuple[str, str], ...] = ()
    """It has each of these types, with this value."""
    object_of: tuple[str, ...] = ()
    """A fact of at least one of these types leads to it."""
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


def value_of(value: Typed | None) -> str:
    """A value in the form in which tests compare it."""
    return value_key(value.raw if value.answer is None else value.answer) if value else ""


def describe_entities(
    facts: Facts, unsaid: Container[str], tested: Container[object] | None = None
) -> dict[int, EntityTraits]:
    """Each entity that some fact is about. Given the `tested` types, it has the values of no others."""
    structure, own = facts.structure, facts.facts
    links: dict[int, set[str]] = {}
    for fact in own:
        if structure.kinds[fact.object] != EntityKind.VALUE:
            links.setdefault(fact.object, set()).add(fact.type)
    return {
        entity: EntityTraits(
            frozenset([own[m].type for m in about]),
            frozenset(
                [
                    (own[m].type, value_of(facts.values[own[m].object]))
                    for m in about
                    if tested is None or own[m].type in tested
                ]
            ),
            frozenset(links.get(entity, ())),
            frozenset([own[m].type for m in about if m != structure.topic and own[m].type not in unsaid]),
        )
        for entity, about in structure.about.items()
    }
