"""Finding the order constraints that a corpus's writers obey."""

import math
from collections import defaultdict
from functools import cache

import numpy as np
from numpy.typing import NDArray

from plansmith.fitness.constraints.violations import Constraint
from plansmith.planner.execution import SLOT, TYPE, Encoded, execute, workspace
from plansmith.planner.plan import Plan


@cache
def _chance(agreeing: int, total: int) -> float:
    """The sign test: how often a fair coin would agree at least this well."""
    whole = math.lgamma(total + 1) - total * math.log(2)
    return sum(
        math.exp(whole - math.lgamma(k + 1) - math.lgamma(total - k + 1)) for k in range(agreeing, total + 1)
    )


def precedences(before: NDArray[np.int64], obeyed: float, significance: float) -> NDArray[np.bool_]:
    """Which pairs of types are constrained, given how many texts say each before each other."""
    total = before + before.T
    found: NDArray[np.bool_] = (before > 0) & (before >= obeyed * total)
    counts = zip(before[found].tolist(), total[found].tolist(), strict=True)
    found[found.copy()] = [_chance(agreeing, texts) < significance for agreeing, texts in counts]
    return found


def said_before(plan: Plan, records: Encoded) -> NDArray[np.bool_]:
    """Which types the plan says before which others, in any of the records."""
    size = len(plan.cases[0].types)
    before = np.zeros((size, size), np.bool_)
    work = workspace(records)
    orders = set()
    for record in range(len(records.starts) - 1):
        count = execute(plan.row, records, record, work)
        orders.add(tuple(dict.fromkeys(records.messages[work[SLOT, :count], TYPE].tolist())))
    for order in orders:
        types = np.array([kind for kind in order if kind >= 0], np.int64)
        before[np.ix_(types, types)] |= ~np.tri(len(types), dtype=np.bool_)
    return before


def satisfiable_constraints(
    pairs: NDArray[np.bool_], witness: Plan, records: Encoded
) -> tuple[Constraint, ...]:
    """Constraints between sets of types, from those pairs that one plan obeys on every record.

    Precedences may form a cycle, or ask for what no way of following links gives. Keeping only what a
    witness obeys leaves a planner with no violation, so the search can always reach F_A.
    """
    kept = pairs & ~said_before(witness, records).T
    types = witness.cases[0].types
    order = np.argsort(witness.ranks[: len(types)])
    by_followers = defaultdict(list)
    for first in order.tolist():
        by_followers[tuple(order[kept[first, order]].tolist())].append(types[first])
    return tuple(
        Constraint(tuple(first), tuple(types[kind] for kind in then))
        for then, first in by_followers.items()
        if then
    )
