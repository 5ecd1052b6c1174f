"""The kinds of thing that triples are about, such as airports and dishes, told by their predicates."""

from dataclasses import dataclass, field

from plansmith.corpus.facts.table import Facts
from plansmith.corpus.facts.typed import Typed


@dataclass(frozen=True)
class Kinds:
    """A kind is named after its most telling predicate."""

    of_subject: dict[str, str] = field(default_factory=dict)
    """A subject of the corpus's triples -> its kind."""
    of_type: dict[str, list[str]] = field(default_factory=dict)
    """A predicate -> the kinds that its subjects come in."""

    def known(self, value: Typed) -> str | None:
        """The kind that the corpus gives to this name: all that a value adds to its entity's predicates."""
        return self.of_subject.get(str(value.raw))

    def kind(self, facts: Facts, entity: int) -> str:
        """The kind of an entity, or nothing if its predicates leave that open."""
        value = facts.values[entity]
        kind = self.known(value) if value else ""
        if kind is not None:
            return kind
        about = facts.structure.about.get(entity, ())
        known = [kinds for number in about if (kinds := self.of_type.get(facts.facts[number].type))]
        possible = set(known[0]).intersection(*known[1:]) if 2 * len(known) > len(about) else set()
        return possible.pop() if len(possible) == 1 else ""
