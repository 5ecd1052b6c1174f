"""The constraints that a user states, which no planner of a search may break."""

from collections.abc import Collection, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise, product
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.yaml_files import suggestion

_Types = str | Annotated[tuple[str, ...], Field(min_length=1)]


class HardConstraints(BaseModel):
    """The `[constraints]` table of a job. `before` and `together` relate facts about the same entity."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    before: tuple[Annotated[tuple[_Types, ...], Field(min_length=2)], ...] = ()
    """Lists of types, or of sets of types, each in the order in which it must be said."""
    together: tuple[Annotated[tuple[str, ...], Field(min_length=2)], ...] = ()
    """Sets of types that are handed to the realizer as one group."""
    never: tuple[str, ...] = ()
    """Types that are not said."""

    def steps(self) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
        """Each set of types in `before`, with the set that comes next."""
        for chain in self.before:
            yield from pairwise((side,) if isinstance(side, str) else side for side in chain)

    def pairs(self) -> Iterator[tuple[str, str]]:
        """Each type with each that must follow it."""
        for first, then in self.steps():
            yield from product(first, then)

    def said(self) -> list[str]:
        """The types that `before` and `together` name."""
        return sorted({kind for types in (*self.pairs(), *self.together) for kind in types})

    def of_members(self, types: Collection[str]) -> Self:
        """With the name of an object standing for its members."""

        def members(*names: str) -> tuple[str, ...]:
            inside = {name: [kind for kind in types if kind.startswith(f"{name}.")] for name in names}
            return tuple(kind for name in names for kind in ([] if name in types else inside[name]) or [name])

        before = [
            [members(*[side] if isinstance(side, str) else side) for side in chain] for chain in self.before
        ]
        together = [members(*names) for names in self.together]
        parts = {
            "before": tuple(map(tuple, before)),
            "together": tuple(together),
            "never": members(*self.never),
        }
        return self.model_copy(update=parts)

    def check(self, types: Collection[str], topic: str | None) -> None:
        """Refuse a name that is not one of a corpus's message types."""
        for kind in (*self.said(), *self.never):
            if kind == topic:
                raise PlansmithError(f"constraints: {kind!r} names the record's topic, which no plan places")
            if kind not in types:
                raise PlansmithError(f"constraints: unknown message type {kind!r}{suggestion(kind, types)}")

    @model_validator(mode="after")
    def _refuse_contradictions(self) -> Self:
        sorter: TopologicalSorter[str] = TopologicalSorter()
        for first, then in self.pairs():
            sorter.add(then, first)
        try:
            sorter.prepare()
        except CycleError as error:
            raise ValueError(
                "contradictory constraints: " + " before ".join(map(repr, error.args[1]))
            ) from None
        for kind in self.said():
            if kind in self.never:
                raise ValueError(f"contradictory constraints: {kind!r} is in `never`, but also has a place")
        return self
