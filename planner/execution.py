"""Executing a planner on a record: the order of its messages, and the breaks between them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.compiled import kernel
from plansmith.planner.tree import FIELDS, GROUP, JOINED, LAST, LATER, LINK, PARAGRAPH, RANK, Rows

MESSAGE, TYPE, LEAF_OF, ENTITY, END, TARGET, OPENS = range(7)
"""Columns of `Encoded.messages`. The messages about one entity stand together, and the entity is known
by the first of them: ENTITY and END bound them, and TARGET is the entity that a message leads to, or
-1. All three count from the start of the record. OPENS is 1 where a message may open a paragraph."""
COLUMNS = 7

SAME_GROUP, NEW_GROUP, NEW_PARAGRAPH = 0, 1, 2

SAID, BREAK, SLOT = 0, 1, 2
"""The lines of a workspace that `execute` fills: for each message in the order of saying, its index
in the record, the break before it (the first has NEW_PARAGRAPH), and its line in `Encoded.messages`."""
SPARE = 3
"""A line that is free between executions, with at least a bit for each type of the records."""
_SEEN, _KEYS, _STACK, _COPY = SPARE, 4, 5, 6
_COUNTED = 256


class Encoded(NamedTuple):
    """Records as a planner sees them. The topic message and unsaid messages are left out."""

    starts: NDArray[np.int32]
    """Record `r` has the messages from `starts[r]` to `starts[r + 1]`."""
    messages: NDArray[np.int32]


def workspace(records: Encoded) -> NDArray[np.int64]:
    """Room in which one thread can execute a planner on any of these records."""
    stack = 2 * int(np.diff(records.starts).max(initial=0))
    type_words = int(records.messages[:, TYPE].max(initial=0)) // 64
    return np.zeros((7, max(stack, type_words) + 1), np.int64)


@kernel
def execute(row: Rows, records: Encoded, record: int, work: NDArray[np.int64]) -> int:
    """Fill `work[SAID]`, `work[BREAK]` and `work[SLOT]`, and return the number of messages."""
    messages = records.messages
    base = records.starts[record]
    size = records.starts[record + 1] - base
    for at in range(size):
        work[_SEEN, at] = 0
    said = top = root = 0
    previous = paragraph = -1
    while said < size:
        # The stack holds messages to say and, complemented, entities to describe.
        if top:
            top -= 1
            item = work[_STACK, top]
        else:
            item = ~root
            root = messages[base + root, END]
        if item >= 0:
            at = base + item
            leaf = messages[at, LEAF_OF] * FIELDS
            level = NEW_GROUP
            if previous < 0:
                level = NEW_PARAGRAPH
            else:
                before = messages[previous, LEAF_OF] * FIELDS
                if messages[previous, ENTITY] == messages[at, ENTITY]:
                    if row[before + GROUP] == row[leaf + GROUP]:
                        level = SAME_GROUP
                elif messages[previous, TARGET] == messages[at, ENTITY] and row[before + LINK] & JOINED:
                    level = SAME_GROUP
            if messages[at, OPENS] and row[leaf + PARAGRAPH] != paragraph:
                paragraph = row[leaf + PARAGRAPH]
                level = NEW_PARAGRAPH
            work[SAID, said] = messages[at, MESSAGE]
            work[BREAK, said] = level
            work[SLOT, said] = at
            said += 1
            previous = at
            if messages[at, TARGET] >= 0 and not row[leaf + LINK] & LATER:
                work[_STACK, top] = ~messages[at, TARGET]
                top += 1
        elif not work[_SEEN, ~item]:
            first = ~item
            work[_SEEN, first] = 1
            count = messages[base + first, END] - first
            for i in range(count):
                at = base + first + i
                leaf = messages[at, LEAF_OF] * FIELDS
                key = (row[leaf + RANK] << 32) + first + i
                target = messages[at, TARGET]
                if target >= 0 and row[leaf + LINK] & LAST and not work[_SEEN, target]:
                    key += 1 << 48
                work[_KEYS, i] = key
            if count <= _COUNTED:
                # Counting the smaller keys has no branch to mispredict, and is vectorised.
                for i in range(count):
                    work[_COPY, i] = work[_KEYS, i]
                for i in range(count):
                    key = work[_COPY, i]
                    place = 0
                    for j in range(count):
                        place += work[_COPY, j] < key
                    work[_KEYS, place] = key
            # Shell's sort for the rest, so that no record costs quadratic time.
            gap = int(count > _COUNTED)
            while 0 < gap * 16 < count:
                gap = gap * 4 + 1
            while gap:
                for i in range(gap, count):
                    key = work[_KEYS, i]
                    j = i
                    while j >= gap and work[_KEYS, j - gap] > key:
                        work[_KEYS, j] = work[_KEYS, j - gap]
                        j -= gap
                    work[_KEYS, j] = key
                gap >>= 2
            for i in range(count - 1, -1, -1):
                at = base + (work[_KEYS, i] & 0xFFFFFFFF)
                if messages[at, TARGET] >= 0 and row[messages[at, LEAF_OF] * FIELDS + LINK] & LATER:
                    work[_STACK, top] = ~messages[at, TARGET]
                    top += 1
            for i in range(count - 1, -1, -1):
                work[_STACK, top] = work[_KEYS, i] & 0xFFFFFFFF
                top += 1
    return said
