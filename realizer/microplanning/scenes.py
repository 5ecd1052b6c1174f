"""What is settled before a record's sentences are sought: for all records like it, and for itself."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from plansmith.corpus.facts.table import RECORD, Facts, Structure
from plansmith.realizer.microplanning.covering import Cover
from plansmith.realizer.microplanning.overlaps import Overlaps
from plansmith.realizer.microplanning.variants import Variant
from plansmith.realizer.style.house_style import Position, RoleSigns


@dataclass(eq=False, slots=True)
class Casting:
    """How the facts of some records are said, whatever their names. It never changes."""

    structure: Structure
    cover: Cover
    variants: tuple[Variant | None, ...] = ()
    genders: tuple[str | None, ...] = ()
    """None for a resource, whose gender goes by its name."""
    names: tuple[tuple[str, str], ...] = ()
    """Empty but for a topic that has no value."""
    values: tuple[tuple[int, Position], ...] = ()
    """The fields' values, the items and the resources that are spoken of."""
    referred: tuple[tuple[int, RoleSigns], ...] = ()
    """The resources that a pronoun might stand for: all but the objects that one triple names."""
    triples: tuple[tuple[int, int], ...] = ()
    """The two ends of each that is said."""
    overlaps: Overlaps | None = None

    def contents(self) -> Hashable:
        """Equal for two that give the same texts."""
        cover = [tuple(part.items()) if isinstance(part, Mapping) else part for part in self.cover]
        return self.structure, self.variants, self.genders[RECORD], *cover


class Scene(NamedTuple):
    """One record."""

    facts: Facts
    cover: Cover
    variants: tuple[Variant | None, ...]
    """For each fact that is planned."""
    genders: tuple[str | None, ...]
    """None for a resource that no pronoun could stand for. `Stage.gender` gives that too."""
    commas: tuple[int, ...]
    """For each entity: 1 if its name holds a comma, and 2 if it is a long list or address."""
    names: list[tuple[str, str]]
    """Each entity with its article and without; nothing for one that is not spoken of."""
    asked: dict[int, str]
    """The genders that `Stage.gender` has had to find."""
