"""Tables of results that are bounded, so that a long-running process stays small."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

_RECURRING = 1 << 15
"""How many results a `Recurring` holds, and how many other keys it recognises."""

K = TypeVar("K")
V = TypeVar("V")


class BoundedDict(dict[K, V]):
    """It empties when it is full. Threads may share it, as long as they read it with `get`."""

    __slots__ = ("_limit", "_overhead", "_weight")

    def __init__(self, limit: int, overhead: int = 0) -> None:
        """Each entry counts for its own weight and the `overhead`."""
        self._limit, self._overhead, self._weight = limit, overhead, 0

    def keep(self, key: K, value: V, weight: int = 1) -> V:
        """Remember a result, and return it."""
        weight += self._overhead
        self._weight += weight
        if self._weight > self._limit:
            self.clear()
            self._weight = weight
        self[key] = value
        return value


class Recurring(dict[tuple[Any, ...], V]):
    """The results of a function, by its arguments, once those have come twice. Threads may share it.

    Most names come once. To keep them costs about as much as to work them out, in cold memory and in
    garbage collection, and pushes out the values that do recur. So at first only a byte of the hash is kept.
    """

    __slots__ = ("_find", "_marks")

    def __init__(self, find: Callable[..., V]) -> None:
        self._find, self._marks = find, bytearray(_RECURRING)

    def __missing__(self, key: tuple[Any, ...]) -> V:
        found, code = self._find(*key), hash(key)
        at, mark = code % _RECURRING, code >> 24 & 255
        if self._marks[at] != mark:
            self._marks[at] = mark
            return found
        if len(self) >= _RECURRING:
            self.clear()
        self[key] = found
        return found


def shared(value: V) -> V:
    """One object for equal values. The tables of many shapes then fit the processor's caches."""
    return value


if not TYPE_CHECKING:  # As a decorator it would hide that the result has the value's type.
    shared = lru_cache(1 << 15, typed=True)(shared)


def memo_of_shapes(facts: int = 200_000) -> BoundedDict[Hashable, Any]:
    """For what records of one shape share, weighed in facts. The least of shapes costs as much as several."""
    return BoundedDict(facts, 8)
