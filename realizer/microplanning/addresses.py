"""The places of one subject that are said as one: "in Lyon, France", or "from Peru and Chile"."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.memo import Recurring
from plansmith.realizer.style.house_style import HouseStyle


class Whereabouts(NamedTuple):
    """The type and the value of a fact that may give a place."""

    kind: str
    name: str


class Address(NamedTuple):
    """Some places, by their positions. The last has the wording."""

    run: tuple[int, ...]
    nested: bool = True
    """Whether each lies within the next. If not, they are known to lie apart."""


_NONE = Address(())


def _longest(run: tuple[int, ...], within: Sequence[int], inner: Mapping[int, list[int]]) -> tuple[int, ...]:
    """The longest way to go on inwards from a run of places, by one of those `within` its first."""
    runs = [_longest((at, *run), inner.get(at, ()), inner) for at in within if at not in run]
    return max(runs, key=len) if runs else run


class Addresses:
    """Threads may share it."""

    def __init__(self, style: HouseStyle) -> None:
        self._style, self._language = style, LANGUAGES[style.language]
        self._unlocated = frozenset(
            kind for kind in style.unlocated if (self._language.place_size(kind) or 0) >= 0
        )
        self._size = lru_cache(maxsize=1 << 12)(self._language.place_size)
        joints = "|".join(map(re.escape, (self._language.conjunction, *self._language.pointing)))
        self._is_listed = re.compile(f" (?:{joints}) ").search
        self.of = Recurring(self._find)

    def may_place(self, kind: str) -> bool:
        """Whether a type may say where its subject itself is."""
        size = self._size(kind)
        return self._language.locates(kind) or kind in self._style.addressed if size is None else size >= 0

    def is_place(self, place: Whereabouts) -> bool:
        """Whether a fact does. Of a campus or an elevation, only a value that is an address tells."""
        return self._size(place.kind) is not None or self._is_postal(place)

    def _is_postal(self, place: Whereabouts) -> bool:
        return self._size(place.kind) is None and place.name.count(", ") > 1 and self.may_place(place.kind)

    def _find(self, *places: Whereabouts) -> Address:
        """The most of some places that each lie within the next, or else two that lie apart."""
        own = [at for at, one in enumerate(places) if self.is_place(one) or not self.may_place(one.kind)]
        # Of two countries, no record tells which the city is in.
        sure = len(own) == 2 or len({places[at].kind for at in own}) == len(own)
        own.sort(key=lambda at: -(self._size(places[at].kind) or 0))
        hosts = [at for at in own if places[at].kind not in self._unlocated]
        inner: dict[int, list[int]] = {}
        for large, small in permutations(own, 2):
            if self._lies_in(places[small], places[large], sure):
                inner.setdefault(large, []).append(small)
        if not inner.keys().isdisjoint(hosts):
            return Address(_longest((), hosts, inner))
        if len(own) == 2 and own[0] in hosts and self._lie_apart(places[own[1]], places[own[0]]):
            return Address((own[1], own[0]), nested=False)
        return _NONE

    def _lies_in(self, inner: Whereabouts, outer: Whereabouts, sure: bool) -> bool:
        """By its name or by the writers' word; or, if the types are `sure` to tell, by those."""
        small, large, countries = inner.name, outer.name, self._language.countries
        own, other = self._size(inner.kind), self._size(outer.kind)
        if small == large or small.endswith(f", {large}"):
            return True
        if other is None or own is None:
            return sure and (other or 0) > 0 and self._is_postal(inner)
        # Writers who list "Kerala, Kochi" have not put the state in the city.
        if large in self._style.within.get(small, ()):
            return not own > other > 0
        if not sure or self._is_listed(f"{small} {large}") or small.rpartition(", ")[2] in countries:
            return False
        if own < 0 or (own == 0 and self._language.locates(inner.kind)):
            return large in countries
        return 0 < own < other and (large in countries or "," not in small + large)

    def _lie_apart(self, one: Whereabouts, other: Whereabouts) -> bool:
        """Whether two types that mean much the same name two lands, of which neither can hold the other."""
        language, names = self._language, (one.name, other.name)
        if one.kind == other.kind or not self._size(other.kind) or language.locates(one.kind):
            return False
        # A last word in lower case makes it no land's name: "Chinese cuisine".
        if any(self._is_listed(name) or not name.rpartition(" ")[2].istitle() for name in names):
            return False
        return one.name in language.countries or one.name in self._style.within

    def inside(self, names: tuple[str, str], container: str) -> tuple[str, str]:
        """A place's names without what the wording has said, or its container's name will say next."""
        first, _, rest = names[1].partition(" ")
        if first in self._language.locating and rest:
            names = rest, rest
        for last in (container, container.rpartition(", ")[2]):
            names = names[0].removesuffix(f", {last}"), names[1].removesuffix(f", {last}")
        return names
