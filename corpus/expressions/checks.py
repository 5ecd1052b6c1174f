"""Tests bound to the facts of one structure, so that each is made once for the values that it reads."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from plansmith.corpus.expressions.evaluation import Expression
from plansmith.corpus.expressions.scope import Context, Scope, entities_named
from plansmith.corpus.facts.table import Facts, Structure
from plansmith.corpus.memo import BoundedDict

Check = tuple[int, Expression]
"""A fact, and a test that is made from there."""
Outcomes = tuple[int, ...]
"""For each battery, a bit for each of its tests that holds."""

_REMEMBERED = 1 << 15


class _Battery(NamedTuple):
    """The tests that read the same entities."""

    identity: object
    """Shared by all batteries that make the same tests of their values. None if they read more than those."""
    read: Callable[[Any], Hashable]
    checks: list[Check]


class Checks(NamedTuple):
    """Some tests, for all the records of a structure."""

    batteries: list[_Battery]
    places: list[tuple[int, int]]
    """The battery and the bit of each test, in the order in which they were given."""

    def passed(self, outcomes: Outcomes) -> list[bool]:
        """Whether each test holds."""
        return [bool(outcomes[battery] >> bit & 1) for battery, bit in self.places]


_NO_CHECKS = Checks([], [])


def _nothing(values: object) -> None:
    return None


class Checker:
    """Makes tests in one context. Threads may share it."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._identity: Callable[[Hashable], object] = lru_cache(_REMEMBERED // 8)(lambda tests: object())
        self._known = BoundedDict[Hashable, int](_REMEMBERED)

    def bind(self, structure: Structure, checks: Iterable[Check]) -> Checks:
        """Sort tests by the entities that they read. A test that several facts ask for is made once."""
        batteries: dict[tuple[int, ...] | None, tuple[int, dict[Hashable, tuple[int, Check]]]] = {}
        places = []
        for check in checks:
            read, meaning = self._reading(structure, *check)
            number, tests = batteries.setdefault(read, (len(batteries), {}))
            places.append((number, tests.setdefault(meaning, (len(tests), check))[0]))
        bound = [
            _Battery(
                None if read is None else self._identity(tuple(tests)),
                itemgetter(*read) if read else _nothing,
                [check for _, check in tests.values()],
            )
            for read, (_, tests) in batteries.items()
        ]
        return Checks(bound, places) if places else _NO_CHECKS

    def _reading(
        self, structure: Structure, fact: int, test: Expression
    ) -> tuple[tuple[int, ...] | None, Hashable]:
        """The entities whose values decide a test, if any do; and what it is as a function of them."""
        if not test.local or self._context.derives(test.names):
            return None, (test.text, fact)
        named = [entities_named(structure, fact, name) for name in test.names]
        return sum(named, ()), (test.text, *map(len, named))

    def outcomes(self, checks: Checks, facts: Facts) -> Outcomes:
        """How a record fares."""
        values, known, found = facts.values, self._known, []
        for identity, read, own in checks.batteries:
            bits = known.get(key := (identity, read(values)))
            if bits is None:
                bits = 0
                for bit, (fact, test) in enumerate(own):
                    bits |= test.holds(Scope(facts, fact, self._context)) << bit
                if identity:
                    known.keep(key, bits)
            found.append(bits)
        return tuple(found)
