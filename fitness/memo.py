"""Remembering what was computed, by a 64-bit digest of what it was computed from."""

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.compiled import kernel, subroutine
from plansmith.corpus.hashing import FULL, KeyTable, held, new_table, number_key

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
    """Numbers keys in the order in which they are first met, in a table that grows."""

    def __init__(self) -> None:
        self._table = new_table(128)

    @property
    def nbytes(self) -> int:
        """The memory that it takes."""
        return sum(part.nbytes for part in self._table)

    def number(self, keys: Keys) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The number of each key, and for each key that is new, its first place in `keys`."""
        numbers, fresh = np.empty((2, len(keys)), np.int32)
        known, done = held(self._table), 0
        while (done := _number(self._table, keys, done, numbers, fresh, known)) < len(keys):
            old = self._table.keys
            self._table = new_table(2 * len(old))
            self.number(old)
        return numbers, fresh[: held(self._table) - known]


@kernel
def _number(
    table: KeyTable, keys: Keys, start: int, numbers: NDArray[np.int32], fresh: NDArray[np.int32], known: int
) -> int:
    """Stops early when the table is full, and returns how far it got."""
    for at in range(start, len(keys)):
        new = held(table)
        numbers[at] = number_key(table, keys[at])
        if numbers[at] == FULL:
            return at
        if numbers[at] == new:
            fresh[new - known] = at
    return len(keys)
