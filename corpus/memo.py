"""A table of results that is bounded by their weight, so that a long-running process stays small."""

from typing import TypeVar

REMEMBERED_VALUES = 1 << 12
"""Enough for the values that recur. More would only give the garbage collector names that never do."""

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """It empties when it is full. Threads may share it, as long as they read it with `get`."""

    __slots__ = ("_limit", "_weight")

    def __init__(self, limit: int) -> None:
        self._limit, self._weight = limit, 0

    def keep(self, key: K, value: V, weight: int = 1) -> V:
        """Remember a result, and return it."""
        self._weight += weight
        if self._weight > self._limit:
            self.clear()
            self._weight = weight
        self[key] = value
        return value
