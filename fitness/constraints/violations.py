"""Order constraints, and the count of their violations that is F_C (Duboue and McKeown, section 2)."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.compiled import kernel
from plansmith.planner.execution import SLOT, SPARE, TYPE, Encoded
from plansmith.planner.plan import Plan

_SHOWN = 6


class Constraint(NamedTuple):
    """A text first says each type of `first` before it first says any type of `then`."""

    first: tuple[str, ...]
    then: tuple[str, ...]

    def __str__(self) -> str:
        return f"{_some(self.first)} before {_some(self.then)}"


def _some(types: tuple[str, ...]) -> str:
    more = f" and {len(types) - _SHOWN} more" if len(types) > _SHOWN else ""
    return ", ".join(types[:_SHOWN]) + more


def constraint_table(plan: Plan, constraints: Iterable[Constraint]) -> NDArray[np.int64]:
    """For each type of the plan's main tree, a bit for each type that must not be said before it."""
    numbers = plan.leaves[0]
    later = np.zeros((len(numbers), (len(numbers) // 64 + 1) * 64), np.bool_)
    for sides in constraints:
        first, then = ([numbers[kind] for kind in side if kind in numbers] for side in sides)
        later[np.ix_(first, then)] = True
    return np.packbits(later, axis=1, bitorder="little").view("<i8").astype(np.int64)


@kernel
def count_violations(table: NDArray[np.int64], records: Encoded, work: NDArray[np.int64], count: int) -> int:
    """The number of constrained pairs of types that `execute` has just put in the wrong order."""
    words = min(table.shape[1], work.shape[1])
    for word in range(words):
        work[SPARE, word] = 0
    violations = 0
    for at in range(count):
        kind = records.messages[work[SLOT, at], TYPE]
        if kind < 0 or work[SPARE, kind >> 6] >> (kind & 63) & 1:
            continue
        for word in range(words):
            early = table[kind, word] & work[SPARE, word]
            while early:
                early &= early - 1
                violations += 1
        work[SPARE, kind >> 6] |= 1 << (kind & 63)
    return violations
