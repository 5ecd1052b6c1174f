"""The open hash table in which kernels number 64-bit keys."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.compiled import subroutine

FULL = -1
"""The number of a new key for which a table has no room."""
_MIX = np.uint64(0x2545F4914F6CDD1D)
_HALF = np.uint64(32)
_MOST_FORGOTTEN = 1 << 30
_FORGOTTEN, _HELD = 0, 1


class KeyTable(NamedTuple):
    """Numbers keys from 0, in the order in which they are first met. Callers keep values by that number."""

    keys: NDArray[np.uint64]
    """By number."""
    slots: NDArray[np.int32]
    """A key's number plus the count of forgotten keys. Any smaller value marks a free slot."""
    counts: NDArray[np.int64]
    """How many keys have been forgotten, and how many are held."""


def new_table(capacity: int) -> KeyTable:
    """An empty table with room for so many keys. At most half of its slots are ever in use."""
    slots = np.full(1 << (2 * capacity - 1).bit_length(), -1, np.int32)
    return KeyTable(np.empty(capacity, np.uint64), slots, np.zeros(2, np.int64))


@subroutine
def held(table: KeyTable) -> int:
    """How many keys the table holds, which is also the number that the next new key gets."""
    return int(table.counts[_HELD])


@subroutine
def number_key(table: KeyTable, key: np.uint64) -> int:
    """The number of a key, which is added if it is new; or `FULL`."""
    keys, slots, counts = table
    forgotten, mask = counts[_FORGOTTEN], np.uint64(len(slots) - 1)
    slot = (key * _MIX >> _HALF) & mask
    while slots[slot] >= forgotten:
        number = slots[slot] - forgotten
        if keys[np.uint64(number)] == key:
            return int(number)
        slot = (slot + np.uint64(1)) & mask
    number = counts[_HELD]
    if number == len(keys):
        return FULL
    keys[np.uint64(number)], slots[slot], counts[_HELD] = key, forgotten + number, number + 1
    return int(number)


@subroutine
def forget(table: KeyTable) -> None:
    """Empty the table. Its slots need to be touched only before their values would overflow."""
    table.counts[_FORGOTTEN] += table.counts[_HELD]
    table.counts[_HELD] = 0
    if table.counts[_FORGOTTEN] > _MOST_FORGOTTEN:
        table.counts[_FORGOTTEN] = 0
        for slot in range(len(table.slots)):
            table.slots[slot] = -1
