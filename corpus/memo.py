"""A table of results that is bounded by their weight, so that a long-running process stays small."""

from collections.abc import Hashable
from typing import Any, TypeVar

REMEMBERED_VALUES = 1 << 12
"""Enough for the values that recur. More would only give the garbage collector names that never do."""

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


def memo_of_shapes(facts: int = 200_000) -> BoundedDict[Hashable, Any]:
    """For what records of one shape share, weighed in facts. The least of shapes costs as much as several."""
    return BoundedDict(facts, 8)
