"""The places of one subject that lie within each other, and so are said as one: "in Lyon, France"."""

from collections.abc import Sequence
from functools import lru_cache

from plansmith.corpus.facts.table import Facts, Structure
from plansmith.corpus.languages import LANGUAGES
from plansmith.realizer.microplanning.covering import Cover
from plansmith.realizer.style.house_style import HouseStyle

_MOST_PLACES = 6
"""A subject with more is spread over them."""


class Addresses:
    """Threads may share it."""

    def __init__(self, style: HouseStyle) -> None:
        self._style, self._language = style, LANGUAGES[style.language]
        self._unlocated = frozenset(
            kind for kind in style.unlocated if (self._language.place_size(kind) or 0) >= 0
        )
        self._size = lru_cache(maxsize=1 << 12)(self._language.place_size)

    def candidates(self, structure: Structure, cover: Cover) -> tuple[tuple[int, ...], ...]:
        """The sets of planned triples whose places could lie within each other."""
        places: dict[tuple[int, str], list[int]] = {}
        for number in cover.planned:
            fact = structure.facts[number]
            if number not in cover.tags and structure.is_triple(fact):
                size = self._size(fact.type)
                places.setdefault((fact.subject, fact.type * (size is None or size < 0)), []).append(number)
        return tuple([tuple(numbers) for numbers in places.values() if 1 < len(numbers) <= _MOST_PLACES])

    def run(self, facts: Facts, numbers: Sequence[int]) -> list[int]:
        """The most of some candidates whose places each lie within the next's."""
        types = [facts.facts[number].type for number in numbers]
        objects = [facts.facts[number].object for number in numbers]
        # Of two countries, no record tells which the city is in.
        sure = len(types) == 2 or len(set(types)) == len(types)
        # A clause about the inner place would seem to be about the outer one.
        plain = [one for one in numbers if len(facts.structure.roles[facts.facts[one].object]) == 1]

        same = [one for one in numbers if objects.count(facts.facts[one].object) > 1]
        hosts = [one for one, kind in zip(numbers, types, strict=True) if kind not in self._unlocated]

        def ending_in(run: list[int]) -> list[int]:
            inner = (
                one for one in plain + same if one not in run and self._lies_in(facts, one, run[0], sure)
            )
            return max((ending_in([one, *run]) for one in inner), key=len, default=run)

        return max((ending_in([number]) for number in hosts), key=len, default=[numbers[0]])

    def _lies_in(self, facts: Facts, inner: int, outer: int, sure: bool) -> bool:
        """By its name or by the writers' word; or, if the types are `sure` to tell, by those."""
        small, large = facts.value(inner).text, facts.value(outer).text
        own, other = (self._size(facts.facts[number].type) for number in (inner, outer))
        if small == large or len(facts.structure.roles[facts.facts[inner].object]) > 1:
            return small == large
        if small.endswith(f", {large}"):
            return True
        if own is None or other is None:
            return False
        if large in self._style.within.get(small, ()):
            return True
        countries, joints = self._language.countries, (self._language.conjunction, *self._language.pointing)
        listed = any(f" {word} " in f"{small} {large}" for word in joints)
        if not sure or listed or small in countries or small.rpartition(", ")[2] in countries:
            return False
        if own < 0 or (own == 0 and self._language.locates(facts.facts[inner].type)):
            return large in countries
        return 0 < own < other and (large in countries or "," not in small + large)


def within(names: tuple[str, str], container: str) -> tuple[str, str]:
    """A place's names without what its container's will say next."""
    for rest in (container, container.rpartition(", ")[2]):
        names = names[0].removesuffix(f", {rest}"), names[1].removesuffix(f", {rest}")
    return names
