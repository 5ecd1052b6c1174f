"""Remembering what was computed, by a 64-bit digest of what it was computed from."""

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.compiled import kernel, subroutine

Keys = NDArray[np.uint64]

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


@subroutine
def digest(key: np.uint64, item: int) -> np.uint64:
    """The digest of a sequence with one more item. Each step is one-to-one in either argument."""
    key = (key + np.uint64(item) + _GOLDEN) * _GOLDEN
    key = (key ^ (key >> _HALF)) * _GOLDEN
    return key ^ (key >> _HALF)


class Memo:
    """Numbers keys in the order in which they are first met."""

    def __init__(self) -> None:
        self._count = 0
        self._keys: Keys = np.empty(128, np.uint64)
        self._slots = np.full(256, -1, np.int32)

    @property
    def nbytes(self) -> int:
        """The memory that it takes."""
        return self._keys.nbytes + self._slots.nbytes

    def number(self, keys: Keys) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The number of each key, and for each key that is new, its first place in `keys`."""
        numbers, fresh = np.empty((2, len(keys)), np.int32)
        known, done = self._count, 0
        while True:
            done, self._count = _number(
                self._slots, self._keys, self._count, keys, done, numbers, fresh, known
            )
            if done == len(keys):
                return numbers, fresh[: self._count - known]
            self._grow()

    def _grow(self) -> None:
        old = self._keys
        self._keys = np.empty(2 * len(old), np.uint64)
        self._slots = np.full(4 * len(old), -1, np.int32)
        self._count = 0
        self.number(old)


@kernel
def _number(
    slots: NDArray[np.int32],
    stored: Keys,
    count: int,
    keys: Keys,
    start: int,
    numbers: NDArray[np.int32],
    fresh: NDArray[np.int32],
    known: int,
) -> tuple[int, int]:
    """Open addressing. Stops early when `stored` is full; returns how far it got and the new count."""
    mask = len(slots) - 1
    for at in range(start, len(keys)):
        slot = np.int64(keys[at]) & mask
        while slots[slot] >= 0 and stored[slots[slot]] != keys[at]:
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            if count == len(stored):
                return at, count
            stored[count] = keys[at]
            slots[slot] = count
            fresh[count - known] = at
            count += 1
        numbers[at] = slots[slot]
    return len(keys), count
